// Medoids that no single swap improves, by FasterPAM (Schubert and Rousseeuw 2021).
#ifndef SWIFTMEANS_MODELS_PAM_H
#define SWIFTMEANS_MODELS_PAM_H

#include "models/dissimilarities.h"
#include "support/random.h"

namespace swiftmeans {

struct Medoids {
  std::vector<int> rows;
  std::vector<double> history;  // the total distance at the start and after each pass
  bool converged = false;
};

struct PamPlan {
  Index k;
  Index starts;
  Index max_passes;
  std::vector<int> given;  // the medoids of the one start, or empty
};

// The best of the starts, the earliest on a tie. `weights` are empty when all are 1, and a row of
// weight 0 is no candidate. A pass costs O(n^2) whatever k is, and a start holds n * k distances.
Medoids swap_medoids(const Dissimilarities& source, std::vector<double> weights,
                     const PamPlan& plan, const Random& random, const Kernels& kernels, Team& team);

}  // namespace swiftmeans
#endif
