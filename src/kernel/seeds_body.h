// The seeding kernel. Differences are squared directly, and row r is always summed in lane
// r % kMaxLanes, so the bits are the same under every instruction set.
template <class T>
using VectorOf = std::conditional_t<std::is_same_v<T, float>, Floats, Doubles>;
template <class T>
constexpr Index kLanesOf = sizeof(VectorOf<T>) / sizeof(T);

inline void transpose_rows(const double* const* rows, Index d, double* out) {
  for (Index r = 0; r < kDoubleLanes; ++r) {
    for (Index j = 0; j < d; ++j) out[j * kDoubleLanes + r] = rows[r][j];
  }
}

// From a vector of rows to each seed. Rows past the end of the block repeat its last row.
template <class T, int Count>
[[gnu::always_inline]] inline void seed_distances(const SeedJob<T>& job, Index first,
                                                  VectorOf<T>* sums) {
  constexpr Index kWidth = kLanesOf<T>;
  const T* rows[kWidth];
#pragma GCC unroll 16
  for (Index r = 0; r < kWidth; ++r) {
    const Index row = lesser(first + r, job.count - 1);
    rows[r] = job.values + (job.index != nullptr ? job.index[row] : row) * job.d;
  }
  const T* ahead = rows[kWidth - 1];
  alignas(64) T columns[kSumLength * kWidth];
  for (Index start = 0;;) {
    const Index width = lesser(kSumLength, job.d - start);
    transpose_rows(rows, width, columns);
    for (Index j = 0; j < width; ++j, ahead += kWidth) {
      __builtin_prefetch(ahead + 256);
      const auto x = load<VectorOf<T>>(columns + j * kWidth);
#pragma GCC unroll 9
      for (Index s = 0; s < Count; ++s) {
        const auto difference = x - job.seeds[(start + j) * Count + s];
        sums[s] += difference * difference;
      }
    }
    if ((start += width) == job.d) return;
    for (const T*& row : rows) row += width;
  }
}

template <class T, int Count>
void try_seeds(const SeedJob<T>& original) {
  using Vector = VectorOf<T>;
  const SeedJob<T> job = original;  // a local copy cannot alias the output
  alignas(64) T potentials[Count][kMaxLanes] = {};
  for (Index first = 0; first < job.count; first += kLanesOf<T>) {
    Vector sums[Count];
#pragma GCC unroll 9
    for (Index s = 0; s < Count; ++s)
      sums[s] = job.known != nullptr ? load<Vector>(job.known + s * kBlockRows + first) : Vector{};
    if (job.known == nullptr) seed_distances<T, Count>(job, first, sums);
    const Vector nearest = lesser(sums[0], load<Vector>(job.nearest + first));
    store(job.nearest + first, nearest);
    const Vector weights =
        job.weights != nullptr ? load<Vector>(job.weights + first) : splat<Vector>(T{1});
#pragma GCC unroll 9
    for (Index s = 0; s < Count; ++s) {
      T* sum = potentials[s] + first % kMaxLanes;
      store(sum, load<Vector>(sum) + lesser(sums[s], nearest) * weights);
    }
  }
  for (Index s = 0; s < Count; ++s) {
    job.potentials[s] = std::accumulate(potentials[s], potentials[s] + kMaxLanes, 0.0);
  }
}

template <class T, int... Candidates>
constexpr SeedKernels<T> seed_kernels(std::integer_sequence<int, Candidates...> /*counts*/) {
  return {try_seeds<T, Candidates + 1>...};
}
using SeedCounts = std::make_integer_sequence<int, kMaxSeeds + 1>;
