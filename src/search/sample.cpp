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
  const std::vector<double> masses = census_of(rows, labels, k, team).masses;
  const double potential = weighted_sum(rows, distances, team);
  if (!(potential > 0 && potential < kInfinity)) return rows;
  const double mass = std::accumulate(masses.begin(), masses.end(), 0.0);

  const auto chance = [&](Index i) {
    const double shares =
        1 / mass + 1 / (masses[labels[i]] * static_cast<double>(k)) + distances[i] / potential;
    return std::min(1.0, static_cast<double>(size) / 3 * rows.weight(i) * shares);
  };
  const std::vector<int> members =
      items_where(rows.n(), 16, team, [&](Index i) { return random.uniform_after(i) < chance(i); });
  if (length(members) < 2 * k) return rows;
  Rows sample = rows.subset(members);
  sample.set_weights(map_items(
      sample.n(), 16, team, [&](Index i) { return rows.weight(members[i]) / chance(members[i]); }));
  return sample;
}

}  // namespace swiftmeans
