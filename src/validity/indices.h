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

// Each column's sum of squares about the rows' centres, in the table's units. Labels count from 1;
// a row with a lower label is left out, as is a missing value.
std::vector<double> column_squares(const Table& table, const int* labels, const Matrix& centers,
                                   Team& team);

}  // namespace swiftmeans
#endif
