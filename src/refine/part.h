// One part of the rows under Lloyd's algorithm, whose centres come from the totals of all parts.
// Unlike a Partition, it may leave clusters empty.
#ifndef SWIFTMEANS_REFINE_PART_H
#define SWIFTMEANS_REFINE_PART_H

#include <optional>

#include "assign/assigner.h"
#include "partition/totals.h"

namespace swiftmeans {

class Part {
 public:
  // `labels` are those of the last pass, or empty. Totals count each weight `unit` times.
  Part(const Rows& rows, std::vector<int> labels, double unit)
      : rows_(rows), labels_(std::move(labels)), unit_(unit) {}

  // Moves each row to its nearest centre. Later calls use the bounds of the first, in groups of
  // `group_size`, and change the sums only for rows that moved. Sums of squares cost more, and are
  // kept only if `measure`.
  Totals assign(const Matrix& centers, Index group_size, bool measure, Team& team);

  // Adds everything afresh, with its sums of squares.
  Totals recount(Index k, Team& team);

  struct Outlier {
    int row;
    double distance;  // squared
  };
  // The row farthest from its own centre: on a tie, the first of the lowest cluster.
  [[nodiscard]] Outlier farthest(const Matrix& centers, Team& team) const;
  // Moves the rows that equal `values` from one cluster to another. A recount() must follow.
  void give(const double* values, int from, int to);

  [[nodiscard]] const std::vector<int>& labels() const { return labels_; }

 private:
  void add_afresh(Index k, bool measure, Team& team);
  void apply(const std::vector<Move>& moves, Team& team);
  void move_squares(const std::vector<Move>& moves, Team& team);
  // Whether so much has left a running total that its rounding could matter.
  bool worn();
  [[nodiscard]] Totals totals(Index moved) const;

  const Rows& rows_;
  std::vector<int> labels_;
  double unit_;
  std::optional<Assigner> assigner_;

  // Its `within` is about `anchors_`, the means at the last add_afresh(), and its sums are plain.
  Totals running_{0, 0};
  Matrix anchors_;
  bool measured_ = false;
  bool fresh_ = false;
  std::vector<double> peak_masses_;
  std::vector<double> peak_sums_;
  double peak_squares_ = 0;
};

}  // namespace swiftmeans
#endif
