#include "models/colors.h"

#include "support/random.h"

namespace swiftmeans {
namespace {

std::uint64_t cell_key(const Table& pixels, Index i, double steps) {
  std::uint64_t key = 0;
  for (const double* channel : pixels.columns)
    key = key << 21U | (static_cast<std::uint32_t>(2 * steps * channel[i]) + 1) / 2;
  return key;
}

// Open addressing, at most half full. Returns the first pixel of each cell.
std::vector<int> number_cells(const Table& pixels, int steps, int* cells, Watch& watch) {
  const double most = std::min<double>(pixels.n, std::pow(steps + 1.0, pixels.d()));
  const std::size_t capacity = std::size_t{4} << static_cast<unsigned>(std::ilogb(most));
  std::vector<int> slots(capacity, -1);
  std::vector<std::uint64_t> keys;
  std::vector<int> firsts;
  for (int i = 0; i < pixels.n; ++i) {
    if (i % 65536 == 0) watch.check();
    const std::uint64_t key = cell_key(pixels, i, steps);
    std::size_t at = mix(key) & (capacity - 1);
    while (slots[at] >= 0 && keys[slots[at]] != key) at = (at + 1) & (capacity - 1);
    if (slots[at] < 0) {
      slots[at] = static_cast<int>(keys.size());
      keys.push_back(key);
      firsts.push_back(i);
    }
    cells[i] = slots[at];
  }
  return firsts;
}

}  // namespace

ColorCells merge_colors(const Table& pixels, const double* weights, int steps, int* cells,
                        Watch& watch) {
  const std::vector<int> firsts = number_cells(pixels, steps, cells, watch);
  ColorCells merged{Matrix(length(firsts), pixels.d()), std::vector<double>(firsts.size())};
  for (Index i = 0; i < pixels.n; ++i) {
    const double weight = weights != nullptr ? weights[i] : 1.0;
    const int cell = cells[i];
    merged.weights[cell] += weight;
    for (Index j = 0; j < pixels.d(); ++j)
      merged.colors[cell][j] += weight * (pixels.columns[j][i] - pixels.columns[j][firsts[cell]]);
  }
  for (Index cell = 0; cell < length(firsts); ++cell) {
    for (Index j = 0; j < pixels.d(); ++j) {
      double& color = merged.colors[cell][j];
      color = pixels.columns[j][firsts[cell]] + color / merged.weights[cell];
    }
  }
  return merged;
}

}  // namespace swiftmeans
