// A weighted sample that stands in for large data during the search.
#ifndef SWIFTMEANS_SEARCH_SAMPLE_H
#define SWIFTMEANS_SEARCH_SAMPLE_H

#include "data/rows.h"
#include "support/random.h"

namespace swiftmeans {

// All the rows, if they are few for the number of `seeds`.
Rows importance_sample(const Rows& rows, const Matrix& seeds, Random random, Team& team);

}  // namespace swiftmeans
#endif
