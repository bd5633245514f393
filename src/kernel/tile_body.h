// The two cheapest centres of one group for a tile of kLanes rows, with distance and arg-min fused.
// Rows lie across the lanes, so a group may have any size and nothing is reduced sideways.
//
// A key is the bit pattern of a float cost, its lowest bits replaced by the slot's place in the
// group. Keys order as integers, so one minimum carries both. A cost that rounding made negative
// sorts before all others, and is read back as zero.
constexpr std::int32_t kNoKey = 0x7f000000;
constexpr float kTiny = 1e-30F;        // outweighs underflow
constexpr float kLeastStay = 0x1p-6F;  // below this, floats cannot tell a row's cost of staying

// Under Hartigan's rule, a squared distance is divided by 1 - weight / mass for the row's own
// cluster and by 1 + weight / mass for the others.
enum class Cost { kPlain, kHartigan, kWeightedHartigan };

struct Tile {
  const float* columns;           // [column][lane]
  const float* const* next_rows;  // of long rows, to fetch while these are multiplied
  Index d;
  Floats norms;  // (1 - rounding) * squared norm
  Floats weights;
  Floats stay;  // the divisor for the row's own cluster
  Ints places;  // of the row's own slot, counted from the group's first
};

struct TwoBest {
  Ints first;
  Ints second;
};

inline Floats at_least_zero(Floats x) {
  return bit_cast<Floats>(greater(bit_cast<Ints>(x), Ints{}));
}

// What a key proves about the true cost.
class KeyReader {
 public:
  KeyReader(const ScreenCenters& centers, Cost rule)
      : rounding_(centers.rounding),
        error_(static_cast<float>(centers.place_mask + 5) * 0x1p-23F +
               (rule == Cost::kPlain ? 0.0F : 0x1p-15F)) {}

  // Relative: the bits that a key gives up, and the rounding of its cost.
  [[nodiscard]] float error() const { return error_; }

  // At most the cost's root.
  [[nodiscard]] Floats floor(Ints key) const {
    return root(at_least_zero(bit_cast<Floats>(key)) * (1 - error_));
  }

  // At least the cost's root. A squared distance D exceeds its computed floor by at most
  // 2 * rounding * (|row|^2 + |centre|^2), and |centre|^2 <= 2 |row|^2 + 2 D.
  [[nodiscard]] Floats reach(Ints key, Floats norms, Floats stay) const {
    const Floats cost = at_least_zero(bit_cast<Floats>(key));
    const Floats slack = (norms * (7 * rounding_) + 4 * kTiny) / stay;
    const Floats ceiling = (cost + slack) * (1 + 2 * error_ + 5 * rounding_);
    const Ints usable = (cost < kFarAway * 1e-9F) & (stay > kLeastStay);
    return usable ? root(ceiling) : splat<Floats>(HUGE_VALF);
  }

 private:
  float rounding_;
  float error_;
};

// Interleaves runs of `Run` lanes from the low or the high halves of each four lanes.
template <int Run, int Half, int... Lane>
[[gnu::always_inline]] inline Floats unpack(Floats a, Floats b,
                                            std::integer_sequence<int, Lane...> /*lanes*/) {
  return shuffle<(Lane / 4 * 4 + 2 * Half + (Run == 1 ? Lane % 4 / 2 : Lane % 2) +
                  Lane / Run % 2 * kLanes)...>(a, b);
}

// Takes four columns at a time, so it reads up to three floats beyond each row.
[[gnu::always_inline]] inline void transpose_rows(const float* const* rows, Index d, float* out) {
  for (Index j = 0; j < d; j += 4, out += Index{4} * kLanes) {
    const Floats a = load_fours(rows, j);
    const Floats b = load_fours(rows + 1, j);
    const Floats c = load_fours(rows + 2, j);
    const Floats e = load_fours(rows + 3, j);
    const Floats ab_low = unpack<1, 0>(a, b, AllLanes{});
    const Floats ab_high = unpack<1, 1>(a, b, AllLanes{});
    const Floats ce_low = unpack<1, 0>(c, e, AllLanes{});
    const Floats ce_high = unpack<1, 1>(c, e, AllLanes{});
    store(out, unpack<2, 0>(ab_low, ce_low, AllLanes{}));
    store(out + kLanes, unpack<2, 1>(ab_low, ce_low, AllLanes{}));
    store(out + Index{2} * kLanes, unpack<2, 0>(ab_high, ce_high, AllLanes{}));
    store(out + Index{3} * kLanes, unpack<2, 1>(ab_high, ce_high, AllLanes{}));
  }
}

// Adds the products of columns first, ..., last - 1 with `Width` centres.
template <int Width>
[[gnu::always_inline]] inline void multiply(const Tile& tile, const float* panel, Index first,
                                            Index last, Floats* sums) {
  Index j = first;
  do {
    const auto x = load<Floats>(tile.columns + j * kLanes);
#pragma GCC unroll 12
    for (Index c = 0; c < Width; ++c) {
      sums[c] = multiply_add(x, splat<Floats>(panel[j * kPanelWidth + c]), sums[c]);
    }
  } while (++j < last);
}

constexpr bool is_long(Index d) { return 2 * d > kSumLength; }

// Short partial sums keep the rounding bound of long rows near kSumLength units instead of d.
template <int Width, bool Long>
[[gnu::always_inline]] inline void squared_distances(const Tile& tile, const ScreenCenters& centers,
                                                     Index slot, Floats* sums) {
  const float* panel = centers.panels + slot * tile.d;
#pragma GCC unroll 12
  for (Index c = 0; c < Width; ++c) sums[c] = tile.norms + centers.norms[slot + c];
  if constexpr (Long) {
    for (Index first = 0; first < tile.d; first += kSumLength) {
      for (Index r = 0; r < kLanes && tile.next_rows != nullptr; ++r) {
#pragma GCC unroll 4
        for (Index j = 0; j < kSumLength; j += 16)
          __builtin_prefetch(tile.next_rows[r] + first + j, 0, 2);
      }
      Floats parts[Width];
#pragma GCC unroll 12
      for (Floats& part : parts) part = Floats{};
      multiply<Width>(tile, panel, first, lesser(tile.d, first + kSumLength), parts);
#pragma GCC unroll 12
      for (Index c = 0; c < Width; ++c) sums[c] += parts[c];
    }
  } else {
    multiply<Width>(tile, panel, 0, tile.d, sums);
  }
}

template <int Width, Cost Rule, bool Long>
[[gnu::always_inline]] inline TwoBest score(const Tile& tile, const ScreenCenters& centers,
                                            Index slot, TwoBest best) {
  Floats sums[Width];
  squared_distances<Width, Long>(tile, centers, slot, sums);
  const auto cost_bits = splat<Ints>(~centers.place_mask);
  const Floats inverse_stay = 1.0F / tile.stay;
#pragma GCC unroll 12
  for (Index c = 0; c < Width; ++c) {
    const auto place = splat<Ints>(centers.places[slot + c]);
    Floats cost = sums[c];
    if constexpr (Rule == Cost::kHartigan) {
      cost *= place == tile.places ? inverse_stay : splat<Floats>(centers.joins[slot + c]);
    } else if constexpr (Rule == Cost::kWeightedHartigan) {
      const Floats join = 1.0F + tile.weights * centers.inverse_mass[slot + c];
      cost /= place == tile.places ? tile.stay : join;
    }
    const Ints key = (bit_cast<Ints>(cost) & cost_bits) | place;
    best = {lesser(best.first, key), lesser(best.second, greater(best.first, key))};
  }
  return best;
}

// Slots first, ..., last - 1, where `first` starts a panel.
template <Cost Rule, bool Long>
[[gnu::always_inline]] inline TwoBest two_best(Tile tile, const ScreenCenters& centers, Index first,
                                               Index last) {
  TwoBest best{splat<Ints>(kNoKey), splat<Ints>(kNoKey)};
  for (; first + 8 < last; first += kPanelWidth) {
    best = score<kPanelWidth, Rule, Long>(tile, centers, first, best);
    tile.next_rows = nullptr;
  }
  if (first + 4 < last) return score<8, Rule, Long>(tile, centers, first, best);
  return first < last ? score<4, Rule, Long>(tile, centers, first, best) : best;
}
