// What every refiner does between iterations.
#ifndef SWIFTMEANS_REFINE_STOPPING_H
#define SWIFTMEANS_REFINE_STOPPING_H

#include "partition/squares.h"

namespace swiftmeans {

// In exact arithmetic every move lowers the sum of squares, so labels come back only through
// rounding. This notices a cycle of any length in constant memory (Brent 1980). `patience` is how
// many returns prove a cycle: running centres may still drift out of a short one.
class CycleGuard {
 public:
  explicit CycleGuard(int patience) : patience_(patience) {}

  bool cycling(const Partition& partition) {
    if (steps_ > 0 && partition.fingerprint() == landmark_) ++returns_;
    if ((steps_ & (steps_ - 1)) == 0) landmark_ = partition.fingerprint();
    ++steps_;
    return returns_ >= patience_;
  }

 private:
  int patience_;
  int returns_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t landmark_ = 0;
};

inline void report(const char* step, Index iteration, const Partition& partition, Team& team) {
  Watch& watch = team.watch();
  watch.count_pass();
  if (watch.tracing()) watch.trace(step, iteration, within_total(partition, team));
}

}  // namespace swiftmeans
#endif
