// Minkowski weighted k-means (de Amorim and Mirkin 2012). Each cluster has factors that sum to 1,
// and costs the sum over its columns of factor^p * (dispersion + floor), a dispersion being the
// weighted sum of |offset|^p. The floor keeps a column of equal values from taking every factor.
#ifndef SWIFTMEANS_MODELS_MINKOWSKI_H
#define SWIFTMEANS_MODELS_MINKOWSKI_H

#include "models/alternation.h"

namespace swiftmeans {

// The score is the clusters' total cost, with unit() as the unit of length.
class Minkowski : public Alternation {
 public:
  // The power is above 1. The floor is smoothing^p / k times the mean dispersion of a whole column.
  Minkowski(double power, double smoothing) : Alternation(power), smoothing_(smoothing) {}

  void prepare(const Rows& rows, Team& team) override;
  [[nodiscard]] double unit() const { return unit_; }

 private:
  [[nodiscard]] Matrix first_factors(Index k) const override;
  [[nodiscard]] double score(const Rows& rows, const Solution& now,
                             const std::vector<double>& distances, Team& team) const override;
  [[nodiscard]] Refit new_refit(const Rows& rows) const override;

  // Moves `center` to the best for the members, and returns each column's dispersion about it.
  std::vector<double> locate(const Rows& rows, const std::vector<int>& members, double* center,
                             Team& team) const;
  void set_factors(const std::vector<double>& dispersions, Index k, double* factors) const;

  double smoothing_;
  double unit_ = 1;
  double floors_ = 0;         // of all clusters together
  std::vector<int> columns_;  // those that take a factor: constant ones would say nothing
};

}  // namespace swiftmeans
#endif
