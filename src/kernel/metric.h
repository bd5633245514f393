// What the kernels for Manhattan, Minkowski and fuzzy clustering take.
#ifndef SWIFTMEANS_KERNEL_METRIC_H
#define SWIFTMEANS_KERNEL_METRIC_H

#include "kernel/gaussian.h"

namespace swiftmeans {

// The tiles of the Gaussian kernels, without their scratch.
using RowTile = GaussianTile;
constexpr Index kTileRows = kGaussianRows;

// The power-norm of factors * (row - centre). Factors are read only for a power above 1.
struct Metric {
  const Matrix& centers;
  const Matrix& factors;  // a row per centre, or empty for the squared Euclidean distance
  double power;
};

// Weighted sums over the offsets e of some values from a point.
struct PowerSums {
  double cost = 0;       // |e|^p
  double pull = 0;       // sign(e) |e|^(p - 1)
  double force = 0;      // |e|^(p - 1)
  double stiffness = 0;  // |e|^(p - 2)
};

// `distances` is [centre][kTileRows] throughout.
struct MetricKernels {
  void (*distances)(const RowTile& tile, const Metric& metric, double* distances);
  // Each row's least distance, and the lowest-numbered centre that has it.
  void (*least)(const double* distances, Index k, Index count, double* least, int* labels);
  // Replaces squared distances with memberships or, if `raised`, with weight * membership^m.
  // Returns the weighted sum of membership^m * squared distance.
  double (*memberships)(const RowTile& tile, Index k, double m, const double* least, bool raised,
                        double* distances);
  // Adds to `sums` the rows times their `shares`, and then the shares.
  void (*add_shares)(const RowTile& tile, const double* shares, double* sums);
  // Takes a multiple of kGaussianStep values, each within 1 of `point`.
  PowerSums (*power_sums)(const double* values, const double* weights, Index count, double point,
                          double power);
};

}  // namespace swiftmeans
#endif
