// Kernels that read R's columns: their ranges, and the float copy by row.
inline Range range(const double* values, Index count) {
  constexpr int kWays = 4;
  Doubles low[kWays];
  Doubles high[kWays];
  for (int way = 0; way < kWays; ++way) low[way] = high[way] = splat<Doubles>(values[0]);
  Longs broken{};  // x * 0 is 0 only for finite x
  const auto take = [&](int way, Index i) {
    __builtin_prefetch(values + i + 1024);
    const auto x = load<Doubles>(values + i);
    low[way] = lesser(low[way], x);
    high[way] = greater(high[way], x);
    broken |= x * 0.0 != 0.0;
  };
  Index i = 0;
  while (i + Index{kWays} * kDoubleLanes <= count) {
#pragma GCC unroll 4
    for (int way = 0; way < kWays; ++way, i += kDoubleLanes) take(way, i);
  }
  for (; i + kDoubleLanes <= count; i += kDoubleLanes) take(0, i);
  const Doubles lows = lesser(lesser(low[0], low[1]), lesser(low[2], low[3]));
  const Doubles highs = greater(greater(high[0], high[1]), greater(high[2], high[3]));
  Range found;
  found.finite = bits(broken) == 0;
  for (int lane = 0; lane < kDoubleLanes; ++lane) {
    found.low = lesser<double>(found.low, lows[lane]);
    found.high = greater<double>(found.high, highs[lane]);
  }
  for (; i < count; ++i) {
    found.low = lesser(found.low, values[i]);
    found.high = greater(found.high, values[i]);
    found.finite = found.finite && values[i] * 0.0 == 0.0;
  }
  return found;
}

// Rounds one column to floats and adds their squares to `norms`. Returns whether nothing was lost.
inline bool round_column(const ColumnJob& job, Index column, float* out, double* norms) {
  const double* source = job.columns[column] + job.first;
  const double* next = job.columns[lesser(column + 1, job.d - 1)] + job.first;
  const double shift = job.shift[column];
  const double scale = job.scale[column];
  const double origin = job.origin[column];
  const double zoom = job.zoom;
  const double unzoom = 1 / zoom;
  Longs lost{};
  const auto convert = [&](Doubles x, Index i) {
    __builtin_prefetch(next + i);
    const Doubles value = (x - shift) * scale;
    const auto rounded = __builtin_convertvector((value - origin) * zoom, HalfFloats);
    store(out + i, rounded);
    const Doubles kept = load_widened(out + i);
    store(norms + i, load<Doubles>(norms + i) + kept * kept);
    lost |= kept * unzoom + origin != value;
  };
  const Index count = job.count;
  Index i = 0;
  for (; i + kDoubleLanes <= count; i += kDoubleLanes) convert(load<Doubles>(source + i), i);
  if (i < count) {
    auto tail = splat<Doubles>(source[i]);
    for (Index lane = 1; i + lane < count; ++lane) tail[lane] = source[i + lane];
    convert(tail, i);
  }
  return bits(lost) == 0;
}

// Writes `width` columns of kBlockRows floats into rows of length d.
inline void transpose_strip(const float* strip, Index width, Index count, Index d, float* out) {
  using Four = float __attribute__((vector_size(16)));
  const Index whole_rows = count / 4 * 4;
  const Index whole_columns = width / 4 * 4;
  for (Index i = 0; i < whole_rows; i += 4) {
    for (Index j = 0; j < whole_columns; j += 4) {
      const float* from = strip + j * kBlockRows + i;
      const auto a = load<Four>(from);
      const auto b = load<Four>(from + kBlockRows);
      const auto c = load<Four>(from + 2 * kBlockRows);
      const auto e = load<Four>(from + 3 * kBlockRows);
      const Four ab_low = shuffle<0, 4, 1, 5>(a, b);
      const Four ab_high = shuffle<2, 6, 3, 7>(a, b);
      const Four ce_low = shuffle<0, 4, 1, 5>(c, e);
      const Four ce_high = shuffle<2, 6, 3, 7>(c, e);
      float* to = out + i * d + j;
      store(to, shuffle<0, 1, 4, 5>(ab_low, ce_low));
      store(to + d, shuffle<2, 3, 6, 7>(ab_low, ce_low));
      store(to + 2 * d, shuffle<0, 1, 4, 5>(ab_high, ce_high));
      store(to + 3 * d, shuffle<2, 3, 6, 7>(ab_high, ce_high));
    }
  }
  for (Index j = 0; j < width; ++j) {
    for (Index i = j < whole_columns ? whole_rows : 0; i < count; ++i) {
      out[i * d + j] = strip[j * kBlockRows + i];
    }
  }
}

inline bool pack(const ColumnJob& job, float* values, float* row_norms) {
  constexpr Index kStrip = 16;  // one cache line of a row
  alignas(64) float strip[kStrip * kBlockRows];
  alignas(64) double norms[kBlockRows];
  std::fill_n(norms, round_up(job.count, kLanes), 0.0);
  bool exact = true;
  for (Index first = 0; first < job.d; first += kStrip) {
    const Index width = lesser(kStrip, job.d - first);
    for (Index j = 0; j < width; ++j) {
      exact = round_column(job, first + j, strip + j * kBlockRows, norms) && exact;
    }
    transpose_strip(strip, width, job.count, job.d, values + first);
  }
  for (Index i = 0; i < job.count; ++i) row_norms[i] = static_cast<float>(norms[i]);
  return exact;
}
