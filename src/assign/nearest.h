// Fixed centres against any rows, with no copy of a dense table.
#ifndef SWIFTMEANS_ASSIGN_NEAREST_H
#define SWIFTMEANS_ASSIGN_NEAREST_H

#include "data/table.h"

namespace swiftmeans {

// Either kind of distance may be null. Distances are plain, in the caller's (or standardised)
// units.
struct NearestOutput {
  int* labels;            // counted from 1
  int missing_label;      // for a row that is not finite
  double* own_distances;  // n
  double* all_distances;  // n x k, by column
};

// `centers` are in the table's units, and `deviations` as for Frame.
void find_nearest(const Table& table, const Matrix& centers, const std::vector<double>& deviations,
                  const Kernels& kernels, const NearestOutput& out, Team& team);

}  // namespace swiftmeans
#endif
