// The two cheapest centres of one group for kLanes rows, with distance and arg-min fused.
//
// A key is the bit pattern of a float cost, its lowest bits replaced by the slot's place in the
// group. Keys order as integers, so one minimum carries both. A cost that rounding made negative
// sorts before all others, and is read back as zero.
constexpr std::int32_t kNoKey = 0x7f000000;

struct Tile {
  const float* rows[kLanes];
  float norms[kLanes];  // (1 - rounding) * squared norm
  // Under Hartigan's costs, a squared distance is divided by `stay` for the row's own slot and by
  // 1 + weight / mass for the others.
  float weights[kLanes];
  float stay[kLanes];
  int slots[kLanes];
};

struct Group {
  const ScreenCenters& centers;
  Index d;
  Index first;  // slots
  Index last;
  std::int32_t place_mask;
};

struct TwoBest {
  Ints first;
  Ints second;
};

inline TwoBest merge(TwoBest a, TwoBest b) {
  return {lesser(a.first, b.first), lesser(greater(a.first, b.first), lesser(a.second, b.second))};
}

template <int Rows, int Vectors>
struct Products {
  Floats sums[Rows][Vectors];
};

template <int Rows, int Vectors>
[[gnu::always_inline]] inline Products<Rows, Vectors> multiply(const float* const* rows,
                                                               const float* panels, Index d,
                                                               Index first, Index last) {
  Products<Rows, Vectors> products{};
  Index j = first;
  do {
    Floats centers[Vectors];
#pragma GCC unroll 4
    for (Index v = 0; v < Vectors; ++v) centers[v] = load<Floats>(panels + (v * d + j) * kLanes);
#pragma GCC unroll 8
    for (int r = 0; r < Rows; ++r) {
      const auto x = splat<Floats>(rows[r][j]);
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) {
        products.sums[r][v] = multiply_add(x, centers[v], products.sums[r][v]);
      }
    }
  } while (++j < last);
  return products;
}

// Short partial sums keep the rounding bound near kSumLength units instead of d.
template <int Rows, int Vectors>
[[gnu::noinline]] Products<Rows, Vectors> multiply_long(const float* const* rows,
                                                        const float* panels, Index d) {
  Products<Rows, Vectors> total{};
  for (Index first = 0; first < d; first += kSumLength) {
    const auto part =
        multiply<Rows, Vectors>(rows, panels, d, first, lesser(d, first + kSumLength));
#pragma GCC unroll 16
    for (int i = 0; i < Rows * Vectors; ++i) {
      total.sums[i / Vectors][i % Vectors] += part.sums[i / Vectors][i % Vectors];
    }
  }
  return total;
}

// Scores `Vectors` vectors of centres from `slot` on against `Rows` rows from `row` on.
template <int Rows, int Vectors, bool Hartigan, bool Long>
[[gnu::always_inline]] inline void score(const Tile& tile, Index row, const Group& group,
                                         Index slot, TwoBest* best) {
  const float* panels = group.centers.panels + slot * group.d;
  const auto products = Long
                            ? multiply_long<Rows, Vectors>(tile.rows + row, panels, group.d)
                            : multiply<Rows, Vectors>(tile.rows + row, panels, group.d, 0, group.d);
#pragma GCC unroll 8
  for (Index r = 0; r < Rows; ++r) {
    TwoBest two = best[row + r];
#pragma GCC unroll 4
    for (Index v = 0; v < Vectors; ++v) {
      const Index at = slot + v * kLanes;
      const Ints slots = lane_numbers() + static_cast<int>(at);
      Floats cost =
          products.sums[r][v] + (load<Floats>(group.centers.norms + at) + tile.norms[row + r]);
      if constexpr (Hartigan) {
        const Floats join = multiply_add(load<Floats>(group.centers.inverse_mass + at),
                                         splat<Floats>(tile.weights[row + r]), splat<Floats>(1.0F));
        cost /= slots == tile.slots[row + r] ? splat<Floats>(tile.stay[row + r]) : join;
      }
      const Ints key =
          (bit_cast<Ints>(cost) & ~group.place_mask) | (slots - static_cast<int>(group.first));
      two = {lesser(two.first, key), lesser(two.second, greater(two.first, key))};
    }
    best[row + r] = two;
  }
}

// Halves the lanes that each of two rows (or sets of rows) takes, so that they share one vector.
template <int Step, int... Lane>
[[gnu::always_inline]] inline TwoBest interleave(TwoBest a, TwoBest b,
                                                 std::integer_sequence<int, Lane...> /*lanes*/) {
  const TwoBest straight{
      shuffle<((Lane & Step) == 0 ? Lane : Lane + kLanes)...>(a.first, b.first),
      shuffle<((Lane & Step) == 0 ? Lane : Lane + kLanes)...>(a.second, b.second)};
  const TwoBest crossed{
      shuffle<((Lane & Step) == 0 ? Lane + Step : Lane - Step + kLanes)...>(a.first, b.first),
      shuffle<((Lane & Step) == 0 ? Lane + Step : Lane - Step + kLanes)...>(a.second, b.second)};
  return merge(straight, crossed);
}

// From one vector per row to one lane per row.
template <int Rows>
[[gnu::always_inline]] inline TwoBest reduce_rows(const TwoBest* best) {
  if constexpr (Rows == 1) {
    return *best;
  } else {
    return interleave<Rows / 2>(reduce_rows<Rows / 2>(best), reduce_rows<Rows / 2>(best + Rows / 2),
                                AllLanes{});
  }
}

template <bool Hartigan, bool Long>
inline TwoBest two_best(const Tile& tile, Index count, const Group& group) {
  constexpr int kTall = kLanes < 8 ? kLanes : 8;
  TwoBest best[kLanes];
#pragma GCC unroll 16
  for (TwoBest& two : best) two = {splat<Ints>(kNoKey), splat<Ints>(kNoKey)};
  Index slot = group.first;
  for (; slot + kLanes < group.last; slot += Index{2} * kLanes) {
    for (Index row = 0; row < count; row += 4)
      score<4, 2, Hartigan, Long>(tile, row, group, slot, best);
  }
  if (slot < group.last) {
    for (Index row = 0; row < count; row += kTall) {
      score<kTall, 1, Hartigan, Long>(tile, row, group, slot, best);
    }
  }
  return reduce_rows<kLanes>(best);
}
