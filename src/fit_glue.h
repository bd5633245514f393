// A fit of the sum of squares, on its way to R.
#ifndef SWIFTMEANS_FIT_GLUE_H
#define SWIFTMEANS_FIT_GLUE_H

#include "glue.h"
#include "partition/squares.h"
#include "refine/refine.h"

namespace swiftmeans {

// What new_swiftmeans() takes in R.
inline Rcpp::List as_r_clusters(const Fit& fit, Squares squares, const Dataset& data, Team& team) {
  const Partition& partition = fit.partition;
  for (double& sum : squares.within) sum = data.unscale_squares(sum);
  for (double& sum : squares.total) sum = data.unscale_squares(sum);
  std::vector<double> masses = partition.masses();
  for (double& mass : masses) mass = data.unscale_weight(mass);
  auto cluster = long_r_vector<Rcpp::IntegerVector>(data.rows().n());
  int* out = cluster.begin();
  for_each_item(data.rows().n(), 1, team, [&](Index i) { out[i] = partition.labels()[i] + 1; });
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("cluster") = cluster,
      Named("centers") = as_r_matrix(data.frame().to_data(partition.centers())),
      Named("withinss") = squares.within, Named("column_totss") = squares.total,
      Named("size") = partition.sizes(), Named("weight") = masses,
      Named("iter") = static_cast<int>(fit.iterations), Named("converged") = fit.converged);
}

// Numbers the clusters by ascending centre, and returns their old numbers.
inline std::vector<int> sort_clusters(Partition& partition, const Dataset& data, Team& team) {
  std::vector<int> order = data.frame().to_data(partition.centers()).ascending_order();
  partition.renumber(order, team);
  return order;
}

}  // namespace swiftmeans
#endif
