// The search's current partition, with what it takes to propose a swap.
#ifndef SWIFTMEANS_SEARCH_SURVEY_H
#define SWIFTMEANS_SEARCH_SURVEY_H

#include "partition/partition.h"

namespace swiftmeans {

// The centre of `cluster` moves to `row`.
struct Swap {
  int cluster;
  int row;
};

// Some clusters, their rows, and a better way to divide those rows among them.
struct Change {
  std::vector<int> clusters;
  std::vector<int> members;
  std::vector<int> labels;  // by member, as places in `clusters`
  Matrix centers;
  std::vector<double> distances;  // by member, squared
};

class Survey {
 public:
  Survey(Partition& partition, Team& team);

  [[nodiscard]] const Partition& partition() const { return *partition_; }
  [[nodiscard]] const std::vector<int>& members(Index c) const { return members_[c]; }
  // Squared, to the row's own centre.
  [[nodiscard]] double distance(Index row) const { return distances_[row]; }
  [[nodiscard]] double squares(Index c) const { return squares_[c]; }
  [[nodiscard]] double total() const { return total_; }

  // Favours centres that are cheap to lose and rows that are badly fitted, but may be any swap.
  // An `eager` one aims at the loosest clusters. The total must be positive.
  Swap propose(bool eager, Random& random) const;

  // The clusters near either end of a swap, which starts with the swapped one.
  [[nodiscard]] std::vector<int> neighbourhood(const Swap& swap, const double* row) const;

  void apply(const Change& change, Team& team);

 private:
  void measure(const std::vector<int>& clusters, Team& team);
  [[nodiscard]] double merging_cost(Index c) const;

  Partition* partition_;
  std::vector<std::vector<int>> members_;
  std::vector<double> distances_;
  std::vector<double> squares_;
  std::vector<double> merging_costs_;  // as of each cluster's last change
  std::vector<int> cheapest_first_;
  std::vector<int> loosest_first_;
  double total_ = 0;
};

}  // namespace swiftmeans
#endif
