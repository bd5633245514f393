// Lloyd (1982) with sums that change only for the rows that moved.
#include "refine/refine.h"
#include "refine/stopping.h"

namespace swiftmeans {
namespace {

// At least the weighted sum of the rows' norms. It is worth a pass only beside outliers.
double total_norm(const Partition& partition, Team& team) {
  const Points& points = partition.rows().points();
  const double origin = std::sqrt(dot(points.origin(), points.origin(), points.d()));
  const double typical = origin + std::sqrt(points.typical_norm()) / points.zoom();
  if (points.frame().magnitude() < 16 * typical) return kInfinity;
  const double mass = std::accumulate(partition.masses().begin(), partition.masses().end(), 0.0);
  const double underflow = 1e-18 / points.zoom();
  return 1.01 * (mass * (origin + underflow) +
                 std::sqrt(mass) * std::sqrt(partition.rows().float_squares(team)));
}

// Sums that are updated, or added in blocks, round differently from R's. This keeps a bound on the
// difference; when a row's label depends on it, the sums are added as in R.
class RunningMeans {
 public:
  RunningMeans(Partition& partition, Team& team)
      : partition_(partition),
        wear_(partition.k()),
        steps_(partition.k()),
        total_norm_(total_norm(partition, team)) {
    reset(Order::kInBlocks);
  }

  // Twice the most that a centre can differ from R's.
  [[nodiscard]] double margin() const { return margin_; }

  // After the `last` moves the centres are R's, to the bit.
  void apply(const std::vector<Move>& moves, bool last, Team& team) {
    const Rows& rows = partition_.rows();
    const Partition::Traffic traffic = partition_.relabel(moves, team);
    for (Index c = 0; c < partition_.k(); ++c) {
      wear_[c] += 2 * traffic.rows[c] * (std::abs(partition_.masses()[c]) + traffic.weights[c]);
      steps_[c] += 2 * traffic.rows[c];
    }
    // One of R's columns holds eight rows to a cache line, and a sweep reads it far faster.
    const bool many = length(moves) > rows.n() / (rows.in_columns() ? 16 : 3);
    if (last || many || always_as_in_r_ || worn()) {
      add_afresh(last || always_as_in_r_ ? Order::kAsInR : Order::kInBlocks, team);
      return;
    }
    set_margin();
    move_rows(rows, moves, sums_, team);
    partition_.set_means(sums_);
  }

  void add_afresh(Order order, Team& team) {
    refilled_ = partition_.average(team, order) || refilled_;
    reset(order);
  }

  void always_add_as_in_r() { always_as_in_r_ = true; }
  // Whether labels changed behind the assigner's back since the last call.
  bool take_refilled() { return std::exchange(refilled_, false); }

 private:
  void reset(Order order) {
    const Rows& rows = partition_.rows();
    sums_ = partition_.sums();
    for (Index c = 0; c < partition_.k(); ++c) {
      steps_[c] = partition_.sizes()[c];
      wear_[c] = partition_.masses()[c] * steps_[c];
    }
    margin_ = 0;
    if (order != Order::kAsInR && sum_block_count(rows.n(), partition_.k(), rows.d()) > 1)
      set_margin();
  }

  // Ours and R's together, each in units of the cluster's present mass.
  [[nodiscard]] double additions(Index c) const {
    const double mass = partition_.masses()[c];
    if (partition_.sizes()[c] == 0 || !(mass > 0)) return kInfinity;
    return std::max(wear_[c] / mass, steps_[c]) + partition_.sizes()[c] + 4;
  }

  [[nodiscard]] bool worn() const {
    for (Index c = 0; c < partition_.k(); ++c) {
      if (additions(c) > 0x1p32) return true;
    }
    return false;
  }

  // An addition errs by at most epsilon / 2 of its result, which is at most mass * magnitude, and
  // at most the total of all rows' norms.
  void set_margin() {
    const double magnitude = partition_.rows().points().frame().magnitude();
    margin_ = 0;
    for (Index c = 0; c < partition_.k(); ++c) {
      const double reach = std::min(magnitude, total_norm_ / partition_.masses()[c]);
      margin_ = std::max(margin_, 2 * kEpsilon * additions(c) * reach);
    }
  }

  Partition& partition_;
  Matrix sums_;
  std::vector<double> wear_;   // the cluster's mass at each addition to its sum, totalled
  std::vector<double> steps_;  // how many additions
  double total_norm_;
  double margin_ = 0;
  bool refilled_ = true;
  bool always_as_in_r_ = false;
};

std::vector<Move> differences(const Partition& partition, const Assigner& assigner, Team& team) {
  const auto list = [&](Index first, Index last) {
    std::vector<Move> moves;
    const int* labels = partition.labels().data();
    for (auto row = static_cast<int>(first); row < last; ++row) {
      if (labels[row] != assigner.label(row))
        moves.push_back({row, labels[row], assigner.label(row)});
    }
    return moves;
  };
  return joined(map_blocks(partition.rows().n(), kPassItems, 2, team, list), team);
}

// Returns whether any label changed.
bool step(Partition& partition, RunningMeans& means, Assigner& assigner, bool last, Team& team) {
  if (means.take_refilled()) assigner.adopt(partition.labels().data(), team);
  const Index ties = assigner.follow(partition.centers(), means.margin(), team);
  if (ties == 0) {
    if (assigner.moves().empty()) return false;
    means.apply(assigner.moves(), last, team);
    return true;
  }
  // So many ties mean that outliers have blown up the margin.
  if (ties > partition.rows().n() / 64) means.always_add_as_in_r();
  means.add_afresh(Order::kAsInR, team);
  assigner.follow(partition.centers(), 0, team);
  const std::vector<Move> moves = differences(partition, assigner, team);
  if (!moves.empty()) means.apply(moves, last, team);
  return !moves.empty();
}

}  // namespace

Fit lloyd(const Rows& rows, Assigner& assigner, Index k, Index max_iterations, Team& team) {
  assigner.start(team);
  Partition partition(rows, assigner.labels(team), k, team);
  RunningMeans means(partition, team);
  CycleGuard guard(2);
  Index iteration = 1;
  bool converged = false;
  report("Lloyd", iteration, partition, team);
  while (!converged && ++iteration <= max_iterations) {
    converged = !step(partition, means, assigner, iteration == max_iterations, team) ||
                guard.cycling(partition);
    report("Lloyd", iteration, partition, team);
  }
  if (means.margin() > 0) means.add_afresh(Order::kAsInR, team);
  return {std::move(partition), iteration, converged};
}

Fit lloyd(const Rows& rows, const Matrix& start, Index max_iterations, Team& team) {
  Assigner assigner(rows, start);
  return lloyd(rows, assigner, start.rows(), max_iterations, team);
}

}  // namespace swiftmeans
