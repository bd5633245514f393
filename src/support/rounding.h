// Two ways to keep rounding out of a result.
#ifndef SWIFTMEANS_SUPPORT_ROUNDING_H
#define SWIFTMEANS_SUPPORT_ROUNDING_H

#include "support/common.h"

namespace swiftmeans {

// Rounds to 37 bits, so that values which differ only in how they were added up compare equal, and
// their order decides between them.
inline double coarse(double x) {
  std::uint64_t pattern = 0;
  std::memcpy(&pattern, &x, sizeof pattern);
  pattern = (pattern + 0x8000U) >> 16U << 16U;
  std::memcpy(&x, &pattern, sizeof x);
  return x;
}

inline std::vector<double> coarse(std::vector<double> values) {
  for (double& value : values) value = coarse(value);
  return values;
}

// A sum of twice the precision (Knuth's two-sum), from which most terms can be taken away again.
class Tally {
 public:
  void add(double term) {
    const double sum = high_ + term;
    const double part = sum - high_;
    low_ += (high_ - (sum - part)) + (term - part);
    high_ = sum;
  }

  [[nodiscard]] double total() const { return high_; }

  // The sum of the terms that are not in `some`. No term is negative.
  [[nodiscard]] double without(const Tally& some) const {
    if (high_ == kInfinity) return high_;
    return std::max(0.0, (high_ - some.high_) + (low_ - some.low_));
  }

 private:
  double high_ = 0;
  double low_ = 0;
};

}  // namespace swiftmeans
#endif
