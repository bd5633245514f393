#include "partition/totals.h"

#include "kernel/row_ops.h"

namespace swiftmeans {

Matrix Totals::means() const {
  Matrix found = sums;
  for (Index c = 0; c < found.rows(); ++c) {
    if (sizes[c] == 0 || uniform(c)) continue;
    for (Index j = 0; j < found.cols(); ++j) found[c][j] /= masses[c];
  }
  return found;
}

void Totals::add(const Totals& other) {
  const Index d = sums.cols();
  const Matrix ours = means();
  const Matrix theirs = other.means();
  for (Index c = 0; c < sums.rows(); ++c) {
    if (other.sizes[c] == 0) continue;
    if (sizes[c] == 0) {
      within[c] = other.within[c];
      sums.set_row(c, other.sums[c]);
    } else {
      const double own_factor = uniform(c) ? masses[c] : 1;
      const double gap = squared_distance(ours[c], theirs[c], d);
      within[c] += other.within[c] + merging_cost(gap, masses[c], other.masses[c]);
      const double factor = other.uniform(c) ? other.masses[c] : 1;
      if (!uniform(c)) {
        update_row(sums[c], other.sums[c], d,
                   [=](auto own, auto sum) { return own_factor * own + factor * sum; });
      }
    }
    sizes[c] += other.sizes[c];
    masses[c] += other.masses[c];
  }
  moved += other.moved;
  fingerprint += other.fingerprint;
}

}  // namespace swiftmeans
