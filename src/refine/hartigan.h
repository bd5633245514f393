// Hartigan's single-row moves, found in bulk. A vector pass lists the rows that would gain under
// the centres as they stand; each is then tried, in order, against the running centres. Without
// momentum every move lowers the sum of squares, and a pass with none proves that no row can.
#ifndef SWIFTMEANS_REFINE_HARTIGAN_H
#define SWIFTMEANS_REFINE_HARTIGAN_H

#include "partition/running_centers.h"
#include "refine/momentum.h"
#include "refine/refine.h"

namespace swiftmeans {

class Hartigan {
 public:
  enum class Pace { kSteady, kWithMomentum };

  Hartigan(Partition& partition, Assigner& assigner, Pace pace, Team& team);

  // Returns the fall in the sum of squares.
  double pass();

  // Goes on from `iterations` until no row moves under freshly averaged centres.
  // Returns the new count, which is one above the limit if that was reached.
  Index converge(Index iterations, Index max_iterations);

 private:
  void find_moves();
  double make_moves();
  double try_move(const Move& move);

  Partition& partition_;
  Assigner& assigner_;
  Team& team_;
  Momentum momentum_;
  RunningCenters centers_;
  bool moved_ = false;  // since converge() last asked
};

}  // namespace swiftmeans
#endif
