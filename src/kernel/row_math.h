// Arithmetic on single rows of any length: inline for short ones, in the kernels for long ones.
#ifndef SWIFTMEANS_KERNEL_ROW_MATH_H
#define SWIFTMEANS_KERNEL_ROW_MATH_H

#include "kernel/kernels.h"
#include "kernel/row_ops.h"

namespace swiftmeans {

constexpr Index kLongRow = 16;

class RowMath {
 public:
  explicit RowMath(const Kernels& kernels) : long_(kernels.long_rows) {}

  // sum += weight * row
  void add(double* sum, const double* row, double weight, Index d) const {
    (d < kLongRow) ? add_row(sum, row, weight, d) : long_.add(sum, row, weight, d);
  }

  // sum += weight * (a - b), where `sum` may be b.
  void add_offset(double* sum, const double* a, const double* b, double weight, Index d) const {
    (d < kLongRow) ? add_difference(sum, a, b, weight, d) : long_.add_offset(sum, a, b, weight, d);
  }

  // sum += weight * (a - b)^2
  void add_squares(double* sum, const double* a, const double* b, double weight, Index d) const {
    const auto term = [weight](auto x) { return weight * (x * x); };
    (d < kLongRow) ? add_differences(sum, a, b, d, term) : long_.add_squares(sum, a, b, weight, d);
  }

  [[nodiscard]] double distance2(const double* a, const double* b, Index d) const {
    return d < kLongRow ? squared_distance(a, b, d) : long_.distance2(a, b, d);
  }

 private:
  const LongRowKernels& long_;
};

}  // namespace swiftmeans
#endif
