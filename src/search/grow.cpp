#include "search/grow.h"

#include <iterator>
#include <map>
#include <set>

#include "search/fit.h"
#include "search/split_tests.h"
#include "support/passes.h"

namespace swiftmeans {
namespace {

constexpr Index kStarts = 3;

using Members = std::vector<std::vector<int>>;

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

std::vector<Group> clusters_of(const Members& members, Index n, Team& team) {
  std::vector<Group> groups(members.size());
  team.run(length(groups), 4 * n, [&](Index c, Index /*worker*/) {
    std::uint64_t key = 0;
    for (const int row : members[c]) key += mix(row + 1);
    groups[c] = {static_cast<int>(c), static_cast<int>(c), key};
  });
  return groups;
}

// Each cluster with its nearest neighbour.
std::vector<Group> neighbours_of(const Partition& partition, const std::vector<Group>& clusters,
                                 Team& team) {
  const Matrix& centers = partition.centers();
  const Index k = partition.k();
  std::vector<Group> pairs = clusters;
  team.run(k, k * k * centers.cols(), [&](Index c, Index /*worker*/) {
    std::pair nearest(kInfinity, pairs[c].first);
    for (int other = 0; other < k; ++other) {
      if (other == c) continue;
      nearest =
          std::min(nearest, {squared_distance(centers[c], centers[other], centers.cols()), other});
    }
    pairs[c].second = nearest.second;
    pairs[c].key += clusters[nearest.second].key;
  });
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

  void hear(const Partition& partition, const Members& members, const std::vector<Group>& groups) {
    std::vector<std::pair<Group, Verdict*>> cases;
    for (const Group& group : groups) {
      const auto [entry, is_new] = verdicts_.try_emplace(group.key);
      if (is_new) cases.emplace_back(group, &entry->second);
    }
    std::vector<Index> work(cases.size());
    for (Index i = 0; i < length(cases); ++i) {
      const Group& group = cases[i].first;
      const Index size = length(members[group.first]) + length(members[group.second]);
      work[i] = size * (partition.rows().d() + 8) * 16;
    }
    run_jobs(work, team_, [&](Index i, Team& own) {
      *cases[i].second = decide(partition, members, cases[i].first, own);
    });
  }

  // For a group that has been heard.
  [[nodiscard]] const Verdict& verdict(const Group& group) const { return verdicts_.at(group.key); }

 private:
  Verdict decide(const Partition& partition, const Members& members, const Group& group,
                 Team& team) const {
    const std::vector<int>& first = members[group.first];
    const std::vector<int>& second = members[group.second];
    std::vector<int> both;
    both.reserve(first.size() + second.size());
    std::set_union(first.begin(), first.end(), second.begin(), second.end(),
                   std::back_inserter(both));
    const Rows rows = partition.rows().subset(both);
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
    const Members members = group_rows(partition.labels(), partition.k(), team);
    const std::vector<Group> clusters = clusters_of(members, rows.n(), team);
    if (partition.k() > options.min_k && length(merged) < options.max_k) {
      const std::vector<Group> pairs = neighbours_of(partition, clusters, team);
      judge.hear(partition, members, pairs);
      const auto pair = std::find_if(pairs.begin(), pairs.end(), [&](const Group& group) {
        return !judge.verdict(group).mixed && merged.count(group.key) == 0;
      });
      if (pair != pairs.end()) {
        merged.insert(pair->key);
        fit = descend(rows, after_merging(partition, *pair), limit, team);
        continue;
      }
    }
    judge.hear(partition, members, clusters);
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
