// Rows laid out for the metric kernels, and the pass that measures them against centres.
#ifndef SWIFTMEANS_MODELS_TILES_H
#define SWIFTMEANS_MODELS_TILES_H

#include "data/rows.h"
#include "support/passes.h"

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
  [[nodiscard]] auto source() const {
    return [this](Index first) { return at(first); };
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

// The blocks of a pass are multiples of this.
constexpr Index kTileBlock = 4 * kTileRows;

inline Index measuring_cost(const Metric& metric) {
  return metric.centers.rows() * (metric.centers.cols() + 8) / 4;
}

// Calls visit(first row, count, measured) for the tiles of rows begin, ..., end - 1, in order.
// They come from source(first row).
template <class Source, class Visit>
void measure_block(Index begin, Index end, Source source, const Metric& metric,
                   const Kernels& kernels, Watch& watch, const Visit& visit) {
  Measured measured(metric.centers.rows());
  for (Index first = begin; first < end; first += kTileRows) {
    if (first > begin) watch.check();
    measured.measure(source(first), metric, kernels.metric);
    visit(first, std::min(kTileRows, end - first), measured);
  }
}

// The same for n rows, in any order. Each block has its own copy of `source`.
template <class Source, class Visit>
void measure_tiles(Index n, const Source& source, const Metric& metric, const Kernels& kernels,
                   Team& team, const Visit& visit) {
  team.run_blocks(n, block_for_sums(n, 1, kTileBlock), measuring_cost(metric),
                  [&](Index begin, Index end) {
                    measure_block(begin, end, source, metric, kernels, team.watch(), visit);
                  });
}

}  // namespace swiftmeans
#endif
