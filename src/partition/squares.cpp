#include "partition/squares.h"

#include "data/sweep.h"

namespace swiftmeans {
namespace {

constexpr Index kSweepRows = 2048;

std::vector<double> grand_mean(const Partition& partition) {
  const Matrix& centers = partition.centers();
  const std::vector<double>& masses = partition.masses();
  const double mass = std::accumulate(masses.begin(), masses.end(), 0.0);
  std::vector<double> mean(centers[0], centers[1]);
  for (Index c = 1; c < partition.k(); ++c) {
    for (Index j = 0; j < centers.cols(); ++j)
      mean[j] += (centers[c][j] - centers[0][j]) * (masses[c] / mass);
  }
  return mean;
}

std::vector<double> sparse_distances(const Rows& rows, const std::vector<int>& labels,
                                     const Matrix& centers, Team& team) {
  std::vector<Tally> norms(centers.rows());
  team.run(centers.rows(), 4 * centers.rows() * rows.d(),
           [&](Index c, Index /*worker*/) { norms[c] = squares_of(centers[c], rows.d()); });
  std::vector<double> distances = long_vector<double>(rows.n());
  team.run_blocks(rows.n(), kSweepRows, 8 * rows.points().width(), [&](Index first, Index last) {
    for (Index i = first; i < last; ++i)
      distances[i] = rows.entries(i).distance2(centers[labels[i]], norms[labels[i]]);
  });
  return distances;
}

Squares sparse_squares(const Partition& partition, Team& team) {
  const Rows& rows = partition.rows();
  const std::vector<double> distances =
      sparse_distances(rows, partition.labels(), partition.centers(), team);
  const std::vector<double> mean = grand_mean(partition);
  Squares sum{std::vector<double>(partition.k()), std::vector<double>(rows.d())};
  Tally mass;
  std::vector<Tally> stored_mass(rows.d());
  for (Index i = 0; i < rows.n(); ++i) {
    const double weight = rows.weight(i);
    const SparseRow row = rows.entries(i);
    sum.within[partition.labels()[i]] += weight * distances[i];
    sum.unweighted += distances[i];
    mass.add(weight);
    for (Index e = 0; e < row.count; ++e) {
      const int j = row.columns[e];
      sum.total[j] += weight * square(row[e] - mean[j]);
      stored_mass[j].add(weight);
    }
  }
  for (Index j = 0; j < rows.d(); ++j)
    sum.total[j] += mass.without(stored_mass[j]) * square(mean[j]);
  return sum;
}

Squares strip_squares(const Partition& partition, Team& team) {
  const Rows& rows = partition.rows();
  const Index k = partition.k();
  const Index d = rows.d();
  Matrix points(k + 1, round_up(d, kStripColumns));
  for (Index c = 0; c < k; ++c) std::copy_n(partition.centers()[c], d, points[c]);
  std::copy_n(grand_mean(partition).data(), d, points[k]);
  const Index lanes = (k + 1) * kStripColumns;
  const auto add = [&](Index first, Index last, double* sums) {
    rows.kernels().square_strips(strip_job(rows, partition.labels(), k, first, last, 0, d),
                                 points[0], points[k],
                                 {sums, sums + k * kStripColumns, sums + lanes});
  };
  // Long runs of each column are quicker to read.
  const Index unit = std::max(std::min(kSweepRows, ceil_div(rows.n(), 4)), 8 * k);
  const std::vector<double> sums =
      sum_blocks(rows.n(), unit, lanes + points.cols(), d + 8, team, add);
  std::vector<double> within(k + 1);
  for (Index i = 0; i < lanes; ++i) within[i / kStripColumns] += sums[i];
  return {{within.begin(), within.end() - 1}, {&sums[lanes], &sums[lanes] + d}, within[k]};
}

}  // namespace

std::vector<double> own_distances(const Rows& rows, const std::vector<int>& labels,
                                  const Matrix& centers, Team& team) {
  if (rows.sparse()) return sparse_distances(rows, labels, centers, team);
  std::vector<double> distances = long_vector<double>(rows.n());
  team.run_blocks(rows.n(), kSweepRows, 2 * rows.d(), [&](Index first, Index last) {
    sweep(rows, first, last, 0, rows.d(),
          [&](Index i, const double* values, Index column, Index width) {
            distances[i] += rows.math().distance2(values, centers[labels[i]] + column, width);
          });
  });
  return distances;
}

Squares sums_of_squares(const Partition& partition, Team& team) {
  const Rows& rows = partition.rows();
  if (rows.sparse()) return sparse_squares(partition, team);
  if (rows.in_columns()) return strip_squares(partition, team);
  const Index k = partition.k();
  const std::vector<double> mean = grand_mean(partition);
  const auto add = [&](Index first, Index last, double* sums) {
    const RowMath math = rows.math();
    const int* labels = partition.labels().data();
    const Matrix& centers = partition.centers();
    sweep(rows, first, last, 0, rows.d(),
          [&](Index i, const double* values, Index column, Index width) {
            const double weight = rows.weight(i);
            const double squares = math.distance2(values, centers[labels[i]] + column, width);
            sums[labels[i]] += weight * squares;
            sums[k + rows.d()] += squares;
            math.add_squares(sums + k + column, values, mean.data() + column, weight, width);
          });
  };
  const std::vector<double> sums =
      sum_blocks(rows.n(), kBlockRows, k + rows.d() + 1, 4 * (rows.d() + 4), team, add);
  return {{sums.begin(), sums.begin() + k}, {sums.begin() + k, sums.end() - 1}, sums.back()};
}

double within_total(const Partition& partition, Team& team) {
  const std::vector<double> within = sums_of_squares(partition, team).within;
  return std::accumulate(within.begin(), within.end(), 0.0);
}

double within_total_as_in_r(const Partition& partition, bool by_column) {
  const Rows& rows = partition.rows();
  const Index width = by_column ? 1 : rows.d();
  std::vector<double> within(partition.k());
  std::vector<double> values(width);
  for (Index column = 0; column < rows.d(); column += width) {
    for (Index i = 0; i < rows.n(); ++i) {
      const int c = partition.labels()[i];
      rows.read(i, column, column + width, values.data());
      const double* center = partition.centers()[c] + column;
      double sum = within[c];
      for (Index j = 0; j < width; ++j) sum += rows.weight(i) * square(values[j] - center[j]);
      within[c] = sum;
    }
  }
  return static_cast<double>(std::accumulate(within.begin(), within.end(), 0.0L));
}

}  // namespace swiftmeans
