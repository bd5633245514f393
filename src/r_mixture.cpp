// Glue for Gaussian mixtures.
#include "model_glue.h"
#include "models/mixture.h"
#include "search/fit.h"

using namespace swiftmeans;

namespace {

Covariance as_covariance(const std::string& name) {
  if (name == "full") return Covariance::kFull;
  if (name == "tied") return Covariance::kTied;
  return name == "diagonal" ? Covariance::kDiagonal : Covariance::kSpherical;
}

Partition first_start(const Dataset& data, const Rcpp::List& plan, const Random& random,
                      Team& team) {
  constexpr Index kMostIterations = 10000;
  const Index k = Rcpp::as<int>(plan["k"]);
  SEXP start = plan["start"];
  if (start != R_NilValue) {
    const Matrix centers = data.frame().to_working(as_matrix(start));
    return {data.rows(), nearest_labels(data.rows(), centers, team), k, team};
  }
  const FitOptions options{k, Algorithm::kAuto, kMostIterations, 1, {}, "greedy",
                           2, plan["effort"]};
  return fit_kmeans(data.rows(), options, random, team).partition;
}

Gaussians reordered(const Gaussians& mixture, const std::vector<int>& order) {
  Gaussians taken{{}, mixture.means.take(order), mixture.factors.take(order), mixture.full};
  for (const int c : order) taken.proportions.push_back(mixture.proportions[c]);
  return taken;
}

}  // namespace

// `factors` has a row per component, laid out as in Gaussians.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mixture(const Rcpp::List& input, const Rcpp::List& plan,
                       const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  const Table table = as_table(input["values"]);
  const MixtureOptions options{as_covariance(plan["covariance"]), as_vector(input["scale"]),
                               Rcpp::as<int>(plan["iter_max"]), plan["tolerance"],
                               Rcpp::as<int>(plan["nstart"])};
  const Random random = as_random(plan["seed"]);
  const MixtureFit fit = fit_mixture(table, first_start(data, plan, random.branch(0), engine.team),
                                     options, random.branch(1), engine.team);
  const std::vector<int> order = numbering(fit.mixture.means, plan);
  const Gaussians mixture = reordered(fit.mixture, order);

  Solution solution{data.frame().to_working(mixture.means),
                    std::vector<int>(table.n),
                    {},
                    fit.history,
                    fit.converged};
  classify({table, nullptr, engine.kernels}, mixture, solution.labels.data(), nullptr, engine.team);
  for (double& value : solution.history) value = data.unscale_weight(value);
  Rcpp::List result = as_r_solution(solution, sequence(0, mixture.k()), data, engine.team);
  // The very means that gave the labels, which working units would round.
  result["centers"] = as_r_matrix(mixture.means);
  result["proportions"] = mixture.proportions;
  result["factors"] = as_r_matrix(mixture.factors);
  std::vector<bool> collapsed(order.size());
  for (Index c = 0; c < mixture.k(); ++c) collapsed[c] = fit.collapsed[order[c]] > 0;
  result["collapsed"] = collapsed;
  return result;
}

// The results for a row that is not finite mean nothing.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_classify(SEXP values, SEXP proportions, SEXP means, SEXP factors, bool posteriors,
                        const Rcpp::List& settings) {
  Engine engine(settings);
  const Table table = as_table(values);
  const Gaussians mixture{as_vector(proportions), as_matrix(means), as_matrix(factors),
                          Rf_ncols(factors) > Rf_ncols(means)};
  Rcpp::IntegerVector cluster = Rcpp::no_init(table.n);
  Rcpp::NumericVector posterior = Rcpp::no_init(posteriors ? table.n * mixture.k() : 0);
  classify({table, nullptr, engine.kernels}, mixture, cluster.begin(),
           posteriors ? posterior.begin() : nullptr, engine.team);
  for (int& label : cluster) ++label;
  if (posteriors) posterior.attr("dim") = Rcpp::Dimension(table.n, mixture.k());
  return Rcpp::List::create(Rcpp::Named("cluster") = cluster, Rcpp::Named("posterior") = posterior);
}
