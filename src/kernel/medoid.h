// What the kernels for k-medoids take.
#ifndef SWIFTMEANS_KERNEL_MEDOID_H
#define SWIFTMEANS_KERNEL_MEDOID_H

#include "support/common.h"

namespace swiftmeans {

constexpr Index kCandidates = 32;  // rows that are tried as medoids together

// How n rows stand to their medoids.
struct MedoidRanks {
  const double* weights;
  const int* labels;
  const double* nearest;
  const double* second;
  Index n;
};

struct MedoidKernels {
  // `panel` is [row][kCandidates]. With a candidate in place of medoid c, the total distance is
  // totals[candidate] + losses[c][candidate]. `losses` must start at zero.
  void (*try_swaps)(const double* panel, const MedoidRanks& rows, double* totals, double* losses);
  // Takes a multiple of kCandidates values.
  void (*roots)(double* values, Index count);
};

}  // namespace swiftmeans
#endif
