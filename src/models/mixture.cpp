#include "models/mixture.h"

#include "assign/assigner.h"
#include "models/cholesky.h"
#include "seed/sampling.h"

namespace swiftmeans {
namespace {

// No standard deviation falls below this share of the one within the first start's clusters.
constexpr double kLeastDeviation = 1e-4;
// Keeps a component that no row supports from dividing by zero.
constexpr double kLeastMass = 1e-200;
// Every start gets this many iterations before the best goes on.
constexpr Index kHeat = 20;

// Moves the means, and returns each component's weighted scatter about its new mean: d x d, or the
// diagonal.
Matrix recenter(const Matrix& sums, bool full, Matrix& means) {
  const Index d = means.cols();
  Matrix scatters(means.rows(), full ? d * d : d);
  for (Index c = 0; c < means.rows(); ++c) {
    const double mass = std::max(sums[c][0], kLeastMass);
    const double* offsets = sums[c] + 1;
    const double* products = offsets + d;
    for (Index i = 0; i < d; ++i) {
      const double shift = offsets[i] / mass;
      means[c][i] += shift;
      if (!full) scatters[c][i] = products[i] - shift * offsets[i];
      for (Index j = 0; full && j <= i; ++j)
        scatters[c][i * d + j] = scatters[c][j * d + i] = *products++ - shift * offsets[j];
    }
  }
  return scatters;
}

// Each column's variance within the clusters or, if that is mere rounding, between them.
std::vector<double> typical_variances(const Sample& sample, const Partition& partition,
                                      double total_mass, Team& team) {
  Matrix means = partition.rows().points().frame().to_data(partition.centers());
  const Matrix sums = labelled_moments(sample, partition.labels(), means, false, team).sums;
  const Matrix scatters = recenter(sums, false, means);
  std::vector<double> variances(means.cols());
  for (Index j = 0; j < means.cols(); ++j) {
    double within = 0;
    double between = 0;
    for (Index c = 0; c < means.rows(); ++c) {
      within += scatters[c][j];
      between += sums[c][0] * square(means[c][j] - means[0][j]);
    }
    variances[j] = (within > 1e-28 * between ? within : between) / total_mass;
  }
  return variances;
}

class Estimator {
 public:
  Estimator(const Table& table, const Partition& first, const MixtureOptions& options, Team& team)
      : sample_{table, first.rows().weighted() ? first.rows().weights().data() : nullptr,
                first.rows().kernels()},
        options_(options),
        team_(team),
        full_(options.covariance == Covariance::kFull || options.covariance == Covariance::kTied),
        mass_(std::accumulate(first.masses().begin(), first.masses().end(), 0.0)),
        scale_(options.scale),
        least_(typical_variances(sample_, first, mass_, team)) {
    scale_.resize(table.d(), 1.0);
    const std::vector<int>& varying = first.rows().points().frame().varying();
    for (int j = 0; j < table.d(); ++j) {
      if (!std::binary_search(varying.begin(), varying.end(), j)) least_[j] = 0;
    }
    if (options.covariance == Covariance::kSpherical) make_round(least_.data());
    for (double& least : least_) least = kLeastDeviation * (least > 0 ? std::sqrt(least) : 1);
  }

  // A fit, with the moments for its next M step.
  struct Run {
    MixtureFit fit;
    Matrix sums;
  };

  [[nodiscard]] Run start(const Partition& partition) const {
    Run run;
    Gaussians& mixture = run.fit.mixture;
    mixture.full = full_;
    mixture.means = partition.rows().points().frame().to_data(partition.centers());
    run.sums = labelled_moments(sample_, partition.labels(), mixture.means, full_, team_).sums;
    return run;
  }

  // The first M step fits the start, and is not counted against `iterations`.
  void advance(Run& run, Index iterations) const {
    std::vector<double>& history = run.fit.history;
    while (!run.fit.converged && length(history) <= std::min(iterations, options_.max_iterations)) {
      maximise(run.sums, run.fit);
      Moments moments = expected_moments(sample_, run.fit.mixture, team_);
      run.fit.converged =
          !history.empty() && moments.log_likelihood - history.back() <= options_.tolerance * mass_;
      history.push_back(moments.log_likelihood);
      run.sums = std::move(moments.sums);
    }
  }

 private:
  void maximise(const Matrix& sums, MixtureFit& fit) const {
    Gaussians& mixture = fit.mixture;
    const Index k = mixture.k();
    Matrix& factors = mixture.factors = recenter(sums, full_, mixture.means);
    const bool tied = options_.covariance == Covariance::kTied;
    for (Index c = 1; tied && c < k; ++c) add_row(factors[0], factors[c], 1, factors.cols());
    mixture.proportions.resize(k);
    fit.collapsed.resize(k);
    for (Index c = 0; c < k; ++c) {
      const double mass = std::max(sums[c][0], kLeastMass);
      mixture.proportions[c] = mass / mass_;
      if (tied && c > 0) {
        factors.set_row(c, factors[0]);
        fit.collapsed[c] = fit.collapsed[0];
        continue;
      }
      team_.watch().check();
      for (Index j = 0; j < factors.cols(); ++j) factors[c][j] /= tied ? mass_ : mass;
      fit.collapsed[c] = full_ ? bounded_cholesky(factors[c], least_) : bounded_roots(factors[c]);
    }
  }

  // As bounded_cholesky(), for a diagonal.
  int bounded_roots(double* variances) const {
    if (options_.covariance == Covariance::kSpherical) make_round(variances);
    int raised = 0;
    for (Index j = 0; j < length(least_); ++j) {
      const bool low = variances[j] < square(least_[j]);
      variances[j] = low ? least_[j] : std::sqrt(variances[j]);
      raised += low ? 1 : 0;
    }
    return raised;
  }

  void make_round(double* variances) const {
    const Index d = length(scale_);
    double sum = 0;
    for (Index j = 0; j < d; ++j) sum += variances[j] / square(scale_[j]);
    for (Index j = 0; j < d; ++j) variances[j] = sum / static_cast<double>(d) * square(scale_[j]);
  }

  Sample sample_;
  const MixtureOptions& options_;
  Team& team_;
  bool full_;
  double mass_;
  std::vector<double> scale_;
  std::vector<double> least_;  // standard deviations, by column
};

int collapses(const MixtureFit& fit) {
  return std::accumulate(fit.collapsed.begin(), fit.collapsed.end(), 0);
}

// A collapse buys any likelihood, so fewer collapses come first.
bool better(const Estimator::Run& a, const Estimator::Run& b) {
  return std::pair(collapses(a.fit), -a.fit.history.back()) <
         std::pair(collapses(b.fit), -b.fit.history.back());
}

Partition seeded_partition(const Rows& rows, Index k, Random random, Team& team) {
  const Matrix seeds = rows.take(sample_seeds(rows, {}, k, {}, random, team));
  return {rows, nearest_labels(rows, seeds, team), k, team};
}

}  // namespace

MixtureFit fit_mixture(const Table& table, const Partition& partition,
                       const MixtureOptions& options, const Random& random, Team& team) {
  const Estimator estimator(table, partition, options, team);
  std::vector<Estimator::Run> runs;
  for (Index number = 0; number < (partition.k() > 1 ? options.starts : 1); ++number) {
    runs.push_back(number == 0 ? estimator.start(partition)
                               : estimator.start(seeded_partition(partition.rows(), partition.k(),
                                                                  random.branch(number), team)));
    estimator.advance(runs.back(), kHeat);
  }
  // The leader may collapse on its way, and then another leads.
  for (;;) {
    Estimator::Run& leader = *std::min_element(runs.begin(), runs.end(), better);
    if (leader.fit.converged || length(leader.fit.history) > options.max_iterations)
      return std::move(leader.fit);
    estimator.advance(leader, options.max_iterations);
  }
}

}  // namespace swiftmeans
