// The centres in the screen's layout, with how far they moved since the last pass.
#ifndef SWIFTMEANS_ASSIGN_CENTER_PANELS_H
#define SWIFTMEANS_ASSIGN_CENTER_PANELS_H

#include "assign/sparse_centers.h"
#include "data/points.h"
#include "kernel/center_table.h"

namespace swiftmeans {

// Bounds on a distance in the screen's units, kept small enough to square.
inline float float_below(double x) { return static_cast<float>(std::min(x, 1e15) * (1 - 0x1p-22)); }
inline float float_above(double x) {
  return x < 1e15 ? static_cast<float>(x * (1 + 0x1p-22) + 1e-18) : HUGE_VALF;
}

class CenterPanels {
 public:
  // Nearby centres share a group, and keep their slots from now on.
  // Points without a float copy are read from their columns, by the kernel `label`.
  CenterPanels(const Points& points, const Matrix& centers, Index group_size);

  // `masses` is null for plain distances; otherwise rows of weight up to `heaviest` are scored by
  // Hartigan's costs.
  void update(const Matrix& centers, const double* masses, double heaviest, Team& team);

  // `margin` is in working units.
  [[nodiscard]] ScreenCenters view(double margin) const;

  [[nodiscard]] Index k() const { return length(label_in_); }
  [[nodiscard]] Index groups() const { return length(group_shifts_); }
  [[nodiscard]] Index group_size() const { return group_size_; }
  [[nodiscard]] int label_in(Index slot) const { return label_in_[slot]; }
  [[nodiscard]] int slot_of(Index label) const { return slot_of_[label]; }
  // By slot, for dense and for sparse rows.
  [[nodiscard]] const CenterTable& table() const { return table_; }
  [[nodiscard]] const SparseCenters& sparse() const { return sparse_; }

 private:
  void follow(Index slot, const double* center);
  void place(Index slot);
  void bound_rounding();

  const Points* points_;
  Index group_size_;
  std::vector<int> label_in_;
  std::vector<int> slot_of_;
  Matrix previous_;  // by label
  CenterTable table_;
  SparseCenters sparse_;
  Index width_;  // of a panel
  bool along_;   // whether the rows are long, and lie along the lanes
  // ScreenCenters has their meaning.
  float rounding_ = 0;
  float row_slack_ = 0;
  float fixed_slack_ = 0;
  float relative_slack_ = 0;
  bool hartigan_ = false;
  Buffer<float> panels_;
  std::vector<double> exact_norms_;
  std::vector<float> norms_;
  std::vector<float> shifts_;
  std::vector<float> inverse_mass_;
  std::vector<float> joins_;
  std::vector<int> places_;
  std::int32_t place_mask_ = 0;
  std::vector<float> group_shifts_;
  std::vector<float> group_ratios_;
};

}  // namespace swiftmeans
#endif
