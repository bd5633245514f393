#include "refine/minibatch.h"

#include "assign/assigner.h"

namespace swiftmeans {
namespace {

constexpr Index kMostRefills = 100;  // each lowers the sum of squares, unless rounding interferes

bool any_unused(const std::vector<int>& labels, Index k) {
  std::vector<char> used(k);
  for (const int label : labels) used[label] = 1;
  return std::find(used.begin(), used.end(), 0) != used.end();
}

}  // namespace

BatchSource::BatchSource(const Rows& rows, Random random)
    : rows_(rows), random_(random), cumulative_(rows.weights()) {
  std::partial_sum(cumulative_.begin(), cumulative_.end(), cumulative_.begin());
}

Rows BatchSource::draw(Index count, std::vector<int> also) {
  if (rows_.n() <= count) return rows_;
  for (Index i = 0; i < count; ++i) {
    const Index row = rows_.weighted()
                          ? std::upper_bound(cumulative_.begin(), cumulative_.end() - 1,
                                             random_.uniform() * cumulative_.back()) -
                                cumulative_.begin()
                          : random_.below(rows_.n());
    also.push_back(static_cast<int>(row));
  }
  Rows batch = rows_.subset(also);
  batch.set_weights({});
  return batch;
}

std::vector<int> absorb(const Rows& batch, Matrix& centers, std::vector<double>& seen, Team& team) {
  const Index k = centers.rows();
  std::vector<int> labels = nearest_labels(batch, centers, team);
  const Matrix sums = sum_rows(batch, labels, k, team);
  const std::vector<double> masses = census_of(batch, labels, k, team).masses;
  for (Index c = 0; c < k; ++c) {
    const double mass = masses[c];
    if (mass == 0) continue;
    const double kept = seen[c];
    seen[c] += mass;
    // A centre that has seen nothing may be so far off that a step from it would lose the mean.
    update_row(centers[c], sums[c], batch.d(), [mass, kept](auto center, auto sum) {
      return kept == 0 ? sum / mass : center + (sum - center * mass) / (kept + mass);
    });
  }
  team.watch().count_pass();
  return labels;
}

// With equal counts the steps shrink as 1 / t, and a centre never sheds the rows that it took
// while it was badly placed. These counts make steps four times as long, for 2.3 times the noise.
void learn_from_batches(const Rows& rows, Matrix& centers, double prior, Index size, Index batches,
                        const Random& random, Team& team) {
  BatchSource source(rows, random);
  std::vector<double> seen(centers.rows(), prior);
  // As if so many batches had gone before and left that count.
  const double earlier = 4 * prior * static_cast<double>(centers.rows()) /
                         static_cast<double>(std::min(size, rows.n()));
  bool use_floats = rows.n() > size;
  for (Index t = 1; t <= batches; ++t) {
    const double ratio = 1 - 1 / (earlier + static_cast<double>(t));
    for (double& weight : seen) weight *= ratio * ratio * ratio;
    Rows batch = source.draw(size);
    if (use_floats) batch.round_to_floats();
    const std::vector<int> labels = absorb(batch, centers, seen, team);
    if (t == 1 && use_floats) {
      const std::vector<double> squares = own_distances(batch, labels, centers, team);
      use_floats = batch.floats_resolve(std::accumulate(squares.begin(), squares.end(), 0.0), team);
      if (!use_floats) std::fill(seen.begin(), seen.end(), prior);
    }
  }
}

std::vector<int> label_all(const Rows& rows, Matrix& centers, Team& team) {
  std::vector<int> labels = nearest_labels(rows, centers, team);
  for (Index step = 0; step < kMostRefills && any_unused(labels, centers.rows()); ++step) {
    centers = Partition(rows, labels, centers.rows(), team).centers();
    labels = nearest_labels(rows, centers, team);
  }
  return labels;
}

Squares squares_about_centers(const Partition& partition, Team& team) {
  const Rows& rows = partition.rows();
  Partition averaged = partition;
  averaged.set_means(sum_rows(rows, partition.labels(), partition.k(), team));
  Squares squares = sums_of_squares(averaged, team);
  for (Index c = 0; c < partition.k(); ++c) {
    squares.within[c] += partition.masses()[c] *
                         squared_distance(averaged.centers()[c], partition.centers()[c], rows.d());
  }
  return squares;
}

}  // namespace swiftmeans
