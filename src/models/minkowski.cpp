#include "models/minkowski.h"

namespace swiftmeans {
namespace {

// Moves `point` to where the dispersion of `values`, which span [0, 1], is least, and returns that.
// Newton's steps, with bisection wherever they leave the bracket or fail to halve the pull.
double least_dispersion(const std::vector<double>& values, const std::vector<double>& weights,
                        double power, const MetricKernels& kernels, double& point) {
  double low = 0;
  double high = 1;
  for (double last_pull = kInfinity;;) {
    const PowerSums sums =
        kernels.power_sums(values.data(), weights.data(), length(values), point, power);
    (sums.pull > 0 ? low : high) = point;
    const double pull = std::abs(sums.pull);
    if (pull <= 1e-12 * sums.force || high - low <= 4 * kEpsilon) return sums.cost;
    const double next = point + sums.pull / ((power - 1) * sums.stiffness);
    point = next > low && next < high && pull < last_pull / 2 ? next : (low + high) / 2;
    last_pull = pull;
  }
}

}  // namespace

void Minkowski::prepare(const Rows& rows, Team& team) {
  Alternation::prepare(rows, team);
  const Frame& frame = rows.points().frame();
  const bool varies = !frame.varying().empty();
  columns_ = varies ? frame.varying() : sequence(0, rows.d());
  unit_ = varies ? frame.spread() : 1;
  Matrix middle = rows.take({0});
  const std::vector<double> whole = locate(rows, sequence(0, rows.n()), middle[0], team);
  floors_ = std::pow(smoothing_, power()) * std::accumulate(whole.begin(), whole.end(), 0.0) /
            static_cast<double>(columns_.size());
}

Matrix Minkowski::first_factors(Index k) const {
  Matrix factors(k, tiles().d());
  for (Index c = 0; c < k; ++c) set_factors(std::vector<double>(tiles().d()), k, factors[c]);
  return factors;
}

double Minkowski::score(const Rows& rows, const Solution& now, const std::vector<double>& distances,
                        Team& team) const {
  const auto raised = [p = power()](double x) { return p == 2 ? x * x : std::pow(x, p); };
  const Index k = now.centers.rows();
  double sum = 0;
  for (Index c = 0; c < k; ++c) {
    for (const int j : columns_) sum += raised(now.factors[c][j]);
  }
  sum *= floors_ / static_cast<double>(k);
  return sum + sum_terms(rows.n(), 16, team,
                         [&](Index i) { return rows.weight(i) * raised(distances[i] / unit_); });
}

std::vector<double> Minkowski::locate(const Rows& rows, const std::vector<int>& members,
                                      double* center, Team& team) const {
  std::vector<double> dispersions(rows.d());
  const Index count = length(members);
  std::vector<double> weights(round_up(count, kGaussianStep));
  for (Index i = 0; i < count; ++i) weights[i] = rows.weight(members[i]);
  std::vector<std::vector<double>> scratch(team.size());
  team.run(count > 0 ? rows.d() : 0, 16 * count * rows.d(), [&](Index j, Index worker) {
    std::vector<double>& values = scratch[worker];
    values.resize(weights.size());
    for (Index i = 0; i < count; ++i) values[i] = tiles().value(members[i], j);
    const Range range = rows.kernels().range(values.data(), count);
    const double width = range.high - range.low;
    double point = 0;
    if (width > 0) {
      for (Index i = 0; i < count; ++i) values[i] = (values[i] - range.low) / width;
      point = std::clamp((center[j] - range.low) / width, 0.0, 1.0);
      dispersions[j] = least_dispersion(values, weights, power(), rows.kernels().metric, point) *
                       std::pow(width / unit_, power());
    }
    center[j] = range.low + point * width;
  });
  return dispersions;
}

// In proportion to (dispersion + floor)^(-1 / (p - 1)).
void Minkowski::set_factors(const std::vector<double>& dispersions, Index k,
                            double* factors) const {
  const double floor = floors_ / static_cast<double>(k);
  double least = kInfinity;
  for (const int j : columns_) least = std::min(least, dispersions[j] + floor);
  double total = 0;
  for (const int j : columns_) {
    const double own = dispersions[j] + floor;
    factors[j] = own > least ? std::pow(least / own, 1 / (power() - 1)) : 1;
    total += factors[j];
  }
  for (const int j : columns_) factors[j] /= total;
}

// A cluster that kept its rows keeps its centre and its factors.
Minkowski::Refit Minkowski::new_refit(const Rows& rows) const {
  return [this, &rows](const Changes& changes, Solution& now, Team& team) {
    const Index k = now.centers.rows();
    const std::vector<std::vector<int>> members = group_rows(now.labels, k, team);
    std::vector<Index> work(k, changes.first ? 1 : 0);
    for (const Move& move : changes.moves) work[move.from] = work[move.to] = 1;
    for (Index c = 0; c < k; ++c) work[c] *= 16 * (length(members[c]) + 1) * rows.d();
    run_jobs(work, team, [&](Index c, Team& own) {
      set_factors(locate(rows, members[c], now.centers[c], own), k, now.factors[c]);
    });
  };
}

}  // namespace swiftmeans
