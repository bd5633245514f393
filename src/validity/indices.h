// The internal indices that need only distances to the clusters' means.
#ifndef SWIFTMEANS_VALIDITY_INDICES_H
#define SWIFTMEANS_VALIDITY_INDICES_H

#include "partition/partition.h"

namespace swiftmeans {

// Sums of squares are in working units.
struct Indices {
  std::vector<double> within;  // by cluster
  double within_total;
  double between;
  double davies_bouldin;  // 0 for one cluster
};

// O(n d + k^2 d).
Indices indices_of(const Partition& partition, Team& team);

}  // namespace swiftmeans
#endif
