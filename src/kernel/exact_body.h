// Kernels in double. Centres lie across the lanes, so each distance adds its columns in R's order.
constexpr int kPanelVectors = kTableWidth / kDoubleLanes;

inline void distances(const double* row, Index d, const double* panels, Index count, double* out) {
  for (Index panel = 0; panel < count; ++panel) {
    Doubles sums[kPanelVectors] = {};
    for (Index j = 0; j < d; ++j, panels += kTableWidth) {
      const auto x = splat<Doubles>(row[j]);
#pragma GCC unroll 8
      for (Index v = 0; v < kPanelVectors; ++v) {
        const Doubles difference = x - load<Doubles>(panels + v * kDoubleLanes);
        sums[v] += difference * difference;
      }
    }
#pragma GCC unroll 8
    for (const Doubles& sum : sums) {
      store(out, sum);
      out += kDoubleLanes;
    }
  }
}

inline double minimum(const double* values, Index count) {
  auto even = splat<Doubles>(kInfinity);
  Doubles odd = even;
  Index c = 0;
  for (; c + kLanes <= count; c += kLanes) {
    even = lesser(load<Doubles>(values + c), even);
    odd = lesser(load<Doubles>(values + c + kDoubleLanes), odd);
  }
  even = lesser(even, odd);
  double least = even[0];
#pragma GCC unroll 8
  for (int lane = 1; lane < kDoubleLanes; ++lane) least = lesser<double>(even[lane], least);
  for (; c < count; ++c) least = lesser(values[c], least);
  return least;
}

// Appends first + b for each set bit b, and returns the new end.
inline int* list_bits(std::uint64_t word, Index first, int* out) {
  for (; word != 0; word &= word - 1) *out++ = static_cast<int>(first) + __builtin_ctzll(word);
  return out;
}

inline Index list_within(const double* values, const double* factors, Index count, double limit,
                         int* out) {
  int* end = out;
  for (Index first = 0; first < count; first += 64) {
    std::uint64_t word = 0;
    const Index size = lesser<Index>(64, count - first);
#pragma GCC unroll 2
    for (Index c = 0; c < size; c += kDoubleLanes) {
      auto value = load<Doubles>(values + first + c);
      if (factors != nullptr) value *= load<Doubles>(factors + first + c);
      word |= std::uint64_t{bits(value <= limit)} << c;
    }
    end = list_bits(word & (~std::uint64_t{0} >> (64 - size)), first, end);
  }
  return end - out;
}
