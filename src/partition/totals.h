// What some rows contribute to each cluster, in a form that adds up over parts of the data.
#ifndef SWIFTMEANS_PARTITION_TOTALS_H
#define SWIFTMEANS_PARTITION_TOTALS_H

#include "support/common.h"

namespace swiftmeans {

struct Totals {
  Totals(Index k, Index d) : sizes(k), masses(k), within(k), sums(k, d) {}

  // Whether a cluster is known to consist of equal rows. It then holds that row in place of its
  // sum, so that its mean is exact.
  [[nodiscard]] bool uniform(Index cluster) const { return within[cluster] == 0; }
  // Zero for an empty cluster.
  [[nodiscard]] Matrix means() const;

  // Sums of squares combine by Ward's formula, whose terms are all positive.
  void add(const Totals& other);

  std::vector<double> sizes;
  std::vector<double> masses;
  std::vector<double> within;  // about the cluster's mean; NaN where it was not measured
  Matrix sums;
  double moved = 0;        // how many rows have just changed cluster
  double fingerprint = 0;  // of the labels; a whole number, so that it adds without rounding
};

}  // namespace swiftmeans
#endif
