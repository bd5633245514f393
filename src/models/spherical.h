// Spherical k-means (Dhillon and Modha 2001). On a sphere the nearest centre has the greatest
// cosine, so this is Lloyd's algorithm with each mean put back on the sphere.
#ifndef SWIFTMEANS_MODELS_SPHERICAL_H
#define SWIFTMEANS_MODELS_SPHERICAL_H

#include "models/guided.h"

namespace swiftmeans {

// Writes, in the order of the stored values, each row divided by its length in standardised units.
// `deviations` are as for Frame.
// A row that is not finite gives one that is not, and exact multiples give equal rows.
// Returns the first row of zeros, or -1.
Index find_directions(const Table& table, const std::vector<double>& deviations, double* out,
                      Team& team);

// The rows are such directions, in a frame with no shift.
class Spherical : public GuidedBySquares {
 public:
  // Single moves go further, but a weight then no longer acts as so many copies of its row.
  explicit Spherical(bool single_moves) : single_moves_(single_moves) {}

  // The score is the sum of squared chords, 2 (1 - cosine) each, in working units.
  Solution descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const override;

 private:
  bool single_moves_;
};

}  // namespace swiftmeans
#endif
