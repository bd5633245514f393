// Glue for trimmed k-means and k-phi-means.
#include "assign/assigner.h"
#include "model_glue.h"
#include "models/kphi.h"
#include "models/trimmed.h"

using namespace swiftmeans;

namespace {

// `to_objective` turns a score into the caller's objective.
template <class Model, class Convert>
Rcpp::List fit_objective(Model objective, const Dataset& data, const Rcpp::List& plan, Team& team,
                         const Convert& to_objective) {
  Solution solution = follow_plan(objective, data, plan, team);
  number_clusters(solution, objective, data, plan, team, [&](Solution& numbered) {
    const std::vector<int> labels = nearest_labels(data.rows(), numbered.centers, team);
    return std::exchange(numbered.labels, labels) != labels;
  });
  for (double& score : solution.history) score = to_objective(score);
  return as_r_solution(solution, sequence(0, solution.centers.rows()), data, team);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_trimmed(const Rcpp::List& input, const Rcpp::List& plan, double share,
                       const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  return fit_objective(TrimmedSquares(share), data, plan, engine.team,
                       [&](double score) { return data.unscale_squares(score); });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_power_means(const Rcpp::List& input, const Rcpp::List& plan, double power,
                           const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  return fit_objective(Potential(Loss(power)), data, plan, engine.team, [&](double score) {
    return data.unscale_weight(std::pow(std::ldexp(score, -data.frame().exponent()), power));
  });
}

// `phi` returns one finite double for each distance, and 0 at 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_phi_means(const Rcpp::List& input, const Rcpp::List& plan, const Rcpp::Function& phi,
                         const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  const double unit = std::ldexp(1.0, -data.frame().exponent());
  const Loss loss([&](std::vector<double>& distances) {
    for (double& distance : distances) distance *= unit;
    const Rcpp::NumericVector costs = phi(distances);
    std::copy(costs.begin(), costs.end(), distances.begin());
  });
  return fit_objective(Potential(loss), data, plan, engine.team,
                       [&](double score) { return data.unscale_weight(score); });
}
