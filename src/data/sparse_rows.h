// A sparse table turned round, so that each row's entries lie together.
#ifndef SWIFTMEANS_DATA_SPARSE_ROWS_H
#define SWIFTMEANS_DATA_SPARSE_ROWS_H

#include "data/sparse_row.h"
#include "data/table.h"
#include "support/buffer.h"

namespace swiftmeans {

class SparseRows {
 public:
  SparseRows() = default;
  // The first n rows. Zeros are dropped, but for the columns whose `origin` is not zero, where
  // every row gets an entry. A null origin is zero.
  SparseRows(const Table& table, Index n, const double* origin, Team& team);

  // Row i has entries starts()[i], ..., starts()[i + 1] - 1.
  [[nodiscard]] const Index* starts() const { return starts_.data(); }
  [[nodiscard]] const int* columns() const { return columns_.data(); }
  double* values() { return values_.data(); }

  SparseRow operator[](Index row) const {
    const Index start = starts_[row];
    return {columns() + start, starts_[row + 1] - start, values_.data() + start};
  }

 private:
  std::vector<Index> starts_;
  Buffer<int> columns_;
  Buffer<double> values_;
};

}  // namespace swiftmeans
#endif
