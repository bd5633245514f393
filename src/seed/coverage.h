// Drawing rows by their distance to a growing set of candidates: the rounds of k-means|| (Bahmani
// et al. 2012), and the weighted samples that stand in for large data.
#ifndef SWIFTMEANS_SEED_COVERAGE_H
#define SWIFTMEANS_SEED_COVERAGE_H

#include "data/rows.h"
#include "support/random.h"

namespace swiftmeans {

// Weights are divided by the chances, which leaves every sum of squares unbiased.
struct Draw {
  std::vector<int> rows;
  std::vector<double> weights;

  [[nodiscard]] Rows from(const Rows& all) const {
    Rows sample = all.subset(rows);
    sample.set_weights(weights);
    return sample;
  }
};

class Coverage {
 public:
  explicit Coverage(const Rows& rows) : rows_(rows) {}

  // They are numbered after the earlier candidates.
  void add(const Matrix& candidates, Team& team);

  // The weighted sum of squared distances to the nearest candidate.
  [[nodiscard]] double potential(Team& team) const;
  // The weight of the rows nearest to each candidate.
  [[nodiscard]] std::vector<double> masses(Team& team) const;

  // A row's chance is its weight times the sum of its candidate's rate and of `by_distance` times
  // its squared distance.
  [[nodiscard]] Draw draw(const std::vector<double>& rates, double by_distance,
                          const Random& random, Team& team) const;

  // The `by_distance` that draws about `count` rows, however unequal their distances.
  [[nodiscard]] double rate_for(double count, Team& team) const;

 private:
  const Rows& rows_;
  std::vector<double> distances_;
  std::vector<int> owners_;
  Index candidates_ = 0;
};

// Rates that draw `count` rows by weight, and as many again shared equally among the candidates.
std::vector<double> owner_rates(const std::vector<double>& masses, double count);

// About `size` rows, of which a third each are drawn by weight, by candidate and by distance. So
// small clusters and far rows, which a uniform sample misses, are kept.
Draw draw_thirds(const Coverage& coverage, Index size, const Random& random, Team& team);

// At most about `size` rows that stand for all of them in a search for k clusters.
Draw summarise(const Rows& rows, Index k, Index size, Random random, Team& team);

}  // namespace swiftmeans
#endif
