// Kernels that read R's columns as rows of doubles, a vector's width of columns at a time. Each
// lane keeps to one column, so the bits are the same under every instruction set.

// Swaps the blocks of `Size` lanes that lie off the diagonal, and then the blocks within them.
template <int Size, int... Lane>
[[gnu::always_inline]] inline void transpose_square(Doubles* x,
                                                    std::integer_sequence<int, Lane...> lanes) {
#pragma GCC unroll 8
  for (int i = 0; i < kDoubleLanes; ++i) {
    if (i / Size % 2 == 1) continue;
    const Doubles a = x[i];
    const Doubles b = x[i + Size];
    x[i] = shuffle<(Lane + Lane / Size % 2 * (kDoubleLanes - Size))...>(a, b);
    x[i + Size] = shuffle<(Lane + Size + Lane / Size % 2 * (kDoubleLanes - Size))...>(a, b);
  }
  if constexpr (Size > 1) transpose_square<Size / 2>(x, lanes);
}

// Calls visit(row in the job, its working values from `column` on), with zeros beyond the job's d.
template <class Visit>
[[gnu::always_inline]] inline void for_strip(const ColumnJob& job, Index column, Index ahead,
                                             const Visit& visit) {
  const double* sources[kDoubleLanes];
  Doubles shift;
  Doubles scale;
#pragma GCC unroll 8
  for (Index lane = 0; lane < kDoubleLanes; ++lane) {
    const Index from = lesser(column + lane, job.d - 1);
    sources[lane] = job.columns[from] + job.first;
    shift[lane] = job.shift[from];
    scale[lane] = from == column + lane ? job.scale[from] : 0;
  }
  const Index count = job.count;
  Index i = 0;
  for (; i + kDoubleLanes <= count; i += kDoubleLanes) {
    Doubles x[kDoubleLanes];
#pragma GCC unroll 8
    for (Index lane = 0; lane < kDoubleLanes; ++lane) {
      __builtin_prefetch(sources[lane] + i + ahead);
      x[lane] = load<Doubles>(sources[lane] + i);
    }
    transpose_square<kDoubleLanes / 2>(x, std::make_integer_sequence<int, kDoubleLanes>{});
#pragma GCC unroll 8
    for (Index r = 0; r < kDoubleLanes; ++r) visit(i + r, (x[r] - shift) * scale);
  }
  for (; i < count; ++i) {
    Doubles x;
#pragma GCC unroll 8
    for (Index lane = 0; lane < kDoubleLanes; ++lane) x[lane] = sources[lane][i];
    visit(i, (x - shift) * scale);
  }
}

constexpr Index kStripAhead = 128;  // rows

inline void read_tile(const ColumnJob& job, Index column, Index width, double* out) {
  for (Index j = 0; j < width; j += kDoubleLanes) {
    for_strip(job, column + j, job.count,
              [=](Index i, Doubles x) { store(out + i * kTileColumns + j, x); });
  }
}

inline void add_strips(const StripJob& original, double* sums) {
  const StripJob job = original;  // a local copy cannot alias the output
  for (Index j = 0; job.column + j < job.rows.d; j += kDoubleLanes) {
    for_strip(job.rows, job.column + j, kStripAhead, [&](Index i, Doubles x) {
      double* sum = sums + job.labels[i] * job.stride + j;
      store(sum, load<Doubles>(sum) + (job.weights != nullptr ? x * job.weights[i] : x));
    });
  }
}

inline void square_strips(const StripJob& original, const double* centers, const double* mean,
                          const StripSquares& out) {
  const StripJob job = original;
  for (Index j = 0; job.column + j < job.rows.d; j += kDoubleLanes) {
    double* within = out.within + j % kStripColumns;
    const auto middle = load<Doubles>(mean + j);
    Doubles unweighted{};
    Doubles total{};
    for_strip(job.rows, job.column + j, kStripAhead, [&](Index i, Doubles x) {
      const double weight = job.weights != nullptr ? job.weights[i] : 1;
      const Doubles offset = x - load<Doubles>(centers + job.labels[i] * job.stride + j);
      double* sum = within + job.labels[i] * kStripColumns;
      store(sum, load<Doubles>(sum) + weight * (offset * offset));
      unweighted += offset * offset;
      total += weight * ((x - middle) * (x - middle));
    });
    double* plain = out.unweighted + j % kStripColumns;
    store(plain, load<Doubles>(plain) + unweighted);
    store(out.total + j, load<Doubles>(out.total + j) + total);
  }
}
