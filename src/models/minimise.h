// Restarts, swaps of single centres (Franti 2018) and small shakes, for any objective.
#ifndef SWIFTMEANS_MODELS_MINIMISE_H
#define SWIFTMEANS_MODELS_MINIMISE_H

#include "models/objective.h"

namespace swiftmeans {

struct Budget {
  Index max_iterations;  // of one descent
  Index starts;
  double effort;  // multiplies the number of swaps and shakes
};

// Large data are searched on samples, and converged on all rows.
Solution minimise(Objective& objective, const Rows& rows, Index k, const Budget& budget,
                  const Random& random, Team& team);

}  // namespace swiftmeans
#endif
