#include "models/measure.h"

#include "models/tiles.h"

namespace swiftmeans {
namespace {

// Reads tiles in working units. A row that is not finite is read as zeros, and marked.
class TableTiles {
 public:
  TableTiles(const Table& table, const Frame& frame, char* unusable)
      : table_(table), frame_(frame), unusable_(unusable) {}

  RowTile operator()(Index first) {
    const Index d = table_.d();
    const Index count = std::min(kTileRows, table_.n - first);
    values_.resize(d * kTileRows);
    for (Index j = 0; j < d; ++j) {
      for (Index r = 0; r < count; ++r) {
        const double x = table_.columns[j][first + r];
        if (!std::isfinite(x)) unusable_[first + r] = 1;
        values_[j * kTileRows + r] = std::isfinite(x) ? frame_.to_working(x, j) : 0;
      }
    }
    return {values_.data(), nullptr, nullptr, d, round_up(count, kGaussianStep)};
  }

 private:
  const Table& table_;
  const Frame& frame_;
  char* unusable_;
  std::vector<double> values_;
};

}  // namespace

void measure_table(const Table& table, const Metric& metric, double fuzziness,
                   const std::vector<double>& deviations, const Kernels& kernels,
                   const NearestOutput& out, Team& team) {
  // The frame comes from the centres, so a row's result does not depend on the rows beside it.
  const Index k = metric.centers.rows();
  const Matrix by_column = metric.centers.transposed();
  const Frame frame(column_ranges(Table::by_column(by_column[0], k, table.d()), kernels, team),
                    deviations, false);
  const Matrix centers = frame.to_working(metric.centers);
  const double unit = fuzziness > 0 ? 1 : std::ldexp(1.0, -frame.exponent());
  const std::array<double, kTileRows> no_weights{};
  std::vector<char> unusable(table.n);
  const auto write = [&](Index first, Index count, Measured& measured) {
    for (Index r = 0, i = first; r < count; ++r, ++i) {
      out.labels[i] = unusable[i] != 0 ? out.missing_label : measured.labels[r] + 1;
      if (out.own_distances != nullptr) out.own_distances[i] = measured.least[r] * unit;
    }
    if (out.all_distances == nullptr) return;
    double* values = measured.distances.data();
    if (fuzziness > 0) {
      const RowTile rows{nullptr, no_weights.data(), nullptr, 0, round_up(count, kGaussianStep)};
      kernels.metric.memberships(rows, k, fuzziness, measured.least.data(), false, values);
    }
    for (Index c = 0; c < k; ++c) {
      std::transform(values + c * kTileRows, values + c * kTileRows + count,
                     out.all_distances + c * table.n + first, [=](double x) { return x * unit; });
    }
  };
  measure_tiles(table.n, TableTiles(table, frame, unusable.data()),
                {centers, metric.factors, metric.power}, kernels, team, write);
}

}  // namespace swiftmeans
