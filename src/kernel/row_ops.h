// Arithmetic on single rows of doubles, inlined because rows are often short. Two lanes, which
// every processor has, fix the order of each sum.
#ifndef SWIFTMEANS_KERNEL_ROW_OPS_H
#define SWIFTMEANS_KERNEL_ROW_OPS_H

#include "support/common.h"

namespace swiftmeans {

using Pair = double __attribute__((vector_size(16)));

inline Pair load_pair(const double* from) {
  Pair pair;
  std::memcpy(&pair, from, sizeof pair);
  return pair;
}

inline void store_pair(double* to, Pair pair) { std::memcpy(to, &pair, sizeof pair); }

// a[j] = update(a[j], b[j]); `update` takes doubles and pairs alike.
template <class Update>
inline void update_row(double* a, const double* b, Index d, const Update& update) {
  Index j = 0;
  for (; j + 2 <= d; j += 2) store_pair(a + j, update(load_pair(a + j), load_pair(b + j)));
  if (j < d) a[j] = update(a[j], b[j]);
}

inline void add_row(double* sum, const double* row, double weight, Index d) {
  update_row(sum, row, d, [weight](auto total, auto x) { return total + weight * x; });
}

// sum[j] += term(a[j] - b[j]); `term` takes doubles and pairs alike.
template <class Term>
inline void add_differences(double* sum, const double* a, const double* b, Index d,
                            const Term& term) {
  Index j = 0;
  for (; j + 2 <= d; j += 2)
    store_pair(sum + j, load_pair(sum + j) + term(load_pair(a + j) - load_pair(b + j)));
  if (j < d) sum[j] += term(a[j] - b[j]);
}

inline void add_difference(double* sum, const double* a, const double* b, double weight, Index d) {
  add_differences(sum, a, b, d, [weight](auto difference) { return weight * difference; });
}

inline double squared_distance(const double* a, const double* b, Index d) {
  const auto term = [=](Index j) {
    const Pair difference = load_pair(a + j) - load_pair(b + j);
    return difference * difference;
  };
  Pair sum{};
  Index j = 0;
  for (; j + 8 <= d; j += 8) sum += (term(j) + term(j + 2)) + (term(j + 4) + term(j + 6));
  for (; j + 2 <= d; j += 2) sum += term(j);
  return sum[0] + sum[1] + (j < d ? square(a[j] - b[j]) : 0.0);
}

inline double dot(const double* a, const double* b, Index d) {
  const auto term = [=](Index j) { return load_pair(a + j) * load_pair(b + j); };
  Pair sum{};
  Index j = 0;
  for (; j + 8 <= d; j += 8) sum += (term(j) + term(j + 2)) + (term(j + 4) + term(j + 6));
  for (; j + 2 <= d; j += 2) sum += term(j);
  return sum[0] + sum[1] + (j < d ? a[j] * b[j] : 0.0);
}

inline double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return dot(a.data(), b.data(), length(a));
}

// What the sum of squares gains when two clusters become one (Ward 1963). `gap` is the squared
// distance between their means.
constexpr double merging_cost(double gap, double mass_a, double mass_b) {
  return gap * mass_a * (mass_b / (mass_a + mass_b));
}

// The squared distances from `row` to a and to b, each added in R's order.
inline Pair ordered_distances(const double* row, const double* a, const double* b, Index d) {
  Pair sum{};
  for (Index j = 0; j < d; ++j) {
    const Pair difference = row[j] - Pair{a[j], b[j]};
    sum += difference * difference;
  }
  return sum;
}

}  // namespace swiftmeans
#endif
