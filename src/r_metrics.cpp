// Glue for k-medians, and for spherical, Minkowski and fuzzy k-means.
#include "model_glue.h"
#include "models/fuzzy.h"
#include "models/measure.h"
#include "models/medians.h"
#include "models/minkowski.h"
#include "models/spherical.h"

using namespace swiftmeans;

namespace {

// One fit, whose labels are those of predict().
class Fitter {
 public:
  Fitter(const Rcpp::List& input, const Rcpp::List& settings, bool may_shift = true)
      : engine_(settings),
        table_(as_table(input["values"])),
        deviations_(as_vector(input["scale"])),
        data_(table_, Frame(as_ranges(input["ranges"]), deviations_, may_shift),
              as_pointer(input["weights"]), engine_.kernels, engine_.team),
        distances_(table_.n) {}

  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] double to_length(double working) const {
    return std::ldexp(working, -data_.frame().exponent());
  }

  Solution search(Objective& objective, const Rcpp::List& plan) {
    return follow_plan(objective, data_, plan, engine_.team);
  }

  Solution descend(const Objective& objective, const Solution& from, const Stop& stop) {
    return objective.descend(data_.rows(), from.centers, stop, engine_.team);
  }

  // A `power` of 0 stands for Euclidean distance. `to_objective` turns a score into the caller's.
  template <class Convert>
  Rcpp::List report(const Objective& objective, Solution best, double power, const Rcpp::List& plan,
                    const Convert& to_objective) {
    number_clusters(best, objective, data_, plan, engine_.team,
                    [&](Solution& solution) { return relabel(solution, power); });
    for (double& score : best.history) score = to_objective(score);
    Rcpp::List result = as_r_solution(best, sequence(0, best.centers.rows()), data_, engine_.team);
    result["distance"] = distances_;
    if (best.factors.rows() > 0) result["factors"] = as_r_matrix(best.factors);
    return result;
  }

 private:
  // Returns whether a label changed.
  bool relabel(Solution& solution, double power) {
    const Matrix centers = data_.frame().to_data(solution.centers);
    std::vector<int> labels(table_.n);
    const NearestOutput out{labels.data(), 1, distances_.data(), nullptr};
    if (power == 0) {
      find_nearest(table_, centers, deviations_, engine_.kernels, out, engine_.team);
    } else {
      measure_table(table_, {centers, solution.factors, power}, 0, deviations_, engine_.kernels,
                    out, engine_.team);
    }
    for (int& label : labels) --label;
    return std::exchange(solution.labels, labels) != labels;
  }

  Engine engine_;
  Table table_;
  std::vector<double> deviations_;
  Dataset data_;
  std::vector<double> distances_;  // from each row to its centre, in the caller's units
};

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_medians(const Rcpp::List& input, const Rcpp::List& plan,
                       const Rcpp::List& settings) {
  Fitter fitter(input, settings);
  Medians objective;
  return fitter.report(objective, fitter.search(objective, plan), 1, plan, [&](double score) {
    return fitter.data().unscale_weight(fitter.to_length(score));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_minkowski(const Rcpp::List& input, const Rcpp::List& plan, double power,
                         double smoothing, const Rcpp::List& settings) {
  Fitter fitter(input, settings);
  Minkowski objective(power, smoothing);
  return fitter.report(objective, fitter.search(objective, plan), power, plan, [&](double score) {
    const double norm = fitter.to_length(std::pow(score, 1 / power) * objective.unit());
    return fitter.data().unscale_weight(std::pow(norm, power));
  });
}

// The values are those of cpp_directions().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_spherical(const Rcpp::List& input, const Rcpp::List& plan,
                         const Rcpp::List& settings) {
  Fitter fitter(input, settings, false);
  Spherical objective(Rf_isNull(plan["start"]) == TRUE);
  return fitter.report(objective, fitter.search(objective, plan), 0, plan,
                       [&](double score) { return fitter.data().unscale_squares(score) / 2; });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fuzzy(const Rcpp::List& input, const Rcpp::List& plan, double m, double tolerance,
                     const Rcpp::List& settings) {
  Fitter fitter(input, settings);
  Fuzzy objective(m);
  // Most of a descent's steps go on its last digits, which only the search's winner needs.
  const double rough = Rf_isNull(plan["start"]) == TRUE ? std::max(tolerance, 1e-4) : tolerance;
  objective.set_tolerance(rough);
  Solution best = fitter.search(objective, plan);
  objective.set_tolerance(tolerance);
  if (best.converged && rough > tolerance)
    best = fitter.descend(objective, best, {Rcpp::as<int>(plan["iter_max"])});
  return fitter.report(objective, std::move(best), 0, plan,
                       [&](double score) { return fitter.data().unscale_squares(score); });
}

// The stored values of the rows at unit length, and the first row of zeros or else 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_directions(SEXP values, SEXP scale, const Rcpp::List& settings) {
  Engine engine(settings);
  const Table table = as_table(values);
  auto out = long_r_vector<Rcpp::NumericVector>(table.stored(table.d()));
  if (!table.sparse()) out.attr("dim") = Rcpp::Dimension(table.n, table.d());
  const Index zero = find_directions(table, as_vector(scale), out.begin(), engine.team);
  return Rcpp::List::create(Rcpp::Named("values") = out,
                            Rcpp::Named("zero") = static_cast<int>(zero + 1));
}

// As cpp_nearest(), under a Metric. See measure_table() for `fuzziness`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_measure(SEXP values, SEXP centers, SEXP factors, double power, double fuzziness,
                       SEXP scale, const std::string& distances, const Rcpp::List& settings) {
  Engine engine(settings);
  const Table table = as_table(values);
  const Matrix points = as_matrix(centers);
  const Matrix weights = factors == R_NilValue ? Matrix() : as_matrix(factors);
  return as_r_nearest(table.n, points.rows(), distances, [&](const NearestOutput& out) {
    measure_table(table, {points, weights, power}, fuzziness, as_vector(scale), engine.kernels, out,
                  engine.team);
  });
}
