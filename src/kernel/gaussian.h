// What the kernels for Gaussian mixtures take.
#ifndef SWIFTMEANS_KERNEL_GAUSSIAN_H
#define SWIFTMEANS_KERNEL_GAUSSIAN_H

#include "support/common.h"

namespace swiftmeans {

constexpr Index kGaussianRows = 128;  // the most rows in a tile, and the stride of its arrays
constexpr Index kGaussianStep = 32;   // a tile's count of rows is a multiple of this

struct GaussianTile {
  const double* values;  // [column][kGaussianRows]
  const double* weights;
  double* scratch;  // as long as `values`
  Index d;
  Index count;
};

// One component, whose covariance is L L' with L lower triangular.
struct Gaussian {
  const double* mean;
  const double* factor;       // L by row, or null if it is diagonal
  const double* reciprocals;  // of L's diagonal
  double log_height;          // of the proportion times the density at the mean
};

struct GaussianKernels {
  // The log of the proportion times the density, for each row.
  void (*log_densities)(const GaussianTile& tile, const Gaussian& gaussian, double* out);
  // Turns [k][kGaussianRows] such logs into posterior probabilities. A row's log-likelihood is
  // then peak + log(total).
  void (*normalise)(double* terms, Index k, Index count, double* peaks, double* totals);
  // Adds to `moments`, weighted by weight * posterior: 1, the d offsets from `mean`, and their
  // squares or, if `full`, the lower triangle of their products by row.
  void (*add_moments)(const GaussianTile& tile, const double* posteriors, const double* mean,
                      bool full, double* moments);
};

}  // namespace swiftmeans
#endif
