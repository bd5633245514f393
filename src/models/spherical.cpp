#include "models/spherical.h"

#include "assign/assigner.h"
#include "models/variations.h"
#include "partition/squares.h"

namespace swiftmeans {
namespace {

// Returns the block's first row of zeros, or the table's length.
Index block_directions(const Table& table, const std::vector<double>& factors, double unit,
                       Index first, Index count, double* out) {
  // Calls visit(row in the block, column, value, its place in `out`).
  const auto for_cells = [&](const auto& visit) {
    for (Index j = 0; j < table.d(); ++j) {
      const Column column = table.column(j);
      double* to = out + table.stored(j);
      column.for_entries(first, first + count, [&](Index row, Index entry) {
        visit(row - first, j, column.values[entry], to[entry]);
      });
    }
  };
  std::vector<double> peaks(count);
  std::vector<double> scales(count);
  for_cells([&](Index r, Index, double x, double&) { peaks[r] = std::max(peaks[r], std::abs(x)); });
  for_cells([&](Index r, Index j, double x, double& to) {
    to = peaks[r] > 0 ? x / peaks[r] : x;
    scales[r] += square(to * factors[j]);
  });
  const Index zero = std::find(scales.begin(), scales.end(), 0.0) - scales.begin();
  for (double& scale : scales) scale = unit / std::sqrt(scale);
  // A row with a missing or an infinite value keeps its values, for the caller to report.
  for_cells([&](Index r, Index, double x, double& to) {
    to = std::isnan(scales[r]) ? x : to * scales[r];
  });
  return zero < count ? first + zero : table.n;
}

// Where rows cancel, every direction is as good, and the centre stays.
void point_along(const Matrix& sums, double radius, Matrix& centers) {
  const Index d = sums.cols();
  for (Index c = 0; c < sums.rows(); ++c) {
    const double norm = std::sqrt(dot(sums[c], sums[c], d));
    for (Index j = 0; j < d && norm > 0; ++j) centers[c][j] = sums[c][j] / norm * radius;
  }
}

// Each cluster's sum of rows, changed only for the rows that move.
class RunningSums {
 public:
  RunningSums(const Rows& rows, const std::vector<int>& labels, Index k, Team& team)
      : rows_(rows),
        masses_(census_of(rows, labels, k, team).masses),
        sums_(sum_rows(rows, labels, k, team)) {}

  [[nodiscard]] const Matrix& sums() const { return sums_; }
  [[nodiscard]] const std::vector<double>& masses() const { return masses_; }
  [[nodiscard]] bool fresh() const { return fresh_; }

  // A cluster that loses nearly all its weight would be left with little but rounding.
  void apply(const std::vector<Move>& moves, const std::vector<int>& labels, Team& team) {
    if (moves.empty()) return;
    const std::vector<double> before =
        std::exchange(masses_, census_of(rows_, labels, sums_.rows(), team).masses);
    const auto kept = [](double now, double then) { return now >= then * 0x1p-16; };
    if (std::equal(masses_.begin(), masses_.end(), before.begin(), kept)) {
      move_rows(rows_, moves, sums_, team);
      fresh_ = false;
    } else {
      add_afresh(labels, team);
    }
  }

  void add_afresh(const std::vector<int>& labels, Team& team) {
    sums_ = sum_rows(rows_, labels, sums_.rows(), team);
    fresh_ = true;
  }

  // The sum of squared chords. It reads no row, but loses digits when the clusters are tight.
  [[nodiscard]] double rough_score(const Matrix& centers, double radius) const {
    double score = 0;
    for (Index c = 0; c < centers.rows(); ++c)
      score += masses_[c] * square(radius) - dot(sums_[c], centers[c], centers.cols());
    return 2 * score;
  }

 private:
  const Rows& rows_;
  std::vector<double> masses_;
  Matrix sums_;
  bool fresh_ = true;
};

// Hartigan's rule is nearly that of the sphere, so it finds the rows to try. Returns whether any
// moved.
bool vary(const Rows& rows, double radius, Solution& now, RunningSums& running, Assigner& assigner,
          Team& team) {
  const Partition partition(rows, now.labels, now.centers, team);
  if (partition.any_empty()) return false;
  assigner.follow_gains(partition, team);
  const std::vector<Move> moves =
      first_variations(rows, assigner.moves(), running.sums(), running.masses(), radius);
  for (const Move& move : moves) now.labels[move.row] = move.to;
  assigner.adopt(now.labels.data(), team);
  running.apply(moves, now.labels, team);
  return !moves.empty();
}

}  // namespace

Index find_directions(const Table& table, const std::vector<double>& deviations, double* out,
                      Team& team) {
  const double unit =
      deviations.empty() ? 1 : *std::min_element(deviations.begin(), deviations.end());
  std::vector<double> factors(table.d(), 1.0);
  for (Index j = 0; j < length(deviations); ++j) factors[j] = unit / deviations[j];
  const Index block = table.block_rows();
  const Index cost = 8 * table.stored(table.d()) / (table.n + 1);
  std::vector<Index> zeros(ceil_div(table.n, block) + 1, table.n);
  team.run_blocks(table.n, block, cost, [&](Index first, Index last) {
    zeros[first / block] = block_directions(table, factors, unit, first, last - first, out);
  });
  const Index zero = *std::min_element(zeros.begin(), zeros.end());
  return zero < table.n ? zero : -1;
}

Solution Spherical::descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const {
  const double radius = std::ldexp(1.0, rows.points().frame().exponent());
  Solution now{start, {}, {}, {}};
  point_along(start, radius, now.centers);
  Assigner assigner(rows, now.centers);
  assigner.start(team);
  now.labels = assigner.labels(team);
  RunningSums running(rows, now.labels, start.rows(), team);
  const auto squares = [&] { return own_distances(rows, now.labels, now.centers, team); };
  const std::vector<double>& masses = running.masses();
  const double tight = 1e-3 * square(radius) * std::accumulate(masses.begin(), masses.end(), 0.0);
  for (bool settled = false, exact = false;;) {
    const double rough = running.rough_score(now.centers, radius);
    now.history.push_back(rough > tight ? rough : weighted_sum(rows, squares(), team));
    const bool may_go_on = !stalled(now.history) && !stop.reached(now.history);
    if (single_moves_ && settled && may_go_on)
      settled = !vary(rows, radius, now, running, assigner, team);
    now.converged = (settled && exact) || stalled(now.history);
    team.watch().count_pass();
    if (now.converged || stop.reached(now.history)) return now;

    // Only a winner is worth adding up afresh.
    if (settled && !stop.beaten_by(now.score())) return now;
    if (settled) running.add_afresh(now.labels, team);
    exact = running.fresh();
    point_along(running.sums(), radius, now.centers);
    const std::vector<int> empty = empty_clusters(masses);
    const bool revived = !empty.empty() && revive(rows, empty, squares(), now.centers);
    assigner.follow(now.centers, 0, team);
    for (const Move& move : assigner.moves()) now.labels[move.row] = move.to;
    running.apply(assigner.moves(), now.labels, team);
    settled = assigner.moves().empty() && !revived;
  }
}

}  // namespace swiftmeans
