// Glue for data that come in parts. All parts of a fit share one frame, and centres, sums and
// distances cross in its working units.
#include "glue.h"
#include "partition/squares.h"
#include "refine/part.h"
#include "seed/coverage.h"

using namespace swiftmeans;
using Rcpp::Named;

namespace {

std::vector<int> from_one_based(SEXP labels) {
  std::vector<int> found(Rf_xlength(labels));
  for (Index i = 0; i < length(found); ++i) found[i] = INTEGER_ELT(labels, i) - 1;
  return found;
}

Rcpp::IntegerVector as_one_based(const std::vector<int>& values) {
  Rcpp::IntegerVector found = Rcpp::no_init(length(values));
  std::transform(values.begin(), values.end(), found.begin(), [](int value) { return value + 1; });
  return found;
}

// What lives behind an external pointer, which protects the `input` that it reads.
struct Held {
  Held(const Rcpp::List& input, SEXP labels, Engine& engine)
      : data(as_dataset(input, engine)), part(data.rows(), from_one_based(labels), unit()) {}

  [[nodiscard]] double unit() const { return data.unscale_weight(1); }

  Dataset data;
  Part part;
  std::unique_ptr<Coverage> coverage;
};

Held& held(SEXP pointer) { return *Rcpp::XPtr<Held>(pointer).checked_get(); }

Rcpp::List as_r_totals(const Totals& totals) {
  return Rcpp::List::create(Named("size") = totals.sizes, Named("weight") = totals.masses,
                            Named("within") = totals.within,
                            Named("sums") = as_r_matrix(totals.sums), Named("moved") = totals.moved,
                            Named("fingerprint") = totals.fingerprint);
}

Totals as_totals(const Rcpp::List& fields) {
  Totals totals(0, 0);
  totals.sizes = as_vector(fields["size"]);
  totals.masses = as_vector(fields["weight"]);
  totals.within = as_vector(fields["within"]);
  totals.sums = as_matrix(fields["sums"]);
  totals.moved = fields["moved"];
  totals.fingerprint = fields["fingerprint"];
  return totals;
}

Rcpp::List as_r_draw(Draw draw, const Dataset& data) {
  for (double& weight : draw.weights) weight = data.unscale_weight(weight);
  return Rcpp::List::create(Named("rows") = as_one_based(draw.rows),
                            Named("weights") = draw.weights);
}

// The terms do not wait for each other, so this runs at the speed of memory.
template <class Bits, class Value>
std::uint64_t checksum(const Value* values, Index count) {
  std::uint64_t sum = 0;
  for (Index i = 0; i < count; ++i) {
    Bits bits = 0;
    std::memcpy(&bits, values + i, sizeof bits);
    sum += (bits ^ (bits >> 31U)) * (2 * static_cast<std::uint64_t>(i) + 1);
  }
  return sum;
}

}  // namespace

// Of a list of integer and double vectors, whose attributes do not count.
// [[Rcpp::export(rng = false)]]
double cpp_checksum(const Rcpp::List& vectors) {
  std::uint64_t sum = 0;
  for (SEXP values : vectors) {
    const Index count = Rf_xlength(values);
    if (TYPEOF(values) == REALSXP) sum += checksum<std::uint64_t>(REAL_RO(values), count);
    if (TYPEOF(values) == INTSXP) sum += checksum<std::uint32_t>(INTEGER_RO(values), count);
    sum = mix(sum + count);
  }
  return static_cast<double>(sum >> 11U);
}

// Each column's mean is `origin + offset`, and `spread` its root mean square about that.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_moments(const Rcpp::List& input, const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  const Frame& frame = data.frame();
  const Index d = data.rows().d();
  const Partition whole(data.rows(), std::vector<int>(data.rows().n()), 1, engine.team);
  std::vector<double> spread = sums_of_squares(whole, engine.team).total;
  std::vector<double> offset(d);
  for (Index j = 0; j < d; ++j) {
    offset[j] = whole.centers()[0][j] / frame.scale()[j];
    spread[j] = std::sqrt(spread[j] / whole.masses()[0]) / frame.scale()[j];
  }
  return Rcpp::List::create(Named("mass") = data.unscale_weight(whole.masses()[0]),
                            Named("origin") = std::vector<double>(frame.shift(), frame.shift() + d),
                            Named("offset") = offset, Named("spread") = spread);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarise(const Rcpp::List& input, int k, int size, SEXP seed,
                         const Rcpp::List& settings) {
  Engine engine(settings);
  const Dataset data = as_dataset(input, engine);
  return as_r_draw(summarise(data.rows(), k, size, as_random(seed), engine.team), data);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_frame(const Rcpp::List& ranges, SEXP scale) {
  const Frame frame(as_ranges(ranges), as_vector(scale), true);
  const Index d = Rf_xlength(ranges["low"]);
  return Rcpp::List::create(Named("shift") = std::vector<double>(frame.shift(), frame.shift() + d),
                            Named("factor") = std::vector<double>(frame.scale(), frame.scale() + d),
                            Named("exponent") = frame.exponent());
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_part_open(const Rcpp::List& input, SEXP labels, const Rcpp::List& settings) {
  Engine engine(settings);
  return Rcpp::XPtr<Held>(new Held(input, labels, engine), true, R_NilValue, input);
}

// R's collector cannot see how much memory a part holds, and would free it too late.
// [[Rcpp::export(rng = false)]]
void cpp_part_close(SEXP part) { Rcpp::XPtr<Held>(part).release(); }

// A `resident` part will be assigned again, and so keeps bounds.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_part_assign(SEXP part, SEXP centers, bool resident, bool measure,
                           const Rcpp::List& settings) {
  Engine engine(settings);
  Held& own = held(part);
  const Index k = Rf_nrows(centers);
  const Index group_size = resident ? group_size_for(own.data.rows(), k) : one_group(k);
  return as_r_totals(own.part.assign(as_matrix(centers), group_size, measure, engine.team));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_part_recount(SEXP part, int k, const Rcpp::List& settings) {
  Engine engine(settings);
  return as_r_totals(held(part).part.recount(k, engine.team));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_part_farthest(SEXP part, SEXP centers, const Rcpp::List& settings) {
  Engine engine(settings);
  const Held& own = held(part);
  const Part::Outlier outlier = own.part.farthest(as_matrix(centers), engine.team);
  return Rcpp::List::create(Named("distance") = outlier.distance,
                            Named("cluster") = own.part.labels()[outlier.row] + 1,
                            Named("values") = as_r_matrix(own.data.rows().take({outlier.row})));
}

// [[Rcpp::export(rng = false)]]
void cpp_part_give(SEXP part, SEXP values, int from, int to) {
  held(part).part.give(as_pointer(values), from - 1, to - 1);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_part_labels(SEXP part) { return as_one_based(held(part).part.labels()); }

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_part_cover(SEXP part, SEXP candidates, const Rcpp::List& settings) {
  Engine engine(settings);
  Held& own = held(part);
  if (!own.coverage) own.coverage = std::make_unique<Coverage>(own.data.rows());
  own.coverage->add(as_matrix(candidates), engine.team);
  std::vector<double> masses = own.coverage->masses(engine.team);
  for (double& mass : masses) mass *= own.unit();
  return Rcpp::List::create(Named("potential") = own.coverage->potential(engine.team) * own.unit(),
                            Named("masses") = masses);
}

// Each part draws from its own stream, whichever process holds it. The `last` draw frees the
// distances.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_part_draw(SEXP part, SEXP masses, double by_owner, double by_distance, SEXP seed,
                         int number, bool last, const Rcpp::List& settings) {
  Engine engine(settings);
  Held& own = held(part);
  const Draw draw =
      own.coverage->draw(owner_rates(as_vector(masses), by_owner * own.unit()),
                         by_distance * own.unit(), as_random(seed).branch(number), engine.team);
  if (last) own.coverage.reset();
  return as_r_draw(draw, own.data);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_add_totals(const Rcpp::List& parts) {
  Totals sum = as_totals(parts[0]);
  for (Index i = 1; i < parts.size(); ++i) sum.add(as_totals(parts[i]));
  return as_r_totals(sum);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_means(const Rcpp::List& totals) {
  return as_r_matrix(as_totals(totals).means());
}
