// Nearest centres straight from R's columns, which already hold rows the way a tile does. For a
// single pass, where neither a copy nor bounds would pay.

// The tile of rows from `first` on. With `Whole` false, lanes past the job's end repeat its last
// row.
template <bool Whole>
[[gnu::always_inline]] inline Tile column_tile(const ColumnJob& job, Index first, float rounding,
                                               float* columns) {
  constexpr Index kAhead = 64;  // rows
  Doubles norms[2] = {};
  for (Index j = 0; j < job.d; ++j) {
    const double* source = job.columns[j] + first;
    double last_rows[kLanes];
    if constexpr (!Whole) {
      for (Index r = 0; r < kLanes; ++r)
        last_rows[r] = source[lesser(r, job.first + job.count - 1 - first)];
      source = last_rows;
    }
#pragma GCC unroll 2
    for (Index half = 0; half < 2; ++half) {
      if constexpr (Whole) __builtin_prefetch(source + half * kDoubleLanes + kAhead);
      const auto x = load<Doubles>(source + half * kDoubleLanes);
      const Doubles value = ((x - job.shift[j]) * job.scale[j] - job.origin[j]) * job.zoom;
      store(columns + j * kLanes + half * kDoubleLanes, __builtin_convertvector(value, HalfFloats));
      norms[half] += value * value;
    }
  }
  float rounded[kLanes];
  store(rounded, __builtin_convertvector(norms[0], HalfFloats));
  store(rounded + kDoubleLanes, __builtin_convertvector(norms[1], HalfFloats));
  return {columns,
          nullptr,
          nullptr,
          job.d,
          load<Floats>(rounded) * (1 - rounding) - kTiny,
          Floats{},
          splat<Floats>(1.0F),
          Ints{}};
}

template <Layout Rows>
void label_as(const ColumnJob job, const ScreenCenters centers, float* columns, int* labels) {
  const KeyReader keys(centers, Cost::kPlain);
  for (Index row = 0; row < job.count; row += kLanes) {
    const Index first = job.first + row;
    const Tile tile = row + kLanes <= job.count
                          ? column_tile<true>(job, first, centers.rounding, columns)
                          : column_tile<false>(job, first, centers.rounding, columns);
    const TwoBest best = two_best<Cost::kPlain, Rows>(tile, centers, 0, centers.k);
    const Ints sure = keys.reach(best.first, tile.norms, tile.stay) < keys.floor(best.second);
    store(labels + row, sure ? best.first & centers.place_mask : splat<Ints>(-1));
  }
}

inline void label(const ColumnJob& job, const ScreenCenters& centers, float* tile, int* labels) {
  const auto variant =
      is_long(job.d) ? label_as<Layout::kAcrossInRuns> : label_as<Layout::kAcrossLanes>;
  variant(job, centers, tile, labels);
}
