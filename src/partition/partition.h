// Labels, with each cluster's size, mass (total weight) and centre.
#ifndef SWIFTMEANS_PARTITION_PARTITION_H
#define SWIFTMEANS_PARTITION_PARTITION_H

#include "partition/sums.h"
#include "support/random.h"

namespace swiftmeans {

// A move must gain more than rounding could feign.
constexpr double kLeastGain = 1 - 0x1p-44;

// The stamps of all rows add up to a fingerprint of their labels.
inline std::uint64_t stamp(Index row, int label) {
  return mix(static_cast<std::uint64_t>(row) << 32U | static_cast<std::uint32_t>(label));
}

class Partition {
 public:
  // Averages the clusters, after refilling any that are empty.
  Partition(const Rows& rows, std::vector<int> labels, Index k, Team& team,
            Order order = Order::kInBlocks);
  // Trusts that `centers` are the means and no cluster is empty.
  Partition(const Rows& rows, std::vector<int> labels, Matrix centers, Team& team);

  [[nodiscard]] const Rows& rows() const { return *rows_; }
  [[nodiscard]] Index k() const { return length(sizes_); }
  [[nodiscard]] const std::vector<int>& labels() const { return labels_; }
  [[nodiscard]] const std::vector<int>& sizes() const { return sizes_; }
  [[nodiscard]] const std::vector<double>& masses() const { return masses_; }
  [[nodiscard]] const Matrix& centers() const { return centers_; }
  Matrix& centers() { return centers_; }
  [[nodiscard]] bool any_empty() const {
    return std::find(sizes_.begin(), sizes_.end(), 0) != sizes_.end();
  }
  // The sums behind the last average().
  [[nodiscard]] const Matrix& sums() const { return sums_; }
  // Changes with the labels, and returns to a value when they do.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

  // Leaves the centres to the caller.
  void relabel(Index row, int to) {
    const int from = labels_[row];
    const double weight = rows_->weight(row);
    labels_[row] = to;
    --sizes_[from];
    ++sizes_[to];
    masses_[from] -= weight;
    masses_[to] += weight;
    if (rows_->weighted()) peak_masses_[to] = std::max(peak_masses_[to], masses_[to]);
    fingerprint_ += stamp(row, to) - stamp(row, from);
  }

  // What passed through a cluster, in either direction.
  struct Traffic {
    std::vector<double> rows;
    std::vector<double> weights;
  };
  // The same for many rows, of which none moves twice.
  Traffic relabel(const std::vector<Move>& moves, Team& team);

  // Whether the rest of a row's cluster is so light that the row cannot be taken out of a running
  // centre. Without weights, whether the row is alone.
  [[nodiscard]] bool anchors(Index row, int cluster) const {
    return sizes_[cluster] == 1 || rows_->weight(row) > masses_[cluster] * (1 - 0x1p-30);
  }

  // Hartigan's costs per unit of weight and of squared distance: what the sum of squares gains
  // when a row joins a cluster, and what it loses when a row leaves.
  [[nodiscard]] double join_factor(Index cluster, double weight) const {
    return masses_[cluster] / (masses_[cluster] + weight);
  }
  [[nodiscard]] double stay_factor(Index cluster, double weight) const {
    return masses_[cluster] / (masses_[cluster] - weight);
  }

  // Whether so much weight has left a cluster that its running mass and centre need an average().
  [[nodiscard]] bool worn(Index cluster) const {
    return rows_->weighted() && masses_[cluster] < peak_masses_[cluster] * 0x1p-16;
  }

  // Recomputes masses and centres from the labels. Each empty cluster first
  // takes the row farthest from its own centre, with its copies; returns whether any did.
  bool average(Team& team, Order order = Order::kInBlocks);
  void set_means(const Matrix& sums);

  // From now on a cluster of equal rows has exactly that row as its centre. This starts by itself
  // where R's averaging fails: on an empty cluster, or when two centres coincide.
  void pin_uniform_clusters();

  // Gives cluster order[c] the number c.
  void renumber(const std::vector<int>& order, Team& team);

 private:
  void count(Team& team);
  void divide(Team& team, Order order);
  void refill(Team& team);
  void give_with_copies(int row, bool mixed, std::vector<int>& members, int to);
  [[nodiscard]] bool centers_coincide() const;

  const Rows* rows_;
  std::vector<int> labels_;
  std::vector<int> sizes_;
  std::vector<double> masses_;
  std::vector<double> peak_masses_;
  Matrix sums_;
  Matrix centers_;
  std::uint64_t fingerprint_ = 0;
  bool pinning_ = false;
};

}  // namespace swiftmeans
#endif
