// Exact silhouette widths (Rousseeuw 1987) in O(n d) memory and at most O(n^2 d) time.
// In both functions `unit` is the weight of one observation, so a row of weight 3 * unit counts as
// three copies. A row lighter than that is one observation.
#ifndef SWIFTMEANS_VALIDITY_SILHOUETTE_H
#define SWIFTMEANS_VALIDITY_SILHOUETTE_H

#include "partition/partition.h"

namespace swiftmeans {

enum class Extremes { kSkip, kFind };

// By row. Distances are plain, in working units.
struct Silhouette {
  std::vector<double> widths;
  std::vector<int> neighbours;          // the other cluster at the least mean distance
  std::vector<double> farthest_inside;  // these two mean nothing under Extremes::kSkip
  std::vector<double> nearest_outside;
};

// There are at least two clusters.
Silhouette silhouette(const Partition& partition, double unit, Extremes extremes, Team& team);

// The weighted mean width under each labelling, computing each distance once for all of them.
// Labels may go unused; with only one in use, the mean is NaN.
std::vector<double> mean_silhouettes(const Rows& rows,
                                     const std::vector<std::vector<int>>& labellings, double unit,
                                     Team& team);

}  // namespace swiftmeans
#endif
