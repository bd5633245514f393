// What a row costs at a distance from its centre: a power of the distance, or any function of it.
#ifndef SWIFTMEANS_MODELS_LOSS_H
#define SWIFTMEANS_MODELS_LOSS_H

#include "support/passes.h"

#include <functional>

namespace swiftmeans {

class Loss {
 public:
  // Replaces distances, in working units, with their costs. It is 0 at 0, and never falls.
  using Function = std::function<void(std::vector<double>&)>;

  explicit Loss(double power) : power_(power) {}
  // Only the creating thread may use this loss.
  explicit Loss(Function function) : function_(std::move(function)) {}

  [[nodiscard]] bool is_power() const { return !function_; }
  [[nodiscard]] double power() const { return power_; }

  // Distances are multiples of `unit`. A power leaves the unit out, and so cannot overflow.
  [[nodiscard]] std::vector<double> costs(std::vector<double> distances, double unit) const {
    if (!is_power()) {
      for (double& distance : distances) distance *= unit;
      function_(distances);
    } else {
      raise(distances.data(), distances.data() + distances.size());
    }
    return distances;
  }

  // The same on the team, which only a power can use.
  [[nodiscard]] std::vector<double> costs(std::vector<double> distances, double unit,
                                          Team& team) const {
    if (!is_power() || power_ == 1) return costs(std::move(distances), unit);
    team.run_blocks(length(distances), kPassItems, 16, [&](Index first, Index last) {
      raise(distances.data() + first, distances.data() + last);
    });
    return distances;
  }

  // Each distance times the slope of the loss there, given the `costs` at those distances.
  [[nodiscard]] std::vector<double> growths(const std::vector<double>& distances,
                                            std::vector<double> costs, double unit) const {
    if (is_power()) {
      for (double& cost : costs) cost *= power_;
      return costs;
    }
    constexpr double kStep = 0x1p-16;
    const std::vector<double> above = this->costs(distances, unit * (1 + kStep));
    const std::vector<double> below = this->costs(distances, unit * (1 - kStep));
    for (Index i = 0; i < length(costs); ++i)
      costs[i] = std::max(0.0, above[i] - below[i]) / (2 * kStep);
    return costs;
  }

 private:
  void raise(double* first, double* last) const {
    if (power_ == 2) {
      std::transform(first, last, first, square);
    } else if (power_ != 1) {
      std::transform(first, last, first, [this](double x) { return std::pow(x, power_); });
    }
  }

  double power_ = 0;
  Function function_;
};

}  // namespace swiftmeans
#endif
