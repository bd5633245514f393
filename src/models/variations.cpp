#include "models/variations.h"

#include "partition/running_centers.h"

namespace swiftmeans {
namespace {

// The size of the change in the cost of a cluster of this `mass` when it gains the held row, or
// loses it if `weight` is negative, in squared radii. Narrow clusters keep their digits. It is NaN
// for a cluster whose rows cancel or that the row outweighs.
double cost_of_move(RunningCenters& means, Index c, double mass, double weight, double radius) {
  const double norm = std::sqrt(means.norm2(c)) / radius;
  const double resultant = mass * norm;
  if (resultant <= std::max(0.0, -1.001 * weight)) return std::numeric_limits<double>::quiet_NaN();
  // The row's squared chord to the mean's direction, times `norm`.
  const double chord = std::max(0.0, means.distance2(c) / square(radius) - square(1 - norm));
  const double term = weight * mass * chord;
  const double after = resultant + weight;
  return 2 * std::abs(term) / (after + std::sqrt(std::max(0.0, square(after) - term)));
}

}  // namespace

std::vector<Move> first_variations(const Rows& rows, const std::vector<Move>& offers, Matrix sums,
                                   std::vector<double> masses, double radius) {
  for (Index c = 0; c < sums.rows(); ++c) {
    for (Index j = 0; j < sums.cols(); ++j) sums[c][j] /= masses[c];
  }
  RunningCenters means(rows, sums);
  std::vector<Move> made;
  for (const Move& move : offers) {
    const double weight = rows.weight(move.row);
    means.hold(move.row);
    const double saved = cost_of_move(means, move.from, masses[move.from], -weight, radius);
    if (!(cost_of_move(means, move.to, masses[move.to], weight, radius) < saved * (1 - 1e-9)))
      continue;
    means.pull(move.from, -weight / (masses[move.from] -= weight));
    means.pull(move.to, weight / (masses[move.to] += weight));
    made.push_back(move);
  }
  return made;
}

}  // namespace swiftmeans
