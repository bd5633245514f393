// The search for a better partition than descent alone finds.
#ifndef SWIFTMEANS_SEARCH_SWAPS_H
#define SWIFTMEANS_SEARCH_SWAPS_H

#include "partition/partition.h"

namespace swiftmeans {

// Improves a converged partition by moving single centres (random swap, Fränti 2018).
// The budget is `effort` times one that n, d and k fix.
void search_swaps(Partition& partition, double effort, const Random& random, Team& team);

}  // namespace swiftmeans
#endif
