// Dynamic programming over the sorted values (Fisher 1958). The best start of the last cluster
// never falls as the prefix grows, so each layer is found by divide and conquer.
//
// Prefix sums would get a cluster's cost as the difference of two huge numbers. Here a cluster is
// two runs that meet at a pivot, and every term of its cost is positive, so nothing cancels.
#include "search/exact_1d.h"

#include "support/passes.h"
#include "support/radix.h"

namespace swiftmeans {
namespace {

struct Value {
  double x;
  double weight;
};

// Values from a pivot outwards, and how far their mean lies from that pivot.
struct Run {
  double mass = 0;
  double offset = 0;
  double cost = 0;
};

class GrowingRun {
 public:
  explicit GrowingRun(double pivot) : pivot_(pivot), edge_(pivot) {}

  Run add(Value value) {
    pull_ += mass_ * std::abs(value.x - edge_);
    edge_ = value.x;
    const double gap = pull_ * inverse_mass_;  // from the old mean to the new value
    const double old_mass = mass_;
    mass_ += value.weight;
    inverse_mass_ = 1 / mass_;
    moment_ += value.weight * std::abs(value.x - pivot_);
    cost_ += gap * gap * (value.weight * (old_mass * inverse_mass_));
    return {mass_, moment_ * inverse_mass_, cost_};
  }

 private:
  double pivot_;
  double edge_;
  double mass_ = 0;
  double inverse_mass_ = 0;
  double pull_ = 0;    // weighted distances to the edge
  double moment_ = 0;  // weighted distances to the pivot
  double cost_ = 0;
};

// Prefixes that end at values first_end, ..., last_end, whose last cluster starts at one of
// first_start, ..., last_start.
struct Cell {
  Index first_end;
  Index last_end;
  Index first_start;
  Index last_start;

  [[nodiscard]] bool empty() const { return first_end > last_end; }
  [[nodiscard]] Index middle() const { return (first_end + last_end) / 2; }
  [[nodiscard]] Cell before(Index start) const {
    return {first_end, middle() - 1, first_start, start};
  }
  [[nodiscard]] Cell after(Index start) const {
    return {middle() + 1, last_end, start, last_start};
  }
};

// One more cluster: costs[m] = the least of previous[j - 1] + cost(j, ..., m), at j = starts[m].
class Layer {
 public:
  Layer(const Value* values, const double* previous, double* costs, int* starts)
      : values_(values), previous_(previous), costs_(costs), starts_(starts) {}

  // Solves the cell's middle end only, and returns its start.
  Index solve_middle(const Cell& cell) {
    const Index end = cell.middle();
    const Cell single{end, end, cell.first_start, std::min(end, cell.last_start)};
    tabulate(single);
    return best_start(single);
  }

  void solve(const Cell& cell) {
    if (cell.empty()) return;
    if (cell.last_start <= cell.first_end) {
      tabulate(cell);
      solve_tabulated(cell);
      return;
    }
    const Index start = solve_middle(cell);
    solve(cell.before(start));
    solve(cell.after(start));
  }

 private:
  // Every cluster of the cell holds the value at last_start, which is the pivot.
  void tabulate(const Cell& cell) {
    table_ = cell;
    const double pivot = values_[cell.last_start].x;
    left_.resize(cell.last_start - cell.first_start + 1);
    GrowingRun left(pivot);
    for (Index j = cell.last_start; j >= cell.first_start; --j) {
      Run& run = left_[j - cell.first_start] = left.add(values_[j]);
      run.cost += previous_[j - 1];
    }
    right_.assign(cell.last_end - cell.first_end + 1, Run{});
    GrowingRun right(pivot);
    for (Index m = cell.last_start + 1; m <= cell.last_end; ++m) {
      right_[std::max<Index>(0, m - cell.first_end)] = right.add(values_[m]);
    }
  }

  void solve_tabulated(const Cell& cell) {
    const Index start = best_start(cell);
    if (cell.first_end < cell.middle()) solve_tabulated(cell.before(start));
    if (cell.middle() < cell.last_end) solve_tabulated(cell.after(start));
  }

  // Among starts that rounding cannot tell apart it takes the last, so that the shorter prefixes,
  // whose costs may be far smaller, lose no candidate.
  Index best_start(const Cell& cell) {
    const Index end = cell.middle();
    const Run right = right_[end - table_.first_end];
    double least = kInfinity;
    Index best = cell.first_start;
    for (Index j = cell.first_start; j <= cell.last_start; ++j) {
      const Run& left = left_[j - table_.first_start];
      const double cost = left.cost + square(left.offset + right.offset) *
                                          (left.mass * (right.mass / (left.mass + right.mass)));
      best = cost <= least * (1 + 4 * kEpsilon) ? j : best;
      least = std::min(least, cost);
    }
    costs_[end] = least + right.cost;
    starts_[end] = static_cast<int>(best);
    return best;
  }

  const Value* values_;
  const double* previous_;
  double* costs_;
  int* starts_;
  Cell table_{};
  std::vector<Run> left_;  // costs include the clusters before
  std::vector<Run> right_;
};

// Splits the cell level by level until there is enough to share out.
void solve_layer(const Layer& layer, const Cell& whole, Team& team) {
  const Index size = whole.last_end - whole.first_start;
  std::vector<Cell> cells{whole};
  std::vector<Layer> layers(team.size(), layer);
  for (Index piece = size; piece > std::max<Index>(8192, size / 32) && !cells.empty(); piece /= 2) {
    std::vector<Cell> halves(2 * cells.size());
    team.run(length(cells), 16 * size, [&](Index i, Index worker) {
      const Index start = layers[worker].solve_middle(cells[i]);
      halves[2 * i] = cells[i].before(start);
      halves[2 * i + 1] = cells[i].after(start);
    });
    halves.erase(
        std::remove_if(halves.begin(), halves.end(), [](const Cell& cell) { return cell.empty(); }),
        halves.end());
    cells = std::move(halves);
  }
  team.run(length(cells), 100 * size,
           [&](Index i, Index worker) { layers[worker].solve(cells[i]); });
  team.watch().count_pass();
}

// Cuts n values into k clusters, but keeps only every `stride`-th cut: a table of all cuts would
// take k n memory. Returns where those pieces begin, and n.
std::vector<Index> coarse_cuts(const Value* values, Index n, Index k, Index stride, Team& team) {
  std::vector<double> previous(n);
  std::vector<double> costs(n);
  GrowingRun first(values[0].x);
  for (Index m = 0; m < n; ++m) costs[m] = first.add(values[m]).cost;

  std::vector<std::vector<int>> pieces;  // by the end of a piece, where it begins
  std::vector<int> starts(n);
  for (Index q = 1; q < k; ++q) {
    previous.swap(costs);
    const Index last = n - k + q;
    const Cell whole{q + 1 == k ? last : q, last, q, last};
    solve_layer(Layer(values, previous.data(), costs.data(), starts.data()), whole, team);
    if (q % stride == 0) {
      pieces.push_back(starts);
    } else if (q > stride) {
      std::vector<int>& begins = pieces.back();
      for (Index m = last; m >= whole.first_end; --m) begins[m] = begins[starts[m] - 1];
    }
  }
  std::vector<Index> cuts(pieces.size() + 2, 0);
  cuts.back() = n;
  for (Index p = length(pieces); p > 0; --p) cuts[p] = pieces[p - 1][cuts[p + 1] - 1];
  return cuts;
}

void label_values(const Value* values, Index n, Index k, int first_label, int* labels, Team& team) {
  constexpr Index kMostPieces = 12;
  if (k == 1) {
    std::fill_n(labels, n, first_label);
    return;
  }
  const Index stride = ceil_div(k, kMostPieces);
  const std::vector<Index> cuts = coarse_cuts(values, n, k, stride, team);
  for (Index p = 0; p + 1 < length(cuts); ++p) {
    label_values(values + cuts[p], cuts[p + 1] - cuts[p], std::min(stride, k - p * stride),
                 first_label + static_cast<int>(p * stride), labels + cuts[p], team);
  }
}

}  // namespace

std::vector<int> optimal_labels(const Rows& rows, Index column, Index k, Team& team) {
  const Index n = rows.n();
  std::vector<double> x(n);
  for_each_item(n, 4, team, [&](Index i) { rows.read(i, column, column + 1, &x[i]); });
  const std::vector<int> order = radix_order(x, team);
  // Where each distinct value begins in that order.
  std::vector<int> firsts =
      items_where(n, 8, team, [&](Index i) { return i == 0 || x[order[i - 1]] < x[order[i]]; });
  const Index count = length(firsts);
  firsts.push_back(static_cast<int>(n));
  std::vector<Value> values(count);
  for_each_item(count, 8 * n / count, team, [&](Index v) {
    values[v].x = x[order[firsts[v]]];
    for (Index i = firsts[v]; i < firsts[v + 1]; ++i) values[v].weight += rows.weight(order[i]);
  });
  std::vector<double>().swap(x);

  std::vector<int> value_labels(count);
  label_values(values.data(), count, std::min(k, count), 0, value_labels.data(), team);
  std::vector<int> labels(n);
  for_each_item(count, 8 * n / count, team, [&](Index v) {
    for (Index i = firsts[v]; i < firsts[v + 1]; ++i) labels[order[i]] = value_labels[v];
  });
  return labels;
}

}  // namespace swiftmeans
