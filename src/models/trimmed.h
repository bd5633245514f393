// Trimmed k-means (Cuesta-Albertos, Gordaliza and Matran 1997): the sum of squares of all but the
// farthest rows.
#ifndef SWIFTMEANS_MODELS_TRIMMED_H
#define SWIFTMEANS_MODELS_TRIMMED_H

#include "models/objective.h"

namespace swiftmeans {

class TrimmedSquares : public Objective {
 public:
  // `share` of the weight is left out, and is below 1. Rows without weights go whole; otherwise
  // the row on the boundary may go in part.
  explicit TrimmedSquares(double share) : share_(share) {}

  // A cost is the squared distance, capped at that of the farthest row kept. So an outlier is no
  // likelier a seed than that row, however far out it lies, and gains little as one.
  [[nodiscard]] double reach(const Rows& rows, const std::vector<double>& squares) const override;
  void to_costs(std::vector<double>& squares, double reach) const override;

  // The score is the trimmed sum of squares, in working units.
  Solution descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const override;

 private:
  double share_;
};

}  // namespace swiftmeans
#endif
