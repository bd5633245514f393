// K-medoids of rows with coordinates: swaps on all of them, or on a sample and then refined.
#ifndef SWIFTMEANS_MODELS_MEDOIDS_H
#define SWIFTMEANS_MODELS_MEDOIDS_H

#include "models/pam.h"

namespace swiftmeans {

// Each row's nearest medoid, the lowest-numbered on a tie, and the distance to it.
struct Attachment {
  std::vector<int> labels;
  std::vector<double> distances;
};

Attachment attach(const Triangle& source, const std::vector<int>& medoids, Watch& watch);

class MedoidSearch {
 public:
  MedoidSearch(const Rows& rows, double power, Team& team)
      : rows_(rows), norm_(power, rows.kernels()), tiles_(rows, team), team_(team) {}

  // There are at least k distinct rows. More than `sample_size` rows are sampled.
  [[nodiscard]] Medoids fit(PamPlan plan, Index sample_size, const Random& random) const;

  [[nodiscard]] std::vector<int> rows_nearest_to(const Matrix& points) const;
  [[nodiscard]] Attachment attach(const std::vector<int>& medoids) const;

 private:
  [[nodiscard]] std::vector<double> stand_in_weights(const std::vector<int>& sample,
                                                     const std::vector<int>& seeds) const;
  [[nodiscard]] Medoids refine(std::vector<int> medoids, Index max_rounds) const;
  [[nodiscard]] int best_member(const std::vector<int>& members, int medoid, Team& team) const;

  const Rows& rows_;
  Norm norm_;
  Tiles tiles_;
  Team& team_;
};

}  // namespace swiftmeans
#endif
