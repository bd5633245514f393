// Glue for choosing k and judging a clustering.
#include "glue.h"
#include "validity/resample.h"
#include "validity/silhouette.h"
#include "validity/sweep.h"

using namespace swiftmeans;
using Rcpp::Named;

namespace {

std::vector<int> shifted(std::vector<int> numbers, int by) {
  for (int& number : numbers) number += by;
  return numbers;
}

std::vector<int> from_r(SEXP numbers) { return shifted(Rcpp::as<std::vector<int>>(numbers), -1); }

// Every label from 1 to the greatest is in use.
Partition as_partition(const Dataset& data, SEXP labels, Team& team) {
  std::vector<int> numbers = from_r(labels);
  const Index k = *std::max_element(numbers.begin(), numbers.end()) + 1;
  Partition partition(data.rows(), std::move(numbers), k, team);
  partition.pin_uniform_clusters();
  return partition;
}

double unit_weight(const Dataset& data) { return 1 / data.unscale_weight(1); }

// The ratios are taken in working units, where the sums neither overflow nor underflow.
Rcpp::List as_r_indices(const Indices& indices, const Dataset& data) {
  std::vector<double> within = indices.within;
  for (double& sum : within) sum = data.unscale_squares(sum);
  const double total = indices.within_total + indices.between;
  return Rcpp::List::create(Named("withinss") = within,
                            Named("explained") = indices.between / total,
                            Named("unexplained") = indices.within_total / total,
                            Named("davies_bouldin") = indices.davies_bouldin);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_silhouette(const Rcpp::List& input, SEXP labels, bool extremes,
                          const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  Silhouette found = silhouette(as_partition(data, labels, engine.team), unit_weight(data),
                                extremes ? Extremes::kFind : Extremes::kSkip, engine.team);
  const auto unscaled = [&](std::vector<double>& distances) {
    for (double& distance : distances) distance = std::ldexp(distance, -data.frame().exponent());
    return extremes ? std::move(distances) : std::vector<double>();
  };
  return Rcpp::List::create(Named("width") = found.widths,
                            Named("neighbor") = shifted(found.neighbours, 1),
                            Named("farthest_inside") = unscaled(found.farthest_inside),
                            Named("nearest_outside") = unscaled(found.nearest_outside));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_mean_silhouettes(const Rcpp::List& input, const Rcpp::List& labellings,
                                         const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  std::vector<std::vector<int>> labels;
  for (SEXP labelling : labellings) labels.push_back(from_r(labelling));
  return mean_silhouettes(data.rows(), labels, unit_weight(data), engine.team);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_indices(const Rcpp::List& input, SEXP labels, const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  return as_r_indices(indices_of(as_partition(data, labels, engine.team), engine.team), data);
}

// Each row less the centre that it is labelled with, or NA if it has none.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_offsets(SEXP values, const Rcpp::IntegerVector& labels, SEXP centers,
                                const Rcpp::List& settings) {
  Engine engine(settings);
  const Table table = as_table(values);
  const Table means = as_table(centers);
  auto offsets = long_r_vector<Rcpp::NumericVector>(table.n * table.d());
  const int* label = labels.begin();
  double* out = offsets.begin();
  const double missing = NA_REAL;
  engine.team.run_blocks(table.n, 2048, 2 * table.d(), [&](Index first, Index last) {
    for (Index j = 0; j < table.d(); ++j) {
      const double* x = table.columns[j];
      const double* mean = means.columns[j];
      for (Index i = first; i < last; ++i)
        out[j * table.n + i] = label[i] > 0 ? x[i] - mean[label[i] - 1] : missing;
    }
  });
  offsets.attr("dim") = Rcpp::Dimension(table.n, table.d());
  return offsets;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_column_squares(SEXP values, const Rcpp::IntegerVector& labels, SEXP centers,
                                       const Rcpp::List& settings) {
  Engine engine(settings);
  return column_squares(as_table(values), labels.begin(), as_matrix(centers), engine.team);
}

// For each k, the centres in ascending order and their indices.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sweep(const Rcpp::List& input, const std::vector<int>& ks, double effort, SEXP seed,
                     const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  const std::vector<Step> steps = sweep_k(data.rows(), ks, effort, as_random(seed), engine.team);
  Rcpp::List centers(length(steps));
  Rcpp::List indices(length(steps));
  for (Index i = 0; i < length(steps); ++i) {
    const Matrix points = data.frame().to_data(steps[i].centers);
    centers[i] = as_r_matrix(points.take(points.ascending_order()));
    indices[i] = as_r_indices(steps[i].indices, data);
  }
  return Rcpp::List::create(Named("centers") = centers, Named("indices") = indices);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_reference_squares(SEXP sides, int n, bool exact_variances,
                                          const std::vector<int>& ks,
                                          const std::vector<int>& replicates, SEXP seed,
                                          const Rcpp::List& settings) {
  Engine engine(settings);
  return as_r_matrix(reference_squares({as_vector(sides), n, exact_variances}, ks, replicates,
                                       engine.kernels, as_random(seed), engine.team));
}

// `members`, `ks` and `replicates` have one element for each resample.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_refit(const Rcpp::List& input, const Rcpp::List& members, const std::vector<int>& ks,
                     const std::vector<int>& replicates, double effort, SEXP seed,
                     const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  std::vector<Resample> resamples(ks.size());
  for (Index r = 0; r < length(ks); ++r) resamples[r] = {replicates[r], ks[r], from_r(members[r])};
  const auto found = refit(data.rows(), resamples, effort, as_random(seed), engine.team);
  Rcpp::List labels(length(found));
  for (Index r = 0; r < length(found); ++r) labels[r] = shifted(found[r], 1);
  return labels;
}
