// Drawing rows by their distance to a growing set of candidates, one part of the data at a time:
// the rounds of k-means|| (Bahmani et al. 2012), and the weighted summary of a stream.
#ifndef SWIFTMEANS_SEED_COVERAGE_H
#define SWIFTMEANS_SEED_COVERAGE_H

#include "data/rows.h"
#include "support/random.h"

namespace swiftmeans {

// Weights are divided by the chances, which leaves every sum of squares unbiased.
struct Draw {
  std::vector<int> rows;
  std::vector<double> weights;
};

class Coverage {
 public:
  explicit Coverage(const Rows& rows)
      : rows_(rows), distances_(rows.n(), kInfinity), owners_(rows.n()) {}

  // They are numbered after the earlier candidates.
  void add(const Matrix& candidates, Team& team);

  // The weighted sum of squared distances to the nearest candidate.
  [[nodiscard]] double potential() const;
  // The weight of the rows nearest to each candidate.
  [[nodiscard]] std::vector<double> masses() const;

  // A row's chance is its weight times the sum of its candidate's rate and of `by_distance` times
  // its squared distance.
  [[nodiscard]] Draw draw(const std::vector<double>& rates, double by_distance,
                          Random random) const;

  // The `by_distance` that draws about `count` rows, however unequal their distances.
  [[nodiscard]] double rate_for(double count) const;

 private:
  const Rows& rows_;
  std::vector<double> distances_;
  std::vector<int> owners_;
  Index candidates_ = 0;
};

// Rates that draw `count` rows by weight, and as many again shared equally among the candidates.
std::vector<double> owner_rates(const std::vector<double>& masses, double count);

// At most about `size` rows that stand for all of them in a search for k clusters. A third each
// are drawn by weight, by cluster and by distance, so small clusters and far rows are kept.
Draw summarise(const Rows& rows, Index k, Index size, Random random, Team& team);

}  // namespace swiftmeans
#endif
