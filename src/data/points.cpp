#include "data/points.h"

namespace swiftmeans {

namespace {

// Counts where a sort would branch.
template <class T>
T median_of(const std::vector<T>& few) {
  for (const T value : few) {
    Index below = 0;
    Index above = 0;
    for (const T other : few) {
      below += static_cast<Index>(other < value);
      above += static_cast<Index>(other > value);
    }
    if (below <= length(few) / 2 && above < length(few) - length(few) / 2) return value;
  }
  return 0;
}

}  // namespace

std::vector<double> middle_of(const Table& table, const Frame& frame, Team& team) {
  const Index count = std::min<Index>(table.n, 15);
  std::vector<Index> rows(count);
  for (Index i = 0; i < count; ++i) rows[i] = (2 * i + 1) * table.n / (2 * count);
  std::vector<double> middle(table.d());
  team.run_blocks(table.d(), 64, 256, [&](Index first, Index last) {
    std::vector<double> sample(count);
    for (Index j = first; j < last; ++j) {
      const Column column = table.column(j);
      for (Index i = 0; i < count; ++i) sample[i] = frame.to_working(column.at(rows[i]), j);
      const auto negative =
          std::count_if(sample.begin(), sample.end(), [](double x) { return x < 0; });
      const auto positive =
          std::count_if(sample.begin(), sample.end(), [](double x) { return x > 0; });
      const bool about_zero = std::min(negative, positive) > count / 8;
      middle[j] = about_zero || 2 * (negative + positive) < count ? 0 : median_of(sample);
    }
  });
  return middle;
}

Points::Points(const Table& table, const Frame& frame, const Kernels& kernels,
               std::vector<double> origin)
    : table_(table),
      frame_(frame),
      kernels_(kernels),
      d_(table.d()),
      width_(table.sparse() ? table.stored(d_) / (table.n + 1) + 1 : d_),
      origin_(std::move(origin)),
      zoom_(frame.spread() > 0 ? std::ldexp(1.0, -std::max(std::ilogb(frame.spread()), -1000)) : 1),
      unzoom_(1 / zoom_) {}

void Points::load(Team& team) {
  norms_ = Buffer<float>(size());
  sparse() ? load_sparse(team) : load_dense(team);
  std::vector<float> sample(std::min<Index>(size(), 15));
  for (Index i = 0; i < length(sample); ++i) sample[i] = norms_[i * size() / length(sample)];
  if (!sample.empty()) typical_norm_ = median_of(sample);
}

void Points::load_sparse(Team& team) {
  sparse_rows_ = SparseRows(table_, size(), origin(), team);
  const Index* starts = sparse_rows_.starts();
  double* values = sparse_rows_.values();
  floats_ = Buffer<float>(starts[size()]);
  team.run_blocks(size(), kBlockRows, 4 * width_, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) {
      double norm = 0;
      for (Index e = starts[row]; e < starts[row + 1]; ++e) {
        const Index j = sparse_rows_.columns()[e];
        values[e] = frame_.to_working(values[e], j);
        floats_[e] = static_cast<float>((values[e] - origin_[j]) * zoom_);
        norm += square(floats_[e]);
      }
      norms_[row] = static_cast<float>(norm);
    }
  });
}

void Points::load_dense(Team& team) {
  // The kernels read a few floats beyond a row.
  floats_ = Buffer<float>(size() * d_ + kMaxLanes);
  std::fill_n(floats_.data() + size() * d_, kMaxLanes, 0.0F);
  std::atomic<bool> exact{true};
  team.run_blocks(size(), kBlockRows, 2 * d_, [&](Index first, Index last) {
    if (!kernels_.pack(columns(first, last), floats_.data() + first * d_, norms_.data() + first) &&
        exact)
      exact = false;
  });
  exact_ = exact;
}

}  // namespace swiftmeans
