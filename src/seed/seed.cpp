#include "seed/seed.h"

#include <stdexcept>

#include "partition/partition.h"

namespace swiftmeans {
namespace {

Matrix random_partition(const Rows& rows, Index k, Random& random, Team& team) {
  std::vector<int> labels(rows.n());
  for (int& label : labels) label = static_cast<int>(random.below(k));
  return Partition(rows, std::move(labels), k, team).centers();
}

// Seeds that repeat an earlier one give way to k-means++ draws.
Matrix without_repeats(const Rows& rows, const std::vector<int>& seeds, Random& random,
                       Team& team) {
  const Index k = length(seeds);
  const Matrix by_column = rows.take(seeds).transposed();
  std::vector<int> kept =
      distinct_rows(Table::by_column(by_column[0], k, rows.d()), k, team.watch());
  for (int& seed : kept) seed = seeds[seed];
  return rows.take(sample_seeds(rows, std::move(kept), k, {}, random, team));
}

}  // namespace

// Selection sampling (Knuth's algorithm S).
std::vector<int> uniform_sample(Index n, Index count, Random& random) {
  std::vector<int> sample;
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
  const auto distinct = [&](auto choose) {
    return without_repeats(rows, choose(rows, k, random, team), random, team);
  };
  if (method == "greedy") return sampled({power, greedy_candidates(k)});
  if (method == "kmeans++") return sampled({power, 1});
  if (method == "maximin") return sampled({kInfinity, 1});
  if (method == "partition") return random_partition(rows, k, random, team);
  if (method == "sorting") return distinct(sorted_seeds);
  if (method == "projection") return distinct(projected_seeds);
  if (method == "density") return distinct(density_peaks);
  if (method == "bradley") return bradley_fayyad(rows, k, random, team);
  if (method == "kmeans||") return oversampled_seeds(rows, k, random, team);
  throw std::invalid_argument("unknown seeding method: " + method);
}

}  // namespace swiftmeans
