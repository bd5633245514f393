#include "data/frame.h"

namespace swiftmeans {
namespace {

// Beyond this ratio of offset to range, sums of a column lose the digits that tell rows apart.
constexpr double kLargestOffset = 0x1p24;
// The largest working value is near 2^300: squares cannot overflow, and differences 10^240 times
// smaller still have one.
constexpr int kWorkingExponent = 300;

bool offset_dwarfs_spread(const Range& range) {
  return range.largest() / kLargestOffset > range.high - range.low;
}

}  // namespace

Frame::Frame(const std::vector<Range>& ranges, const std::vector<double>& deviations,
             bool may_shift)
    : shift_(ranges.size()), scale_(ranges.size()) {
  const auto divisor = [&](Index j) { return deviations.empty() ? 1.0 : deviations[j]; };
  double largest = 0;
  int ceiling = 1000;  // keeps every scale finite
  for (Index j = 0; j < length(ranges); ++j) {
    if (may_shift && offset_dwarfs_spread(ranges[j])) shift_[j] = ranges[j].low;
    largest = std::max(
        largest, std::max(shift_[j] - ranges[j].low, ranges[j].high - shift_[j]) / divisor(j));
    ceiling = std::min(ceiling, 1000 + std::ilogb(divisor(j)));
  }
  exponent_ = std::min(ceiling, largest > 0 ? kWorkingExponent - std::ilogb(largest) : 0);
  for (Index j = 0; j < length(ranges); ++j) {
    scale_[j] = std::ldexp(1.0, exponent_) / divisor(j);
    const Range working{to_working(ranges[j].low, j), to_working(ranges[j].high, j)};
    if (working.low < working.high) varying_.push_back(static_cast<int>(j));
    spread_ = std::max(spread_, working.high - working.low);
    magnitude_ += square(working.largest());
  }
  magnitude_ = std::sqrt(magnitude_);
}

Matrix Frame::to_working(Matrix points) const {
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < points.cols(); ++j) points[i][j] = to_working(points[i][j], j);
  }
  return points;
}

Matrix Frame::to_data(Matrix points) const {
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < points.cols(); ++j) points[i][j] = to_data(points[i][j], j);
  }
  return points;
}

}  // namespace swiftmeans
