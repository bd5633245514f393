// A table made ready to fit: its frame, its float copy and its weighted rows.
#ifndef SWIFTMEANS_DATA_DATASET_H
#define SWIFTMEANS_DATA_DATASET_H

#include "data/rows.h"

namespace swiftmeans {

class Dataset {
 public:
  // The table is finite, and its memory outlives the dataset. `weights` are positive, or null.
  Dataset(Table table, Frame frame, const double* weights, const Kernels& kernels, Team& team)
      : table_(std::move(table)),
        frame_(std::move(frame)),
        points_(table_, frame_, kernels, middle_of(table_, frame_, team)),
        rows_(loaded(team), normalised(weights, kernels, team)) {}
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;

  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }

  // In the caller's units.
  [[nodiscard]] double unscale_weight(double weight) const {
    return std::ldexp(weight, weight_exponent_);
  }
  [[nodiscard]] double unscale_squares(double sum) const {
    return std::ldexp(sum, weight_exponent_ - 2 * frame_.exponent());
  }

 private:
  const Points& loaded(Team& team) {
    points_.load(team);
    return points_;
  }

  // Scaled by a power of two, so that the heaviest is about 1.
  std::vector<double> normalised(const double* weights, const Kernels& kernels, Team& team) {
    if (weights == nullptr) return {};
    const Range range = column_ranges(Table::by_column(weights, table_.n, 1), kernels, team)[0];
    weight_exponent_ = std::max(-1000, std::ilogb(range.high));
    const double unit = std::ldexp(1.0, -weight_exponent_);
    return map_items(table_.n, 2, team,
                     [=](Index i) { return std::max(weights[i] * unit, 0x1p-400); });
  }

  Table table_;
  Frame frame_;
  Points points_;
  int weight_exponent_ = 0;
  Rows rows_;
};

}  // namespace swiftmeans
#endif
