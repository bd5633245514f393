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
  // What a pass over the rows did to the clusters.
  struct Changes {
    bool first = true;  // no cluster has been fitted yet, and no move is listed
    std::vector<Move> moves;
    std::vector<double> masses;

    void weigh(const Rows& rows, const Solution& now, Team& team);
  };
  // Gives each cluster that has rows the best centre for them, and every cluster its factors.
  using Refit = std::function<void(const Changes&, Solution&, Team&)>;

  [[nodiscard]] const Tiles& tiles() const { return tiles_; }
  [[nodiscard]] double power() const { return power_; }

 private:
  [[nodiscard]] virtual Matrix first_factors(Index /*k*/) const { return {}; }
  // `distances` are from each row to its own centre.
  [[nodiscard]] virtual double score(const Rows& rows, const Solution& now,
                                     const std::vector<double>& distances, Team& team) const = 0;
  // For one descent, during which it may keep notes.
  [[nodiscard]] virtual Refit new_refit(const Rows& rows) const = 0;

  void assign(const Rows& rows, Solution& now, std::vector<double>& distances, Changes& changes,
              Team& team) const;

  double power_;
  Tiles tiles_;
};

}  // namespace swiftmeans
#endif
