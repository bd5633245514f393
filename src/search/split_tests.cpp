#include "search/split_tests.h"

#include "search/line.h"
#include "seed/seed.h"
#include "support/passes.h"

namespace swiftmeans {
namespace {

constexpr double kFewestRows = 7.5;  // as counted by Line: eight equal weights pass
constexpr double kPlainRows = 200;
constexpr Index kMostAxes = 3;
constexpr Index kFewColumns = 8;
constexpr Index kLookAhead = 4;  // levels of splits
constexpr Index kIterations = 10;
constexpr Index kRowsForSteps = 4096;
constexpr Index kFewestLevels = 5;  // a column with fewer values holds categories

double log_normal_tail(double z) {
  return std::log(std::max(std::erfc(z / std::sqrt(2.0)) / 2, 1e-300));
}

double anderson_darling(const Line& line, const LineMoments& moments, Team& team) {
  const double n = line.size;
  const double deviation = std::sqrt(moments.variance * n / (n - 1));
  std::vector<double> below(line.spots.size());
  for (Index s = 1; s < length(below); ++s) below[s] = below[s - 1] + line.spots[s - 1].share;
  const double sum = sum_terms(length(below), 100, team, [&](Index s) {
    const Spot& spot = line.spots[s];
    const double z = (spot.at - moments.mean) / deviation;
    const double rank = below[s] + spot.share / 2;
    return spot.share * (rank * log_normal_tail(-z) + (1 - rank) * log_normal_tail(z));
  });
  return n * (-1 - 2 * sum) * (1 + 0.75 / n + 2.25 / (n * n));
}

// Half the fall in BIC when each side gets its own normal, which adds a centre of `d` coordinates,
// a variance and a proportion; minus infinity for too few distinct rows. One row's worth of the
// pooled variance keeps a side of equal values from having infinite likelihood, and the penalty
// grows as the rows near the five parameters that are fitted on the line.
double bic_gain(const Line& line, Index d, Team& team) {
  const double n = line.size;
  const std::array sides{moments_of(line, 0, team), moments_of(line, 1, team)};
  const double pooled = sides[0].share * sides[0].variance + sides[1].share * sides[1].variance;
  if (n < kFewestRows || pooled <= 0) return -kInfinity;
  const double blur = square(line.step / 2);  // so that bands one step apart are not groups
  double per_row = std::log(moments_of(line, -1, team).variance + blur) / 2;
  for (const LineMoments& side : sides) {
    if (side.share == 0) return -kInfinity;
    const double count = side.share * n;
    const double variance = (count * side.variance + pooled) / (count + 1) + blur;
    per_row += side.share * (std::log(side.share) - std::log(variance) / 2);
  }
  return n * per_row - static_cast<double>(d + 2) / 2 * std::log(n) * n / (n - 5);
}

// On wide data the price of a free axis exceeds any gain. The principal axis, which belongs to the
// single normal too, has no such price.
double split_gain(const Rows& rows, const Steps& steps, const Split& split, const Random& random,
                  Team& team) {
  std::vector<double> axis(split.pivots[1], split.pivots[2]);
  add_row(axis.data(), split.pivots[0], -1, rows.d());
  normalise(axis);
  const double gain =
      bic_gain(line_along(rows, steps, split.pivots[0], axis, split.sides, team), rows.d(), team);
  if (rows.d() <= kFewColumns || gain > 0) return gain;
  return std::max(gain, bic_gain(PrincipalAxes(rows, random, team).next(steps, split.sides),
                                 kFewColumns, team));
}

// The most that a tree of up to `levels` levels gains, or any gain above `enough`. Halving an even
// spread of groups gains nothing until the parts hold only a few.
double tree_gain(const Rows& rows, const Steps& steps, const Proposal& proposal, Index levels,
                 double enough, const Random& random, Team& team) {
  const std::optional<Split> split = make_split(rows, proposal, kIterations, team);
  if (!split) return 0;
  double gain = split_gain(rows, steps, *split, random.branch(3), team);
  if (levels == 1 || gain == -kInfinity) return std::max(gain, 0.0);
  const std::vector<std::vector<int>> members = group_rows(split->sides, 2, team);
  for (Index side = 0; side < 2 && gain <= enough; ++side) {
    const Rows half = rows.subset(members[side]);
    const Random stream = random.branch(side);
    const Proposal next = propose_split(half, split->pivots[side], 2, stream.branch(2), team);
    gain += tree_gain(half, steps, next, levels - 1, enough - gain, stream, team);
  }
  return std::max(gain, 0.0);
}

}  // namespace

Steps rounding_steps(const Rows& rows, Random random) {
  const std::vector<int> sample = uniform_sample(rows.n(), kRowsForSteps, random);
  Steps steps(rows.d());
  std::vector<double> values(sample.size());
  for (Index j = 0; j < rows.d(); ++j) {
    for (Index i = 0; i < length(sample); ++i) rows.read(sample[i], j, j + 1, &values[i]);
    std::sort(values.begin(), values.end());
    const Index levels = std::unique(values.begin(), values.end()) - values.begin();
    if (levels < kFewestLevels) continue;
    steps[j] = kInfinity;
    for (Index i = 1; i < levels; ++i) steps[j] = std::min(steps[j], values[i] - values[i - 1]);
  }
  return steps;
}

// K-means would not cut across an axis that is much shorter than the first.
Normality test_normality(const Rows& rows, const Steps& steps, double critical,
                         const Random& random, Team& team) {
  PrincipalAxes axes(rows, random, team);
  Normality found = Normality::kPasses;
  double widest = 0;
  for (Index number = 0; number < std::min(kMostAxes, rows.d()); ++number) {
    const Line line = dithered(axes.next(steps, {}), team);
    const LineMoments moments = moments_of(line, -1, team);
    widest = std::max(widest, moments.variance);
    if (line.size < kFewestRows || moments.variance <= widest / 2) break;
    const double statistic = anderson_darling(line, moments, team);
    if (statistic * std::min(1.0, kPlainRows / line.size) > critical)
      return Normality::kFailsPlainly;
    if (statistic > critical) found = Normality::kFailsSlightly;
  }
  return found;
}

bool splitting_improves_bic(const Rows& rows, const Steps& steps, const Proposal& proposal,
                            const Random& random, Team& team) {
  return tree_gain(rows, steps, proposal, kLookAhead, 0, random, team) > 0;
}

}  // namespace swiftmeans
