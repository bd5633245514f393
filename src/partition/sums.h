// Weighted sums of each cluster's rows. Threads split the columns or the clusters, so every sum
// adds its rows in row order, as R does.
#ifndef SWIFTMEANS_PARTITION_SUMS_H
#define SWIFTMEANS_PARTITION_SUMS_H

#include "data/rows.h"

namespace swiftmeans {

struct Move {
  int row;
  int from;
  int to;
};

// Each cluster's total weight.
std::vector<double> masses_of(const Rows& rows, const std::vector<int>& labels, Index k);

Matrix sum_rows(const Rows& rows, const std::vector<int>& labels, Index k, Team& team);

void move_rows(const Rows& rows, const std::vector<Move>& moves, Matrix& sums, Team& team);

}  // namespace swiftmeans
#endif
