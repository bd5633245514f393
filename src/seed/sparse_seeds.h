// Distances from sparse rows to a few seeds, with the bits that dense rows would give.
#ifndef SWIFTMEANS_SEED_SPARSE_SEEDS_H
#define SWIFTMEANS_SEED_SPARSE_SEEDS_H

#include "data/rows.h"

namespace swiftmeans {

// T is float for the centred copy, and double for working values.
template <class T>
class SparseSeeds {
 public:
  SparseSeeds(const Rows& rows, std::vector<int> seeds)
      : rows_(rows), seeds_(std::move(seeds)), places_(rows.d()), values_(1) {
    for (Index s = 0; s < length(seeds_); ++s) {
      const auto seed = entries(seeds_[s]);
      for (Index e = 0; e < seed.count; ++e) {
        int& place = places_[seed.columns[e]];
        if (place == 0) place = static_cast<int>(values_.size());
        values_.resize(std::max<Index>(length(values_), place + 1));
        values_[place][s] = seed[e];
      }
      norms_[s] = norm(seeds_[s]);
      longest_ = std::max(longest_, seed.count);
    }
  }

  // Sets out[s * kBlockRows] to the squared distance from the row to seed s, or to `nearest` where
  // products prove that the seed is no nearer than that.
  void measure(Index row, T nearest, T* out) const {
    const auto x = entries(row);
    const Slots products = multiply(x);
    const double own = norm(row);
    const auto terms = static_cast<double>(x.count + longest_ + 8);
    for (Index s = 0; s < length(seeds_); ++s) {
      const double error = terms * (2 * Limits::epsilon() * (own + norms_[s]) + Limits::min());
      const bool farther = own + norms_[s] - 2 * products[s] - error >= nearest;
      out[s * kBlockRows] = farther ? nearest : ordered_distance2(x, entries(seeds_[s]));
      if (s == 0) nearest = std::min(nearest, out[0]);
    }
  }

 private:
  using Limits = std::numeric_limits<T>;
  using Slots = std::array<double, kMaxSeeds + 2>;

  [[nodiscard]] auto entries(Index row) const {
    if constexpr (std::is_same_v<T, float>) {
      return rows_.points().float_entries(rows_.stored_at(row));
    } else {
      return rows_.entries(row);
    }
  }

  [[nodiscard]] double norm(Index row) const {
    if constexpr (std::is_same_v<T, float>) {
      return rows_.points().norms()[rows_.stored_at(row)];
    } else {
      const SparseRow x = entries(row);
      double sum = 0;
      for (Index e = 0; e < x.count; ++e) sum += square(x[e]);
      return sum;
    }
  }

  // The entries that meet a seed's are listed first, since a branch on that would not predict.
  template <class Row>
  [[nodiscard]] Slots multiply(const Row& x) const {
    constexpr Index kRun = 64;
    Pair sums[std::tuple_size_v<Slots> / 2] = {};
    for (Index first = 0; first < x.count; first += kRun) {
      Index shared[kRun];
      Index count = 0;
      for (Index e = first; e < std::min(x.count, first + kRun); ++e) {
        shared[count] = e;
        count += static_cast<Index>(places_[x.columns[e]] != 0);
      }
      for (Index i = 0; i < count; ++i) {
        const double value = x[shared[i]];
        const double* seeds = values_[places_[x.columns[shared[i]]]].data();
#pragma GCC unroll 5
        for (Pair& sum : sums) sum += value * load_pair(std::exchange(seeds, seeds + 2));
      }
    }
    Slots products;
    std::memcpy(products.data(), sums, sizeof sums);
    return products;
  }

  const Rows& rows_;
  std::vector<int> seeds_;
  std::vector<int> places_;    // by column: where its values are, or 0 if no seed has one
  std::vector<Slots> values_;  // by seed
  Slots norms_{};
  Index longest_ = 0;
};

}  // namespace swiftmeans
#endif
