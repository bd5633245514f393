#include "search/survey.h"

#include "partition/squares.h"

namespace swiftmeans {
namespace {

// Clusters that are refined at each end of a swap.
constexpr Index kNeighbours = 12;

// The first rank comes up with probability count^(-1/3).
Index early_rank(Index count, Random& random) {
  const double u = random.uniform();
  return static_cast<Index>(u * u * u * static_cast<double>(count));
}

}  // namespace

Survey::Survey(Partition& partition, Team& team)
    : partition_(&partition),
      members_(group_rows(partition.labels(), partition.k(), team)),
      distances_(own_distances(partition.rows(), partition.labels(), partition.centers(), team)),
      squares_(partition.k()),
      merging_costs_(partition.k()),
      cheapest_first_(sequence(0, partition.k())),
      loosest_first_(cheapest_first_) {
  measure(sequence(0, partition.k()), team);
}

Swap Survey::propose(bool eager, Random& random) const {
  const Index k = partition_->k();
  const int cluster =
      cheapest_first_[!eager && random.uniform() < 0.3 ? random.below(k) : early_rank(k, random)];
  Index target = loosest_first_[early_rank(k, random)];
  if (!eager || squares_[target] == 0) target = random.pick(squares_);
  const std::vector<int>& members = members_[target];
  const auto share = [&](Index i) {
    return partition_->rows().weight(members[i]) * distances_[members[i]];
  };
  return {cluster, members[random.pick(length(members), squares_[target], share)]};
}

std::vector<int> Survey::neighbourhood(const Swap& swap, const double* row) const {
  const Matrix& centers = partition_->centers();
  const Index k = centers.rows();
  std::vector<int> clusters;
  if (k <= kNeighbours) {
    clusters = sequence(0, k);
  } else {
    clusters = {swap.cluster, partition_->labels()[swap.row]};
    std::vector<std::pair<double, int>> ranked(k);
    for (const double* site : {row, centers[swap.cluster]}) {
      for (int c = 0; c < k; ++c)
        ranked[c] = {partition_->rows().math().distance2(site, centers[c], centers.cols()), c};
      std::nth_element(ranked.begin(), ranked.begin() + kNeighbours, ranked.end());
      for (Index i = 0; i < kNeighbours; ++i) clusters.push_back(ranked[i].second);
    }
    std::sort(clusters.begin(), clusters.end());
    clusters.erase(std::unique(clusters.begin(), clusters.end()), clusters.end());
  }
  std::iter_swap(clusters.begin(), std::find(clusters.begin(), clusters.end(), swap.cluster));
  return clusters;
}

void Survey::apply(const Change& change, Team& team) {
  for (Index c = 0; c < length(change.clusters); ++c) {
    members_[change.clusters[c]].clear();
    partition_->centers().set_row(change.clusters[c], change.centers[c]);
  }
  for (Index i = 0; i < length(change.members); ++i) {
    const int row = change.members[i];
    const int label = change.clusters[change.labels[i]];
    if (label != partition_->labels()[row]) partition_->relabel(row, label);
    members_[label].push_back(row);
    distances_[row] = change.distances[i];
  }
  measure(change.clusters, team);
}

void Survey::measure(const std::vector<int>& clusters, Team& team) {
  const Rows& rows = partition_->rows();
  team.run(length(clusters), length(clusters) * partition_->k() * rows.d(),
           [&](Index i, Index /*worker*/) {
             const int c = clusters[i];
             double squares = 0;
             for (const int row : members_[c]) squares += rows.weight(row) * distances_[row];
             squares_[c] = squares;
             merging_costs_[c] = merging_cost(c);
           });
  total_ = std::accumulate(squares_.begin(), squares_.end(), 0.0);
  std::sort(cheapest_first_.begin(), cheapest_first_.end(), [&](int a, int b) {
    return std::pair(merging_costs_[a], a) < std::pair(merging_costs_[b], b);
  });
  std::sort(loosest_first_.begin(), loosest_first_.end(), [&](int a, int b) {
    return std::pair(coarse(squares_[a]), a) > std::pair(coarse(squares_[b]), b);
  });
}

// What the sum of squares gains when the cluster joins the best other one (Ward 1963).
double Survey::merging_cost(Index c) const {
  const Matrix& centers = partition_->centers();
  const double mass = partition_->masses()[c];
  double least = kInfinity;
  for (Index other = 0; other < centers.rows(); ++other) {
    if (other == c) continue;
    const double gap =
        partition_->rows().math().distance2(centers[c], centers[other], centers.cols());
    least = std::min(least, swiftmeans::merging_cost(gap, mass, partition_->masses()[other]));
  }
  return least;
}

}  // namespace swiftmeans
