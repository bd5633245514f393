// Lloyd (1982) with sums that change only for the rows that moved.
#include "refine/refine.h"
#include "refine/stopping.h"

namespace swiftmeans {
namespace {

// Updated sums round differently from R's, which are added afresh. This keeps a bound on the
// difference; when a row's label depends on it, the sums are added afresh here too.
class RunningMeans {
 public:
  explicit RunningMeans(Partition& partition) : partition_(partition), wear_(partition.k()) {
    reset();
  }

  // Twice the most that a centre can differ from R's.
  [[nodiscard]] double margin() const { return margin_; }

  void apply(const std::vector<Move>& moves, Team& team) {
    const Rows& rows = partition_.rows();
    const std::vector<double>& masses = partition_.masses();
    for (const Move& move : moves) {
      wear_[move.from] += masses[move.from];
      partition_.relabel(move.row, move.to);
      wear_[move.to] += masses[move.to];
    }
    // An addition errs by at most epsilon / 2 of its result, which is at most mass * magnitude.
    double additions = 0;
    for (Index c = 0; c < partition_.k(); ++c) {
      const bool usable = partition_.sizes()[c] > 0 && masses[c] > 0;
      additions = usable ? std::max(additions, wear_[c] / masses[c] + partition_.sizes()[c] + 4)
                         : kInfinity;
    }
    if (always_afresh_ || additions > 0x1p32) {
      add_afresh(team);
      return;
    }
    margin_ = 2 * kEpsilon * additions * rows.points().frame().magnitude();
    move_rows(rows, moves, sums_, team);
    partition_.set_means(sums_);
  }

  void add_afresh(Team& team) {
    refilled_ = partition_.average(team);
    reset();
  }

  void always_add_afresh() { always_afresh_ = true; }
  // Whether labels changed behind the assigner's back since the last call.
  bool take_refilled() { return std::exchange(refilled_, false); }

 private:
  void reset() {
    sums_ = partition_.sums();
    for (Index c = 0; c < partition_.k(); ++c)
      wear_[c] = partition_.masses()[c] * partition_.sizes()[c];
    margin_ = 0;
  }

  Partition& partition_;
  Matrix sums_;
  std::vector<double> wear_;  // the cluster's mass at each addition to its sum, totalled
  double margin_ = 0;
  bool refilled_ = true;
  bool always_afresh_ = false;
};

std::vector<Move> differences(const Partition& partition, const Assigner& assigner) {
  std::vector<Move> moves;
  for (int row = 0; row < partition.rows().n(); ++row) {
    const Move move{row, partition.labels()[row], assigner.label(row)};
    if (move.from != move.to) moves.push_back(move);
  }
  return moves;
}

// Returns whether any label changed.
bool step(Partition& partition, RunningMeans& means, Assigner& assigner, Team& team) {
  if (means.take_refilled()) assigner.adopt(partition.labels().data());
  const Index ties = assigner.follow(partition.centers(), means.margin(), team);
  if (ties == 0) {
    if (assigner.moves().empty()) return false;
    means.apply(assigner.moves(), team);
    return true;
  }
  // So many ties mean that outliers have blown up the margin.
  if (ties > partition.rows().n() / 64) means.always_add_afresh();
  means.add_afresh(team);
  assigner.follow(partition.centers(), 0, team);
  const std::vector<Move> moves = differences(partition, assigner);
  if (!moves.empty()) means.apply(moves, team);
  return !moves.empty();
}

}  // namespace

Fit lloyd(const Rows& rows, Assigner& assigner, Index k, Index max_iterations, Team& team) {
  assigner.start(team);
  Partition partition(rows, assigner.labels(), k, team);
  RunningMeans means(partition);
  CycleGuard guard(2);
  Index iteration = 1;
  bool converged = false;
  report("Lloyd", iteration, partition, team);
  while (!converged && ++iteration <= max_iterations) {
    converged = !step(partition, means, assigner, team) || guard.cycling(partition);
    report("Lloyd", iteration, partition, team);
  }
  if (means.margin() > 0) means.add_afresh(team);
  return {std::move(partition), iteration, converged};
}

Fit lloyd(const Rows& rows, const Matrix& start, Index max_iterations, Team& team) {
  Assigner assigner(rows, start);
  return lloyd(rows, assigner, start.rows(), max_iterations, team);
}

}  // namespace swiftmeans
