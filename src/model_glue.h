// The part of a fit that every model returns to R.
#ifndef SWIFTMEANS_MODEL_GLUE_H
#define SWIFTMEANS_MODEL_GLUE_H

#include "glue.h"
#include "models/minimise.h"
#include "partition/squares.h"
#include "support/passes.h"

namespace swiftmeans {

// `plan` is the list that plan_model() makes in R.
inline Solution follow_plan(Objective& objective, const Dataset& data, const Rcpp::List& plan,
                            Team& team) {
  const Budget budget{Rcpp::as<int>(plan["iter_max"]), Rcpp::as<int>(plan["nstart"]),
                      plan["effort"]};
  SEXP start = plan["start"];
  if (start == R_NilValue) {
    return minimise(objective, data.rows(), Rcpp::as<int>(plan["k"]), budget,
                    as_random(plan["seed"]), team);
  }
  objective.prepare(data.rows(), team);
  return objective.descend(data.rows(), data.frame().to_working(as_matrix(start)),
                           {budget.max_iterations}, team);
}

// Cluster order[c] gets the number c + 1, and a row of which no weight counts gets 0.
inline Rcpp::List as_r_solution(const Solution& solution, const std::vector<int>& order,
                                const Dataset& data, Team& team) {
  const Rows& rows = data.rows();
  const Index k = length(order);
  const std::vector<double> squares = own_distances(rows, solution.labels, solution.centers, team);
  std::vector<int> place(k);
  for (int c = 0; c < k; ++c) place[order[c]] = c;
  Rcpp::IntegerVector cluster = Rcpp::no_init(rows.n());
  int* const numbers = cluster.begin();
  std::vector<double> masses = tally(rows.n(), 2 * k, 6, team, [&](Index i, double* sums) {
    const double weight = solution.weights.empty() ? rows.weight(i) : solution.weights[i];
    const int c = place[solution.labels[i]];
    numbers[i] = weight == 0 ? 0 : c + 1;
    if (weight == 0) return;
    sums[c] += weight;
    sums[k + c] += weight * squares[i];
  });
  std::vector<double> within(masses.begin() + k, masses.end());
  masses.resize(k);
  for (double& mass : masses) mass = data.unscale_weight(mass);
  for (double& sum : within) sum = data.unscale_squares(sum);
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("cluster") = cluster,
      Named("centers") = as_r_matrix(data.frame().to_data(solution.centers.take(order))),
      Named("weight") = masses, Named("withinss") = within, Named("history") = solution.history,
      Named("converged") = solution.converged);
}

// Given centres keep their order; others are numbered by ascending centre.
inline std::vector<int> numbering(const Matrix& centers, const Rcpp::List& plan) {
  return Rf_isNull(plan["start"]) == TRUE ? centers.ascending_order() : sequence(0, centers.rows());
}

inline void renumber(Solution& solution, const std::vector<int>& order) {
  std::vector<int> place(order.size());
  for (int c = 0; c < length(order); ++c) place[order[c]] = c;
  for (int& label : solution.labels) label = place[label];
  solution.centers = solution.centers.take(order);
  if (solution.factors.rows() > 0) solution.factors = solution.factors.take(order);
}

// Numbering the clusters can send tied rows elsewhere, which may open a further descent.
// `relabel(solution)` labels the rows afresh, and returns whether a label changed.
template <class Relabel>
void number_clusters(Solution& best, const Objective& objective, const Dataset& data,
                     const Rcpp::List& plan, Team& team, const Relabel& relabel) {
  for (;;) {
    renumber(best, numbering(best.centers, plan));
    if (!relabel(best) || !best.converged) return;
    const Stop stop{Rcpp::as<int>(plan["iter_max"]), best.score()};
    Solution next = objective.descend(data.rows(), best.centers, stop, team);
    if (!stop.beaten_by(next.score())) return;
    best = std::move(next);
  }
}

}  // namespace swiftmeans
#endif
