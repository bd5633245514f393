// Kernels for Gaussian mixtures. Rows lie across the lanes, nothing is fused, and every sum over
// rows has sixteen parts, so the bits are the same under every instruction set.
constexpr int kStripVectors = 4;
constexpr Index kStripRows = Index{kStripVectors} * kDoubleLanes;

// The squared length of L^-1 (x - mean) for a strip of rows, by forward substitution.
template <bool Full>
inline void mahalanobis(const GaussianTile& tile, Index first, const Gaussian& gaussian,
                        Doubles* squares) {
  Doubles sums[kStripVectors] = {};
  double* solved = tile.scratch;
  for (Index i = 0; i < tile.d; ++i) {
    const double* x = tile.values + i * kGaussianRows + first;
    Doubles y[kStripVectors];
#pragma GCC unroll 4
    for (Index v = 0; v < kStripVectors; ++v)
      y[v] = load<Doubles>(x + v * kDoubleLanes) - gaussian.mean[i];
    for (Index j = 0; Full && j < i; ++j) {
      const double entry = gaussian.factor[i * tile.d + j];
#pragma GCC unroll 4
      for (Index v = 0; v < kStripVectors; ++v)
        y[v] -= entry * load<Doubles>(solved + j * kStripRows + v * kDoubleLanes);
    }
    const double reciprocal = gaussian.reciprocals[i];
#pragma GCC unroll 4
    for (Index v = 0; v < kStripVectors; ++v) {
      y[v] *= reciprocal;
      if (Full) store(solved + i * kStripRows + v * kDoubleLanes, y[v]);
      sums[v] += y[v] * y[v];
    }
  }
#pragma GCC unroll 4
  for (Index v = 0; v < kStripVectors; ++v) squares[v] = sums[v];
}

inline void log_densities(const GaussianTile& tile, const Gaussian& gaussian, double* out) {
  for (Index first = 0; first < tile.count; first += kStripRows) {
    Doubles squares[kStripVectors];
    if (gaussian.factor != nullptr) {
      mahalanobis<true>(tile, first, gaussian, squares);
    } else {
      mahalanobis<false>(tile, first, gaussian, squares);
    }
#pragma GCC unroll 4
    for (Index v = 0; v < kStripVectors; ++v) {
      store(out + first + v * kDoubleLanes,
            gaussian.log_height - 0.5 * lesser(squares[v], splat<Doubles>(1e300)));
    }
  }
}

// exp(x) for x <= 0, as 2^n times the Taylor series of the rest. Below -500 it is 0, which keeps
// slow subnormal numbers out of the moments.
inline Doubles exponential(Doubles x) {
  constexpr double kRounder = 0x1.8p52;  // adding it leaves an integer in the lowest bits
  constexpr double kLog2High = 0x1.62e42feep-1;
  constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
  const Doubles bounded = greater(x, splat<Doubles>(-500.0));
  const Doubles shifted = bounded * 0x1.71547652b82fep0 + (kRounder + 1023);
  const Doubles n = shifted - (kRounder + 1023);
  const Doubles rest = (bounded - n * kLog2High) - n * kLog2Low;
  double factorial = 479001600;
  auto series = splat<Doubles>(1 / factorial);
#pragma GCC unroll 12
  for (int order = 12; order > 0; --order) {
    factorial /= order;
    series = series * rest + 1 / factorial;
  }
  const auto power = bit_cast<Doubles>((bit_cast<Longs>(shifted) & 0x7ff) << 52);
  return x < bounded ? Doubles{} : series * power;
}

inline void normalise(double* terms, Index k, Index count, double* peaks, double* totals) {
  for (Index r = 0; r < count; r += kDoubleLanes) {
    auto peak = load<Doubles>(terms + r);
    for (Index c = 1; c < k; ++c)
      peak = greater(peak, load<Doubles>(terms + c * kGaussianRows + r));
    Doubles total{};
    for (Index c = 0; c < k; ++c) {
      double* term = terms + c * kGaussianRows + r;
      const Doubles share = exponential(load<Doubles>(term) - peak);
      store(term, share);
      total += share;
    }
    const Doubles reciprocal = 1 / total;
    for (Index c = 0; c < k; ++c) {
      double* term = terms + c * kGaussianRows + r;
      store(term, load<Doubles>(term) * reciprocal);
    }
    store(peaks + r, peak);
    store(totals + r, total);
  }
}

template <int Step, int... Lane>
inline double fold(Doubles sums, std::integer_sequence<int, Lane...> lanes) {
  if constexpr (Step == 0) {
    return sums[0];
  } else {
    return fold<Step / 2>(sums + shuffle<(Lane ^ Step)...>(sums, sums), lanes);
  }
}

inline double tile_product(const double* a, const double* b, Index count) {
  constexpr int kParts = 16 / kDoubleLanes;
  Doubles sums[kParts] = {};
  for (Index r = 0; r < count; r += 16) {
#pragma GCC unroll 8
    for (Index v = 0; v < kParts; ++v)
      sums[v] += load<Doubles>(a + r + v * kDoubleLanes) * load<Doubles>(b + r + v * kDoubleLanes);
  }
#pragma GCC unroll 8
  for (int v = kParts - 1; v > 0; --v) sums[v - (1 << (31 - __builtin_clz(v)))] += sums[v];
  return fold<kDoubleLanes / 2>(sums[0], std::make_integer_sequence<int, kDoubleLanes>{});
}

inline void add_moments(const GaussianTile& original, const double* posteriors, const double* mean,
                        bool full, double* moments) {
  const GaussianTile tile = original;  // a local copy cannot alias the output
  alignas(64) double shares[kGaussianRows];
  alignas(64) double weighted[kGaussianRows];
  for (Index r = 0; r < tile.count; r += kDoubleLanes)
    store(shares + r, load<Doubles>(posteriors + r) * load<Doubles>(tile.weights + r));
  moments[0] += tile_product(posteriors, tile.weights, tile.count);
  double* products = moments + 1 + tile.d;
  for (Index i = 0; i < tile.d; ++i) {
    double* offsets = tile.scratch + (full ? i * kGaussianRows : 0);
    const double center = mean[i];
    for (Index r = 0; r < tile.count; r += kDoubleLanes) {
      const Doubles offset = load<Doubles>(tile.values + i * kGaussianRows + r) - center;
      store(offsets + r, offset);
      store(weighted + r, offset * load<Doubles>(shares + r));
    }
    moments[1 + i] += tile_product(shares, offsets, tile.count);
    for (const double* other = tile.scratch; other <= offsets; other += kGaussianRows)
      *products++ += tile_product(weighted, other, tile.count);
  }
}
