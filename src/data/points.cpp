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
               std::vector<double> origin, Index capacity)
    : table_(table),
      frame_(frame),
      kernels_(kernels),
      d_(table.d()),
      origin_(std::move(origin)),
      zoom_(frame.spread() > 0 ? std::ldexp(1.0, -std::max(std::ilogb(frame.spread()), -1000)) : 1),
      unzoom_(1 / zoom_),
      floats_(capacity * d_ + kMaxLanes),
      norms_(capacity) {}

void Points::load(Index first, Index count, Team& team) {
  first_ = first;
  count_ = count;
  std::atomic<bool> exact{true};
  team.run_blocks(count, kBlockRows, 2 * d_, [&](Index begin, Index end) {
    const PackJob job{table_.columns.data(),
                      frame_.shift(),
                      frame_.scale(),
                      origin(),
                      zoom_,
                      d_,
                      first + begin,
                      end - begin,
                      floats_.data() + begin * d_,
                      norms_.data() + begin};
    if (!kernels_.pack(job) && exact) exact = false;
  });
  exact_ = exact;
}

}  // namespace swiftmeans
