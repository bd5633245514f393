// What the search needs from a model that charges each row for the distance to its nearest centre.
#ifndef SWIFTMEANS_MODELS_OBJECTIVE_H
#define SWIFTMEANS_MODELS_OBJECTIVE_H

#include "seed/sampling.h"

namespace swiftmeans {

struct Solution {
  Matrix centers;
  std::vector<int> labels;      // the nearest centres
  std::vector<double> weights;  // what counts of each row's weight; empty when all of it does
  std::vector<double> history;  // the score at the start and after each move of the centres
  bool converged = false;
  Matrix factors{};  // each cluster's weights for the columns, where a model learns them

  // Not negative, and lower for a better solution.
  [[nodiscard]] double score() const { return history.back(); }
};

// When a descent ends short of convergence.
struct Stop {
  Index max_iterations;
  double rival = kInfinity;  // the score to beat

  [[nodiscard]] bool beaten_by(double score) const { return score < rival * (1 - 1e-10); }

  // Gains shrink, so a descent that is many of its latest gains behind will not catch up.
  [[nodiscard]] bool reached(const std::vector<double>& history) const {
    const Index count = length(history);
    if (count > max_iterations) return true;
    if (count < 3 || beaten_by(history.back())) return false;
    const double gain = history[count - 2] - history.back();
    return history.back() - rival > 16 * gain || gain < 1e-7 * rival;
  }
};

class Objective {
 public:
  virtual ~Objective() = default;

  // Comes before the descents on these rows, which may share what it builds.
  virtual void prepare(const Rows& /*rows*/, Team& /*team*/) {}

  // How much of the usual number of swaps the search spends. Descents that keep no bounds are dear.
  [[nodiscard]] virtual double swap_share() const { return 1; }

  // Whether any thread may call the other members.
  [[nodiscard]] virtual bool concurrent() const { return true; }

  // Costs that guide the choice of new centres. reach() reads a scale from the rows' squared
  // distances, and to_costs() replaces squared distances with their costs on that scale.
  [[nodiscard]] virtual double reach(const Rows& rows,
                                     const std::vector<double>& squares) const = 0;
  virtual void to_costs(std::vector<double>& squares, double reach) const = 0;

  // Greedy sampling in proportion to those costs.
  virtual Matrix seed(const Rows& rows, Index k, Random& random, Team& team) const;

  // The score never rises. A cluster ends empty only if every row that counts lies on a centre.
  virtual Solution descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const = 0;
};

// Draws `candidates` rows in proportion to weight * cost, and returns the one that would leave the
// least cost as a further centre. Lowers the rows' `squares` to allow for it.
int add_seed(const Objective& objective, const Rows& rows, Index candidates,
             std::vector<double>& squares, Random& random, Team& team);

// Puts the centres of the `empty` clusters on the rows of greatest `squares`, while any is above 0.
// No row then has further to go. Returns whether a centre moved.
bool revive(const Rows& rows, const std::vector<int>& empty, std::vector<double> squares,
            Matrix& centers);

}  // namespace swiftmeans
#endif
