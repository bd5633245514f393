// The units that the core works in.
#ifndef SWIFTMEANS_DATA_FRAME_H
#define SWIFTMEANS_DATA_FRAME_H

#include "kernel/kernels.h"

namespace swiftmeans {

// A working value is (x - shift) * scale. Without standardising, the scale is one power of two and
// most shifts are zero, so sums and distances round exactly as they would on x.
class Frame {
 public:
  // `ranges` span the values; `deviations` is empty, or holds each column's divisor.
  Frame(const std::vector<Range>& ranges, const std::vector<double>& deviations, bool may_shift);

  [[nodiscard]] const double* shift() const { return shift_.data(); }
  [[nodiscard]] const double* scale() const { return scale_.data(); }
  [[nodiscard]] double to_working(double x, Index j) const { return (x - shift_[j]) * scale_[j]; }
  [[nodiscard]] double to_data(double value, Index j) const {
    return value / scale_[j] + shift_[j];
  }

  [[nodiscard]] Matrix to_working(Matrix points) const;
  [[nodiscard]] Matrix to_data(Matrix points) const;

  // Working distances are 2^exponent() times the caller's.
  [[nodiscard]] int exponent() const { return exponent_; }
  // The widest column's range, and a bound on the norm of any row, in working units.
  [[nodiscard]] double spread() const { return spread_; }
  [[nodiscard]] double magnitude() const { return magnitude_; }
  // The columns that are not constant.
  [[nodiscard]] const std::vector<int>& varying() const { return varying_; }

 private:
  std::vector<double> shift_;
  std::vector<double> scale_;
  std::vector<int> varying_;
  int exponent_ = 0;
  double spread_ = 0;
  double magnitude_ = 0;
};

}  // namespace swiftmeans
#endif
