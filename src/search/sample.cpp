#include "search/sample.h"

#include "assign/assigner.h"
#include "partition/squares.h"

namespace swiftmeans {

// A row's chance has three equal parts: its share of the weight, of its cluster's weight, and of
// the sum of squares. So small clusters and far rows, which a uniform sample misses, are kept.
// Weights are the inverse chances, which leaves every sum of squares unbiased.
Rows importance_sample(const Rows& rows, const Matrix& seeds, Random random, Team& team) {
  const Index k = seeds.rows();
  const Index size = std::max<Index>(16384, 384 * k);
  if (rows.n() <= 2 * size) return rows;

  const std::vector<int> labels = nearest_labels(rows, seeds, team);
  const std::vector<double> distances = own_distances(rows, labels, seeds, team);
  const std::vector<double> masses = masses_of(rows, labels, k);
  double potential = 0;
  for (Index i = 0; i < rows.n(); ++i) potential += rows.weight(i) * distances[i];
  if (!(potential > 0 && potential < kInfinity)) return rows;
  const double mass = std::accumulate(masses.begin(), masses.end(), 0.0);

  std::vector<int> members;
  std::vector<double> weights;
  for (int i = 0; i < rows.n(); ++i) {
    const double shares =
        1 / mass + 1 / (masses[labels[i]] * static_cast<double>(k)) + distances[i] / potential;
    const double chance = std::min(1.0, static_cast<double>(size) / 3 * rows.weight(i) * shares);
    if (random.uniform() >= chance) continue;
    members.push_back(i);
    weights.push_back(rows.weight(i) / chance);
  }
  if (length(members) < 2 * k) return rows;
  Rows sample = rows.subset(members);
  sample.set_weights(std::move(weights));
  return sample;
}

}  // namespace swiftmeans
