// Density peaks (Rodriguez and Laio 2014): rows that are dense and far from any denser row.
// The cost is quadratic, so large data is sampled; memory is one row of distances per thread.
#include "kernel/center_table.h"
#include "seed/seed.h"
#include "support/radix.h"

namespace swiftmeans {
namespace {

// Calls visit(i, squared distances from row i to every row), which may be followed by infinities.
template <class Visit>
void for_each_row(const Rows& rows, Team& team, const Visit& visit) {
  const Index n = rows.n();
  const Matrix points = rows.take(sequence(0, rows.sparse() ? 0 : n));
  const CenterTable table(rows.kernels(), points);
  team.run_blocks(n, 16, n * rows.points().width(), [&](Index first, Index last) {
    std::vector<double> distances(std::max(n, table.padded()));
    for (Index i = first; i < last; ++i) {
      if (rows.sparse()) {
        for (Index j = 0; j < n; ++j)
          distances[j] = ordered_distance2(rows.entries(i), rows.entries(j));
      } else {
        table.distances(points[i], distances.data());
      }
      visit(i, distances);
    }
  });
}

// The mean distance to a point's nearest neighbours, per unit of its weight: density's inverse.
std::vector<double> sparsities(const Rows& sample, Index k, Team& team) {
  const Index n = sample.n();
  const Index neighbours = std::min(n - 1, std::clamp<Index>(n / (2 * k), 2, 50));
  std::vector<double> sparsity(n);
  for_each_row(sample, team, [&](Index i, std::vector<double>& distances) {
    std::partial_sort(distances.begin(), distances.begin() + neighbours + 1, distances.end());
    for (Index j = 1; j <= neighbours; ++j)
      sparsity[i] += std::sqrt(distances[j]) / sample.weight(i);
  });
  return sparsity;
}

}  // namespace

std::vector<int> density_peaks(const Rows& rows, Index k, Random& random, Team& team) {
  const std::vector<int> sample = uniform_sample(rows.n(), std::max<Index>(2048, 16 * k), random);
  const Rows drawn = rows.subset(sample);
  const std::vector<double> sparsity = sparsities(drawn, k, team);

  std::vector<double> scores(sample.size());  // -density * distance to the nearest denser point
  for_each_row(drawn, team, [&](Index i, const std::vector<double>& distances) {
    double gap = kInfinity;
    for (Index j = 0; j < drawn.n(); ++j) {
      if (std::pair(sparsity[j], j) < std::pair(sparsity[i], i)) gap = std::min(gap, distances[j]);
    }
    scores[i] = gap > 0 ? -std::sqrt(gap) / sparsity[i] : 0;
  });
  std::vector<int> seeds = radix_order(scores, team);
  seeds.resize(k);
  for (int& seed : seeds) seed = sample[seed];
  return seeds;
}

}  // namespace swiftmeans
