// D^l sampling: k-means++ (Arthur and Vassilvitskii 2007), its greedy form, and maximin.
#ifndef SWIFTMEANS_SEED_SAMPLING_H
#define SWIFTMEANS_SEED_SAMPLING_H

#include "data/rows.h"
#include "support/random.h"

namespace swiftmeans {

struct Sampling {
  double power = 2;      // infinite for the farthest row
  Index candidates = 1;  // drawn per seed; the one that leaves the least sum of squares is kept
};

Index greedy_candidates(Index k);

// A row drawn in proportion to its weight.
int draw_row(const Rows& rows, Random& random);

// Adds rows to `seeds` until there are k, each drawn with probability proportional to
// weight * distance^power. Costs O(n k d).
std::vector<int> sample_seeds(const Rows& rows, std::vector<int> seeds, Index k,
                              const Sampling& sampling, Random& random, Team& team);

}  // namespace swiftmeans
#endif
