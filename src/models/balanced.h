// K-means under limits on the clusters' sizes (Bradley, Bennett and Demiriz 2000).
#ifndef SWIFTMEANS_MODELS_BALANCED_H
#define SWIFTMEANS_MODELS_BALANCED_H

#include "models/guided.h"
#include "models/transport.h"

namespace swiftmeans {

class BalancedSquares : public GuidedBySquares {
 public:
  // The limits are for `n` rows, and at least 1. A sample gets its share of them.
  BalancedSquares(SizeLimits limits, Index n) : limits_(std::move(limits)), n_(n) {}

  // A swap costs many assignments, and the limits leave it less to mend.
  [[nodiscard]] double swap_share() const override { return 0.125; }

  // The labels are the optimal assignment to the centres, which need not be the nearest.
  Solution descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const override;

 private:
  SizeLimits limits_;
  Index n_;
};

}  // namespace swiftmeans
#endif
