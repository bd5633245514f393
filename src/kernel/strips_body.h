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

template <int... Lane>
[[gnu::always_inline]] inline Doubles row_of(const double* const* columns, Index i,
                                             std::integer_sequence<int, Lane...> /*lanes*/) {
  return Doubles{columns[Lane][i]...};
}

// Calls visit(row in the job, its working values from `column` on), with zeros beyond the job's d.
template <class Visit>
[[gnu::always_inline]] inline void for_strip(const ColumnJob& job, Index column, Index ahead,
                                             const Visit& visit) {
  const auto padded = [&](const double* values) {
    if (column + kDoubleLanes <= job.d) return load<Doubles>(values + column);
    Doubles some{};
    for (Index lane = 0; column + lane < job.d; ++lane) some[lane] = values[column + lane];
    return some;
  };
  const Doubles shift = padded(job.shift);
  const Doubles scale = padded(job.scale);
  const double* sources[kDoubleLanes];
#pragma GCC unroll 8
  for (Index lane = 0; lane < kDoubleLanes; ++lane)
    sources[lane] = job.columns[lesser(column + lane, job.d - 1)] + job.first;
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
    visit(i, (row_of(sources, i, std::make_integer_sequence<int, kDoubleLanes>{}) - shift) * scale);
  }
}

constexpr Index kStripAhead = 128;  // rows

inline void read_tile(const ColumnJob& job, Index column, Index width, double* out) {
  for (Index j = 0; j < width; j += kDoubleLanes) {
    for_strip(job, column + j, job.count,
              [=](Index i, Doubles x) { store(out + i * kTileColumns + j, x); });
  }
}

// A vector of sums for each cluster. A `Few` of them stay in registers, since through memory each
// addition would wait for the one before.
template <int Few>
class ClusterSums {
 public:
  ClusterSums(double* sums, Index stride, Index k) : sums_(sums), stride_(stride), k_(k) {
#pragma GCC unroll 4
    for (Index c = 0; c < Few; ++c) held_[c] = load<Doubles>(sums + lesser(c, k - 1) * stride);
  }

  [[gnu::always_inline]] void add(int label, Doubles x) {
    if constexpr (Few == 0)
      store(sums_ + label * stride_, load<Doubles>(sums_ + label * stride_) + x);
    const auto labels = splat<Longs>(std::int64_t{label});
#pragma GCC unroll 4
    for (Index c = 0; c < Few; ++c) held_[c] = labels == c ? held_[c] + x : held_[c];
  }

  [[gnu::always_inline]] void finish() {
#pragma GCC unroll 4
    for (Index c = 0; c < Few; ++c) {
      if (c < k_) store(sums_ + c * stride_, held_[c]);
    }
  }

 private:
  double* sums_;
  Index stride_;
  Index k_;
  Doubles held_[Few + 1];
};

constexpr int kFewClusters = kLanes / 4;

template <int Few>
void add_strips_by(const StripJob job, double* out) {
  for (Index j = 0; job.column + j < job.rows.d; j += kDoubleLanes) {
    ClusterSums<Few> sums(out + j, job.stride, job.k);
    for_strip(job.rows, job.column + j, kStripAhead, [&](Index i, Doubles x) {
      sums.add(job.labels[i], job.weights != nullptr ? x * job.weights[i] : x);
    });
    sums.finish();
  }
}

inline void add_strips(const StripJob& job, double* sums) {
  (job.k <= kFewClusters ? add_strips_by<kFewClusters> : add_strips_by<0>)(job, sums);
}

template <int Few>
void square_strips_by(const StripJob job, const double* centers, const double* mean,
                      const StripSquares out) {
  for (Index j = 0; job.column + j < job.rows.d; j += kDoubleLanes) {
    ClusterSums<Few> within(out.within + j % kStripColumns, kStripColumns, job.k);
    const auto middle = load<Doubles>(mean + j);
    Doubles unweighted{};
    Doubles total{};
    for_strip(job.rows, job.column + j, kStripAhead, [&](Index i, Doubles x) {
      const double weight = job.weights != nullptr ? job.weights[i] : 1;
      const Doubles offset = x - load<Doubles>(centers + job.labels[i] * job.stride + j);
      within.add(job.labels[i], weight * (offset * offset));
      unweighted += offset * offset;
      total += weight * ((x - middle) * (x - middle));
    });
    within.finish();
    double* plain = out.unweighted + j % kStripColumns;
    store(plain, load<Doubles>(plain) + unweighted);
    store(out.total + j, load<Doubles>(out.total + j) + total);
  }
}

inline void square_strips(const StripJob& job, const double* centers, const double* mean,
                          const StripSquares& out) {
  const auto variant = job.k <= kFewClusters ? square_strips_by<kFewClusters> : square_strips_by<0>;
  variant(job, centers, mean, out);
}
