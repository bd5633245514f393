#include "search/grow.h"

#include <map>
#include <set>

#include "search/fit.h"
#include "search/split_tests.h"

namespace swiftmeans {
namespace {

constexpr Index kStarts = 3;

// One cluster, or two to be judged as one.
struct Group {
  int first;
  int second;         // `first` again for one cluster
  std::uint64_t key;  // the sum of its rows' hashes
};

struct Verdict {
  bool mixed = false;
  Proposal proposal;
};

std::vector<Group> clusters_of(const Partition& partition) {
  std::vector<Group> groups(partition.k());
  for (int c = 0; c < partition.k(); ++c) groups[c] = {c, c, 0};
  for (Index i = 0; i < partition.rows().n(); ++i) groups[partition.labels()[i]].key += mix(i + 1);
  return groups;
}

// Each cluster with its nearest neighbour.
std::vector<Group> neighbours_of(const Partition& partition, const std::vector<Group>& clusters) {
  const Matrix& centers = partition.centers();
  std::vector<Group> pairs;
  for (int c = 0; c < partition.k(); ++c) {
    std::pair nearest(kInfinity, c);
    for (int other = 0; other < partition.k(); ++other) {
      if (other == c) continue;
      nearest =
          std::min(nearest, {squared_distance(centers[c], centers[other], centers.cols()), other});
    }
    pairs.push_back({c, nearest.second, clusters[c].key + clusters[nearest.second].key});
  }
  return pairs;
}

std::vector<double> mean_of(const Partition& partition, const Group& group) {
  const Matrix& centers = partition.centers();
  const std::vector<double>& masses = partition.masses();
  std::vector<double> mean(centers[group.first], centers[group.first + 1]);
  add_difference(mean.data(), centers[group.second], centers[group.first],
                 masses[group.second] / (masses[group.first] + masses[group.second]),
                 centers.cols());
  return mean;
}

// A split changes few clusters, so verdicts are kept. Each depends only on its group's rows.
class Judge {
 public:
  Judge(const GrowOptions& options, Steps steps, const Random& random, Team& team)
      : critical_(options.critical), steps_(std::move(steps)), random_(random), team_(team) {}

  void hear(const Partition& partition, const std::vector<Group>& groups) {
    std::vector<std::pair<Group, Verdict*>> cases;
    for (const Group& group : groups) {
      const auto [entry, is_new] = verdicts_.try_emplace(group.key);
      if (is_new) cases.emplace_back(group, &entry->second);
    }
    const Rows& rows = partition.rows();
    team_.run(length(cases), rows.n() * (rows.d() + 8) * 16, [&](Index number, Index /*worker*/) {
      Team alone(1, team_.watch());
      *cases[number].second = decide(partition, cases[number].first, alone);
    });
  }

  // For a group that has been heard.
  [[nodiscard]] const Verdict& verdict(const Group& group) const { return verdicts_.at(group.key); }

 private:
  Verdict decide(const Partition& partition, const Group& group, Team& team) const {
    std::vector<int> members;
    for (int i = 0; i < partition.rows().n(); ++i) {
      const int label = partition.labels()[i];
      if (label == group.first || label == group.second) members.push_back(i);
    }
    const Rows rows = partition.rows().subset(members);
    const Random stream = random_.branch(static_cast<Index>(group.key >> 34U));
    Proposal proposal =
        propose_split(rows, mean_of(partition, group).data(), kStarts, stream.branch(0), team);
    if (proposal.centers.rows() == 0) return {};
    const bool has_neighbours = rows.n() < partition.rows().n();
    const bool mixed = is_mixed(rows, proposal, has_neighbours, stream.branch(1), team);
    return {mixed, std::move(proposal)};
  }

  // A neighbour cuts off a normal group's tail, which enough rows reveal, and the pieces of a split
  // would then be less normal still. So a slight failure also needs the evidence of groups within.
  bool is_mixed(const Rows& rows, const Proposal& proposal, bool has_neighbours,
                const Random& random, Team& team) const {
    if (critical_) {
      const Normality normality = test_normality(rows, steps_, *critical_, random, team);
      if (normality != Normality::kFailsSlightly || !has_neighbours)
        return normality != Normality::kPasses;
    }
    return splitting_improves_bic(rows, steps_, proposal, random, team);
  }

  std::optional<double> critical_;
  Steps steps_;
  Random random_;
  Team& team_;
  std::map<std::uint64_t, Verdict> verdicts_;
};

Matrix after_merging(const Partition& partition, const Group& pair) {
  Matrix centers = partition.centers();
  centers.set_row(pair.first, mean_of(partition, pair).data());
  std::vector<int> kept = sequence(0, partition.k());
  kept.erase(kept.begin() + pair.second);
  return centers.take(kept);
}

Matrix after_splitting(const Partition& partition, int cluster, const Matrix& halves) {
  std::vector<int> kept = sequence(0, partition.k());
  kept.push_back(cluster);
  Matrix centers = partition.centers().take(kept);
  centers.set_row(cluster, halves[0]);
  centers.set_row(partition.k(), halves[1]);
  return centers;
}

}  // namespace

// A split may cut through a true group, whose pieces would then fail in their turn. So neighbours
// that pass as one are merged first: no pair twice, and max_k times at most, which ends any cycle.
Growth grow(const Rows& rows, const GrowOptions& options, const Random& random, Team& team) {
  const Index limit = options.max_iterations;
  const FitOptions first{options.min_k, Algorithm::kAuto, limit, 1, {}, "greedy", 2, 1};
  Fit fit = fit_kmeans(rows, first, random.branch(0), team);
  Judge judge(options, rounding_steps(rows, random.branch(2)), random.branch(1), team);
  std::set<std::uint64_t> merged;
  while (true) {
    const Partition& partition = fit.partition;
    const std::vector<Group> clusters = clusters_of(partition);
    if (partition.k() > options.min_k && length(merged) < options.max_k) {
      const std::vector<Group> pairs = neighbours_of(partition, clusters);
      judge.hear(partition, pairs);
      const auto pair = std::find_if(pairs.begin(), pairs.end(), [&](const Group& group) {
        return !judge.verdict(group).mixed && merged.count(group.key) == 0;
      });
      if (pair != pairs.end()) {
        merged.insert(pair->key);
        fit = descend(rows, after_merging(partition, *pair), limit, team);
        continue;
      }
    }
    judge.hear(partition, clusters);
    const auto rank = [&](const Group& group) {
      return std::pair(judge.verdict(group).mixed, judge.verdict(group).proposal.gain);
    };
    const Group& worst =
        *std::max_element(clusters.begin(), clusters.end(),
                          [&](const Group& a, const Group& b) { return rank(a) < rank(b); });
    const Verdict& verdict = judge.verdict(worst);
    if (!verdict.mixed || partition.k() >= options.max_k) return {std::move(fit), verdict.mixed};
    fit = descend(rows, after_splitting(partition, worst.first, verdict.proposal.centers), limit,
                  team);
  }
}

}  // namespace swiftmeans
