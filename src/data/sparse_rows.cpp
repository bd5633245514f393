#include "data/sparse_rows.h"

namespace swiftmeans {
namespace {

// Calls visit(row, column, value) for the entries to keep, a column at a time.
template <class Visit>
void for_kept(const Table& table, const double* origin, Index first, Index last,
              const Visit& visit) {
  for (Index j = 0; j < table.d(); ++j) {
    const Column column = table.column(j);
    const bool filled = origin != nullptr && origin[j] != 0;
    Index next = first;
    column.for_entries(first, last, [&](Index row, Index entry) {
      if (column.values[entry] == 0) return;
      for (; filled && next < row; ++next) visit(next, j, 0.0);
      visit(row, j, column.values[entry]);
      ++next;
    });
    for (; filled && next < last; ++next) visit(next, j, 0.0);
  }
}

}  // namespace

SparseRows::SparseRows(const Table& table, Index n, const double* origin, Team& team)
    : starts_(n + 2) {
  const Index cost = 8 * table.stored(table.d()) / (table.n + 1);
  team.run_blocks(n, table.block_rows(), cost, [&](Index first, Index last) {
    for_kept(table, origin, first, last, [&](Index row, Index, double) { ++starts_[row + 2]; });
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  // The screen looks a few entries beyond a row.
  columns_ = Buffer<int>(starts_.back() + kMaxLanes);
  std::fill_n(columns_.data() + starts_.back(), kMaxLanes, 0);
  values_ = Buffer<double>(starts_.back());
  // starts_[row + 1] runs from the row's start to its end.
  team.run_blocks(n, table.block_rows(), cost, [&](Index first, Index last) {
    for_kept(table, origin, first, last, [&](Index row, Index j, double value) {
      const Index entry = starts_[row + 1]++;
      columns_[entry] = static_cast<int>(j);
      values_[entry] = value;
    });
  });
}

}  // namespace swiftmeans
