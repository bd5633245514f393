// Seeds that put the rows in order, cut the order into k runs of equal weight, and take the middle
// row of each (Fränti and Sieranoja 2019).
#include "partition/squares.h"
#include "seed/seed.h"
#include "support/radix.h"

namespace swiftmeans {
namespace {

std::vector<double> distances_to(const Rows& rows, int row, Team& team) {
  return coarse(own_distances(rows, std::vector<int>(rows.n()), rows.take({row}), team));
}

std::vector<int> middles_of_runs(const Rows& rows, const std::vector<double>& keys, Index k,
                                 Team& team) {
  const std::vector<int> order = radix_order(keys, team);
  double total = 0;
  for (const int row : order) total += rows.weight(row);
  std::vector<int> seeds;
  double passed = 0;
  for (const int row : order) {
    passed += rows.weight(row);
    while (length(seeds) < k && passed * static_cast<double>(2 * k) >=
                                    total * static_cast<double>(2 * length(seeds) + 1)) {
      seeds.push_back(row);
    }
  }
  return seeds;
}

}  // namespace

std::vector<int> sorted_seeds(const Rows& rows, Index k, Random& random, Team& team) {
  return middles_of_runs(rows, distances_to(rows, draw_row(rows, random), team), k, team);
}

// Along the line from a to b, |x - a|^2 - |x - b|^2 rises with the projection of x.
std::vector<int> projected_seeds(const Rows& rows, Index k, Random& random, Team& team) {
  std::vector<double> keys = distances_to(rows, draw_row(rows, random), team);
  const auto farthest = static_cast<int>(std::max_element(keys.begin(), keys.end()) - keys.begin());
  add_row(keys.data(), distances_to(rows, farthest, team).data(), -1, rows.n());
  return middles_of_runs(rows, keys, k, team);
}

}  // namespace swiftmeans
