// The products of kLanes rows with a panel of centres, as one vector for each centre.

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

// Adds the products of short rows, as transpose_rows() leaves them, with `Width` centres.
template <int Width>
[[gnu::always_inline]] inline void multiply_across(const float* columns, const float* panel,
                                                   Index d, Floats* sums) {
  Index j = 0;
  do {
    const auto x = load<Floats>(columns + j * kLanes);
#pragma GCC unroll 12
    for (Index c = 0; c < Width; ++c)
      sums[c] = multiply_add(x, splat<Floats>(panel[j * kPanelWidth + c]), sums[c]);
  } while (++j < d);
}

// Lane r of each four lanes gets the sum of those four in x[r].
[[gnu::always_inline]] inline Floats fold_lanes(const Floats* x) {
  const Floats ab = unpack<1, 0>(x[0], x[1], AllLanes{}) + unpack<1, 1>(x[0], x[1], AllLanes{});
  const Floats ce = unpack<1, 0>(x[2], x[3], AllLanes{}) + unpack<1, 1>(x[2], x[3], AllLanes{});
  return unpack<2, 0>(ab, ce, AllLanes{}) + unpack<2, 1>(ab, ce, AllLanes{});
}

// The i-th four lanes get the sum of all the fours in x[i].
template <int Count, int... Lane>
[[gnu::always_inline]] inline Floats fold_fours(const Floats* x,
                                                std::integer_sequence<int, Lane...> lanes) {
  if constexpr (Count == 1) {
    return x[0];
  } else {
    const Floats a = fold_fours<Count / 2>(x, lanes);
    const Floats b = fold_fours<Count / 2>(x + Count / 2, lanes);
    return shuffle<(Lane / 4 * 8 + Lane % 4)...>(a, b) +
           shuffle<(Lane / 4 * 8 + 4 + Lane % 4)...>(a, b);
  }
}

// Four long rows with `Count` centres, whose padding of zeros meets what follows each row.
template <int Count>
[[gnu::always_inline]] inline void multiply_four(const float* const* rows, const float* const* next,
                                                 const float* panel, Index d,
                                                 Floats (*folded)[kLanes / 4], Index four) {
  Floats sums[Count][4] = {};
  for (Index first = 0; first < d; first += kMaxLanes, panel += kPanelWidth * kMaxLanes) {
#pragma GCC unroll 4
    for (Index j = 0; j < kMaxLanes; j += kLanes) {
      Floats centers[Count];
#pragma GCC unroll 6
      for (Index c = 0; c < Count; ++c) centers[c] = load<Floats>(panel + c * kMaxLanes + j);
#pragma GCC unroll 4
      for (Index r = 0; r < 4; ++r) {
        if (j == 0) __builtin_prefetch(next[r] + first, 0, 2);
        const auto x = load<Floats>(rows[r] + first + j);
#pragma GCC unroll 6
        for (Index c = 0; c < Count; ++c) sums[c][r] = multiply_add(x, centers[c], sums[c][r]);
      }
    }
  }
#pragma GCC unroll 6
  for (Index c = 0; c < Count; ++c) folded[c][four] = fold_lanes(sums[c]);
}

// Sets the products of long rows with `Width` centres, and starts to fetch the `next` rows.
template <int Width>
[[gnu::noinline]] void multiply_along(const float* const* rows, const float* const* next,
                                      const float* panel, Index d, Floats* sums) {
  // As many centres at a time as leave the sums in registers.
  constexpr int kMost = kLanes == 16 ? 6 : 3;
  constexpr int kCount = Width % kMost == 0 ? kMost : 2 * kMost / 3;
  Floats folded[Width][kLanes / 4];
  for (Index four = 0; four < kLanes / 4; ++four) {
    for (Index c = 0; c < Width; c += kCount) {
      multiply_four<kCount>(rows + 4 * four, (c == 0 ? next : rows) + 4 * four,
                            panel + c * kMaxLanes, d, folded + c, four);
    }
  }
#pragma GCC unroll 12
  for (Index c = 0; c < Width; ++c) sums[c] = fold_fours<kLanes / 4>(folded[c], AllLanes{});
}
