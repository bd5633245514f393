// Centres that follow single rows as they move, each step in the time of the row's stored values.
#ifndef SWIFTMEANS_PARTITION_RUNNING_CENTERS_H
#define SWIFTMEANS_PARTITION_RUNNING_CENTERS_H

#include "data/rows.h"

namespace swiftmeans {

class RunningCenters {
 public:
  // Others may read or change the centres only after flush().
  RunningCenters(const Rows& rows, Matrix& centers)
      : rows_(rows),
        centers_(centers),
        dense_(rows.sparse() ? 0 : rows.d()),
        states_(rows.sparse() ? centers.rows() : 0) {}

  // The row that the other members use.
  void hold(Index row) {
    if (rows_.sparse()) {
      sparse_ = rows_.entries(row);
    } else {
      rows_.read(row, dense_.data());
    }
  }

  double distance2(Index c) {
    if (rows_.sparse()) return sparse_.distance2(centers_[c], state(c).norm, state(c).factor);
    return rows_.math().distance2(dense_.data(), centers_[c], length(dense_));
  }

  double norm2(Index c);

  // centre += share * (row - centre)
  void pull(Index c, double share) {
    if (rows_.sparse()) {
      pull_sparse(c, share);
    } else {
      rows_.math().add_offset(centers_[c], dense_.data(), centers_[c], share, length(dense_));
    }
  }

  // sum += weight * row
  void add_to(double* sum, double weight) const {
    if (rows_.sparse()) {
      sparse_.add_to(sum, weight);
    } else {
      rows_.math().add(sum, dense_.data(), weight, length(dense_));
    }
  }

  void flush();

 private:
  // Beside sparse rows, a centre is `factor` times its stored values, whose squares are in `norm`.
  struct State {
    bool known = false;
    double factor = 1;
    Tally norm;
  };

  State& state(Index c);
  void flush(Index c);
  void pull_sparse(Index c, double share);

  const Rows& rows_;
  Matrix& centers_;
  std::vector<double> dense_;
  SparseRow sparse_{};
  std::vector<State> states_;
};

}  // namespace swiftmeans
#endif
