// How far running centres have strayed, for the algorithms that move one row at a time.
#ifndef SWIFTMEANS_REFINE_DRIFT_H
#define SWIFTMEANS_REFINE_DRIFT_H

#include "kernel/row_ops.h"

namespace swiftmeans {

// Single moves pull a centre every way, so its path is far longer than its distance from where it
// stood. Only the straight steps between landmarks are added up.
class Drift {
 public:
  // Covers the rounding of a distance and of the sums here.
  static constexpr double kSlack = 1 + 0x1p-36;

  explicit Drift(const Matrix& centers)
      : landmarks_(centers), steps_(centers.rows()), strays_(centers.rows()) {}

  void moved(Index c, const double* center) {
    strays_[c] = std::sqrt(squared_distance(center, landmarks_[c], landmarks_.cols())) * kSlack;
  }

  void set_landmarks(const Matrix& centers) {
    for (Index c = 0; c < centers.rows(); ++c) steps_[c] += std::exchange(strays_[c], 0.0);
    landmarks_ = centers;
  }

  // From the last landmark.
  [[nodiscard]] double stray(Index c) const { return strays_[c]; }
  // A centre is within (odometer now) - (mark then) of where it was then.
  [[nodiscard]] double odometer(Index c) const { return (steps_[c] + strays_[c]) * kSlack; }
  [[nodiscard]] double mark(Index c) const { return steps_[c] - strays_[c]; }

 private:
  Matrix landmarks_;
  std::vector<double> steps_;
  std::vector<double> strays_;
};

}  // namespace swiftmeans
#endif
