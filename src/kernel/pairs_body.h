// Plain distances from a panel of kPairRows rows to a run of rows. The panel lies across the lanes,
// so each sum adds its terms in row order under every instruction set.

// `panel` is [column][kPairRows]. `out` gets three runs of kPairRows numbers: the weighted sums of
// the distances, the least squared distances, and the greatest.
inline void pair_sums(const double* panel, const Matrix& rows, const double* weights, Index first,
                      Index last, double* out) {
  constexpr Index kWays = 4;
  const Index d = rows.cols();
  const double* const values = rows[0];
  for (Index lane = 0; lane < kPairRows; lane += kWays * kDoubleLanes) {
    Doubles sums[kWays] = {};
    Doubles greatest[kWays] = {};
    Doubles least[kWays];
    for (Doubles& value : least) value = splat<Doubles>(kInfinity);
    for (Index i = first; i < last; ++i) {
      Doubles squares[kWays] = {};
      for (Index j = 0; j < d; ++j) {
        const auto x = splat<Doubles>(values[i * d + j]);
        const double* column = panel + j * kPairRows + lane;
#pragma GCC unroll 4
        for (Index way = 0; way < kWays; ++way) {
          const Doubles difference = x - load<Doubles>(column + way * kDoubleLanes);
          squares[way] += difference * difference;
        }
      }
#pragma GCC unroll 4
      for (Index way = 0; way < kWays; ++way) {
        sums[way] += weights[i] * root(squares[way]);
        least[way] = lesser(least[way], squares[way]);
        greatest[way] = greater(greatest[way], squares[way]);
      }
    }
#pragma GCC unroll 4
    for (Index way = 0; way < kWays; ++way) {
      double* to = out + lane + way * kDoubleLanes;
      store(to, sums[way]);
      store(to + kPairRows, least[way]);
      store(to + 2 * kPairRows, greatest[way]);
    }
  }
}
