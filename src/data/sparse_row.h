// Arithmetic on one sparse row, in the time of its entries.
#ifndef SWIFTMEANS_DATA_SPARSE_ROW_H
#define SWIFTMEANS_DATA_SPARSE_ROW_H

#include "support/rounding.h"

namespace swiftmeans {

// Entry e is the value in columns[e]. Columns ascend, and the others hold zero.
template <class T>
struct Entries {
  const int* columns;
  const T* values;
  Index count;

  T operator[](Index e) const { return values[e]; }
};

// The entries of a row in working units: its doubles, or what its floats stand for.
struct SparseRow {
  const int* columns;
  Index count;
  const double* values;
  const float* floats = nullptr;  // if not null, read in place of the values
  const double* origin = nullptr;
  double unzoom = 1;

  double operator[](Index e) const {
    return floats == nullptr ? values[e] : floats[e] * unzoom + origin[columns[e]];
  }

  bool operator==(const SparseRow& other) const {
    if (count != other.count) return false;
    Index e = 0;
    while (e < count && columns[e] == other.columns[e] && (*this)[e] == other[e]) ++e;
    return e == count;
  }

  // Writes columns first, ..., last - 1 to out[0], out[1], ...
  void expand(Index first, Index last, double* out) const {
    std::fill(out, out + (last - first), 0.0);
    Index e = std::lower_bound(columns, columns + count, first) - columns;
    for (; e < count && columns[e] < last; ++e) out[columns[e] - first] = (*this)[e];
  }

  void add_to(double* sum, double weight) const {
    for (Index e = 0; e < count; ++e) sum[columns[e]] += weight * (*this)[e];
  }

  // The squared distance to factor * point, whose squares are in `norm`. No digits cancel.
  [[nodiscard]] double distance2(const double* point, const Tally& norm, double factor = 1) const {
    double sum = 0;
    Tally shared;
    for (Index e = 0; e < count; ++e) {
      sum += square((*this)[e] - factor * point[columns[e]]);
      shared.add(square(point[columns[e]]));
    }
    return sum + square(factor) * norm.without(shared);
  }
};

inline Tally squares_of(const double* point, Index d) {
  Tally norm;
  for (Index j = 0; j < d; ++j) norm.add(square(point[j]));
  return norm;
}

// The squared distance between two sparse rows, to the bit as if all columns were added in order.
template <class A, class B>
auto ordered_distance2(const A& a, const B& b) {
  using T = decltype(a[0]);
  T sum = 0;
  Index q = 0;
  for (Index p = 0; p < a.count; ++p) {
    for (; q < b.count && b.columns[q] < a.columns[p]; ++q) sum += b[q] * b[q];
    const T difference = q < b.count && b.columns[q] == a.columns[p] ? a[p] - b[q++] : a[p];
    sum += difference * difference;
  }
  for (; q < b.count; ++q) sum += b[q] * b[q];
  return sum;
}

}  // namespace swiftmeans
#endif
