// The latest seed and some candidates for the next, ready to meet each block of rows.
#ifndef SWIFTMEANS_SEED_SEED_PANEL_H
#define SWIFTMEANS_SEED_SEED_PANEL_H

#include <optional>

#include "seed/sparse_seeds.h"

namespace swiftmeans {

// T is float for the centred copy, and double for working values.
template <class T>
class SeedPanel {
 public:
  SeedPanel(const Rows& rows, const std::vector<int>& seeds) : rows_(rows), count_(length(seeds)) {
    if (rows.sparse()) {
      sparse_.emplace(rows, seeds);
      return;
    }
    const Index d = rows.d();
    std::vector<T> values(d);
    panel_.resize(d * count_);
    for (Index s = 0; s < count_; ++s) {
      if constexpr (kFloats) {
        std::copy_n(rows.points().floats() + rows.stored_at(seeds[s]) * d, d, values.data());
      } else {
        rows.read(seeds[s], values.data());
      }
      for (Index j = 0; j < d; ++j) panel_[j * count_ + s] = values[j];
    }
  }

  // Does a SeedJob for `count` rows from `first` on. `room` is the thread's own.
  void meet(Index first, Index count, const T* weights, T* nearest, double* potentials,
            std::vector<T>& room) const {
    const Index d = rows_.d();
    SeedJob<T> job{nullptr, nullptr, nullptr, weights,   panel_.data(),
                   count,   d,       nearest, potentials};
    if (sparse_) {
      room.assign(count_ * kBlockRows, 0);
      for (Index i = 0; i < count; ++i) sparse_->measure(first + i, nearest[i], room.data() + i);
      job.known = room.data();
    } else if constexpr (kFloats) {
      const FloatRows view = rows_.block(first, first + count);
      job.values = view.index != nullptr ? view.values : view.values + first * d;
      job.index = view.index;
    } else {
      room.resize(count * d);
      for (Index i = 0; i < count; ++i) rows_.read(first + i, room.data() + i * d);
      job.values = room.data();
    }
    if constexpr (kFloats) {
      rows_.kernels().try_float_seeds[count_ - 1](job);
    } else {
      rows_.kernels().try_double_seeds[count_ - 1](job);
    }
  }

 private:
  static constexpr bool kFloats = std::is_same_v<T, float>;

  const Rows& rows_;
  Index count_;
  std::vector<T> panel_;
  std::optional<SparseSeeds<T>> sparse_;
};

}  // namespace swiftmeans
#endif
