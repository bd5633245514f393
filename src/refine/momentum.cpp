#include "refine/momentum.h"

#include "refine/stopping.h"

namespace swiftmeans {
namespace {

// Rises by as much as the sum of squares falls, and needs no pass over the rows.
double between_squares(const Partition& partition) {
  const double* origin = partition.rows().points().origin();
  const Matrix& centers = partition.centers();
  double sum = 0;
  for (Index c = 0; c < partition.k(); ++c) {
    sum += partition.masses()[c] * squared_distance(centers[c], origin, centers.cols());
  }
  return sum;
}

bool sums_hold(const Partition& partition) {
  for (Index c = 0; c < partition.k(); ++c) {
    if (partition.sizes()[c] == 0 || partition.worn(c)) return false;
  }
  return true;
}

// Leaves the partition as it was.
void look_ahead(Partition& partition, Assigner& assigner, const Matrix& previous, double momentum,
                Team& team) {
  Matrix means = partition.centers();
  update_row(partition.centers()[0], previous[0], means.rows() * means.cols(),
             [momentum](auto now, auto then) { return now + momentum * (now - then); });
  assigner.follow_gains(partition, team);
  partition.centers() = std::move(means);
}

}  // namespace

Index coast(Partition& partition, Assigner& assigner, Index max_iterations, Team& team) {
  const Index few_moves = 32 + partition.k() / 4;
  assigner.adopt(partition.labels().data());
  Matrix sums = partition.sums();
  Matrix previous = partition.centers();
  double best = between_squares(partition);
  Index iterations = 0;
  double streak = 0;  // new lows in a row
  for (int setbacks = 0; setbacks < 3 && iterations < max_iterations;) {
    look_ahead(partition, assigner, previous, std::min(0.95, streak / (streak + 3)), team);
    if (length(assigner.moves()) <= few_moves) break;
    for (const Move& move : assigner.moves()) partition.relabel(move.row, move.to);
    ++iterations;
    if (!sums_hold(partition)) break;
    move_rows(partition.rows(), assigner.moves(), sums, team);
    previous = partition.centers();
    partition.set_means(sums);
    report("Hartigan", iterations, partition, team);
    const double between = between_squares(partition);
    streak = between > best ? streak + 1 : 0;
    setbacks = between > best ? 0 : setbacks + 1;
    best = std::max(best, between);
  }
  if (iterations > 0) partition.average(team);
  return iterations;
}

}  // namespace swiftmeans
