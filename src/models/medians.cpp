#include "models/medians.h"

#include "support/radix.h"

namespace swiftmeans {

void Medians::prepare(const Rows& rows, Team& team) {
  Alternation::prepare(rows, team);
  orders_.resize(rows.d());
  run_jobs(std::vector<Index>(rows.d(), 32 * rows.n()), team, [&](Index j, Team& own) {
    std::vector<double> column(rows.n());
    for_each_item(rows.n(), 2, own, [&](Index i) { column[i] = tiles().value(i, j); });
    orders_[j] = radix_order(column, own);
  });
}

void Medians::to_costs(std::vector<double>& squares, double /*reach*/) const {
  for (double& square : squares) square = std::sqrt(square);
}

double Medians::score(const Rows& rows, const Solution& /*now*/,
                      const std::vector<double>& distances, Team& team) const {
  return sum_terms(rows.n(), 2, team, [&](Index i) { return rows.weight(i) * distances[i]; });
}

// One sorted column, with a mark near each cluster's median.
class Medians::Column {
 public:
  Column(const Tiles& tiles, const std::vector<int>& order, Index j)
      : tiles_(&tiles), order_(&order), j_(j) {}

  // Where a value splits the weight in half, to within rounding, the median is midway to the next.
  // Without weights the rows are counted in integers, whose sums wait far less for each other.
  template <class Weight>
  void walk(const Weight& weight, const std::vector<double>& masses, Solution& now) {
    using Count = decltype(weight(0));
    constexpr bool kCounting = std::is_integral_v<Count>;
    constexpr double kSlack = kCounting ? 0 : 1e-12;
    std::vector<Count> to_half(masses.size());  // twice the weight that is left to pass
    for (Index c = 0; c < length(masses); ++c)
      to_half[c] = static_cast<Count>(masses[c] * (1 - 2 * kSlack));
    marks_.assign(masses.size(), mark_at(0, 0));
    std::vector<bool> halved(masses.size());
    Index unfinished = length(masses) - std::count(masses.begin(), masses.end(), 0.0);
    const int* const labels = now.labels.data();
    Count* const left = to_half.data();
    for (const int& row : *order_) {
      const int c = labels[row];
      if ((left[c] -= 2 * weight(row)) > 0) continue;
      if (kCounting && !halved[c]) marks_[c] = mark_at(&row - order_->data(), middle(masses[c]));
      now.centers[c][j_] = halved[c] ? (now.centers[c][j_] + value(row)) / 2 : value(row);
      halved[c] = !halved[c] && static_cast<double>(left[c]) >= -4 * kSlack * masses[c];
      if (halved[c]) continue;
      left[c] = std::numeric_limits<Count>::max();
      if (--unfinished == 0) return;
    }
  }

  // For rows without weights, after a walk.
  void follow(const Changes& changes, Solution& now) {
    for (const Move& move : changes.moves) {
      const double moved = value(move.row);
      marks_[move.from].before -= marks_[move.from].passes(moved, move.row);
      marks_[move.to].before += marks_[move.to].passes(moved, move.row);
    }
    for (int c = 0; c < length(marks_); ++c) {
      const double size = changes.masses[c];
      if (size == 0) continue;
      const Mark& lower = marks_[c] = seek(marks_[c], c, middle(size), now.labels);
      const bool even = static_cast<Index>(size) % 2 == 0;
      now.centers[c][j_] =
          even ? (lower.value + seek(lower, c, lower.before + 1, now.labels).value) / 2
               : lower.value;
    }
  }

 private:
  // A place in the column, and how many rows of a cluster come before it.
  struct Mark {
    Index place;
    Index before;
    double value;
    int row;

    // 1 if that row comes before the mark, and otherwise 0.
    [[nodiscard]] Index passes(double other_value, int other_row) const {
      return static_cast<Index>(other_value == value ? other_row < row : other_value < value);
    }
  };

  static Index middle(double size) { return (static_cast<Index>(size) - 1) / 2; }
  [[nodiscard]] double value(int row) const { return tiles_->value(row, j_); }
  [[nodiscard]] Mark mark_at(Index place, Index before) const {
    return {place, before, value((*order_)[place]), (*order_)[place]};
  }

  // The row of cluster c that has `wanted` of its rows before it.
  [[nodiscard]] Mark seek(const Mark& from, int c, Index wanted,
                          const std::vector<int>& labels) const {
    const auto member = [&](Index place) -> Index { return labels[(*order_)[place]] == c ? 1 : 0; };
    Index place = from.place;
    Index before = from.before;
    while (before > wanted) before -= member(--place);
    while ((before += member(place)) <= wanted) ++place;
    return mark_at(place, wanted);
  }

  const Tiles* tiles_;
  const std::vector<int>* order_;
  Index j_;
  std::vector<Mark> marks_;
};

// A mark passes the rows of other clusters too, so after many moves one walk is shorter.
Medians::Refit Medians::new_refit(const Rows& rows) const {
  std::vector<Column> columns;
  columns.reserve(rows.d());
  for (Index j = 0; j < rows.d(); ++j) columns.emplace_back(tiles(), orders_[j], j);
  return [&rows, columns](const Changes& changes, Solution& now, Team& team) mutable {
    const Index k = length(changes.masses);
    const Index steps = (length(changes.moves) + k) * (8 + k) / 2;
    const bool following = !changes.first && !rows.weighted() && steps < rows.n();
    const auto given = [weights = rows.weights().data()](int row) { return weights[row]; };
    team.run(rows.d(), 4 * (following ? steps : rows.n()) * rows.d(), [&](Index j, Index) {
      if (following) {
        columns[j].follow(changes, now);
      } else if (rows.weighted()) {
        columns[j].walk(given, changes.masses, now);
      } else {
        columns[j].walk([](int /*row*/) { return Index{1}; }, changes.masses, now);
      }
    });
  };
}

}  // namespace swiftmeans
