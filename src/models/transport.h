// The cheapest assignment of rows to centres under limits on the clusters' sizes.
//
// This is a minimum-cost flow, solved by successive shortest paths on the clusters alone. Each
// cluster has a price, and each row lies where its cost plus that price is least. A cluster has a
// quota within its limits: the greatest if its price is above the hub's, the least if below. Once
// every cluster holds its quota, the prices prove the assignment optimal. They also start the next
// assignment, which then moves few rows.
#ifndef SWIFTMEANS_MODELS_TRANSPORT_H
#define SWIFTMEANS_MODELS_TRANSPORT_H

#include "data/rows.h"
#include "kernel/center_table.h"

namespace swiftmeans {

// By cluster, in rows.
struct SizeLimits {
  std::vector<int> least;
  std::vector<int> most;

  // From limits of at least 1 on `n` rows, those on a `sample` of k rows or more.
  [[nodiscard]] SizeLimits scaled(Index n, Index sample) const;
};

class Transport {
 public:
  // Some assignment of the rows meets the limits.
  Transport(const Rows& rows, SizeLimits limits, Team& team);

  // A row costs its weight times its squared distance. Returns the total.
  double assign(const Matrix& centers);
  [[nodiscard]] const std::vector<int>& labels() const { return labels_; }

 private:
  // What a row would add to the cost by moving, and the row.
  using Offer = std::pair<double, int>;
  // The offers of one cluster's rows to go to another: a heap, in which rows that left linger.
  struct Edge {
    int to;
    double least;  // no offer is lower, so most searches need not read the heap
    std::vector<Offer> offers;
  };
  // How the search reached a node: by moving `row` or, if that is negative, a unit of quota.
  struct Step {
    double distance = kInfinity;
    int from = -1;
    int row = -1;
    bool settled = false;
  };

  [[nodiscard]] int hub() const { return k_; }
  void measure(Index row, double* values, double* costs) const;
  void guess_prices(const Matrix& centers);
  void reset_prices();
  double balance();
  void scan();
  Index count_excess();
  void list_offers(Index count);
  void offer(int row, double* scratch);
  int find_path();
  void reach_from(int node);
  void push_along(int end);

  const Rows& rows_;
  Team& team_;
  int k_;
  SizeLimits limits_;
  CenterTable centers_;

  std::vector<int> labels_;
  std::vector<double> costs_;  // by row, in its own cluster
  std::vector<double> leads_;  // by row: how much dearer its next best cluster was in scan()
  std::vector<int> quotas_;
  std::vector<double> prices_;  // these three by cluster, and then the hub
  std::vector<Index> excess_;
  std::vector<Step> steps_;
  double horizon_ = 0;  // no longer path is of use to the search

  // Only cheap moves are offered. At today's prices, any other costs more than slack_.
  std::vector<std::vector<Edge>> edges_;
  double window_ = 0;  // the slack when they were listed
  double slack_ = 0;
  std::unique_ptr<Rows> sample_;
  std::unique_ptr<Transport> draft_;              // of the sample, if the rows are many
  std::vector<std::pair<double, int>> frontier_;  // a heap of distances and nodes
  std::vector<double> scratch_;                   // a row, and then its costs
};

}  // namespace swiftmeans
#endif
