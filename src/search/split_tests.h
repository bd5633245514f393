// Whether some rows are more than one normal group. Both tests look at the rows along a line, where
// a normal group of any shape is normal.
#ifndef SWIFTMEANS_SEARCH_SPLIT_TESTS_H
#define SWIFTMEANS_SEARCH_SPLIT_TESTS_H

#include "search/split.h"

namespace swiftmeans {

// The least gap between each column's values, in a sample; all but 0 unless the column is rounded.
using Steps = std::vector<double>;
Steps rounding_steps(const Rows& rows, Random random);

// A failure is slight if the same shape would pass with 200 rows.
enum class Normality { kPasses, kFailsSlightly, kFailsPlainly };

// Whether the Anderson-Darling statistic, with Stephens's correction for an estimated mean and
// variance, exceeds `critical` along one of the rows' longest principal axes.
Normality test_normality(const Rows& rows, const Steps& steps, double critical,
                         const Random& random, Team& team);

// Whether the proposed split, with any that follow from it, has a better BIC than none.
bool splitting_improves_bic(const Rows& rows, const Steps& steps, const Proposal& proposal,
                            const Random& random, Team& team);

}  // namespace swiftmeans
#endif
