// The two cheapest centres for one sparse row. Centres lie across the lanes, so each entry of the
// row reads one short run of the panel.

// Finds the row's products with `Width` slots, and reads up to kMaxLanes columns beyond it.
template <int Width>
[[gnu::always_inline]] inline void sparse_products(const int* columns, const float* values,
                                                   Index count, const float* panel, Index stride,
                                                   float* out) {
  constexpr Index kAhead = 12;  // entries
  Floats sums[Width / kLanes] = {};
  for (Index e = 0; e < count; ++e) {
    const float* ahead = panel + columns[e + kAhead] * stride;
#pragma GCC unroll 4
    for (Index slot = 0; slot < Width; slot += kMaxLanes) __builtin_prefetch(ahead + slot);
    const float* slots = panel + columns[e] * stride;
    const auto x = splat<Floats>(values[e]);
#pragma GCC unroll 16
    for (Index v = 0; v < Width / kLanes; ++v)
      sums[v] = multiply_add(x, load<Floats>(slots + v * kLanes), sums[v]);
  }
#pragma GCC unroll 16
  for (Index v = 0; v < Width / kLanes; ++v) store(out + v * kLanes, sums[v]);
}

// Roots of costs: the cheapest slot's lies between `floor` and `reach`, and the others' are at
// least `rival`. The distance to that slot is at most `upper`.
struct SparseBest {
  int slot;
  float floor;
  float reach;
  float rival;
  float upper;
};

class SparseScan {
 public:
  SparseScan(const FloatRows& rows, const ScreenCenters& centers, float* scratch)
      : rows_(rows),
        centers_(centers),
        stride_(round_up(centers.k, kMaxLanes)),
        distances_(scratch),
        costs_(scratch + stride_) {}

  // `stay` divides the cost of the row's `own` slot under Hartigan's rule.
  template <bool Hartigan>
  SparseBest run(Index stored_row, int own, float weight, float stay) {
    const Index start = rows_.starts[stored_row];
    const Index count = rows_.starts[stored_row + 1] - start;
    multiply(rows_.columns + start, rows_.values + start, count);
    // The products err in proportion to both norms' roots, which is far less than the norms do
    // where rows are long and centres short.
    const float norm = rows_.norms[stored_row];
    const float cross = static_cast<float>(count + 4) * 0x1.1p-23F * __builtin_sqrtf(norm);
    for (Index slot = 0; slot < stride_; slot += kLanes) {
      const auto norms = load<Floats>(centers_.norms + slot);
      const Floats error = root(norms) * cross + kTiny;
      Floats cost = at_least_zero(norms + norm * (1 - centers_.rounding) +
                                  (load<Floats>(distances_ + slot) - error));
      store(distances_ + slot, cost);
      if constexpr (Hartigan) cost /= 1.0F + weight * load<Floats>(centers_.inverse_mass + slot);
      store(costs_ + slot, cost);
    }
    if constexpr (Hartigan) costs_[own] = distances_[own] / stay;

    const float least = least_cost();
    const int best = slot_with(least);
    costs_[best] = HUGE_VALF;
    const float error = (norm + centers_.norms[best]) * centers_.rounding +
                        __builtin_sqrtf(centers_.norms[best]) * cross + kTiny;
    const float ceiling = distances_[best] + 2.01F * error;
    float divisor = 1;
    if constexpr (Hartigan) divisor = best == own ? stay : 1 + weight * centers_.inverse_mass[best];
    const float slack = 0x1p-21F / stay;
    const bool usable = ceiling < kFarAway * 1e-9F && stay > kLeastStay;
    return {best, __builtin_sqrtf(least) * (1 - slack),
            usable ? __builtin_sqrtf(ceiling / divisor) * (1 + slack) : HUGE_VALF,
            __builtin_sqrtf(least_cost()) * (1 - slack), __builtin_sqrtf(ceiling) * (1 + slack)};
  }

 private:
  void multiply(const int* columns, const float* values, Index count) {
    for (Index slot = 0; slot < stride_;) {
      const float* panel = centers_.panels + slot;
      if (slot + 64 <= stride_) {
        sparse_products<64>(columns, values, count, panel, stride_, distances_ + slot);
        slot += 64;
      } else {
        sparse_products<kMaxLanes>(columns, values, count, panel, stride_, distances_ + slot);
        slot += kMaxLanes;
      }
    }
  }

  [[nodiscard]] float least_cost() const {
    auto least = load<Floats>(costs_);
    for (Index slot = kLanes; slot < stride_; slot += kLanes)
      least = lesser(least, load<Floats>(costs_ + slot));
    for (int half = kLanes / 2; half > 0; half /= 2)
      least = lesser(least, permute(least, lane_numbers() ^ half));
    return least[0];
  }

  [[nodiscard]] int slot_with(float cost) const {
    for (int slot = 0; slot < stride_; slot += kLanes) {
      const unsigned found = bits(load<Floats>(costs_ + slot) == cost);
      if (found != 0) return slot + __builtin_ctz(found);
    }
    return 0;
  }

  const FloatRows& rows_;
  const ScreenCenters& centers_;
  Index stride_;
  float* distances_;  // floors of the squared distances
  float* costs_;
};
