#include "search/split_tests.h"

#include "seed/seed.h"

namespace swiftmeans {
namespace {

constexpr double kFewestRows = 7.5;  // as counted by Line: eight equal weights pass
constexpr double kHeaviest = 16;     // times the mean weight of a distinct value
constexpr double kPlainRows = 200;
constexpr Index kPowerSteps = 12;
constexpr Index kMostAxes = 3;
constexpr Index kFewColumns = 8;
constexpr Index kLookAhead = 4;  // levels of splits
constexpr Index kIterations = 10;
constexpr Index kRowsPerCheck = 4096;
constexpr Index kRowsForSteps = 4096;
constexpr Index kFewestLevels = 5;  // a column with fewer values holds categories

struct Spot {
  double at;
  double share;  // of the weight
  int side;
};

// The distinct positions of some rows along an axis, ascending. Copies of a row are no new
// evidence, so the sample size is that of the distinct values under their total weights (Kish).
struct Line {
  std::vector<Spot> spots;
  double size = 0;
  double step = 0;  // of the columns' rounding, as the axis sees it
};

struct Moments {
  double share = 0;
  double mean = 0;
  double variance = 0;
};

// Calls visit(row, offset, position): the row less `origin`, and the product of that and `axis`.
template <class Visit>
void project(const Rows& rows, const double* origin, const std::vector<double>& axis, Team& team,
             const Visit& visit) {
  std::vector<double> offset(rows.d());
  for (Index i = 0; i < rows.n(); ++i) {
    if (i % kRowsPerCheck == 0) team.watch().check();
    rows.read(i, offset.data());
    add_row(offset.data(), origin, -1, rows.d());
    visit(i, offset.data(), dot(axis, offset));
  }
}

void normalise(std::vector<double>& axis) {
  double largest = std::numeric_limits<double>::min();
  for (const double value : axis) largest = std::max(largest, std::abs(value));
  for (double& value : axis) value /= largest;
  const double norm = std::sqrt(dot(axis, axis));
  for (double& value : axis) value = norm > 0 ? value / norm : 0;
}

void sort_spots(std::vector<Spot>& spots) {
  std::stable_sort(spots.begin(), spots.end(),
                   [](const Spot& a, const Spot& b) { return a.at < b.at; });
}

// `sides` may be empty. The cap on a weight keeps one much repeated row from hiding all others.
Line line_along(const Rows& rows, const Steps& steps, const double* origin,
                const std::vector<double>& axis, const std::vector<int>& sides, Team& team) {
  std::vector<Spot> spots(rows.n());
  project(rows, origin, axis, team, [&](Index i, const double* /*offset*/, double at) {
    spots[i] = {at, rows.weight(i), sides.empty() ? 0 : sides[i]};
  });
  sort_spots(spots);
  Line line;
  double mass = 0;
  for (const Spot& spot : spots) {
    mass += spot.share;
    if (line.spots.empty() || line.spots.back().at != spot.at) {
      line.spots.push_back(spot);
    } else {
      line.spots.back().share += spot.share;
    }
  }
  const double cap = kHeaviest * mass / static_cast<double>(line.spots.size());
  mass = 0;
  for (Spot& spot : line.spots) mass += spot.share = std::min(spot.share, cap);
  double squares = 0;
  for (Spot& spot : line.spots) squares += square(spot.share /= mass);
  line.size = 1 / squares;
  for (Index j = 0; j < rows.d(); ++j) line.step += square(axis[j] * steps[j]);
  line.step = std::sqrt(line.step);
  return line;
}

// Of one side, or of all spots if `side` is negative.
Moments moments_of(const Line& line, int side) {
  Moments moments;
  for (const Spot& spot : line.spots) {
    if (side >= 0 && spot.side != side) continue;
    const double step = spot.at - moments.mean;
    moments.share += spot.share;
    moments.mean += step * (spot.share / moments.share);
    moments.variance += spot.share * step * (spot.at - moments.mean);
  }
  if (moments.share > 0) moments.variance /= moments.share;
  return moments;
}

// The principal axes of some rows, one after another, by power iteration. They depend on the rows
// only through their covariance, so unlike the axis of a split none is chosen for a chance gap.
class PrincipalAxes {
 public:
  PrincipalAxes(const Rows& rows, Random random, Team& team)
      : rows_(rows),
        random_(random),
        team_(team),
        mean_(Partition(rows, std::vector<int>(rows.n()), 1, team).centers()) {}

  Line next(const Steps& steps, const std::vector<int>& sides) {
    std::vector<double> axis(rows_.d());
    for (double& value : axis) value = random_.uniform() - 0.5;
    for (Index step = 0; step < kPowerSteps; ++step) {
      std::vector<double> product(rows_.d());
      project(rows_, mean_[0], axis, team_, [&](Index i, const double* offset, double at) {
        add_row(product.data(), offset, rows_.weight(i) * at, rows_.d());
      });
      axis = std::move(product);
      for (const std::vector<double>& earlier : found_)
        add_row(axis.data(), earlier.data(), -dot(axis, earlier), rows_.d());
      normalise(axis);
    }
    found_.push_back(axis);
    return line_along(rows_, steps, mean_[0], axis, sides, team_);
  }

 private:
  const Rows& rows_;
  Random random_;
  Team& team_;
  Matrix mean_;
  std::vector<std::vector<double>> found_;
};

double log_normal_tail(double z) {
  return std::log(std::max(std::erfc(z / std::sqrt(2.0)) / 2, 1e-300));
}

// Spreads the values evenly over the width of their rounding, which would otherwise leave bands.
Line dithered(Line line) {
  constexpr double kGoldenRatio = 0.6180339887498949;
  double phase = 0;
  for (Spot& spot : line.spots) {
    phase = std::fmod(phase + kGoldenRatio, 1.0);
    spot.at += (phase - 0.5) * line.step;
  }
  sort_spots(line.spots);
  return line;
}

double anderson_darling(const Line& line, const Moments& moments) {
  const double n = line.size;
  const double deviation = std::sqrt(moments.variance * n / (n - 1));
  double sum = 0;
  double below = 0;
  for (const Spot& spot : line.spots) {
    const double z = (spot.at - moments.mean) / deviation;
    const double rank = below + spot.share / 2;
    sum += spot.share * (rank * log_normal_tail(-z) + (1 - rank) * log_normal_tail(z));
    below += spot.share;
  }
  return n * (-1 - 2 * sum) * (1 + 0.75 / n + 2.25 / (n * n));
}

// Half the fall in BIC when each side gets its own normal, which adds a centre of `d` coordinates,
// a variance and a proportion; minus infinity for too few distinct rows. One row's worth of the
// pooled variance keeps a side of equal values from having infinite likelihood, and the penalty
// grows as the rows near the five parameters that are fitted on the line.
double bic_gain(const Line& line, Index d) {
  const double n = line.size;
  const std::array sides{moments_of(line, 0), moments_of(line, 1)};
  const double pooled = sides[0].share * sides[0].variance + sides[1].share * sides[1].variance;
  if (n < kFewestRows || pooled <= 0) return -kInfinity;
  const double blur = square(line.step / 2);  // so that bands one step apart are not groups
  double per_row = std::log(moments_of(line, -1).variance + blur) / 2;
  for (const Moments& side : sides) {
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
      bic_gain(line_along(rows, steps, split.pivots[0], axis, split.sides, team), rows.d());
  if (rows.d() <= kFewColumns || gain > 0) return gain;
  return std::max(
      gain, bic_gain(PrincipalAxes(rows, random, team).next(steps, split.sides), kFewColumns));
}

// The most that a tree of up to `levels` levels gains, or any gain above `enough`. Halving an even
// spread of groups gains nothing until the parts hold only a few.
double tree_gain(const Rows& rows, const Steps& steps, const Proposal& proposal, Index levels,
                 double enough, const Random& random, Team& team) {
  const std::optional<Split> split = make_split(rows, proposal, kIterations, team);
  if (!split) return 0;
  double gain = split_gain(rows, steps, *split, random.branch(3), team);
  if (levels == 1 || gain == -kInfinity) return std::max(gain, 0.0);
  const std::vector<std::vector<int>> members = members_of(split->sides, 2);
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
    const Line line = dithered(axes.next(steps, {}));
    const Moments moments = moments_of(line, -1);
    widest = std::max(widest, moments.variance);
    if (line.size < kFewestRows || moments.variance <= widest / 2) break;
    const double statistic = anderson_darling(line, moments);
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
