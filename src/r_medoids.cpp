// Glue for k-medoids.
#include "model_glue.h"
#include "models/medoids.h"

using namespace swiftmeans;

namespace {

PamPlan as_pam_plan(const Rcpp::List& plan, std::vector<int> given) {
  return {Rcpp::as<int>(plan["k"]), Rcpp::as<int>(plan["nstart"]), Rcpp::as<int>(plan["iter_max"]),
          std::move(given)};
}

// The caller's weights are `weight_unit` times `weights`, which are empty when all are 1, and the
// caller's distances are 2^exponent times those found.
Rcpp::List as_r_medoids(Medoids found, const Attachment& attached,
                        const std::vector<double>& weights, double weight_unit, int exponent) {
  const Index n = length(attached.labels);
  Rcpp::IntegerVector cluster = Rcpp::no_init(n);
  std::vector<double> masses(found.rows.size());
  std::vector<double> within(found.rows.size());
  for (Index i = 0; i < n; ++i) {
    const int c = attached.labels[i];
    const double weight = weights.empty() ? 1 : weights[i];
    cluster[i] = c + 1;
    masses[c] += weight;
    within[c] += weight * square(attached.distances[i]);
  }
  const int weight_exponent = std::ilogb(weight_unit);
  for (double& mass : masses) mass *= weight_unit;
  for (double& sum : within) sum = std::ldexp(sum, weight_exponent + 2 * exponent);
  for (double& total : found.history) total = std::ldexp(total, weight_exponent + exponent);
  for (int& row : found.rows) ++row;
  using Rcpp::Named;
  return Rcpp::List::create(Named("cluster") = cluster, Named("medoids") = found.rows,
                            Named("weight") = masses, Named("withinss") = within,
                            Named("history") = found.history, Named("converged") = found.converged);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_medoids(const Rcpp::List& input, const Rcpp::List& plan, double power,
                       int sample_size, const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  const MedoidSearch search(data.rows(), power, engine.team);
  SEXP start = plan["start"];
  std::vector<int> given;
  if (start != R_NilValue)
    given = search.rows_nearest_to(data.frame().to_working(as_matrix(start)));
  Medoids found = search.fit(as_pam_plan(plan, given), sample_size, as_random(plan["seed"]));
  const std::vector<int> rows = found.rows;
  const std::vector<int> order = numbering(data.rows().take(rows), plan);
  for (Index c = 0; c < length(rows); ++c) found.rows[c] = rows[order[c]];
  return as_r_medoids(found, search.attach(found.rows), data.rows().weights(),
                      data.unscale_weight(1), -data.frame().exponent());
}

// `input` holds a dist object of `n` rows as `values`, its `largest` value, and `weights`.
// The `start` of the plan is empty, or holds row numbers.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_dist_medoids(const Rcpp::List& input, const Rcpp::List& plan,
                            const Rcpp::List& settings) {
  Engine engine(settings);
  const auto exponent_of = [](double largest) { return std::max(std::ilogb(largest), -1000); };
  const int exponent = exponent_of(input["largest"]);
  const Triangle source(as_pointer(input["values"]), Rcpp::as<int>(input["n"]),
                        std::ldexp(1.0, -exponent));
  std::vector<double> weights = as_vector(input["weights"]);
  const double unit =
      std::ldexp(1.0, exponent_of(*std::max_element(weights.begin(), weights.end())));
  for (double& weight : weights) weight /= unit;
  auto given = Rcpp::as<std::vector<int>>(plan["start"]);
  for (int& row : given) --row;
  Medoids found = swap_medoids(source, weights, as_pam_plan(plan, given), as_random(plan["seed"]),
                               engine.kernels, engine.team);
  if (given.empty()) std::sort(found.rows.begin(), found.rows.end());
  return as_r_medoids(found, attach(source, found.rows, engine.watch), weights, unit, exponent);
}
