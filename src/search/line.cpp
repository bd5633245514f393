#include "search/line.h"

#include "support/passes.h"
#include "support/radix.h"

namespace swiftmeans {
namespace {

constexpr double kHeaviest = 16;  // times the mean weight of a distinct value
constexpr Index kPowerSteps = 12;
constexpr Index kRowsPerTask = 2048;

// Calls visit(row, offset, position) for rows first, ..., last - 1: the row less `origin`, and the
// product of that and `axis`.
template <class Visit>
void project(const Rows& rows, const double* origin, const std::vector<double>& axis, Index first,
             Index last, const Visit& visit) {
  std::vector<double> offset(rows.d());
  for (Index i = first; i < last; ++i) {
    rows.read(i, offset.data());
    add_row(offset.data(), origin, -1, rows.d());
    visit(i, offset.data(), dot(axis, offset));
  }
}

void sort_spots(std::vector<Spot>& spots, Team& team) {
  const Index n = length(spots);
  std::vector<double> keys(n);
  for_each_item(n, 2, team, [&](Index i) { keys[i] = spots[i].at; });
  const std::vector<int> order = radix_order(keys, team);
  std::vector<Spot> sorted(n);
  for_each_item(n, 8, team, [&](Index i) { sorted[i] = spots[order[i]]; });
  spots = std::move(sorted);
}

}  // namespace

void normalise(std::vector<double>& axis) {
  double largest = std::numeric_limits<double>::min();
  for (const double value : axis) largest = std::max(largest, std::abs(value));
  for (double& value : axis) value /= largest;
  const double norm = std::sqrt(dot(axis, axis));
  for (double& value : axis) value = norm > 0 ? value / norm : 0;
}

// The cap on a weight keeps one much repeated row from hiding all others.
Line line_along(const Rows& rows, const std::vector<double>& steps, const double* origin,
                const std::vector<double>& axis, const std::vector<int>& sides, Team& team) {
  std::vector<Spot> spots(rows.n());
  team.run_blocks(rows.n(), kRowsPerTask, 3 * rows.d(), [&](Index first, Index last) {
    project(rows, origin, axis, first, last, [&](Index i, const double* /*offset*/, double at) {
      spots[i] = {at, rows.weight(i), sides.empty() ? 0 : sides[i]};
    });
  });
  sort_spots(spots, team);
  const auto opens = [&](Index i) { return i == 0 || spots[i - 1].at != spots[i].at; };
  const std::vector<int> firsts = items_where(rows.n(), 2, team, opens);
  const Index count = length(firsts);
  Line line{std::vector<Spot>(count)};
  for_each_item(count, 4, team, [&](Index s) {
    Spot& spot = line.spots[s] = spots[firsts[s]];
    for (Index i = firsts[s] + 1; i < rows.n() && !opens(i); ++i) spot.share += spots[i].share;
  });
  const auto share = [&](Index s) -> double& { return line.spots[s].share; };
  const double cap = kHeaviest * sum_terms(count, 2, team, share) / static_cast<double>(count);
  const double mass = sum_terms(count, 2, team, [&](Index s) { return std::min(share(s), cap); });
  for_each_item(count, 4, team, [&](Index s) { share(s) = std::min(share(s), cap) / mass; });
  line.size = 1 / sum_terms(count, 2, team, [&](Index s) { return square(share(s)); });
  for (Index j = 0; j < rows.d(); ++j) line.step += square(axis[j] * steps[j]);
  line.step = std::sqrt(line.step);
  return line;
}

LineMoments moments_of(const Line& line, int side, Team& team) {
  const auto counts = [&](const Spot& spot) { return side < 0 || spot.side == side; };
  const auto sum = [&](const auto& term) {
    return sum_terms(length(line.spots), 4, team, [&](Index s) {
      const Spot& spot = line.spots[s];
      return counts(spot) ? spot.share * term(spot.at) : 0.0;
    });
  };
  // Measured from one of the spots, a single value has no variance at all.
  const auto first = std::find_if(line.spots.begin(), line.spots.end(), counts);
  if (first == line.spots.end()) return {};
  const double share = sum([](double /*at*/) { return 1.0; });
  const double mean = first->at + sum([&](double at) { return at - first->at; }) / share;
  return {share, mean, sum([&](double at) { return square(at - mean); }) / share};
}

Line dithered(Line line, Team& team) {
  constexpr double kGoldenRatio = 0.6180339887498949;
  for_each_item(length(line.spots), 4, team, [&](Index s) {
    const double turns = static_cast<double>(s + 1) * kGoldenRatio;
    line.spots[s].at += (turns - std::floor(turns) - 0.5) * line.step;
  });
  sort_spots(line.spots, team);
  return line;
}

Line PrincipalAxes::next(const std::vector<double>& steps, const std::vector<int>& sides) {
  std::vector<double> axis(rows_.d());
  for (double& value : axis) value = random_.uniform() - 0.5;
  for (Index step = 0; step < kPowerSteps; ++step) {
    const auto add = [&](Index first, Index last, double* product) {
      project(rows_, mean_[0], axis, first, last, [&](Index i, const double* offset, double at) {
        rows_.math().add(product, offset, rows_.weight(i) * at, rows_.d());
      });
    };
    axis = sum_blocks(rows_.n(), kRowsPerTask, rows_.d(), 4 * rows_.d(), team_, add);
    for (const std::vector<double>& earlier : found_)
      add_row(axis.data(), earlier.data(), -dot(axis, earlier), rows_.d());
    normalise(axis);
  }
  found_.push_back(axis);
  return line_along(rows_, steps, mean_[0], axis, sides, team_);
}

}  // namespace swiftmeans
