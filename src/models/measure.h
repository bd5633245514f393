// Fixed centres against any rows under a Metric, a tile at a time and with no copy of the table.
#ifndef SWIFTMEANS_MODELS_MEASURE_H
#define SWIFTMEANS_MODELS_MEASURE_H

#include "assign/nearest.h"

namespace swiftmeans {

// As find_nearest(), with the metric's centres in the table's units. A Euclidean metric takes a
// `fuzziness` above 1, and gives memberships in place of all distances; any other takes 0.
void measure_table(const Table& table, const Metric& metric, double fuzziness,
                   const std::vector<double>& deviations, const Kernels& kernels,
                   const NearestOutput& out, Team& team);

}  // namespace swiftmeans
#endif
