// Distances between all pairs of rows, a panel of rows at a time, so that none is stored.
#ifndef SWIFTMEANS_VALIDITY_PAIRS_H
#define SWIFTMEANS_VALIDITY_PAIRS_H

#include "data/rows.h"

namespace swiftmeans {

// What the rows of one panel find in one run of rows.
class PairSums {
 public:
  double* data() { return values_.data(); }
  [[nodiscard]] const double* sums() const { return values_.data(); }
  [[nodiscard]] double least(Index lane) const { return std::sqrt(values_[kPairRows + lane]); }
  [[nodiscard]] double greatest(Index lane) const {
    return std::sqrt(values_[2 * kPairRows + lane]);
  }

 private:
  std::array<double, 3 * kPairRows> values_{};
};

// A copy of the rows in an order that makes a run of each set that is summed over.
class SortedRows {
 public:
  struct Panel {
    const int* rows;  // their numbers before sorting
    Index count;
    Index number;
    Index worker;
    const double* values;
  };

  SortedRows(const Rows& rows, std::vector<int> order)
      : kernels_(rows.kernels()), order_(std::move(order)), values_(rows.take(order_)) {
    weights_.reserve(order_.size());
    for (const int row : order_) weights_.push_back(rows.weight(row));
  }

  [[nodiscard]] Index panels() const { return ceil_div(values_.rows(), kPairRows); }

  // Calls visit(panel) for every panel, in any order.
  template <class Visit>
  void for_panels(Team& team, const Visit& visit) const {
    const Index n = values_.rows();
    const Index d = values_.cols();
    team.run(panels(), n * std::min<Index>(n * d, 1 << 20), [&](Index number, Index worker) {
      const Index first = number * kPairRows;
      const Index count = std::min(kPairRows, n - first);
      Buffer<double> columns(d * kPairRows, 0);
      for (Index lane = 0; lane < count; ++lane) {
        for (Index j = 0; j < d; ++j) columns[j * kPairRows + lane] = values_[first + lane][j];
      }
      visit(Panel{order_.data() + first, count, number, worker, columns.data()});
    });
  }

  // Against the rows at sorted positions first, ..., last - 1.
  void measure(const Panel& panel, Index first, Index last, PairSums& out) const {
    kernels_.pair_sums(panel.values, values_, weights_.data(), first, last, out.data());
  }

 private:
  const Kernels& kernels_;
  std::vector<int> order_;
  Matrix values_;
  std::vector<double> weights_;
};

}  // namespace swiftmeans
#endif
