// Centres laid out for exact distances from one row to many of them.
#ifndef SWIFTMEANS_KERNEL_CENTER_TABLE_H
#define SWIFTMEANS_KERNEL_CENTER_TABLE_H

#include "kernel/kernels.h"

namespace swiftmeans {

class CenterTable {
 public:
  // Centres start at infinity, where the padding stays.
  CenterTable(const Kernels& kernels, Index k, Index d)
      : kernels_(&kernels),
        padded_(round_up(k, kTableWidth)),
        d_(d),
        values_(padded_ * d, kInfinity) {}

  CenterTable(const Kernels& kernels, const Matrix& centers)
      : CenterTable(kernels, centers.rows(), centers.cols()) {
    for (Index c = 0; c < centers.rows(); ++c) set(c, centers[c]);
  }

  // The length that an array of distances needs.
  [[nodiscard]] Index padded() const { return padded_; }

  void set(Index c, const double* center) {
    double* values = values_.data() + c / kTableWidth * kTableWidth * d_ + c % kTableWidth;
    for (Index j = 0; j < d_; ++j) values[j * kTableWidth] = center[j];
  }

  // Sets out[c] to the squared distance from `row`, for the panels that hold first <= c < last.
  void distances(const double* row, Index first, Index last, double* out) const {
    const Index start = first / kTableWidth * kTableWidth;
    kernels_->distances(row, d_, values_.data() + start * d_, ceil_div(last - start, kTableWidth),
                        out + start);
  }
  void distances(const double* row, double* out) const { distances(row, 0, padded_, out); }

  // The lowest-numbered centre at the least of `distances`. `scratch` holds padded() numbers.
  [[nodiscard]] int nearest(const double* distances, int* scratch) const {
    kernels_->list_within(distances, nullptr, padded_, kernels_->minimum(distances, padded_),
                          scratch);
    return scratch[0];
  }

 private:
  const Kernels* kernels_;
  Index padded_;
  Index d_;
  std::vector<double> values_;
};

}  // namespace swiftmeans
#endif
