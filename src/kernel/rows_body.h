// Arithmetic on long rows of doubles. Each result has the same bits under every instruction set.

// out[j] = combine(a[j], b[j], out[j]); `combine` takes doubles and vectors alike.
template <class Combine>
[[gnu::always_inline]] inline void combine_rows(const double* a, const double* b, Index d,
                                                double* out, const Combine& combine) {
  Index j = 0;
#pragma GCC unroll 2
  for (; j + kDoubleLanes <= d; j += kDoubleLanes) {
    store(out + j, combine(load<Doubles>(a + j), load<Doubles>(b + j), load<Doubles>(out + j)));
  }
  for (; j < d; ++j) out[j] = combine(a[j], b[j], out[j]);
}

inline void add_scaled(double* sum, const double* row, double weight, Index d) {
  combine_rows(row, row, d, sum, [=](auto x, auto /*x*/, auto old) { return old + weight * x; });
}

inline void add_offset(double* sum, const double* a, const double* b, double weight, Index d) {
  combine_rows(a, b, d, sum, [=](auto x, auto y, auto old) { return old + weight * (x - y); });
}

inline void add_squares(double* sum, const double* a, const double* b, double weight, Index d) {
  combine_rows(a, b, d, sum,
               [=](auto x, auto y, auto old) { return old + weight * ((x - y) * (x - y)); });
}

inline void divide(const double* values, double divisor, Index d, double* out) {
  combine_rows(values, values, d, out,
               [=](auto x, auto /*x*/, auto /*old*/) { return x / divisor; });
}

// Column j is summed in lane j % 16.
inline double long_distance(const double* a, const double* b, Index d) {
  constexpr Index kWays = 16 / kDoubleLanes;
  Doubles sums[kWays] = {};
  Index j = 0;
  while (j + 16 <= d) {
#pragma GCC unroll 8
    for (Index way = 0; way < kWays; ++way, j += kDoubleLanes) {
      const Doubles difference = load<Doubles>(a + j) - load<Doubles>(b + j);
      sums[way] += difference * difference;
    }
  }
#pragma GCC unroll 4
  for (Index half = kWays / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
    for (Index way = 0; way < half; ++way) sums[way] += sums[way + half];
  }
  double lanes[kDoubleLanes];
  store(lanes, sums[0]);
#pragma GCC unroll 4
  for (Index half = kDoubleLanes / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
    for (Index lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
  }
  for (; j < d; ++j) lanes[0] += (a[j] - b[j]) * (a[j] - b[j]);
  return lanes[0];
}

inline void widen(const float* values, const double* origin, double unzoom, Index d, double* out) {
  Index j = 0;
#pragma GCC unroll 2
  for (; j + kDoubleLanes <= d; j += kDoubleLanes) {
    store(out + j, load_widened(values + j) * unzoom + load<Doubles>(origin + j));
  }
  for (; j < d; ++j) out[j] = values[j] * unzoom + origin[j];
}

constexpr LongRowKernels kLongRowKernels{add_scaled,    add_offset, add_squares,
                                         long_distance, divide,     widen};
