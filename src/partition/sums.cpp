#include "partition/sums.h"

#include "data/sweep.h"

namespace swiftmeans {
namespace {

constexpr Index kRowsPerCheck = 1 << 16;

// Every row, on its way into its cluster.
struct Arrivals {
  const std::vector<int>& labels;

  [[nodiscard]] std::size_t size() const { return labels.size(); }
  Move operator[](Index i) const { return {static_cast<int>(i), -1, labels[i]}; }
};

// Both add moves first, ..., last - 1 to `part`, which holds the columns from `begin` on.
void add_dense(const Rows& rows, const Arrivals& all, Index first, Index last, Index begin,
               Index end, Matrix& part) {
  if (rows.in_columns())
    return rows.kernels().add_strips(
        strip_job(rows, all.labels, part.rows(), first, last, begin, end), part[0]);
  const RowMath math = rows.math();
  const int* labels = all.labels.data();
  sweep(rows, first, last, begin, end,
        [&](Index i, const double* values, Index column, Index width) {
          math.add(part[labels[i]] + column - begin, values, rows.weight(i), width);
        });
}

void add_dense(const Rows& rows, const std::vector<Move>& moves, Index first, Index last,
               Index begin, Index end, Matrix& part) {
  const RowMath math = rows.math();
  alignas(64) double values[Rows::kLongestStrip];
  // What is being fetched, which with few moves lies some strips further on.
  struct {
    Index move;
    Index column;
  } ahead{first, begin};
  const auto step_ahead = [&] {
    if (++ahead.move == last) ahead = {first, ahead.column + rows.strip()};
  };
  for (Index lead = std::min(rows.strip(), end - begin) < kLongRow ? 12 : 4; lead > 0; --lead)
    step_ahead();
  for (Index offset = 0; offset < end - begin; offset += rows.strip()) {
    const Index width = std::min(rows.strip(), end - begin - offset);
    const Index column = begin + offset;
    for (Index i = first; i < last; ++i) {
      if (ahead.column < end) {
        rows.prefetch(moves[ahead.move].row, ahead.column,
                      std::min(end, ahead.column + rows.strip()));
        step_ahead();
      }
      const Move move = moves[i];
      rows.read(move.row, column, column + width, values);
      math.add(part[move.to] + offset, values, rows.weight(move.row), width);
      math.add(part[move.from] + offset, values, -rows.weight(move.row), width);
    }
  }
}

// Takes some of the columns, in a copy of its own, so that threads share no cache line.
template <class Moves>
void add_columns(const Rows& rows, const Moves& moves, Index first, Index last, Index begin,
                 Index end, Matrix& sums, Watch& watch) {
  Matrix part(sums.rows(), round_up(end - begin, kStripColumns));
  for (Index c = 0; c < sums.rows(); ++c) std::copy(sums[c] + begin, sums[c] + end, part[c]);
  for (; first < last; first += kRowsPerCheck) {
    add_dense(rows, moves, first, std::min(last, first + kRowsPerCheck), begin, end, part);
    if (first + kRowsPerCheck < last) watch.check();
  }
  for (Index c = 0; c < sums.rows(); ++c) std::copy_n(part[c], end - begin, sums[c] + begin);
}

// Takes some of the clusters.
template <class Moves>
void add_sparse(const Rows& rows, const Moves& moves, Index first, Index last, Index begin,
                Index end, Matrix& sums, Watch& watch) {
  for (Index i = first; i < last; ++i) {
    if ((i + 1) % kRowsPerCheck == 0) watch.check();
    const Move move = moves[i];
    const double weight = rows.weight(move.row);
    if (begin <= move.to && move.to < end) rows.entries(move.row).add_to(sums[move.to], weight);
    if (begin <= move.from && move.from < end)
      rows.entries(move.row).add_to(sums[move.from], -weight);
  }
}

// Threads share the blocks of moves, and within a block the columns or the clusters.
template <class Moves>
void apply(const Rows& rows, const Moves& moves, Index blocks, Matrix& sums, Team& team) {
  const Index count = length(moves);
  const Index items = rows.sparse() ? sums.rows() : rows.d();
  const Index wanted = blocks >= 4 * team.size() ? 1 : team.size();
  const Index share = rows.sparse()
                          ? ceil_div(items, wanted)
                          : std::min(Rows::kLongestStrip, round_up(ceil_div(items, wanted), 8));
  const Index shares = ceil_div(items, share);
  std::vector<Matrix> later(blocks - 1, Matrix(blocks > 1 ? sums.rows() : 0, rows.d()));
  const auto add = rows.sparse() ? add_sparse<Moves> : add_columns<Moves>;
  team.run(blocks * shares, 2 * count * (rows.points().width() + 4), [&](Index task, Index) {
    const Index block = task / shares;
    const Index begin = task % shares * share;
    add(rows, moves, count * block / blocks, count * (block + 1) / blocks, begin,
        std::min(items, begin + share), block == 0 ? sums : later[block - 1], team.watch());
  });
  for (const Matrix& part : later) add_row(sums[0], part[0], 1, sums.rows() * sums.cols());
}

// With few clusters, each count would wait for the one before.
void count_labels(const int* labels, Index n, Index k, int* sizes) {
  constexpr Index kFew = 16;
  Index i = 0;
  if (k <= kFew) {
    int ways[4][kFew] = {};
    for (; i + 4 <= n; i += 4) {
#pragma GCC unroll 4
      for (Index way = 0; way < 4; ++way) ++ways[way][labels[i + way]];
    }
    for (Index c = 0; c < k; ++c) sizes[c] = ways[0][c] + ways[1][c] + ways[2][c] + ways[3][c];
  }
  for (; i < n; ++i) ++sizes[labels[i]];
}

}  // namespace

// Long rows give the threads columns enough.
Index sum_block_count(Index count, Index k, Index d) {
  return std::max<Index>(1,
                         std::min({count / std::max<Index>(4096, 64 * k), 1024 / d, Index{128}}));
}

Census census_of(const Rows& rows, const std::vector<int>& labels, Index k, Team& team) {
  const auto count = [&](Index first, Index last) {
    Census part{std::vector<int>(k + 16), std::vector<double>(k + 8)};  // clear of other threads'
    count_labels(labels.data() + first, last - first, k, part.sizes.data());
    if (!rows.weighted()) std::copy_n(part.sizes.begin(), k, part.masses.begin());
    for (Index i = first; i < last && rows.weighted(); ++i)
      part.masses[labels[i]] += rows.weight(i);
    part.sizes.resize(k);
    part.masses.resize(k);
    return part;
  };
  const Index blocks = sum_block_count(rows.n(), k, 1);
  if (blocks == 1) return count(0, rows.n());
  std::vector<Census> parts = map_blocks(rows.n(), ceil_div(rows.n(), blocks), 2, team, count);
  for (Index p = 1; p < length(parts); ++p) {
    for (Index c = 0; c < k; ++c) parts[0].sizes[c] += parts[p].sizes[c];
    add_row(parts[0].masses.data(), parts[p].masses.data(), 1, k);
  }
  return std::move(parts[0]);
}

Matrix sum_rows(const Rows& rows, const std::vector<int>& labels, Index k, Team& team,
                Order order) {
  Matrix sums(k, rows.d());
  const Index blocks = order == Order::kAsInR ? 1 : sum_block_count(rows.n(), k, rows.d());
  apply(rows, Arrivals{labels}, blocks, sums, team);
  return sums;
}

void move_rows(const Rows& rows, const std::vector<Move>& moves, Matrix& sums, Team& team) {
  apply(rows, moves, sum_block_count(length(moves), sums.rows(), rows.d()), sums, team);
}

}  // namespace swiftmeans
