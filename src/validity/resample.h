// Many independent fits, side by side. Replicate r takes the stream random.branch(r), so the
// caller may ask for the replicates in batches of any size.
#ifndef SWIFTMEANS_VALIDITY_RESAMPLE_H
#define SWIFTMEANS_VALIDITY_RESAMPLE_H

#include "data/rows.h"
#include "support/random.h"

namespace swiftmeans {

// Reference sets of the gap statistic (Tibshirani, Walther and Hastie 2001): `n` rows, uniform in a
// box. Sums of squares ignore rotation, so its sides are all that matters.
struct Box {
  std::vector<double> sides;  // positive
  Index n;
  bool exact_variances;  // stretches each column until its variance is the law's, side^2 / 12
};

// The sum of squares of each replicate (a row) at each of `ks` (a column), which do not exceed n.
Matrix reference_squares(const Box& box, const std::vector<int>& ks,
                         const std::vector<int>& replicates, const Kernels& kernels,
                         const Random& random, Team& team);

// At least k of the members are distinct.
struct Resample {
  int replicate;
  Index k;
  std::vector<int> members;
};

// The labels of each resample's members under the default algorithm.
std::vector<std::vector<int>> refit(const Rows& rows, const std::vector<Resample>& resamples,
                                    double effort, const Random& random, Team& team);

}  // namespace swiftmeans
#endif
