// A whole fit: starts, restarts and the search.
#ifndef SWIFTMEANS_SEARCH_FIT_H
#define SWIFTMEANS_SEARCH_FIT_H

#include <string>

#include "refine/refine.h"

namespace swiftmeans {

enum class Algorithm { kAuto, kHartiganWong, kLloyd, kMacQueen };

struct FitOptions {
  Index k;
  Algorithm algorithm;
  Index max_iterations;
  Index starts;
  std::vector<Matrix> given;  // one per start, or empty to seed by `method`
  std::string method;
  double power;
  double effort;  // 0 for no search
};

// There are at least k distinct rows.
Fit fit_kmeans(const Rows& rows, const FitOptions& options, const Random& random, Team& team);

}  // namespace swiftmeans
#endif
