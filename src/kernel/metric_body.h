// Kernels for other metrics, and for fuzzy memberships. As in gaussian_body.h, on which they build,
// the bits are the same under every instruction set.
inline Doubles absolute(Doubles x) {
  return bit_cast<Doubles>(bit_cast<Longs>(x) & std::numeric_limits<std::int64_t>::max());
}

// log(x) for a normal x > 0, as n log 2 plus the series of 2 atanh((f - 1) / (f + 1)), where
// f = x / 2^n lies within a factor of root 2 of 1.
inline Doubles logarithm(Doubles x) {
  const Longs biased = bit_cast<Longs>(x * 0x1.6a09e667f3bcdp0) >> 52;
  const auto f = bit_cast<Doubles>(bit_cast<Longs>(x) - biased * (std::int64_t{1} << 52) +
                                   bit_cast<Longs>(splat<Doubles>(1.0)));
  const Doubles n =
      bit_cast<Doubles>(biased | bit_cast<Longs>(splat<Doubles>(0x1p52))) - (0x1p52 + 1023);
  const Doubles s = (f - 1) / (f + 1);
  Doubles series{};
#pragma GCC unroll 10
  for (int order = 19; order > 0; order -= 2) series = series * (s * s) + 2.0 / order;
  return n * 0x1.62e42fefa39efp-1 + s * series;
}

// x^power for x >= 0, where that is far from overflow. What would be below 1e-217 may be 0.
[[gnu::always_inline]] inline Doubles raise(Doubles x, double power) {
  if (power == 1) return x;
  if (power == 2) return x * x;
  const auto halves = static_cast<int>(2 * lesser(power, 8.0));
  if (halves == 2 * power) {
    Doubles product = halves % 2 == 1 ? root(x) : splat<Doubles>(1.0);
    for (int whole = halves / 2; whole > 0; --whole) product *= x;
    return product;
  }
  const auto tiny = splat<Doubles>(std::numeric_limits<double>::min());
  return x < tiny ? Doubles{} : exponential(power * logarithm(greater(x, tiny)));
}

enum class Term : std::uint8_t { kAbsolute, kSquare, kScaledSquare };

template <Term Kind>
inline void sum_terms(const RowTile& tile, const Metric& metric, double* out) {
  for (Index first = 0; first < tile.count; first += kStripRows) {
    for (Index c = 0; c < metric.centers.rows(); ++c) {
      const double* center = metric.centers[c];
      Doubles sums[kStripVectors] = {};
      for (Index j = 0; j < tile.d; ++j) {
        const double* x = tile.values + j * kTileRows + first;
#pragma GCC unroll 4
        for (Index v = 0; v < kStripVectors; ++v) {
          Doubles offset = load<Doubles>(x + v * kDoubleLanes) - center[j];
          if constexpr (Kind == Term::kScaledSquare) offset *= metric.factors[c][j];
          sums[v] += Kind == Term::kAbsolute ? absolute(offset) : offset * offset;
        }
      }
#pragma GCC unroll 4
      for (Index v = 0; v < kStripVectors; ++v) {
        store(out + c * kTileRows + first + v * kDoubleLanes,
              Kind == Term::kScaledSquare ? root(sums[v]) : sums[v]);
      }
    }
  }
}

// The terms are taken as shares of the greatest, so no power overflows.
inline Doubles power_norm(const double* x, Index d, const double* center, const double* factors,
                          double power) {
  auto peak = splat<Doubles>(std::numeric_limits<double>::min());
  for (Index j = 0; j < d; ++j)
    peak = greater(absolute(load<Doubles>(x + j * kTileRows) - center[j]) * factors[j], peak);
  const Doubles unit = 1 / peak;
  Doubles sum{};
  for (Index j = 0; j < d; ++j)
    sum += raise(absolute(load<Doubles>(x + j * kTileRows) - center[j]) * factors[j] * unit, power);
  return peak * raise(sum, 1 / power);
}

inline void metric_distances(const RowTile& tile, const Metric& metric, double* out) {
  if (metric.power == 1) {
    sum_terms<Term::kAbsolute>(tile, metric, out);
  } else if (metric.factors.rows() == 0) {
    sum_terms<Term::kSquare>(tile, metric, out);
  } else if (metric.power == 2) {
    sum_terms<Term::kScaledSquare>(tile, metric, out);
  } else {
    for (Index c = 0; c < metric.centers.rows(); ++c) {
      for (Index r = 0; r < tile.count; r += kDoubleLanes) {
        store(out + c * kTileRows + r, power_norm(tile.values + r, tile.d, metric.centers[c],
                                                  metric.factors[c], metric.power));
      }
    }
  }
}

inline void least_distances(const double* distances, Index k, Index count, double* least,
                            int* labels) {
  using Labels = std::int32_t __attribute__((vector_size(4 * kDoubleLanes)));
  for (Index first = 0; first < count; first += kStripRows) {
    Doubles best[kStripVectors];
    Doubles label[kStripVectors] = {};
#pragma GCC unroll 4
    for (Doubles& value : best) value = splat<Doubles>(kInfinity);
    for (Index c = 0; c < k; ++c) {
      const auto number = splat<Doubles>(static_cast<double>(c));
#pragma GCC unroll 4
      for (Index v = 0; v < kStripVectors; ++v) {
        const auto distance = load<Doubles>(distances + c * kTileRows + first + v * kDoubleLanes);
        label[v] = distance < best[v] ? number : label[v];
        best[v] = lesser(distance, best[v]);
      }
    }
#pragma GCC unroll 4
    for (Index v = 0; v < kStripVectors; ++v) {
      store(least + first + v * kDoubleLanes, best[v]);
      store(labels + first + v * kDoubleLanes, __builtin_convertvector(label[v], Labels));
    }
  }
}

// With q = least / square and s = q^(1 / (m - 1)), a membership is s / sum(s), and s^m = s q.
// A row on a centre has q = 1 there and 0 elsewhere.
inline double memberships(const RowTile& tile, Index k, double m, const double* least, bool raised,
                          double* distances) {
  alignas(64) double costs[kTileRows];
  const double power = 1 / (m - 1);
  for (Index r = 0; r < tile.count; r += kDoubleLanes) {
    const auto nearest = load<Doubles>(least + r);
    Doubles total{};
    for (Index c = 0; c < k; ++c) {
      double* term = distances + c * kTileRows + r;
      const auto distance = load<Doubles>(term);
      const Doubles ratio = distance > nearest ? nearest / distance : splat<Doubles>(1.0);
      const Doubles share = raise(ratio, power);
      total += share;
      store(term, raised ? share * ratio : share);
    }
    const Doubles top = raise(1 / total, m);
    store(costs + r, nearest * top * total);
    const Doubles factor = raised ? top * load<Doubles>(tile.weights + r) : 1 / total;
    for (Index c = 0; c < k; ++c) {
      double* term = distances + c * kTileRows + r;
      store(term, load<Doubles>(term) * factor);
    }
  }
  return tile_product(costs, tile.weights, tile.count);
}

inline void add_shares(const RowTile& tile, const double* shares, double* sums) {
  static constexpr std::array<double, kTileRows> kOnes = [] {
    std::array<double, kTileRows> ones{};
    for (double& one : ones) one = 1;
    return ones;
  }();
  for (Index j = 0; j < tile.d; ++j)
    sums[j] += tile_product(shares, tile.values + j * kTileRows, tile.count);
  sums[tile.d] += tile_product(shares, kOnes.data(), tile.count);
}

inline PowerSums power_sums(const double* values, const double* weights, Index count, double point,
                            double power) {
  alignas(64) double terms[4][kTileRows];
  PowerSums sums;
  for (Index first = 0; first < count; first += kTileRows) {
    const Index size = lesser(kTileRows, count - first);
    for (Index r = 0; r < size; r += kDoubleLanes) {
      const Doubles offset = load<Doubles>(values + first + r) - point;
      const Doubles gap = absolute(offset);
      const Doubles force = raise(gap, power - 1);
      store(terms[0] + r, force * gap);
      store(terms[1] + r, offset < 0 ? -force : force);
      store(terms[2] + r, force);
      store(terms[3] + r, gap > 0 ? force / gap : splat<Doubles>(1.0));
    }
    sums.cost += tile_product(terms[0], weights + first, size);
    sums.pull += tile_product(terms[1], weights + first, size);
    sums.force += tile_product(terms[2], weights + first, size);
    sums.stiffness += tile_product(terms[3], weights + first, size);
  }
  return sums;
}

constexpr MetricKernels kMetricKernels{metric_distances, least_distances, memberships, add_shares,
                                       power_sums};
