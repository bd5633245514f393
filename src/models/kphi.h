// k-phi-means: the weighted sum of a loss of the distance to the nearest centre.
#ifndef SWIFTMEANS_MODELS_KPHI_H
#define SWIFTMEANS_MODELS_KPHI_H

#include "models/loss.h"
#include "models/objective.h"

namespace swiftmeans {

class Potential : public Objective {
 public:
  explicit Potential(Loss loss) : loss_(std::move(loss)) {}

  [[nodiscard]] bool concurrent() const override { return loss_.is_power(); }
  [[nodiscard]] double reach(const Rows& rows, const std::vector<double>& squares) const override;
  void to_costs(std::vector<double>& squares, double reach) const override;

  // D^l sampling for the power l.
  Matrix seed(const Rows& rows, Index k, Random& random, Team& team) const override;

  // The score is the potential or, for the power l, its l-th root, which cannot overflow.
  Solution descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const override;

 private:
  Loss loss_;
};

}  // namespace swiftmeans
#endif
