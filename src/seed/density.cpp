// Density peaks (Rodriguez and Laio 2014): rows that are dense and far from any denser row.
// The cost is quadratic, so large data is sampled; memory is one row of distances per thread.
#include "kernel/center_table.h"
#include "seed/seed.h"
#include "support/order.h"

namespace swiftmeans {
namespace {

// Calls visit(i, squared distances from point i to every point).
template <class Visit>
void for_each_point(const Matrix& points, const CenterTable& table, Team& team,
                    const Visit& visit) {
  team.run_blocks(points.rows(), 16, points.rows() * points.cols(), [&](Index first, Index last) {
    std::vector<double> distances(table.padded());
    for (Index i = first; i < last; ++i) {
      table.distances(points[i], distances.data());
      visit(i, distances);
    }
  });
}

// The mean distance to a point's nearest neighbours, per unit of its weight: density's inverse.
std::vector<double> sparsities(const Rows& sample, const Matrix& points, const CenterTable& table,
                               Index k, Team& team) {
  const Index n = points.rows();
  const Index neighbours = std::min(n - 1, std::clamp<Index>(n / (2 * k), 2, 50));
  std::vector<double> sparsity(n);
  for_each_point(points, table, team, [&](Index i, std::vector<double>& distances) {
    std::partial_sort(distances.begin(), distances.begin() + neighbours + 1, distances.end());
    for (Index j = 1; j <= neighbours; ++j)
      sparsity[i] += std::sqrt(distances[j]) / sample.weight(i);
  });
  return sparsity;
}

}  // namespace

std::vector<int> density_peaks(const Rows& rows, Index k, Random& random, Team& team) {
  const std::vector<int> sample = uniform_sample(rows.n(), std::max<Index>(2048, 16 * k), random);
  const Matrix points = rows.take(sample);
  const CenterTable table(rows.kernels(), points);
  const std::vector<double> sparsity = sparsities(rows.subset(sample), points, table, k, team);

  std::vector<double> scores(sample.size());  // -density * distance to the nearest denser point
  for_each_point(points, table, team, [&](Index i, const std::vector<double>& distances) {
    double gap = kInfinity;
    for (Index j = 0; j < points.rows(); ++j) {
      if (std::pair(sparsity[j], j) < std::pair(sparsity[i], i)) gap = std::min(gap, distances[j]);
    }
    scores[i] = gap > 0 ? -std::sqrt(gap) / sparsity[i] : 0;
  });
  std::vector<int> seeds = ascending_order(scores, team);
  seeds.resize(k);
  for (int& seed : seeds) seed = sample[seed];
  return seeds;
}

}  // namespace swiftmeans
