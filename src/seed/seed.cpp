#include "seed/seed.h"

#include <stdexcept>

#include "assign/assigner.h"
#include "partition/squares.h"

namespace swiftmeans {
namespace {

Matrix random_partition(const Rows& rows, Index k, const Random& random, Team& team) {
  const auto label = [&](Index i) {
    return static_cast<int>(random.uniform_after(i) * static_cast<double>(k));
  };
  return Partition(rows, map_items(rows.n(), 4, team, label), k, team).centers();
}

// Centres that repeat an earlier one give way to k-means++ draws.
Matrix without_repeats(const Rows& rows, Matrix centers, Random& random, Team& team) {
  const Index k = centers.rows();
  const Matrix by_column = centers.transposed();
  const std::vector<int> kept =
      distinct_rows(Table::by_column(by_column[0], k, rows.d()), k, team.watch());
  if (length(kept) == k) return centers;
  std::vector<double> distances =
      own_distances(rows, nearest_labels(rows, centers, team), centers, team);
  for (int c = 0; c < k; ++c) {
    if (std::binary_search(kept.begin(), kept.end(), c)) continue;
    std::vector<double> masses = distances;
    for (Index i = 0; i < rows.n(); ++i) masses[i] *= rows.weight(i);
    rows.read(random.pick(masses), centers[c]);
    const std::vector<double> to_new =
        own_distances(rows, std::vector<int>(rows.n(), c), centers, team);
    for (Index i = 0; i < rows.n(); ++i) distances[i] = std::min(distances[i], to_new[i]);
  }
  return centers;
}

}  // namespace

// A small share is drawn until enough rows differ, and a large one by selection sampling (Knuth's
// algorithm S), which visits every row.
std::vector<int> uniform_sample(Index n, Index count, Random& random) {
  std::vector<int> sample;
  while (64 * count < n) {
    if (length(sample) == count) return sample;
    while (length(sample) < count) sample.push_back(static_cast<int>(random.below(n)));
    std::sort(sample.begin(), sample.end());
    sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
  }
  for (int row = 0; row < n; ++row) {
    if (random.below(n - row) < count - length(sample)) sample.push_back(row);
  }
  return sample;
}

Matrix seed_centers(const Rows& rows, Index k, const std::string& method, double power,
                    Random random, Team& team) {
  const auto sampled = [&](Sampling sampling) {
    return rows.take(sample_seeds(rows, {}, k, sampling, random, team));
  };
  const auto distinct = [&](Matrix centers) {
    return without_repeats(rows, std::move(centers), random, team);
  };
  if (method == "greedy") return sampled({power, greedy_candidates(k)});
  if (method == "kmeans++") return sampled({power, 1});
  if (method == "maximin") return sampled({kInfinity, 1});
  if (method == "partition") return distinct(random_partition(rows, k, random, team));
  if (method == "sorting") return distinct(rows.take(sorted_seeds(rows, k, random, team)));
  if (method == "projection") return distinct(rows.take(projected_seeds(rows, k, random, team)));
  if (method == "density") return distinct(rows.take(density_peaks(rows, k, random, team)));
  if (method == "bradley") return distinct(bradley_fayyad(rows, k, random, team));
  if (method == "kmeans||") return oversampled_seeds(rows, k, random, team);
  throw std::invalid_argument("unknown seeding method: " + method);
}

}  // namespace swiftmeans
