#include "models/variations.h"

namespace swiftmeans {
namespace {

// The size of the change in a cluster's cost when it gains a row, or loses one of negative
// `weight`, in squared radii. No terms cancel, so narrow clusters keep their digits. It is NaN for
// a cluster whose rows cancel or that the row outweighs.
double cost_of_move(const double* sum, const double* row, double weight, double radius, Index d) {
  const double mass = std::sqrt(std::inner_product(sum, sum + d, sum, 0.0)) / radius;
  if (mass <= std::max(0.0, -1.001 * weight)) return std::numeric_limits<double>::quiet_NaN();
  double chord = 0;
  for (Index j = 0; j < d; ++j) chord += square(row[j] - sum[j] / mass);
  const double term = weight * mass * (chord / square(radius));
  const double after = mass + weight;
  return 2 * std::abs(term) / (after + std::sqrt(std::max(0.0, square(after) - term)));
}

}  // namespace

std::vector<Move> first_variations(const Rows& rows, const std::vector<Move>& offers, Matrix sums,
                                   double radius) {
  const Index d = rows.d();
  std::vector<double> row(d);
  std::vector<Move> made;
  for (const Move& move : offers) {
    const double weight = rows.weight(move.row);
    rows.read(move.row, row.data());
    const double saved = cost_of_move(sums[move.from], row.data(), -weight, radius, d);
    if (!(cost_of_move(sums[move.to], row.data(), weight, radius, d) < saved * (1 - 1e-9)))
      continue;
    add_row(sums[move.from], row.data(), -weight, d);
    add_row(sums[move.to], row.data(), weight, d);
    made.push_back(move);
  }
  return made;
}

}  // namespace swiftmeans
