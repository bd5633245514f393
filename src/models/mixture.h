// Gaussian mixtures by EM (Dempster, Laird and Rubin 1977).
#ifndef SWIFTMEANS_MODELS_MIXTURE_H
#define SWIFTMEANS_MODELS_MIXTURE_H

#include "models/gaussians.h"
#include "partition/partition.h"

namespace swiftmeans {

enum class Covariance { kFull, kTied, kDiagonal, kSpherical };

struct MixtureOptions {
  Covariance covariance;
  std::vector<double> scale;  // by column: the units in which a sphere is round; empty for all 1
  Index max_iterations;
  double tolerance;  // the gain in log-likelihood, per unit of weight, at which EM stops
  Index starts;
};

struct MixtureFit {
  Gaussians mixture;
  std::vector<int> collapsed;   // by component: the directions held at the least variance
  std::vector<double> history;  // the log-likelihood after each M step
  bool converged = false;
};

// The first start is `partition`, and the others divide its rows among k-means++ seeds. `table`
// holds the same rows in their own units, which are those of the result.
MixtureFit fit_mixture(const Table& table, const Partition& partition,
                       const MixtureOptions& options, const Random& random, Team& team);

}  // namespace swiftmeans
#endif
