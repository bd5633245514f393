// One swap, tried on a copy of the clusters that it disturbs.
#ifndef SWIFTMEANS_SEARCH_TRIAL_H
#define SWIFTMEANS_SEARCH_TRIAL_H

#include <optional>

#include "search/survey.h"

namespace swiftmeans {

struct Trial {
  double visits = 0;             // rows times passes
  std::optional<Change> change;  // if the swap lowers the sum of squares
};

// Only reads the survey, so that trials can run side by side.
Trial try_swap(const Survey& survey, const Swap& swap, Team& team);

}  // namespace swiftmeans
#endif
