#include "models/trimmed.h"

#include "assign/assigner.h"
#include "models/trimmer.h"
#include "partition/squares.h"
#include "support/passes.h"

namespace swiftmeans {
namespace {

// What each cluster keeps of its rows under a cut.
class KeptRows {
 public:
  KeptRows(const Rows& rows, Index k, Team& team)
      : rows_(rows), team_(team), k_(static_cast<int>(k)), bins_(rows.n(), -1) {}

  // Returns whether any cluster's share of any row has changed.
  bool update(const std::vector<int>& labels, const std::vector<double>& squares, const Cut& cut) {
    const bool partial = cut.kept < rows_.weight(cut.row);
    const auto before = std::exchange(part_, {-1, -1});
    if (partial) part_ = {cut.row, labels[cut.row]};
    cut_ = cut;
    const auto add = [&](Index first, Index last, double* sums) {
      Index changes = 0;
      for (Index i = first; i < last; ++i) {
        const int bin = cut.drops(i, squares[i]) || i == part_.first ? k_ : labels[i];
        changes += std::exchange(bins_[i], bin) != bin ? 1 : 0;
        add_to(sums, bin, rows_.weight(i), squares[i]);
      }
      sums[2 * Index{k_} + 2] = static_cast<double>(changes);
    };
    totals_ = sum_blocks(rows_.n(), kPassItems, 2 * Index{k_} + 3, 8, team_, add);
    if (partial) add_to(totals_.data(), part_.second, cut.kept, cut.square);
    return totals_.back() > 0 || part_ != before;
  }

  [[nodiscard]] double score() const {
    double sum = 0;
    for (Index c = 0; c < k_; ++c) sum += within(c);
    return sum;
  }

  // Moves each centre to the mean of its rows. Returns whether an empty cluster was given a row.
  bool average(std::vector<double> squares, Matrix& centers) const {
    Matrix sums = sum_rows(rows_, bins_, k_ + 1, team_);
    if (part_.first >= 0)
      add_row(sums[part_.second], rows_.take({part_.first})[0], cut_.kept, rows_.d());
    std::vector<int> empty;
    for (int c = 0; c < k_; ++c) {
      if (mass(c) == 0) {
        empty.push_back(c);
      } else if (within(c) > 0) {  // rounding would only spoil a perfect fit
        for (Index j = 0; j < rows_.d(); ++j) centers[c][j] = sums[c][j] / mass(c);
      }
    }
    if (empty.empty()) return false;
    for_each_item(rows_.n(), 2, team_, [&](Index i) {
      if (weight(i) == 0) squares[i] = 0;
    });
    return revive(rows_, empty, std::move(squares), centers);
  }

  [[nodiscard]] double weight(Index row) const {
    if (row == part_.first) return cut_.kept;
    return bins_[row] == k_ ? 0 : rows_.weight(row);
  }

 private:
  static void add_to(double* totals, Index bin, double weight, double square) {
    totals[2 * bin] += weight;
    totals[2 * bin + 1] += weight * square;
  }
  [[nodiscard]] double mass(Index c) const { return totals_[2 * c]; }
  [[nodiscard]] double within(Index c) const { return totals_[2 * c + 1]; }

  const Rows& rows_;
  Team& team_;
  int k_;
  std::vector<int> bins_;  // by row: its cluster if it is kept whole, and otherwise k
  Cut cut_;
  std::pair<int, int> part_{-1, -1};  // the row that is kept in part, if any, and its cluster
  std::vector<double> totals_;        // by bin; and last, how many rows changed bins
};

}  // namespace

double TrimmedSquares::reach(const Rows& rows, const std::vector<double>& squares) const {
  Watch unwatched([](Index /*passes*/) {});
  Team alone(1, unwatched);
  return Trimmer(rows, share_, alone).cut(squares).square;
}

void TrimmedSquares::to_costs(std::vector<double>& squares, double reach) const {
  for (double& square : squares) square = std::min(square, reach);
}

// Concentration steps: label, trim, average.
Solution TrimmedSquares::descend(const Rows& rows, Matrix start, const Stop& stop,
                                 Team& team) const {
  constexpr Index kPatience = 16;  // steps without gain that show a cycle caused by rounding
  Solution now{std::move(start), {}, {}, {}};
  Assigner assigner(rows, now.centers);
  assigner.start(team);
  now.labels = assigner.labels(team);
  Trimmer trimmer(rows, share_, team);
  KeptRows kept(rows, now.centers.rows(), team);
  bool revived = false;
  for (Index stalls = 0;;) {
    std::vector<double> squares = own_distances(rows, now.labels, now.centers, team);
    const bool changed = kept.update(now.labels, squares, trimmer.cut(squares));
    if (!now.history.empty() && kept.score() >= now.score()) ++stalls;
    now.history.push_back(kept.score());
    now.converged = (!changed && !revived) || stalls > kPatience;
    team.watch().count_pass();
    if (now.converged || stop.reached(now.history)) {
      now.weights = std::move(squares);
      for_each_item(rows.n(), 2, team, [&](Index i) { now.weights[i] = kept.weight(i); });
      return now;
    }

    revived = kept.average(std::move(squares), now.centers);
    assigner.follow(now.centers, 0, team);
    for (const Move& move : assigner.moves()) now.labels[move.row] = move.to;
  }
}

}  // namespace swiftmeans
