// Weighted sums of each cluster's rows, in an order that the data's size alone fixes.
#ifndef SWIFTMEANS_PARTITION_SUMS_H
#define SWIFTMEANS_PARTITION_SUMS_H

#include "data/rows.h"

namespace swiftmeans {

struct Move {
  int row;
  int from;
  int to;
};

// R adds a cluster's rows in row order, which leaves only the columns to share among threads.
enum class Order { kInBlocks, kAsInR };

// How many blocks so many rows are added in. With one, the order is R's.
Index sum_block_count(Index count, Index k, Index d);

struct Census {
  std::vector<int> sizes;
  std::vector<double> masses;  // total weights
};

Census census_of(const Rows& rows, const std::vector<int>& labels, Index k, Team& team);

Matrix sum_rows(const Rows& rows, const std::vector<int>& labels, Index k, Team& team,
                Order order = Order::kInBlocks);

void move_rows(const Rows& rows, const std::vector<Move>& moves, Matrix& sums, Team& team);

}  // namespace swiftmeans
#endif
