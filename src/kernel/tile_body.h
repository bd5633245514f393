// The two cheapest centres of one group for a tile of kLanes rows, with distance and arg-min fused.
// Costs have a row in each lane, so a group may have any size.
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

// How the rows lie. Long rows straight from R's columns lie across the lanes too, and are added in
// runs of kSumLength columns, which bounds their rounding.
enum class Layout { kAcrossLanes, kAcrossInRuns, kAlongLanes };

struct Tile {
  const float* columns;           // short rows, as [column][lane]
  const float* const* rows;       // long rows, where they are
  const float* const* next_rows;  // to fetch while those are multiplied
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
      : row_slack_(centers.row_slack),
        fixed_slack_(centers.fixed_slack + 4 * kTiny),
        relative_slack_(centers.relative_slack),
        error_(static_cast<float>(centers.place_mask + 5) * 0x1p-23F +
               (rule == Cost::kPlain ? 0.0F : 0x1p-15F)) {}

  // Relative: the bits that a key gives up, and the rounding of its cost.
  [[nodiscard]] float error() const { return error_; }

  // At most the cost's root.
  [[nodiscard]] Floats floor(Ints key) const {
    return root(at_least_zero(bit_cast<Floats>(key)) * (1 - error_));
  }

  // At least the cost's root.
  [[nodiscard]] Floats reach(Ints key, Floats norms, Floats stay) const {
    const Floats cost = at_least_zero(bit_cast<Floats>(key));
    const Floats slack = (norms * row_slack_ + fixed_slack_) / stay;
    const Floats ceiling = (cost + slack) * (1 + 2 * error_ + relative_slack_);
    const Ints usable = (cost < kFarAway * 1e-9F) & (stay > kLeastStay);
    return usable ? root(ceiling) : splat<Floats>(HUGE_VALF);
  }

 private:
  float row_slack_;
  float fixed_slack_;
  float relative_slack_;
  float error_;
};

// To `Width` centres from `slot` on.
template <int Width, Layout Rows>
[[gnu::always_inline]] inline void squared_distances(const Tile& tile, const ScreenCenters& centers,
                                                     Index slot, Floats* sums) {
  if constexpr (Rows == Layout::kAlongLanes) {
    const Index length = round_up(tile.d, kMaxLanes);
    multiply_along<Width>(tile.rows, tile.next_rows, centers.panels + slot * length, tile.d, sums);
#pragma GCC unroll 12
    for (Index c = 0; c < Width; ++c) sums[c] += tile.norms + centers.norms[slot + c];
    return;
  }
  const float* panel = centers.panels + slot * tile.d;
#pragma GCC unroll 12
  for (Index c = 0; c < Width; ++c) sums[c] = tile.norms + centers.norms[slot + c];
  if constexpr (Rows == Layout::kAcrossLanes)
    multiply_across<Width>(tile.columns, panel, tile.d, sums);
  for (Index j = 0; Rows == Layout::kAcrossInRuns && j < tile.d; j += kSumLength) {
    Floats parts[Width] = {};
    multiply_across<Width>(tile.columns + j * kLanes, panel + j * kPanelWidth,
                           lesser(kSumLength, tile.d - j), parts);
#pragma GCC unroll 12
    for (Index c = 0; c < Width; ++c) sums[c] += parts[c];
  }
}

template <int Width, Cost Rule, Layout Rows>
[[gnu::always_inline]] inline TwoBest score(const Tile& tile, const ScreenCenters& centers,
                                            Index slot, TwoBest best) {
  Floats sums[Width];
  squared_distances<Width, Rows>(tile, centers, slot, sums);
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
template <Cost Rule, Layout Rows>
[[gnu::always_inline]] inline TwoBest two_best(Tile tile, const ScreenCenters& centers, Index first,
                                               Index last) {
  TwoBest best{splat<Ints>(kNoKey), splat<Ints>(kNoKey)};
  for (; first + 8 < last; first += kPanelWidth) {
    best = score<kPanelWidth, Rule, Rows>(tile, centers, first, best);
    tile.next_rows = tile.rows;
  }
  if (first + 4 < last) return score<8, Rule, Rows>(tile, centers, first, best);
  return first < last ? score<4, Rule, Rows>(tile, centers, first, best) : best;
}
