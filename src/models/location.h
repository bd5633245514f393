// Steps towards the point of least total loss for one cluster.
#ifndef SWIFTMEANS_MODELS_LOCATION_H
#define SWIFTMEANS_MODELS_LOCATION_H

#include "models/loss.h"

namespace swiftmeans {

// What a cluster remembers from step to step.
struct Location {
  double radius = 0;     // the greatest distance before the last step
  double cost = 0;       // the total loss then, with the radius as unit
  double stride = 1;     // the multiple of the next step to try first
  bool settled = false;  // whether the last step found nothing lower
};

// Moves `center` so that the weighted loss of `points` falls, or else leaves it and marks it
// settled. There is at least one point. Costs O(n d), and as much again for each stride tried.
void relocate(const Loss& loss, const Matrix& points, const std::vector<double>& weights,
              double* center, Location& location, Team& team);

}  // namespace swiftmeans
#endif
