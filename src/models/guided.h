// Objectives near enough to the sum of squares for it to guide the choice of new centres.
#ifndef SWIFTMEANS_MODELS_GUIDED_H
#define SWIFTMEANS_MODELS_GUIDED_H

#include "models/objective.h"
#include "partition/sums.h"

namespace swiftmeans {

class GuidedBySquares : public Objective {
 public:
  [[nodiscard]] double reach(const Rows& /*rows*/,
                             const std::vector<double>& /*squares*/) const override {
    return 1;
  }
  void to_costs(std::vector<double>& /*squares*/, double /*reach*/) const override {}

  // Greedy k-means++.
  Matrix seed(const Rows& rows, Index k, Random& random, Team& team) const override {
    return rows.take(sample_seeds(rows, {}, k, {2, greedy_candidates(k)}, random, team));
  }
};

// So many steps without gain show a cycle, caused by ties or by rounding.
inline bool stalled(const std::vector<double>& history) {
  constexpr Index kPatience = 16;
  return history.end() - std::min_element(history.begin(), history.end()) > kPatience;
}

inline std::vector<int> empty_clusters(const std::vector<double>& masses) {
  std::vector<int> empty;
  for (int c = 0; c < length(masses); ++c) {
    if (masses[c] == 0) empty.push_back(c);
  }
  return empty;
}

}  // namespace swiftmeans
#endif
