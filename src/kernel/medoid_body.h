// Kernels for k-medoids. Candidates lie across the lanes, so each sum adds its terms in row order
// under every instruction set.
inline void try_swaps(const double* panel, const MedoidRanks& ranks, double* totals,
                      double* losses) {
  constexpr Index kWays = 4;
  const MedoidRanks rows = ranks;
  for (Index lane = 0; lane < kCandidates; lane += kWays * kDoubleLanes) {
    Doubles sums[kWays] = {};
    for (Index i = 0; i < rows.n; ++i) {
      const auto weight = splat<Doubles>(rows.weights[i]);
      const auto nearest = splat<Doubles>(rows.nearest[i]);
      const auto second = splat<Doubles>(rows.second[i]);
      double* const own = losses + rows.labels[i] * kCandidates + lane;
#pragma GCC unroll 4
      for (Index way = 0; way < kWays; ++way) {
        const auto distance = load<Doubles>(panel + i * kCandidates + lane + way * kDoubleLanes);
        const Doubles kept = lesser(distance, nearest);
        double* const loss = own + way * kDoubleLanes;
        sums[way] += weight * kept;
        store(loss, load<Doubles>(loss) + weight * (lesser(distance, second) - kept));
      }
    }
#pragma GCC unroll 4
    for (Index way = 0; way < kWays; ++way) store(totals + lane + way * kDoubleLanes, sums[way]);
  }
}

inline void take_roots(double* values, Index count) {
  for (Index i = 0; i < count; i += kDoubleLanes)
    store(values + i, root(load<Doubles>(values + i)));
}
