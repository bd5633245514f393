// Glue for colour quantisation.
#include "glue.h"
#include "models/colors.h"

using namespace swiftmeans;

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_merge_colors(const Rcpp::List& input, int steps, const Rcpp::List& settings) {
  Engine engine(settings);
  const Table pixels = as_table(input["values"]);
  Rcpp::IntegerVector cells = Rcpp::no_init(pixels.n);
  const ColorCells merged =
      merge_colors(pixels, as_pointer(input["weights"]), steps, cells.begin(), engine.watch);
  for (int& cell : cells) ++cell;
  using Rcpp::Named;
  return Rcpp::List::create(Named("colors") = as_r_matrix(merged.colors),
                            Named("weights") = merged.weights, Named("cells") = cells);
}
