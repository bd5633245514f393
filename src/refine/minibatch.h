// Centres that learn from a few rows at a time (Sculley 2010).
#ifndef SWIFTMEANS_REFINE_MINIBATCH_H
#define SWIFTMEANS_REFINE_MINIBATCH_H

#include "partition/squares.h"

namespace swiftmeans {

// Draws rows with replacement and in proportion to their weights, so a batch needs none.
class BatchSource {
 public:
  BatchSource(const Rows& rows, Random random);

  // All the rows, with their weights, if there are no more than `count`. Otherwise `count` draws,
  // and the rows in `also`.
  Rows draw(Index count, std::vector<int> also = {});

 private:
  const Rows& rows_;
  Random random_;
  std::vector<double> cumulative_;  // empty without weights
};

// Moves each centre to the mean of the weight that it has `seen` and of the rows nearest to it,
// whose weight it adds to `seen`. Returns the rows' labels from before the move.
std::vector<int> absorb(const Rows& batch, Matrix& centers, std::vector<double>& seen, Team& team);

// Absorbs `batches` draws of `size` rows, of which the t-th counts t^3 times.
// Each centre starts as the mean of `prior` rows.
void learn_from_batches(const Rows& rows, Matrix& centers, double prior, Index size, Index batches,
                        const Random& random, Team& team);

// Each row's nearest centre, after Lloyd steps if they are needed to give every centre a row.
std::vector<int> label_all(const Rows& rows, Matrix& centers, Team& team);

// For a partition whose centres need not be its means, and whose clusters may be empty.
Squares squares_about_centers(const Partition& partition, Team& team);

}  // namespace swiftmeans
#endif
