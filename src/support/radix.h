// Sorting in linear time, on the team.
#ifndef SWIFTMEANS_SUPPORT_RADIX_H
#define SWIFTMEANS_SUPPORT_RADIX_H

#include "support/team.h"

namespace swiftmeans {

// The positions of `keys` from the least to the greatest; equal keys keep their order. None is NaN.
std::vector<int> radix_order(const std::vector<double>& keys, Team& team);

}  // namespace swiftmeans
#endif
