// K-means that finds its own k: X-means (Pelleg and Moore 2000), G-means (Hamerly and Elkan 2003).
#ifndef SWIFTMEANS_SEARCH_GROW_H
#define SWIFTMEANS_SEARCH_GROW_H

#include <optional>

#include "refine/refine.h"

namespace swiftmeans {

struct GrowOptions {
  Index min_k;
  Index max_k;
  Index max_iterations;
  std::optional<double> critical;  // for the test of normality; without it, BIC decides
};

struct Growth {
  Fit fit;
  bool capped;  // whether a cluster still fails the test
};

// Splits one failing cluster at a time and converges all centres, until every cluster passes.
// There are at least min_k distinct rows.
Growth grow(const Rows& rows, const GrowOptions& options, const Random& random, Team& team);

}  // namespace swiftmeans
#endif
