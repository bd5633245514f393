// Fuzzy c-means (Bezdek 1981): the weighted sum of membership^m * squared distance.
#ifndef SWIFTMEANS_MODELS_FUZZY_H
#define SWIFTMEANS_MODELS_FUZZY_H

#include "models/guided.h"
#include "models/tiles.h"

namespace swiftmeans {

class Fuzzy : public GuidedBySquares {
 public:
  explicit Fuzzy(double m) : m_(m) {}

  // A descent ends when moving the centres would gain at most this share of the score.
  void set_tolerance(double tolerance) { tolerance_ = tolerance; }
  [[nodiscard]] double swap_share() const override { return 0.125; }

  void prepare(const Rows& rows, Team& team) override { tiles_ = Tiles(rows, team); }

  // Means rather than rows, since a row holds on to a centre that lies on it.
  Matrix seed(const Rows& rows, Index k, Random& random, Team& team) const override;

  // The score is that sum under the best memberships, in working units. A centre may end as the
  // nearest of no row.
  Solution descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const override;

 private:
  struct Step;
  Step step_from(const Rows& rows, Matrix centers, Team& team) const;

  double m_;
  double tolerance_ = 0;
  Tiles tiles_;
};

}  // namespace swiftmeans
#endif
