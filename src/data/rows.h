// What every algorithm works on: weighted rows, which are all of some points or a subset.
#ifndef SWIFTMEANS_DATA_ROWS_H
#define SWIFTMEANS_DATA_ROWS_H

#include "data/points.h"
#include "support/passes.h"

namespace swiftmeans {

class Rows {
 public:
  // Weights are positive, or empty when all are 1.
  explicit Rows(const Points& points, std::vector<double> weights = {})
      : points_(&points),
        n_(points.size()),
        sparse_(points.sparse()),
        from_floats_(points.floats_are_exact()) {
    set_weights(std::move(weights));
  }

  [[nodiscard]] Rows subset(const std::vector<int>& members) const {
    Rows part(*points_);
    part.n_ = length(members);
    part.from_floats_ = from_floats_;
    part.index_ = members;
    if (!index_.empty()) {
      for (int& row : part.index_) row = index_[row];
    }
    if (weighted()) {
      std::vector<double> weights(members.size());
      for (Index i = 0; i < part.n_; ++i) weights[i] = weights_[members[i]];
      part.set_weights(std::move(weights));
    }
    return part;
  }

  void set_weights(std::vector<double> weights) {
    weights_ = std::move(weights);
    heaviest_ = weighted() ? kernels().range(weights_.data(), length(weights_)).high : 1;
  }

  // Takes the floats as the data, which are far quicker to read than R's columns.
  void round_to_floats() { from_floats_ = true; }
  // Whether that rounding is negligible beside a weighted sum of squares.
  [[nodiscard]] bool floats_resolve(double sum_of_squares, Team& team) const {
    return sum_of_squares > rounding_floor(team);
  }
  // Each float is off by 2^-24 of its size; this allows that to be 2^-12 of a typical distance.
  [[nodiscard]] double rounding_floor(Team& team) const { return float_squares(team) * 0x1p-24; }
  // The floats' weighted sum of squares about their origin, in working units.
  [[nodiscard]] double float_squares(Team& team) const {
    const double norms =
        sum_terms(n_, 2, team, [&](Index i) { return weight(i) * points_->norms()[stored_at(i)]; });
    return norms / square(points_->zoom());
  }

  [[nodiscard]] Index n() const { return n_; }
  [[nodiscard]] Index d() const { return points_->d(); }
  [[nodiscard]] bool sparse() const { return sparse_; }
  [[nodiscard]] const Points& points() const { return *points_; }
  [[nodiscard]] const Kernels& kernels() const { return points_->kernels(); }
  [[nodiscard]] RowMath math() const { return RowMath(kernels()); }
  [[nodiscard]] bool weighted() const { return !weights_.empty(); }
  [[nodiscard]] double weight(Index row) const { return weighted() ? weights_[row] : 1.0; }
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }
  [[nodiscard]] double heaviest() const { return heaviest_; }

  // Whether the rows are read from R's columns, and are all of them in order.
  [[nodiscard]] bool in_columns() const { return !sparse_ && !from_floats_ && index_.empty(); }
  // How many columns a sweep over many rows should read at a time.
  [[nodiscard]] Index strip() const { return from_floats_ ? kLongestStrip : 8; }
  static constexpr Index kLongestStrip = 1024;

  // For sparse rows, which cost their entries here and all their columns in read().
  [[nodiscard]] SparseRow entries(Index row) const {
    return points_->entries(stored_at(row), from_floats_);
  }

  void read(Index row, Index first, Index last, double* out) const {
    if (sparse_) {
      expand(row, first, last, out);
    } else if (from_floats_) {
      points_->read_floats(stored_at(row), first, last, out);
    } else {
      points_->read_columns(stored_at(row), first, last, out);
    }
  }
  // Inlined by force, since a compiler drops calls that have no effect.
  [[gnu::always_inline]] void prefetch(Index row, Index first, Index last) const {
    if (sparse_) return;
    const Index at = stored_at(row);
    if (from_floats_) {
      for (Index j = first; j < last; j += 16) __builtin_prefetch(points_->floats() + at * d() + j);
    } else {
      for (Index j = first; j < last; ++j) __builtin_prefetch(points_->cell(at, j));
    }
  }
  void read(Index row, double* out) const { read(row, 0, d(), out); }

  [[nodiscard]] bool equal(Index a, Index b) const {
    if (sparse_) return entries(a) == entries(b);
    constexpr Index kWidth = 16;
    double x[kWidth];
    double y[kWidth];
    for (Index first = 0; first < d(); first += kWidth) {
      const Index width = std::min(kWidth, d() - first);
      read(a, first, first + width, x);
      read(b, first, first + width, y);
      if (!std::equal(x, x + width, y)) return false;
    }
    return true;
  }

  [[nodiscard]] Matrix take(const std::vector<int>& members) const {
    Matrix taken(length(members), d());
    for (Index i = 0; i < taken.rows(); ++i) read(members[i], taken[i]);
    return taken;
  }

  [[nodiscard]] FloatRows block(Index first, Index last) const {
    return {points_->floats(),
            points_->norms(),
            index_.empty() ? nullptr : index_.data() + first,
            weighted() ? weights_.data() + first : nullptr,
            first,
            last - first,
            d(),
            sparse_ ? points_->sparse_rows().starts() : nullptr,
            points_->sparse_rows().columns()};
  }

  [[nodiscard]] Index stored_at(Index row) const { return index_.empty() ? row : index_[row]; }

 private:
  // Kept apart, so that the reading of dense rows stays small enough to inline.
  [[gnu::noinline]] void expand(Index row, Index first, Index last, double* out) const {
    entries(row).expand(first, last, out);
  }

  const Points* points_;
  Index n_;
  bool sparse_;
  bool from_floats_;
  std::vector<int> index_;
  std::vector<double> weights_;
  double heaviest_ = 1;
};

}  // namespace swiftmeans
#endif
