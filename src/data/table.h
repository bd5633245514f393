// The caller's columns, dense or sparse, read in place.
#ifndef SWIFTMEANS_DATA_TABLE_H
#define SWIFTMEANS_DATA_TABLE_H

#include "data/frame.h"
#include "support/team.h"

namespace swiftmeans {

// The stored values of one column. The other rows hold zero.
struct Column {
  const double* values;
  const int* rows;  // ascending; null when every row is stored
  Index count;

  [[nodiscard]] Index row(Index entry) const { return rows != nullptr ? rows[entry] : entry; }
  // The first entry in or after a row.
  [[nodiscard]] Index find(Index row) const {
    return rows != nullptr ? std::lower_bound(rows, rows + count, row) - rows : row;
  }
  [[nodiscard]] double at(Index wanted) const {
    const Index entry = find(wanted);
    return entry < count && row(entry) == wanted ? values[entry] : 0;
  }

  // Calls visit(row, entry) for the entries in rows first, ..., last - 1.
  template <class Visit>
  void for_entries(Index first, Index last, const Visit& visit) const {
    if (rows == nullptr) {
      for (Index i = first; i < last; ++i) visit(i, i);
      return;
    }
    for (Index entry = find(first); entry < count && rows[entry] < last; ++entry)
      visit(rows[entry], entry);
  }
};

struct Table {
  std::vector<const double*> columns;
  Index n = 0;
  // In a sparse table, column j has entries starts[j], ..., starts[j + 1] - 1 of `rows`.
  const int* starts = nullptr;
  const int* rows = nullptr;

  // A matrix stored by column, as R stores it.
  static Table by_column(const double* values, Index n, Index d) {
    Table table{std::vector<const double*>(d), n};
    for (Index j = 0; j < d; ++j) table.columns[j] = values + j * n;
    return table;
  }

  static Table compressed(const double* values, const int* rows, const int* starts, Index n,
                          Index d) {
    Table table{std::vector<const double*>(d), n, starts, rows};
    for (Index j = 0; j < d; ++j) table.columns[j] = values + starts[j];
    return table;
  }

  [[nodiscard]] Index d() const { return length(columns); }
  [[nodiscard]] bool sparse() const { return starts != nullptr; }
  // How many values the first j columns store.
  [[nodiscard]] Index stored(Index j) const { return sparse() ? starts[j] : j * n; }
  [[nodiscard]] Column column(Index j) const {
    return {columns[j], sparse() ? rows + starts[j] : nullptr, stored(j + 1) - stored(j)};
  }
  // Rows that hold some 16 values of each column, which repay the search for them.
  [[nodiscard]] Index block_rows() const {
    return sparse() ? std::max<Index>(4096, 16 * d() * n / (stored(d()) + 1)) : 256;
  }
};

std::vector<Range> column_ranges(const Table& table, const Kernels& kernels, Team& team);

// Standard deviations in which a whole weight counts as that many rows; 0 for a constant column.
std::vector<double> column_deviations(const Table& table, const std::vector<Range>& ranges,
                                      const double* weights, Team& team);

// The first occurrences of up to `limit` distinct rows, in order.
std::vector<int> distinct_rows(const Table& table, Index limit, Watch& watch);

}  // namespace swiftmeans
#endif
