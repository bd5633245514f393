// Glue for what the input bridge asks about the data.
#include "glue.h"

using namespace swiftmeans;

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_ranges(SEXP values, const Rcpp::List& settings) {
  Engine engine(settings);
  const std::vector<Range> ranges = column_ranges(as_table(values), engine.kernels, engine.team);
  Rcpp::NumericVector low(length(ranges));
  Rcpp::NumericVector high(length(ranges));
  Rcpp::LogicalVector finite(length(ranges));
  for (Index j = 0; j < length(ranges); ++j) {
    low[j] = ranges[j].low;
    high[j] = ranges[j].high;
    finite[j] = static_cast<int>(ranges[j].finite);
  }
  return Rcpp::List::create(Rcpp::Named("low") = low, Rcpp::Named("high") = high,
                            Rcpp::Named("finite") = finite);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_deviations(const Rcpp::List& input, const Rcpp::List& settings) {
  Engine engine(settings);
  return column_deviations(as_table(input["values"]), as_ranges(input["ranges"]),
                           as_pointer(input["weights"]), engine.team);
}

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_distinct_rows(SEXP values, int limit, const Rcpp::List& settings) {
  Engine engine(settings);
  std::vector<int> rows = distinct_rows(as_table(values), limit, engine.watch);
  for (int& row : rows) ++row;
  return rows;
}

// The columns of a data frame that are not plain doubles, counted from 1.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_odd_columns(SEXP columns) {
  std::vector<int> odd;
  for (int j = 0; j < Rf_length(columns); ++j) {
    SEXP column = VECTOR_ELT(columns, j);
    if (TYPEOF(column) != REALSXP || Rf_isObject(column) == TRUE || Rf_isArray(column) == TRUE)
      odd.push_back(j + 1);
  }
  return odd;
}

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_instruction_sets() {
  std::vector<std::string> names;
  for (const Kernels* set : available_kernels()) names.emplace_back(set->name);
  return names;
}
