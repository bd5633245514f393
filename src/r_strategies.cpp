// Glue for the other ways to a small sum of squares: mini-batches and splitting.
#include "assign/assigner.h"
#include "fit_glue.h"
#include "refine/minibatch.h"
#include "search/bisect.h"
#include "search/fit.h"
#include "search/grow.h"

using namespace swiftmeans;
using Rcpp::Named;

namespace {

constexpr Index kSeedingRows = 3072;
constexpr Index kSeedingRowsPerCenter = 12;
constexpr Index kSeedingIterations = 100;
constexpr double kSeedingEffort = 0.02;

// K-means of a sample, which also holds k rows that are known to be distinct.
Matrix sample_centers(const Rows& rows, const Table& table, const Rcpp::List& plan,
                      const Random& random, Team& team) {
  const Index k = Rcpp::as<int>(plan["k"]);
  const Rows sample = BatchSource(rows, random.branch(0))
                          .draw(std::max(kSeedingRows, kSeedingRowsPerCenter * k),
                                distinct_rows(table, k, team.watch()));
  const double effort = kSeedingEffort * Rcpp::as<double>(plan["effort"]);
  const FitOptions options{
      k,     Algorithm::kAuto, kSeedingIterations, Rcpp::as<int>(plan["nstart"]), {}, "greedy", 2,
      effort};
  return fit_kmeans(sample, options, random.branch(1), team).partition.centers();
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_minibatch(const Rcpp::List& input, const Rcpp::List& plan, int size,
                         const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  const Rows& rows = data.rows();
  const Random random = as_random(plan["seed"]);
  const bool seeded = Rf_isNull(plan["start"]) == TRUE;
  const Index batches = Rcpp::as<int>(plan["batches"]);
  Matrix centers =
      seeded ? sample_centers(rows, as_table(input["values"]), plan, random.branch(0), engine.team)
             : data.frame().to_working(as_matrix(plan["start"]));
  // Otherwise a batch with a row or two for each centre would undo the seeding.
  const double prior = seeded && rows.n() > size ? kSeedingRowsPerCenter : 0;
  learn_from_batches(rows, centers, prior, size, batches, random.branch(1), engine.team);
  // Sorted before the rows are labelled, so that a tie goes to the lower number.
  if (seeded) centers = centers.take(data.frame().to_data(centers).ascending_order());
  std::vector<int> labels = label_all(rows, centers, engine.team);
  Fit fit{Partition(rows, std::move(labels), std::move(centers), engine.team), batches, true};
  if (seeded) sort_clusters(fit.partition, data, engine.team);
  return as_r_clusters(fit, squares_about_centers(fit.partition, engine.team), data, engine.team);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_absorb(const Rcpp::List& input, SEXP centers, SEXP seen,
                      const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  Matrix moved = data.frame().to_working(as_matrix(centers));
  std::vector<double> weights = as_vector(seen);
  for (double& weight : weights) weight = std::min(weight / data.unscale_weight(1), 1e300);
  const std::vector<int> takers = absorb(data.rows(), moved, weights, engine.team);
  std::vector<double> taken = census_of(data.rows(), takers, moved.rows(), engine.team).masses;
  for (double& weight : taken) weight = data.unscale_weight(weight);
  const Fit fit{
      Partition(data.rows(), nearest_labels(data.rows(), moved, engine.team), moved, engine.team),
      1, true};
  return Rcpp::List::create(
      Named("fit") =
          as_r_clusters(fit, squares_about_centers(fit.partition, engine.team), data, engine.team),
      Named("taken") = taken);
}

// Returns only `found` if that is fewer leaves than k. Splits and leaves are counted from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_bisect(const Rcpp::List& input, int k, int starts, int iter_max, SEXP seed,
                      const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  Bisection found = bisect(data.rows(), k, starts, iter_max, as_random(seed), engine.team);
  if (found.leaves < k) return Rcpp::List::create(Named("found") = static_cast<int>(found.leaves));
  Fit fit{Partition(data.rows(), std::move(found.labels), k, engine.team), k - 1, true};
  fit.partition.pin_uniform_clusters();
  std::vector<double> gains = split_gains(found.tree, fit.partition);
  for (double& gain : gains) gain = data.unscale_squares(gain);
  const std::vector<int> leaves = sort_clusters(fit.partition, data, engine.team);
  return Rcpp::List::create(
      Named("found") = k,
      Named("fit") =
          as_r_clusters(fit, sums_of_squares(fit.partition, engine.team), data, engine.team),
      Named("branches") = found.tree.branches,
      Named("pivots") = as_r_matrix(data.frame().to_data(found.tree.pivots)),
      Named("gains") = gains, Named("leaves") = leaves);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_descend_tree(SEXP values, const std::vector<int>& branches, SEXP pivots,
                                     SEXP scale, const Rcpp::List& settings) {
  Engine engine(settings);
  const Table table = as_table(values);
  Rcpp::IntegerVector leaves = Rcpp::no_init(table.n);
  descend_tree(table, {branches, as_matrix(pivots)}, as_vector(scale), engine.kernels, NA_INTEGER,
               leaves.begin(), engine.team);
  return leaves;
}

// `critical` is NULL for X-means.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_grow(const Rcpp::List& input, const Rcpp::List& plan, SEXP critical,
                    const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  GrowOptions options{Rcpp::as<int>(plan["min_k"]), Rcpp::as<int>(plan["max_k"]),
                      Rcpp::as<int>(plan["iter_max"]), std::nullopt};
  if (critical != R_NilValue) options.critical = Rcpp::as<double>(critical);
  Growth growth = grow(data.rows(), options, as_random(plan["seed"]), engine.team);
  Partition& partition = growth.fit.partition;
  partition.pin_uniform_clusters();
  sort_clusters(partition, data, engine.team);
  return Rcpp::List::create(
      Named("fit") =
          as_r_clusters(growth.fit, sums_of_squares(partition, engine.team), data, engine.team),
      Named("capped") = growth.capped);
}
