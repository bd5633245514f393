// One cluster into two: the step that bisecting k-means, X-means and G-means share.
#ifndef SWIFTMEANS_SEARCH_SPLIT_H
#define SWIFTMEANS_SEARCH_SPLIT_H

#include <optional>

#include "partition/partition.h"

namespace swiftmeans {

// A split as a sample of the rows shows it.
struct Proposal {
  Matrix centers;           // two, or none if the sample's rows are all equal
  double gain = 0;          // the estimated fall in the sum of squares
  bool use_floats = false;  // whether floats are precise enough for these rows
  bool settled = false;     // whether the sample was all the rows
};

// A row's side is its nearer pivot, and the first on a tie. Neither side is empty.
struct Split {
  Matrix pivots;
  std::vector<int> sides;
};

// The best of `starts` runs of 2-means. `middle` is a point near the mean of the rows.
Proposal propose_split(const Rows& rows, const double* middle, Index starts, Random random,
                       Team& team);

// Refines a proposal by Lloyd's iterations on all rows. Fails only if the rows are all equal.
std::optional<Split> make_split(const Rows& rows, const Proposal& proposal, Index max_iterations,
                                Team& team);

}  // namespace swiftmeans
#endif
