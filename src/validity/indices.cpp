#include "validity/indices.h"

#include "partition/squares.h"
#include "support/passes.h"

namespace swiftmeans {
namespace {

// The mean, over the clusters, of the worst ratio of two radii to the distance between their means
// (Davies and Bouldin 1979).
double davies_bouldin(const Matrix& centers, const std::vector<double>& radii, Team& team) {
  const Index k = centers.rows();
  std::vector<double> worst(k);
  team.run(k, k * k * centers.cols(), [&](Index c, Index /*worker*/) {
    double ratio = 0;
    for (Index other = 0; other < k; ++other) {
      if (other == c) continue;
      const double apart = std::sqrt(squared_distance(centers[c], centers[other], centers.cols()));
      ratio = apart > 0 ? std::max(ratio, (radii[c] + radii[other]) / apart) : kInfinity;
    }
    worst[c] = ratio;
  });
  return std::accumulate(worst.begin(), worst.end(), 0.0) / static_cast<double>(k);
}

// From the means, since the total less the within sum would cancel when clusters explain little.
double between_squares(const Partition& partition) {
  const Matrix& centers = partition.centers();
  std::vector<double> mean(centers[0], centers[1]);
  double mass = partition.masses()[0];
  double sum = 0;
  for (Index c = 1; c < partition.k(); ++c) {
    const double share = partition.masses()[c] / (mass + partition.masses()[c]);
    sum += merging_cost(squared_distance(mean.data(), centers[c], centers.cols()), mass,
                        partition.masses()[c]);
    update_row(mean.data(), centers[c], centers.cols(),
               [share](auto old, auto x) { return old + (x - old) * share; });
    mass += partition.masses()[c];
  }
  return sum;
}

}  // namespace

Indices indices_of(const Partition& partition, Team& team) {
  const Rows& rows = partition.rows();
  const std::vector<double> squares =
      own_distances(rows, partition.labels(), partition.centers(), team);
  const Index k = partition.k();
  std::vector<double> within = tally(rows.n(), 2 * k, 8, team, [&](Index i, double* sums) {
    sums[partition.labels()[i]] += rows.weight(i) * squares[i];
    sums[k + partition.labels()[i]] += rows.weight(i) * std::sqrt(squares[i]);
  });
  std::vector<double> radii(within.begin() + k, within.end());
  within.resize(k);
  for (Index c = 0; c < partition.k(); ++c) radii[c] /= partition.masses()[c];
  const double total = std::accumulate(within.begin(), within.end(), 0.0);
  return {std::move(within), total, between_squares(partition),
          davies_bouldin(partition.centers(), radii, team)};
}

std::vector<double> column_squares(const Table& table, const int* labels, const Matrix& centers,
                                   Team& team) {
  const Matrix by_column = centers.transposed();
  const auto add = [&](Index first, Index last, double* sums) {
    std::vector<int> sizes(table.sparse() ? centers.rows() : 0);
    for (Index i = first; i < last && table.sparse(); ++i) {
      if (labels[i] > 0) ++sizes[labels[i] - 1];
    }
    for (Index j = 0; j < table.d(); ++j) {
      const Column column = table.column(j);
      std::vector<int> zeros = sizes;  // by cluster: the rows that the column does not store
      double sum = 0;
      column.for_entries(first, last, [&](Index i, Index entry) {
        if (labels[i] <= 0) return;
        if (!zeros.empty()) --zeros[labels[i] - 1];
        const double offset = column.values[entry] - by_column[j][labels[i] - 1];
        sum += std::isnan(offset) ? 0 : square(offset);
      });
      for (Index c = 0; c < length(zeros); ++c) sum += zeros[c] * square(by_column[j][c]);
      sums[j] = sum;
    }
  };
  return sum_blocks(table.n, table.block_rows(), table.d(), 4 * table.d(), team, add);
}

}  // namespace swiftmeans
