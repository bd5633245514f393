// Types and arithmetic rules that the whole core shares.
#ifndef SWIFTMEANS_SUPPORT_COMMON_H
#define SWIFTMEANS_SUPPORT_COMMON_H

// Every operation that can decide a result is rounded separately, on every processor. The screen,
// which decides nothing, asks for its fused multiply-adds by name.
#if defined(__clang__)
#pragma clang fp contract(off)
#else
#pragma GCC optimize("fp-contract=off")
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace swiftmeans {

// Rows, columns and clusters are counted in Index, so that their products cannot overflow.
// Long arrays store them as int.
using Index = std::ptrdiff_t;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }
constexpr Index round_up(Index a, Index b) { return ceil_div(a, b) * b; }
constexpr double square(double x) { return x * x; }

template <class Container>
Index length(const Container& items) {
  return static_cast<Index>(items.size());
}

// first, first + 1, ..., last - 1
inline std::vector<int> sequence(Index first, Index last) {
  std::vector<int> values(last - first);
  std::iota(values.begin(), values.end(), static_cast<int>(first));
  return values;
}

// Eight rows at a time, so that each cache line of either side is fetched once.
inline void transpose(const double* from, Index rows, Index cols, double* to) {
  for (Index first = 0; first < rows; first += 8) {
    for (Index j = 0; j < cols; ++j) {
      for (Index i = first; i < std::min(rows, first + 8); ++i)
        to[j * rows + i] = from[i * cols + j];
    }
  }
}

// A few points stored by row: centres, or sums of rows.
class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index cols) : rows_(rows), cols_(cols), values_(rows * cols) {}

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  double* operator[](Index row) { return values_.data() + row * cols_; }
  const double* operator[](Index row) const { return values_.data() + row * cols_; }
  void set_row(Index row, const double* values) { std::copy_n(values, cols_, (*this)[row]); }

  [[nodiscard]] Matrix take(const std::vector<int>& rows) const {
    Matrix taken(length(rows), cols_);
    for (Index i = 0; i < taken.rows(); ++i) taken.set_row(i, (*this)[rows[i]]);
    return taken;
  }

  [[nodiscard]] Matrix transposed() const {
    Matrix flipped(cols_, rows_);
    transpose(values_.data(), rows_, cols_, flipped[0]);
    return flipped;
  }

  // Row numbers by ascending first column, then the next.
  [[nodiscard]] std::vector<int> ascending_order() const {
    std::vector<int> order = sequence(0, rows_);
    std::stable_sort(order.begin(), order.end(), [this](int a, int b) {
      return std::lexicographical_compare((*this)[a], (*this)[a + 1], (*this)[b], (*this)[b + 1]);
    });
    return order;
  }

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  std::vector<double> values_;
};

}  // namespace swiftmeans
#endif
