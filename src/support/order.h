// Sorting on the team, in pieces short enough to interrupt.
#ifndef SWIFTMEANS_SUPPORT_ORDER_H
#define SWIFTMEANS_SUPPORT_ORDER_H

#include "support/team.h"

namespace swiftmeans {

// The positions of `keys` from the least to the greatest; equal keys keep their order.
inline std::vector<int> ascending_order(const std::vector<double>& keys, Team& team) {
  constexpr Index kFirstRun = 1 << 16;
  const Index n = length(keys);
  std::vector<std::pair<double, int>> items(n);
  for (int i = 0; i < n; ++i) items[i] = {keys[i], i};
  const auto less = [](const auto& a, const auto& b) { return a.first < b.first; };
  const auto start = items.begin();
  team.run_blocks(n, kFirstRun, 64, [&](Index first, Index last) {
    std::stable_sort(start + first, start + last, less);
  });
  for (Index run = kFirstRun; run < n; run *= 2) {
    team.run_blocks(n, 2 * run, 8, [&](Index first, Index last) {
      std::inplace_merge(start + first, start + std::min(last, first + run), start + last, less);
    });
  }
  std::vector<int> order(n);
  for (Index i = 0; i < n; ++i) order[i] = items[i].second;
  return order;
}

}  // namespace swiftmeans
#endif
