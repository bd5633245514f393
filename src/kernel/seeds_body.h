// The seeding kernel. Candidates lie across the lanes and differences are squared directly, so the
// bits are the same under every instruction set.
template <class T>
struct SeedLanes {
  using Vector = std::conditional_t<std::is_same_v<T, float>, Floats, Doubles>;
  static constexpr Index kWidth = sizeof(Vector) / sizeof(T);
  static constexpr Index kVectors = ceil_div(kMaxSeeds, kWidth);
  static constexpr Index kRows = 4;
  Vector distances[kRows][kVectors];
};

// Rows past the end of the block repeat its last row.
template <class T>
inline SeedLanes<T> seed_distances(const SeedJob<T>& job, Index first) {
  using Lanes = SeedLanes<T>;
  const T* rows[Lanes::kRows];
#pragma GCC unroll 4
  for (Index r = 0; r < Lanes::kRows; ++r) {
    const Index row = lesser(first + r, job.count - 1);
    rows[r] = job.values + (job.index != nullptr ? job.index[row] : row) * job.d;
  }
  Lanes sums{};
  for (Index j = 0; j < job.d; ++j) {
#pragma GCC unroll 4
    for (Index v = 0; v < Lanes::kVectors; ++v) {
      const auto seeds =
          load<typename Lanes::Vector>(job.seeds + j * kMaxLanes + v * Lanes::kWidth);
#pragma GCC unroll 4
      for (Index r = 0; r < Lanes::kRows; ++r) {
        const auto difference = rows[r][j] - seeds;
        sums.distances[r][v] += difference * difference;
      }
    }
  }
  return sums;
}

template <class T>
inline Index try_seeds(const SeedJob<T>& original) {
  using Lanes = SeedLanes<T>;
  using Vector = typename Lanes::Vector;
  const SeedJob<T> job = original;  // a local copy cannot alias the output
  Vector potentials[Lanes::kVectors] = {};
  Index won = 0;
  for (Index first = 0; first < job.count; first += Lanes::kRows) {
    const Lanes sums = seed_distances(job, first);
#pragma GCC unroll 4
    for (Index r = 0; r < Lanes::kRows; ++r) {
      const Index row = first + r;
      if (row >= job.count) break;
      const auto nearest = splat<Vector>(job.nearest[row]);
      unsigned wins = 0;
#pragma GCC unroll 4
      for (Index v = 0; v < Lanes::kVectors; ++v) {
        const Vector distance = sums.distances[r][v];
        const auto closer = distance < nearest;
        const Vector left = closer ? distance : nearest;
        potentials[v] += job.weights != nullptr ? left * static_cast<T>(job.weights[row]) : left;
        wins |= bits(closer);
        std::memcpy(job.won_distances + won * kMaxSeeds + v * Lanes::kWidth, &left,
                    lesser(sizeof left, kMaxSeeds * sizeof(T)));
      }
      job.won_rows[won] = static_cast<int>(row);
      won += wins != 0 ? 1 : 0;
    }
  }
  for (Index s = 0; s < kMaxSeeds; ++s) {
    job.potentials[s] = potentials[s / Lanes::kWidth][s % Lanes::kWidth];
  }
  return won;
}
