#include "cases.h"

#include "assign/nearest.h"
#include "models/balanced.h"
#include "models/fuzzy.h"
#include "models/kphi.h"
#include "models/measure.h"
#include "models/medians.h"
#include "models/medoids.h"
#include "models/minimise.h"
#include "models/minkowski.h"
#include "models/mixture.h"
#include "models/spherical.h"
#include "models/trimmed.h"
#include "partition/squares.h"
#include "refine/minibatch.h"
#include "search/bisect.h"
#include "search/fit.h"
#include "search/grow.h"
#include "seed/seed.h"
#include "validity/resample.h"
#include "validity/silhouette.h"
#include "validity/sweep.h"

namespace swiftmeans {
namespace {

// Small, since the cases also run under an emulator.
constexpr Index kModelIterations = 4;
constexpr Index kIterations = 1000;
constexpr double kEffort = 0.05;

Random seeded() { return Random(1); }

Rows few_rows(const Job& job) {
  return job.rows.subset(sequence(0, std::min<Index>(job.rows.n(), 900)));
}

// For the dearest cases.
auto on_few_rows(const std::function<Digest(const Job&)>& run) {
  return [=](const Job& job) { return run({job.table, job.data, few_rows(job), job.k, job.team}); };
}

Matrix first_rows(const Job& job) { return job.rows.take(sequence(0, job.k)); }

Partition partition_of(const Rows& rows, const Job& job) {
  return {rows, nearest_labels(rows, first_rows(job), job.team), job.k, job.team};
}

Digest digest_of(const Fit& fit, Team& team) {
  return {fit.partition.labels(), fit.partition.centers(), fit.iterations,
          sums_of_squares(fit.partition, team).within};
}

auto kmeans(Algorithm algorithm, Index starts, Index iterations, double effort) {
  return [=](const Job& job) {
    const FitOptions options{job.k, algorithm, iterations, starts, {}, "greedy", 2, effort};
    return digest_of(fit_kmeans(job.rows, options, seeded(), job.team), job.team);
  };
}

auto seeding(const std::string& method) {
  return [=](const Job& job) {
    return Digest(seed_centers(job.rows, job.k, method, 2, seeded(), job.team));
  };
}

// Its samples are too small to start threads, but large enough to share those of an earlier job.
Digest bradley(const Job& job) {
  seeding("greedy")(job);
  return seeding("bradley")(job);
}

template <class Model>
Digest fit_model(Model objective, const Job& job) {
  const Solution found =
      minimise(objective, job.rows, job.k, {kModelIterations, 1, kEffort}, seeded(), job.team);
  return {found.labels, found.centers, found.weights, found.history, found.factors};
}

Digest balanced(const Job& job) {
  const Index n = job.rows.n();
  const auto each = [&](Index size) { return std::vector<int>(job.k, static_cast<int>(size)); };
  return fit_model(BalancedSquares({each(n / job.k / 2), each(2 * n / job.k)}, n), job);
}

Digest spherical(const Job& job) {
  Table table = job.table;
  std::vector<double> values(table.stored(table.d()));
  find_directions(job.table, {}, values.data(), job.team);
  for (Index j = 0; j < table.d(); ++j) table.columns[j] = values.data() + table.stored(j);
  const Frame frame(column_ranges(table, job.rows.kernels(), job.team), {}, false);
  const Dataset data(table, frame, nullptr, job.rows.kernels(), job.team);
  // The directions of one column are only two.
  const Index k = table.d() == 1 ? 2 : job.k;
  return fit_model(Spherical(true), {table, data, data.rows(), k, job.team});
}

auto medoids(double power) {
  return [=](const Job& job) {
    const MedoidSearch search(job.rows, power, job.team);
    const Medoids found = search.fit({job.k, 2, 2, {}}, 400, seeded());
    return Digest(found.rows, found.history, search.attach(found.rows).distances);
  };
}

auto mixture(Covariance covariance) {
  return [=](const Job& job) {
    const MixtureFit fit = fit_mixture(job.table, partition_of(job.rows, job),
                                       {covariance, {}, 2, 0, 1}, seeded(), job.team);
    std::vector<int> labels(job.table.n);
    std::vector<double> posteriors(job.table.n * job.k);
    classify({job.table, nullptr, job.rows.kernels()}, fit.mixture, labels.data(),
             posteriors.data(), job.team);
    return Digest(fit.mixture.means, fit.mixture.factors, fit.history, labels, posteriors);
  };
}

Digest minibatch(const Job& job) {
  Matrix centers = first_rows(job);
  learn_from_batches(job.rows, centers, 0, 2048, 5, seeded(), job.team);
  const std::vector<int> labels = label_all(job.rows, centers, job.team);
  return {centers, labels};
}

Digest bisecting(const Job& job) {
  Bisection found = bisect(job.rows, job.k, 2, kIterations, seeded(), job.team);
  found.tree.pivots = job.data.frame().to_data(found.tree.pivots);
  std::vector<int> leaves(job.table.n);
  descend_tree(job.table, found.tree, {}, job.rows.kernels(), 0, leaves.data(), job.team);
  return {found.labels, found.tree.pivots, leaves};
}

auto growing(std::optional<double> critical) {
  return [=](const Job& job) {
    return digest_of(grow(job.rows, {2, 4, kIterations, critical}, seeded(), job.team).fit,
                     job.team);
  };
}

Digest predictions(const Job& job) {
  const Matrix centers = job.data.frame().to_data(first_rows(job));
  std::vector<int> labels(job.table.n);
  std::vector<double> own(job.table.n);
  find_nearest(job.table, centers, {}, job.rows.kernels(), {labels.data(), 0, own.data(), nullptr},
               job.team);
  return {labels, own, column_squares(job.table, labels.data(), centers, job.team)};
}

Digest manhattan_distances(const Job& job) {
  const Matrix centers = job.data.frame().to_data(first_rows(job));
  std::vector<int> labels(job.table.n);
  std::vector<double> all(job.table.n * job.k);
  measure_table(job.table, {centers, Matrix(), 1}, 0, {}, job.rows.kernels(),
                {labels.data(), 0, nullptr, all.data()}, job.team);
  return {labels, all};
}

Digest loading(const Job& job) {
  const std::vector<Range> ranges = column_ranges(job.table, job.rows.kernels(), job.team);
  const std::vector<double> deviations = column_deviations(job.table, ranges, nullptr, job.team);
  const Dataset data(job.table, Frame(ranges, deviations, true), nullptr, job.rows.kernels(),
                     job.team);
  return {deviations, nearest_labels(data.rows(), data.rows().take(sequence(0, job.k)), job.team)};
}

Digest validity(const Job& job) {
  const Rows rows = few_rows(job);
  const Partition partition = partition_of(rows, job);
  const Silhouette found = silhouette(partition, 1, Extremes::kFind, job.team);
  const Indices indices = indices_of(partition_of(job.rows, job), job.team);
  return {found.widths,
          found.neighbours,
          found.nearest_outside,
          mean_silhouettes(rows, {partition.labels(), found.neighbours}, 1, job.team),
          indices.within,
          indices.davies_bouldin};
}

Digest sweep(const Job& job) {
  std::vector<Matrix> centers;
  for (const Step& step : sweep_k(job.rows, {1, 2, 3}, kEffort, seeded(), job.team))
    centers.push_back(step.centers);
  return centers;
}

Digest resampling(const Job& job) {
  const std::vector<Resample> resamples{{0, 3, sequence(0, 300)}, {1, 4, sequence(100, 400)}};
  return {refit(job.rows, resamples, kEffort, seeded(), job.team),
          reference_squares({{1, 2}, 200, true}, {1, 2, 3}, {0, 1, 2}, job.rows.kernels(), seeded(),
                            job.team)};
}

}  // namespace

std::vector<Case> all_cases() {
  constexpr bool kSparseToo = true;
  std::vector<Case> cases{
      {"loading", loading, kSparseToo},
      {"predictions", predictions, kSparseToo},
      {"Lloyd", kmeans(Algorithm::kLloyd, 1, 15, 0), kSparseToo},
      {"MacQueen", kmeans(Algorithm::kMacQueen, 1, 5, 0), kSparseToo},
      {"Hartigan-Wong", kmeans(Algorithm::kHartiganWong, 1, 3, 0), kSparseToo},
      {"restarts", kmeans(Algorithm::kLloyd, 4, 3, 0), kSparseToo},
      {"descent", kmeans(Algorithm::kAuto, 1, kIterations, 0), kSparseToo},
      {"search", kmeans(Algorithm::kAuto, 1, kIterations, kEffort), kSparseToo},
      {"mini-batch", minibatch, kSparseToo},
      {"bisecting", bisecting},
      {"X-means", on_few_rows(growing(std::nullopt))},
      {"G-means", on_few_rows(growing(1.8692))},
      {"trimmed", [](const Job& job) { return fit_model(TrimmedSquares(0.1), job); }},
      {"k-phi-means", [](const Job& job) { return fit_model(Potential(Loss(1.0)), job); }},
      {"k-medians", [](const Job& job) { return fit_model(Medians(), job); }},
      {"Minkowski", on_few_rows([](const Job& job) { return fit_model(Minkowski(3, 0.1), job); })},
      {"fuzzy", [](const Job& job) { return fit_model(Fuzzy(1.7), job); }},
      {"balanced", balanced},
      {"spherical", spherical, kSparseToo},
      {"Manhattan medoids", medoids(1)},
      {"Euclidean medoids", medoids(2)},
      {"full mixture", mixture(Covariance::kFull)},
      {"diagonal mixture", mixture(Covariance::kDiagonal)},
      {"Manhattan distances", manhattan_distances},
      {"validity", validity},
      {"sweep", sweep},
      {"resampling", resampling},
      {"bradley seeding", bradley, kSparseToo},
      {"density seeding", on_few_rows(seeding("density")), kSparseToo}};
  for (const std::string method :
       {"greedy", "kmeans++", "kmeans||", "partition", "maximin", "sorting", "projection"})
    cases.push_back({method + " seeding", seeding(method), kSparseToo});
  return cases;
}

}  // namespace swiftmeans
