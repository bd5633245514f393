#include "data/sparse_rows.h"

namespace swiftmeans {
namespace {

// Calls visit(row, column, value) for the entries to keep, in blocks of `step` rows, and within a
// block by column.
template <class Visit>
void for_kept(const Table& table, const double* origin, Index first, Index last, Index step,
              Watch& watch, const Visit& visit) {
  constexpr Index kAhead = 8;  // columns
  const double* values = table.columns[0];
  std::vector<Index> cursors(table.d() + kAhead);
  for (Index j = 0; j < table.d(); ++j)
    cursors[j] = table.stored(j) + (first > 0 ? table.column(j).find(first) : 0);
  for (; first < last; first += step) {
    watch.check();
    const Index end = std::min(last, first + step);
    for (Index j = 0; j < table.d(); ++j) {
      __builtin_prefetch(table.rows + cursors[j + kAhead] + 8);
      for (Index e = 0; e < 24; e += 8) __builtin_prefetch(values + cursors[j + kAhead] + e);
      const bool filled = origin != nullptr && origin[j] != 0;
      Index next = first;
      Index entry = cursors[j];
      for (const Index stop = table.stored(j + 1); entry < stop && table.rows[entry] < end;
           ++entry) {
        if (values[entry] == 0) continue;
        for (; filled && next < table.rows[entry]; ++next) visit(next, j, 0.0);
        visit(table.rows[entry], j, values[entry]);
        ++next;
      }
      for (; filled && next < end; ++next) visit(next, j, 0.0);
      cursors[j] = entry;
    }
  }
}

}  // namespace

SparseRows::SparseRows(const Table& table, Index n, const double* origin, Team& team)
    : starts_(n + 2) {
  const Index cost = 8 * table.stored(table.d()) / (table.n + 1);
  const Index share = std::max(table.block_rows(), ceil_div(n, team.size()));
  team.run_blocks(n, share, cost, [&](Index first, Index last) {
    for_kept(table, origin, first, last, 16 * table.block_rows(), team.watch(),
             [&](Index row, Index, double) { ++starts_[row + 2]; });
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  // The screen looks a few entries beyond a row.
  columns_ = Buffer<int>(starts_.back() + kMaxLanes);
  std::fill_n(columns_.data() + starts_.back(), kMaxLanes, 0);
  values_ = Buffer<double>(starts_.back());
  // starts_[row + 1] runs from the row's start to its end.
  team.run_blocks(n, share, cost, [&](Index first, Index last) {
    for_kept(table, origin, first, last, table.block_rows(), team.watch(),
             [&](Index row, Index j, double value) {
               const Index entry = starts_[row + 1]++;
               columns_[entry] = static_cast<int>(j);
               values_[entry] = value;
             });
  });
}

}  // namespace swiftmeans
