// Lloyd's two steps under a Metric: a model supplies its centre rule and its score.
#ifndef SWIFTMEANS_MODELS_ALTERNATION_H
#define SWIFTMEANS_MODELS_ALTERNATION_H

#include "models/guided.h"
#include "models/tiles.h"

namespace swiftmeans {

class Alternation : public GuidedBySquares {
 public:
  explicit Alternation(double power) : power_(power) {}

  void prepare(const Rows& rows, Team& team) override { tiles_ = Tiles(rows, team); }
  Solution descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const final;

 protected:
  [[nodiscard]] const Tiles& tiles() const { return tiles_; }
  [[nodiscard]] double power() const { return power_; }

 private:
  [[nodiscard]] virtual Matrix first_factors(Index /*k*/) const { return {}; }
  // `distances` are from each row to its own centre.
  [[nodiscard]] virtual double score(const Rows& rows, const Solution& now,
                                     const std::vector<double>& distances) const = 0;
  // Gives each cluster that has rows the best centre for them, and every cluster its factors.
  virtual void fit_clusters(const Rows& rows, const std::vector<double>& masses, Solution& now,
                            Team& team) const = 0;

  // Returns whether a label changed.
  bool assign(const Rows& rows, Solution& now, std::vector<double>& distances, Team& team) const;

  double power_;
  Tiles tiles_;
};

}  // namespace swiftmeans
#endif
