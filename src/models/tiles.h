// Rows laid out for the metric kernels, and the pass that measures them against centres.
#ifndef SWIFTMEANS_MODELS_TILES_H
#define SWIFTMEANS_MODELS_TILES_H

#include "data/rows.h"

namespace swiftmeans {

// A copy of the rows in working units. The padding is zero, and has no weight.
class Tiles {
 public:
  Tiles() = default;
  Tiles(const Rows& rows, Team& team);

  [[nodiscard]] Index n() const { return n_; }
  [[nodiscard]] Index d() const { return d_; }
  [[nodiscard]] double value(Index row, Index j) const { return values_[place(row, j)]; }

  // The tile that begins at row `first`.
  [[nodiscard]] RowTile at(Index first) const {
    return {&values_[place(first, 0)], &values_[place(first, d_)], nullptr, d_,
            round_up(std::min(kTileRows, n_ - first), kGaussianStep)};
  }

 private:
  // The weights follow a tile's columns.
  [[nodiscard]] Index place(Index row, Index j) const {
    return (row / kTileRows * (d_ + 1) + j) * kTileRows + row % kTileRows;
  }

  Index n_ = 0;
  Index d_ = 0;
  Buffer<double> values_;
};

// One tile's distances to every centre, and its rows' nearest.
struct Measured {
  explicit Measured(Index k) : distances(k * kTileRows) {}

  void measure(const RowTile& tile, const Metric& metric, const MetricKernels& kernels) {
    kernels.distances(tile, metric, distances.data());
    kernels.least(distances.data(), metric.centers.rows(), tile.count, least.data(), labels.data());
  }

  Buffer<double> distances;  // [centre][kTileRows]
  std::array<double, kTileRows> least{};
  std::array<int, kTileRows> labels{};
};

// The blocks of a pass depend on n alone, and are few enough for each to keep its own sums.
inline Index block_rows(Index n) { return round_up(ceil_div(n, 32), 4 * kTileRows); }

// Calls visit(block, first row, count, measured) for each tile of n rows, in order within a block.
// Each block takes its tiles from its own copy of `source`, by source(first row).
template <class Source, class Visit>
void measure_tiles(Index n, const Source& source, const Metric& metric, const Kernels& kernels,
                   Team& team, const Visit& visit) {
  if (n == 0) return;
  const Index k = metric.centers.rows();
  const Index block = block_rows(n);
  team.run_blocks(n, block, k * (metric.centers.cols() + 8) / 4, [&](Index begin, Index end) {
    Source own = source;
    Measured measured(k);
    for (Index first = begin; first < end; first += kTileRows) {
      if (first > begin) team.watch().check();
      measured.measure(own(first), metric, kernels.metric);
      visit(begin / block, first, std::min(kTileRows, end - first), measured);
    }
  });
}

}  // namespace swiftmeans
#endif
