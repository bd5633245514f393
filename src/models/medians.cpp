#include "models/medians.h"

#include "support/order.h"

namespace swiftmeans {

void Medians::prepare(const Rows& rows, Team& team) {
  Alternation::prepare(rows, team);
  orders_.resize(rows.d());
  team.run(rows.d(), 64 * rows.n() * rows.d(), [&](Index j, Index /*worker*/) {
    std::vector<double> column(rows.n());
    for (Index i = 0; i < rows.n(); ++i) column[i] = tiles().value(i, j);
    Team alone(1, team.watch());
    orders_[j] = ascending_order(column, alone);
  });
}

void Medians::to_costs(std::vector<double>& squares, double /*reach*/) const {
  for (double& square : squares) square = std::sqrt(square);
}

double Medians::score(const Rows& rows, const Solution& /*now*/,
                      const std::vector<double>& distances) const {
  return weighted_sum(rows, distances);
}

// Where a value splits the weight in half, to within rounding, the median is midway to the next.
// Without weights the rows are counted in integers, whose sums wait far less for each other.
template <class Weight>
void Medians::fit_column(Index j, const Weight& weight, const std::vector<double>& masses,
                         Solution& now) const {
  using Count = decltype(weight(0));
  constexpr double kSlack = std::is_integral_v<Count> ? 0 : 1e-12;
  std::vector<Count> to_half(masses.size());  // twice the weight that is left to pass
  for (Index c = 0; c < length(masses); ++c)
    to_half[c] = static_cast<Count>(masses[c] * (1 - 2 * kSlack));
  std::vector<bool> halved(masses.size());
  Index unfinished = length(masses) - std::count(masses.begin(), masses.end(), 0.0);
  const int* const labels = now.labels.data();
  Count* const left = to_half.data();
  for (const int row : orders_[j]) {
    const int c = labels[row];
    if ((left[c] -= 2 * weight(row)) > 0) continue;
    const double value = tiles().value(row, j);
    now.centers[c][j] = halved[c] ? (now.centers[c][j] + value) / 2 : value;
    halved[c] = !halved[c] && static_cast<double>(left[c]) >= -4 * kSlack * masses[c];
    if (halved[c]) continue;
    left[c] = std::numeric_limits<Count>::max();
    if (--unfinished == 0) return;
  }
}

void Medians::fit_clusters(const Rows& rows, const std::vector<double>& masses, Solution& now,
                           Team& team) const {
  const auto given = [weights = rows.weights().data()](int row) { return weights[row]; };
  const auto one = [](int /*row*/) { return Index{1}; };
  team.run(rows.d(), 4 * rows.n() * rows.d(), [&](Index j, Index /*worker*/) {
    if (rows.weighted()) {
      fit_column(j, given, masses, now);
    } else {
      fit_column(j, one, masses, now);
    }
  });
}

}  // namespace swiftmeans
