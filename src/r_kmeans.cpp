// Glue for fitting, seeding and predicting.
#include "assign/nearest.h"
#include "fit_glue.h"
#include "search/exact_1d.h"
#include "search/fit.h"
#include "seed/seed.h"

using namespace swiftmeans;

namespace {

Algorithm as_algorithm(const std::string& name) {
  if (name == "auto") return Algorithm::kAuto;
  if (name == "Hartigan-Wong") return Algorithm::kHartiganWong;
  return name == "MacQueen" ? Algorithm::kMacQueen : Algorithm::kLloyd;
}

FitOptions as_fit_options(const Rcpp::List& plan, const Frame& frame) {
  FitOptions options{Rcpp::as<int>(plan["k"]),
                     as_algorithm(plan["algorithm"]),
                     Rcpp::as<int>(plan["iter_max"]),
                     Rcpp::as<int>(plan["nstart"]),
                     {},
                     plan["method"],
                     plan["power"],
                     plan["effort"]};
  SEXP starts = plan["starts"];
  for (Index s = 0; s < Rf_xlength(starts); ++s)
    options.given.push_back(frame.to_working(as_matrix(VECTOR_ELT(starts, s))));
  return options;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_kmeans(const Rcpp::List& input, const Rcpp::List& plan, const Rcpp::List& settings) {
  const Dataset* traced = nullptr;
  const auto print = [&traced](const char* step, Index number, double sum) {
    Rprintf("%s %.0f: sum of squares %.10g\n", step, static_cast<double>(number),
            traced->unscale_squares(sum));
  };
  Engine engine(settings, Rcpp::as<bool>(plan["trace"]) ? Watch::Trace(print) : nullptr);
  const Dataset data = as_dataset(input, engine);
  traced = &data;
  const FitOptions options = as_fit_options(plan, data.frame());
  Fit fit = fit_kmeans(data.rows(), options, as_random(plan["seed"]), engine.team);
  if (options.algorithm == Algorithm::kAuto) fit.partition.pin_uniform_clusters();
  if (Rcpp::as<bool>(plan["sort"])) sort_clusters(fit.partition, data, engine.team);
  const Squares squares = sums_of_squares(fit.partition, engine.team);
  Rcpp::List result = as_r_clusters(fit, squares, data, engine.team);
  if (data.rows().weighted())
    result["unweighted_ss"] = std::ldexp(squares.unweighted, -2 * data.frame().exponent());
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_seed(const Rcpp::List& input, int k, const std::string& method,
                             double power, SEXP seed, const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  // The stream of a fit's first start, so that a fit grows from these very centres.
  const Random random = as_random(seed).branch(0);
  return as_r_matrix(
      data.frame().to_data(seed_centers(data.rows(), k, method, power, random, engine.team)));
}

// `distances` is "none", "own" or "all". A row that is not finite gets the label NA.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_nearest(SEXP values, SEXP centers, SEXP scale, const std::string& distances,
                       const Rcpp::List& settings) {
  Engine engine(settings);
  const Table table = as_table(values);
  const Matrix points = as_matrix(centers);
  return as_r_nearest(table.n, points.rows(), distances, [&](const NearestOutput& out) {
    find_nearest(table, points, as_vector(scale), engine.kernels, out, engine.team);
  });
}

// The least and the greatest value of each optimal class of one column.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_class_edges(const Rcpp::List& input, int k, const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  const std::vector<int> labels = optimal_labels(data.rows(), 0, k, engine.team);
  const double* values = as_table(input["values"]).columns[0];
  Matrix edges(k, 2);
  for (Index c = 0; c < k; ++c) edges.set_row(c, std::array{kInfinity, -kInfinity}.data());
  for (Index i = 0; i < length(labels); ++i) {
    double* edge = edges[labels[i]];
    edge[0] = std::min(edge[0], values[i]);
    edge[1] = std::max(edge[1], values[i]);
  }
  return as_r_matrix(edges);
}
