#include "partition/sums.h"

namespace swiftmeans {
namespace {

constexpr Index kRowsPerCheck = 1 << 16;

// Each task takes some of the clusters.
template <class MoveAt>
void apply_sparse(const Rows& rows, Index count, const MoveAt& move_at, Matrix& sums, Team& team) {
  const Index share = ceil_div(sums.rows(), team.size());
  const Index cost = 4 * count * rows.points().width() / sums.rows();
  team.run_blocks(sums.rows(), share, cost, [&](Index first, Index last) {
    for (Index i = 0; i < count; ++i) {
      if ((i + 1) % kRowsPerCheck == 0) team.watch().check();
      const Move move = move_at(i);
      const double weight = rows.weight(move.row);
      if (first <= move.to && move.to < last) rows.entries(move.row).add_to(sums[move.to], weight);
      if (first <= move.from && move.from < last)
        rows.entries(move.row).add_to(sums[move.from], -weight);
    }
  });
}

// Each task works on its own copy of a strip of the sums, so threads share no cache line.
// `move_at(i)` gives the i-th move; one from a negative cluster only adds.
template <class MoveAt>
void apply(const Rows& rows, Index count, const MoveAt& move_at, Matrix& sums, Team& team) {
  if (rows.sparse()) return apply_sparse(rows, count, move_at, sums, team);
  const Index d = rows.d();
  const Index strip = std::min(rows.strip(), round_up(ceil_div(d, team.size()), 4));
  team.run_blocks(d, strip, 2 * count, [&](Index first, Index last) {
    const Index width = last - first;
    Matrix part(sums.rows(), width);
    for (Index c = 0; c < sums.rows(); ++c) part.set_row(c, sums[c] + first);
    const Index ahead = width < kLongRow ? 12 : 4;
    const RowMath math = rows.math();
    alignas(64) double values[Rows::kLongestStrip];
    for (Index i = 0; i < count; ++i) {
      if ((i + 1) % kRowsPerCheck == 0) team.watch().check();
      if (i + ahead < count && (count < rows.n() || width >= kLongRow))
        rows.prefetch(move_at(i + ahead).row, first, last);
      const Move move = move_at(i);
      const double weight = rows.weight(move.row);
      rows.read(move.row, first, last, values);
      math.add(part[move.to], values, weight, width);
      if (move.from >= 0) math.add(part[move.from], values, -weight, width);
    }
    for (Index c = 0; c < sums.rows(); ++c) std::copy_n(part[c], width, sums[c] + first);
  });
}

}  // namespace

std::vector<double> masses_of(const Rows& rows, const std::vector<int>& labels, Index k) {
  if (!rows.weighted()) {
    std::vector<int> sizes(k);
    for (const int label : labels) ++sizes[label];
    return {sizes.begin(), sizes.end()};
  }
  std::vector<double> masses(k);
  for (Index i = 0; i < rows.n(); ++i) masses[labels[i]] += rows.weight(i);
  return masses;
}

Matrix sum_rows(const Rows& rows, const std::vector<int>& labels, Index k, Team& team) {
  Matrix sums(k, rows.d());
  apply(
      rows, rows.n(),
      [&](Index i) {
        return Move{static_cast<int>(i), -1, labels[i]};
      },
      sums, team);
  return sums;
}

void move_rows(const Rows& rows, const std::vector<Move>& moves, Matrix& sums, Team& team) {
  apply(
      rows, length(moves), [&](Index i) { return moves[i]; }, sums, team);
}

}  // namespace swiftmeans
