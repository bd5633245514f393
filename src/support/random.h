// Random streams that R's generator seeds, so that worker threads can draw reproducibly.
#ifndef SWIFTMEANS_SUPPORT_RANDOM_H
#define SWIFTMEANS_SUPPORT_RANDOM_H

#include "support/common.h"

namespace swiftmeans {

// The output function of SplitMix64 (Steele, Lea and Flood 2014); also our hash.
constexpr std::uint64_t mix(std::uint64_t z) {
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111ebULL;
  return z ^ (z >> 31U);
}

// The distributions of <random> differ between standard libraries, so a seed would not fix a fit.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  // An independent stream that depends only on this one's state and on `key`.
  [[nodiscard]] Random branch(Index key) const {
    return Random(mix(state_ ^ mix(kStep * static_cast<std::uint64_t>(key + 1))));
  }

  // In [0, 1).
  double uniform() { return static_cast<double>(mix(state_ += kStep) >> 11U) * 0x1p-53; }

  // What uniform() would return after `skipped` calls, so that threads can share the draws.
  [[nodiscard]] double uniform_after(Index skipped) const {
    return Random(state_ + kStep * static_cast<std::uint64_t>(skipped)).uniform();
  }

  Index below(Index count) { return static_cast<Index>(uniform() * static_cast<double>(count)); }

  // An index below `count` with probability mass(index) / total; never one of zero mass.
  template <class Mass>
  Index pick(Index count, double total, Mass mass) {
    double remaining = uniform() * total;
    Index last = 0;
    for (Index i = 0; i < count && remaining >= 0; ++i) {
      const double share = mass(i);
      if (share > 0) last = i;
      remaining -= share;
    }
    return last;
  }

  Index pick(const std::vector<double>& masses) {
    const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
    return pick(length(masses), total, [&](Index i) { return masses[i]; });
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15ULL;
  std::uint64_t state_;
};

}  // namespace swiftmeans
#endif
