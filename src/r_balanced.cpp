// Glue for balanced k-means.
#include "model_glue.h"
#include "models/balanced.h"

using namespace swiftmeans;

// Clusters whose limits differ keep their numbers.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_balanced(const Rcpp::List& input, const Rcpp::List& plan,
                        const std::vector<int>& least, const std::vector<int>& most,
                        const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  BalancedSquares objective({least, most}, data.rows().n());
  Solution solution = follow_plan(objective, data, plan, engine.team);
  for (double& score : solution.history) score = data.unscale_squares(score);
  const bool alike = std::equal(least.begin() + 1, least.end(), least.begin()) &&
                     std::equal(most.begin() + 1, most.end(), most.begin());
  return as_r_solution(solution,
                       alike ? numbering(solution.centers, plan) : sequence(0, length(least)), data,
                       engine.team);
}
