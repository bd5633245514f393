// Factoring a covariance matrix that may have collapsed.
#ifndef SWIFTMEANS_MODELS_CHOLESKY_H
#define SWIFTMEANS_MODELS_CHOLESKY_H

#include "support/common.h"

namespace swiftmeans {

// Replaces the symmetric d x d `matrix` with its lower Cholesky factor by row. With each variable
// measured in its `units`, any eigenvalue below 1 is first raised to 1; returns how many were. That
// maximises a Gaussian likelihood under the bound, so EM still never loses ground.
// Calls LAPACK, and so belongs on the creating thread.
int bounded_cholesky(double* matrix, const std::vector<double>& units);

}  // namespace swiftmeans
#endif
