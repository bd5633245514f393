// Rows of a table with the centred float copy that the screen reads.
#ifndef SWIFTMEANS_DATA_POINTS_H
#define SWIFTMEANS_DATA_POINTS_H

#include "data/sparse_rows.h"
#include "kernel/row_math.h"

namespace swiftmeans {

// A point near the middle of the rows, in working units. Each coordinate is zero or a value from
// its column, so counts, pixels and float32 data lose nothing when centred on it.
std::vector<double> middle_of(const Table& table, const Frame& frame, Team& team);

// A float is (working value - origin) * zoom, which is about 1 at the data's edge. A sparse table
// has one for each entry of its rows; the cells without an entry are zero as floats too.
class Points {
 public:
  // Without load(), there are no floats, and rows can only be read from the columns.
  Points(const Table& table, const Frame& frame, const Kernels& kernels,
         std::vector<double> origin);
  void load(Team& team);

  [[nodiscard]] ColumnJob columns(Index first, Index last) const {
    return {table_.columns.data(), frame_.shift(), frame_.scale(), origin(), zoom_, d_, first,
            last - first};
  }

  [[nodiscard]] Index size() const { return table_.n; }
  [[nodiscard]] Index d() const { return d_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] const double* origin() const { return origin_.data(); }
  [[nodiscard]] double zoom() const { return zoom_; }
  [[nodiscard]] const float* floats() const { return floats_.data(); }
  [[nodiscard]] const float* norms() const { return norms_.data(); }
  // Of the floats, squared; 0 without them.
  [[nodiscard]] double typical_norm() const { return typical_norm_; }
  [[nodiscard]] bool floats_are_exact() const { return exact_; }

  [[nodiscard]] bool sparse() const { return table_.sparse(); }
  [[nodiscard]] const SparseRows& sparse_rows() const { return sparse_rows_; }
  // How many values a row stores, on average.
  [[nodiscard]] Index width() const { return width_; }
  [[nodiscard]] SparseRow entries(Index row, bool from_floats) const {
    const SparseRow stored = sparse_rows_[row];
    if (!from_floats) return stored;
    return {stored.columns, stored.count, stored.values, float_entries(row).values,
            origin(),       unzoom_};
  }
  [[nodiscard]] Entries<float> float_entries(Index row) const {
    const SparseRow stored = sparse_rows_[row];
    return {stored.columns, floats() + sparse_rows_.starts()[row], stored.count};
  }

  // The rest is for dense tables.
  [[nodiscard]] const double* cell(Index row, Index j) const { return table_.columns[j] + row; }

  // Both write the working values of columns first, ..., last - 1 to out[0], out[1], ...
  void read_columns(Index row, Index first, Index last, double* out) const {
    const double* const* columns = table_.columns.data();
    const double* shift = frame_.shift();
    const double* scale = frame_.scale();
    Index j = first;
    for (; j + 2 <= last; j += 2, out += 2) {
      const Pair x{columns[j][row], columns[j + 1][row]};
      store_pair(out, (x - load_pair(shift + j)) * load_pair(scale + j));
    }
    if (j < last) *out = (columns[j][row] - shift[j]) * scale[j];
  }

  void read_floats(Index row, Index first, Index last, double* out) const {
    const float* values = floats() + row * d_;
    const double* origin = origin_.data();
    const double unzoom = unzoom_;
    if (last - first >= kLongRow) {
      kernels_.long_rows.widen(values + first, origin + first, unzoom, last - first, out);
      return;
    }
    Index j = first;
    for (; j + 2 <= last; j += 2, out += 2) {
      store_pair(out, Pair{values[j], values[j + 1]} * unzoom + load_pair(origin + j));
    }
    if (j < last) *out = values[j] * unzoom + origin[j];
  }

 private:
  void load_dense(Team& team);
  void load_sparse(Team& team);

  const Table& table_;
  const Frame& frame_;
  const Kernels& kernels_;
  Index d_;
  Index width_;
  std::vector<double> origin_;
  double zoom_;
  double unzoom_;
  SparseRows sparse_rows_;
  Buffer<float> floats_;
  Buffer<float> norms_;
  double typical_norm_ = 0;
  bool exact_ = false;
};

}  // namespace swiftmeans
#endif
