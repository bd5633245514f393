// R objects as the core's views, and back.
#ifndef SWIFTMEANS_GLUE_H
#define SWIFTMEANS_GLUE_H

#include "assign/nearest.h"
#include "data/dataset.h"
#include "support/random.h"

#include <Rcpp/Lightest>

namespace swiftmeans {

// `values` is a double matrix, a list of double columns or a dgCMatrix, which R has checked.
inline Table as_table(SEXP values) {
  if (TYPEOF(values) == S4SXP) {
    const auto slot = [values](const char* name) { return R_do_slot(values, Rf_install(name)); };
    return Table::compressed(REAL_RO(slot("x")), INTEGER_RO(slot("i")), INTEGER_RO(slot("p")),
                             INTEGER_RO(slot("Dim"))[0], INTEGER_RO(slot("Dim"))[1]);
  }
  if (Rf_isMatrix(values) == TRUE)
    return Table::by_column(REAL_RO(values), Rf_nrows(values), Rf_ncols(values));
  Table table{{}, Rf_xlength(VECTOR_ELT(values, 0))};
  for (Index j = 0; j < Rf_xlength(values); ++j)
    table.columns.push_back(REAL_RO(VECTOR_ELT(values, j)));
  return table;
}

inline Matrix as_matrix(SEXP values) {
  Matrix points(Rf_nrows(values), Rf_ncols(values));
  transpose(REAL_RO(values), points.cols(), points.rows(), points[0]);
  return points;
}

inline Rcpp::NumericMatrix as_r_matrix(const Matrix& points) {
  Rcpp::NumericMatrix values =
      Rcpp::no_init(static_cast<int>(points.rows()), static_cast<int>(points.cols()));
  transpose(points[0], points.rows(), points.cols(), values.begin());
  return values;
}

// Uninitialised.
template <class Vector>
Vector long_r_vector(Index count) {
  Vector values = Rcpp::no_init(count);
  prefer_huge_pages(values.begin(), count * sizeof(*values.begin()));
  return values;
}

// NULL becomes null, or empty.
inline const double* as_pointer(SEXP values) {
  return values == R_NilValue ? nullptr : REAL_RO(values);
}
inline std::vector<double> as_vector(SEXP values) {
  return {as_pointer(values), as_pointer(values) + Rf_xlength(values)};
}

inline std::vector<Range> as_ranges(const Rcpp::List& ranges) {
  const double* low = as_pointer(ranges["low"]);
  const double* high = as_pointer(ranges["high"]);
  std::vector<Range> found(Rf_xlength(ranges["low"]));
  for (Index j = 0; j < length(found); ++j) found[j] = {low[j], high[j], true};
  return found;
}

// Two uniform draws from R's generator, which carry 32 bits each.
inline Random as_random(SEXP draws) {
  std::uint64_t seed = 0;
  for (const double draw : as_vector(draws))
    seed = mix(seed + static_cast<std::uint64_t>(draw * 0x1p53));
  return Random(seed);
}

// The name is no temporary, or GCC would warn that the result might refer to it.
inline const Kernels& chosen_kernels(const Rcpp::List& settings) {
  const auto name = Rcpp::as<std::string>(settings["simd"]);
  return choose_kernels(name);
}

// One call's threads and kernels, from the list that new_engine() makes in R.
struct Engine {
  explicit Engine(const Rcpp::List& settings, Watch::Trace trace = nullptr)
      : kernels(chosen_kernels(settings)),
        watch([progress = static_cast<SEXP>(settings["progress"])](
                  Index passes) { tick(progress, passes); },
              std::move(trace)),
        team(Rcpp::as<int>(settings["threads"]), watch) {}

  // An interrupt or a time limit leaves as a C++ exception, so the workers are joined first.
  static void tick(SEXP progress, Index passes) {
    Rcpp::unwindProtect(
        [](void* /*data*/) {
          R_CheckUserInterrupt();
          return R_NilValue;
        },
        nullptr);
    const Rcpp::Function show(progress);
    show(static_cast<double>(passes));
  }

  const Kernels& kernels;
  Watch watch;
  Team team;
};

// `input` is the list that prepare_input() makes in R.
inline Dataset as_dataset(const Rcpp::List& input, Engine& engine) {
  return {as_table(input["values"]),
          Frame(as_ranges(input["ranges"]), as_vector(input["scale"]), true),
          as_pointer(input["weights"]), engine.kernels, engine.team};
}

// What find(output) writes for n rows and k centres, with "none", their "own" or "all" distances.
template <class Find>
Rcpp::List as_r_nearest(Index n, Index k, const std::string& distances, const Find& find) {
  const Index columns = distances == "all" ? k : static_cast<Index>(distances == "own");
  auto cluster = long_r_vector<Rcpp::IntegerVector>(n);
  auto distance = long_r_vector<Rcpp::NumericVector>(n * columns);
  find({cluster.begin(), NA_INTEGER, distances == "own" ? distance.begin() : nullptr,
        distances == "all" ? distance.begin() : nullptr});
  if (distances == "all") distance.attr("dim") = Rcpp::Dimension(n, columns);
  return Rcpp::List::create(Rcpp::Named("cluster") = cluster, Rcpp::Named("distance") = distance);
}

}  // namespace swiftmeans
#endif
