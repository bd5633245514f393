#include "refine/hartigan.h"

#include "refine/stopping.h"

namespace swiftmeans {

Hartigan::Hartigan(Partition& partition, Assigner& assigner, Pace pace, Team& team)
    : partition_(partition),
      assigner_(assigner),
      team_(team),
      momentum_(pace == Pace::kWithMomentum),
      centers_(partition.rows(), partition.centers()) {
  assigner.adopt(partition.labels().data(), team);
}

// A pass that fails under momentum is followed by one without.
double Hartigan::pass() {
  const bool bold = momentum_.active();
  find_moves();
  momentum_.remember(partition_.centers(), length(assigner_.moves()));
  const double gain = make_moves();
  momentum_.account(gain);
  return bold && gain <= 0 ? gain + pass() : gain;
}

void Hartigan::find_moves() {
  if (!momentum_.active()) {
    assigner_.follow_gains(partition_, team_);
    return;
  }
  Matrix means = std::exchange(partition_.centers(), momentum_.ahead_of(partition_.centers()));
  assigner_.follow_gains(partition_, team_);
  partition_.centers() = std::move(means);
}

double Hartigan::make_moves() {
  const std::vector<Move>& moves = assigner_.moves();
  const Rows& rows = partition_.rows();
  double gain = 0;
  for (Index i = 0; i < length(moves); ++i) {
    if (i % 4096 == 4095) team_.watch().check();
    if (i + 2 < length(moves)) rows.prefetch(moves[i + 2].row, 0, rows.d());
    const Move& move = moves[i];
    gain += try_move(move);
    if (partition_.labels()[move.row] != move.to) assigner_.set_label(move.row, move.from);
  }
  centers_.flush();
  return gain;
}

double Hartigan::try_move(const Move& move) {
  if (partition_.anchors(move.row, move.from)) return 0;
  const double weight = partition_.rows().weight(move.row);
  centers_.hold(move.row);
  const double stay = centers_.distance2(move.from) * partition_.stay_factor(move.from, weight);
  const double join = centers_.distance2(move.to) * partition_.join_factor(move.to, weight);
  if (!(join < stay * kLeastGain) && !momentum_.active()) return 0;

  moved_ = true;
  partition_.relabel(move.row, move.to);
  centers_.pull(move.from, -weight / partition_.masses()[move.from]);
  centers_.pull(move.to, weight / partition_.masses()[move.to]);
  if (partition_.worn(move.from)) {
    centers_.flush();
    partition_.average(team_);
  }
  return weight * (stay - join);
}

Index Hartigan::converge(Index iterations, Index max_iterations) {
  partition_.pin_uniform_clusters();
  CycleGuard guard(2);
  const auto pass_moves = [this] {
    pass();
    return std::exchange(moved_, false);
  };
  bool averaged = true;
  bool converged = false;
  while (!converged && ++iterations <= max_iterations) {
    bool moved = pass_moves();
    if (!moved && !averaged) {
      partition_.average(team_);
      moved = pass_moves();
    }
    averaged = !moved;
    converged = !moved || guard.cycling(partition_);
    report("Hartigan", iterations, partition_, team_);
  }
  if (!averaged) partition_.average(team_);
  return iterations;
}

namespace {

Fit polish(Partition partition, Assigner& assigner, Index max_iterations, Team& team) {
  const Index iterations = Hartigan(partition, assigner, Hartigan::Pace::kWithMomentum, team)
                               .converge(0, max_iterations);
  return {std::move(partition), iterations, iterations <= max_iterations};
}

}  // namespace

Fit polish(const Rows& rows, const Matrix& start, Index max_iterations, Team& team) {
  Assigner assigner(rows, start);
  assigner.start(team);
  return polish(Partition(rows, assigner.labels(team), start.rows(), team), assigner,
                max_iterations, team);
}

Fit polish(const Rows& rows, const Partition& draft, Index max_iterations, Team& team) {
  if (draft.rows().n() != rows.n()) return polish(rows, draft.centers(), max_iterations, team);
  Assigner assigner(rows, draft.centers());
  return polish(Partition(rows, draft.labels(), draft.k(), team), assigner, max_iterations, team);
}

Fit descend(const Rows& rows, const Matrix& start, Index max_iterations, Team& team) {
  Assigner assigner(rows, start);
  Fit fit = lloyd(rows, assigner, start.rows(), max_iterations, team);
  if (!fit.converged) return fit;
  // Lloyd's last iteration moved nothing, so it is not counted.
  fit.iterations = Hartigan(fit.partition, assigner, Hartigan::Pace::kSteady, team)
                       .converge(fit.iterations - 1, max_iterations);
  fit.converged = fit.iterations <= max_iterations;
  return fit;
}

}  // namespace swiftmeans
