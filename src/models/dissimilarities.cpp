#include "models/dissimilarities.h"

namespace swiftmeans {

static_assert(kCandidates == kGaussianStep, "a panel's rows must be the shortest tile");

void Triangle::fill(Index first, double* panel, Watch& watch) const {
  watch.check();
  std::array<Index, kCandidates> rows{};
  std::array<Index, kCandidates> columns{};
  for (Index lane = 0; lane < kCandidates; ++lane) {
    rows[lane] = std::min(first + lane, n_ - 1);
    columns[lane] = place(rows[lane], 0);
  }
  for (Index i = 0; i < n_; ++i, panel += kCandidates) {
    if (i < first) {
      const Index column = place(i, 0);
      for (Index lane = 0; lane < kCandidates; ++lane)
        panel[lane] = unit_ * values_[column + rows[lane]];
    } else if (i > rows.back()) {
      for (Index lane = 0; lane < kCandidates; ++lane)
        panel[lane] = unit_ * values_[columns[lane] + i];
    } else {
      for (Index lane = 0; lane < kCandidates; ++lane) panel[lane] = between(i, rows[lane]);
    }
  }
}

void Norm::measure(const RowTile& tile, const Matrix& points, double* out) const {
  kernels_.metric.distances(tile, to(points), out);
  if (!euclidean()) return;
  for (Index c = 0; c < points.rows(); ++c) kernels_.medoid.roots(out + c * kTileRows, tile.count);
}

RowDistances::RowDistances(const Rows& rows, const Norm& norm, Team& team)
    : norm_(norm), tiles_(rows, team) {
  for (Index first = 0; first < rows.n(); first += kChunk)
    chunks_.push_back(rows.take(sequence(first, std::min(rows.n(), first + kChunk))));
}

void RowDistances::fill(Index first, double* panel, Watch& watch) const {
  RowTile candidates = tiles_.at(first);
  candidates.count = kCandidates;
  alignas(64) double distances[kChunk * kTileRows];
  for (Index number = 0; number < length(chunks_); ++number) {
    if (number % 256 == 0) watch.check();
    norm_.measure(candidates, chunks_[number], distances);
    for (Index i = 0; i < chunks_[number].rows(); ++i, panel += kCandidates)
      std::copy_n(distances + i * kTileRows, kCandidates, panel);
  }
}

}  // namespace swiftmeans
