// Fits for a range of k, each started from its neighbours.
#ifndef SWIFTMEANS_VALIDITY_SWEEP_H
#define SWIFTMEANS_VALIDITY_SWEEP_H

#include "search/fit.h"
#include "validity/indices.h"

namespace swiftmeans {

// The default algorithm from one greedy start.
FitOptions default_options(Index k, double effort);

// A fit without its labels, which are those of the nearest centres.
struct Step {
  Matrix centers;
  std::vector<double> masses;
  Indices indices;
};

// One step for each of `ks`, which ascend and do not exceed the number of distinct rows. The sum
// of squares never rises from one to the next. `effort` is that of the search at each k.
std::vector<Step> sweep_k(const Rows& rows, const std::vector<int>& ks, double effort,
                          const Random& random, Team& team);

}  // namespace swiftmeans
#endif
