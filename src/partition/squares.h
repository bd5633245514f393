// Sums of squares, in double and in an order that the data alone fixes.
#ifndef SWIFTMEANS_PARTITION_SQUARES_H
#define SWIFTMEANS_PARTITION_SQUARES_H

#include "partition/partition.h"

namespace swiftmeans {

// Each row's squared distance to the centre that it is labelled with.
std::vector<double> own_distances(const Rows& rows, const std::vector<int>& labels,
                                  const Matrix& centers, Team& team);

inline double weighted_sum(const Rows& rows, const std::vector<double>& values, Team& team) {
  return sum_terms(rows.n(), 2, team, [&](Index i) { return rows.weight(i) * values[i]; });
}

struct Squares {
  std::vector<double> within;  // by cluster
  std::vector<double> total;   // by column, about the mean of all rows
  double unweighted = 0;       // the total of `within` if every weight were 1
};

Squares sums_of_squares(const Partition& partition, Team& team);

double within_total(const Partition& partition, Team& team);

// The same total to the bit as stats::kmeans, whose choice among equally good starts rests on it.
double within_total_as_in_r(const Partition& partition, bool by_column);

}  // namespace swiftmeans
#endif
