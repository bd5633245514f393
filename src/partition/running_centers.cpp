#include "partition/running_centers.h"

namespace swiftmeans {

double RunningCenters::norm2(Index c) {
  if (rows_.sparse()) return state(c).norm.without({}) * square(state(c).factor);
  return dot(centers_[c], centers_[c], centers_.cols());
}

void RunningCenters::flush() {
  for (Index c = 0; c < length(states_); ++c) flush(c);
}

RunningCenters::State& RunningCenters::state(Index c) {
  if (!states_[c].known) states_[c] = {true, 1, squares_of(centers_[c], centers_.cols())};
  return states_[c];
}

void RunningCenters::flush(Index c) {
  const double factor = std::exchange(states_[c], {}).factor;
  if (factor == 1) return;
  update_row(centers_[c], centers_[c], centers_.cols(),
             [factor](auto value, auto /*value*/) { return value * factor; });
}

void RunningCenters::pull_sparse(Index c, double share) {
  const double factor = state(c).factor *= 1 - share;
  if (factor < 0x1p-20 || factor > 0x1p20) flush(c);
  State& now = state(c);
  const double step = share / now.factor;
  for (Index e = 0; e < sparse_.count; ++e) {
    double& value = centers_[c][sparse_.columns[e]];
    now.norm.add(-square(value));
    value += step * sparse_[e];
    now.norm.add(square(value));
  }
}

}  // namespace swiftmeans
