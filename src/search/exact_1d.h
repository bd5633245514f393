// The optimal partition of rows that vary in one column.
#ifndef SWIFTMEANS_SEARCH_EXACT_1D_H
#define SWIFTMEANS_SEARCH_EXACT_1D_H

#include "data/rows.h"

namespace swiftmeans {

// Labels in ascending order of `column`, in O(k n log n) time and O(n) memory. With fewer than k
// distinct values, the last labels go unused.
std::vector<int> optimal_labels(const Rows& rows, Index column, Index k, Team& team);

}  // namespace swiftmeans
#endif
