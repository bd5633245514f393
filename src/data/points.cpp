#include "data/points.h"

namespace swiftmeans {

std::vector<double> middle_of(const Table& table, const Frame& frame) {
  const Index count = std::min<Index>(table.n, 15);
  std::vector<double> middle(table.d());
  std::vector<double> sample(count);
  for (Index j = 0; j < table.d(); ++j) {
    for (Index i = 0; i < count; ++i) {
      sample[i] = frame.to_working(table.columns[j][(2 * i + 1) * table.n / (2 * count)], j);
    }
    std::sort(sample.begin(), sample.end());
    const bool about_zero = sample[count / 8] < 0 && sample[count - 1 - count / 8] > 0;
    middle[j] = about_zero ? 0 : sample[count / 2];
  }
  return middle;
}

Points::Points(const Table& table, const Frame& frame, const Kernels& kernels,
               std::vector<double> origin)
    : table_(table),
      frame_(frame),
      kernels_(kernels),
      d_(table.d()),
      origin_(std::move(origin)),
      zoom_(frame.spread() > 0 ? std::ldexp(1.0, -std::max(std::ilogb(frame.spread()), -1000)) : 1),
      unzoom_(1 / zoom_) {}

void Points::load(Team& team) {
  // The kernels read a few floats beyond a row.
  floats_ = Buffer<float>(size() * d_ + kMaxLanes);
  norms_ = Buffer<float>(size());
  std::atomic<bool> exact{true};
  team.run_blocks(size(), kBlockRows, 2 * d_, [&](Index first, Index last) {
    if (!kernels_.pack(columns(first, last), floats_.data() + first * d_, norms_.data() + first) &&
        exact)
      exact = false;
  });
  exact_ = exact;
}

}  // namespace swiftmeans
