#include "search/swaps.h"

#include <map>
#include <optional>

#include "partition/squares.h"
#include "refine/hartigan.h"
#include "refine/stopping.h"
#include "search/tune.h"

namespace swiftmeans {
namespace {

struct Swap {
  int cluster;
  int row;
};

// Some clusters, their rows, and a better way to divide those rows among them.
struct Change {
  std::vector<int> clusters;
  std::vector<int> members;
  std::vector<int> labels;
  Matrix centers;
  std::vector<double> distances;
};

struct Trial {
  double work = 0;
  std::optional<Change> change;
};

class Incumbent {
 public:
  Incumbent(Partition& partition, Team& team)
      : partition_(partition), rows_(partition.rows()), team_(team) {
    survey_all();
  }

  void survey_all() {
    distances_ = own_distances(rows_, partition_.labels(), partition_.centers(), team_);
    members_ = members_of(partition_.labels(), partition_.k());
    squares_.resize(partition_.k());
    losses_.resize(partition_.k());
    survey(sequence(0, partition_.k()));
  }

  void survey(const std::vector<int>& clusters) {
    const Matrix& centers = partition_.centers();
    const auto& masses = partition_.masses();
    for (const int c : clusters) {
      squares_[c] = 0;
      for (const int row : members_[c]) squares_[c] += rows_.weight(row) * distances_[row];
      losses_[c] = kInfinity;
      for (Index o = 0; o < partition_.k(); ++o) {
        if (o == c) continue;
        losses_[c] = std::min(losses_[c], squared_distance(centers[c], centers[o], rows_.d()) *
                                              masses[c] * partition_.join_factor(o, masses[c]));
      }
    }
    by_loss_ = sequence(0, partition_.k());
    std::stable_sort(by_loss_.begin(), by_loss_.end(),
                     [&](int a, int b) { return losses_[a] < losses_[b]; });
  }

  double total() const { return std::accumulate(squares_.begin(), squares_.end(), 0.0); }

  Swap propose(Index number, Random& random) const {
    const Index k = partition_.k();
    const double u = random.uniform();
    const double v = random.uniform();
    const int cluster = by_loss_[static_cast<Index>((v < tune("PU", 0.3) ? u : u * u * u) *
                                                    static_cast<double>(k))];
    (void)number;
    Index target = random.pick(squares_);
    for (int t = 1; t < tune("TOUR", 1); ++t) {
      Index o = random.pick(squares_);
      if (squares_[o] > squares_[target]) target = o;
    }
    const std::vector<int>& members = members_[target];
    const Index at = random.pick(length(members), squares_[target], [&](Index i) {
      return rows_.weight(members[i]) * distances_[members[i]];
    });
    return {cluster, members[at]};
  }

  std::vector<int> neighbourhood(const Swap& swap, const double* point) const {
    const Index k = partition_.k();
    const auto m = static_cast<Index>(tune("NB", 10));
    if (k <= m) return sequence(0, k);
    std::vector<int> clusters{swap.cluster, partition_.labels()[swap.row]};
    std::vector<std::pair<double, int>> ranked(k);
    for (const double* site :
         {point, static_cast<const double*>(partition_.centers()[swap.cluster])}) {
      for (int c = 0; c < k; ++c)
        ranked[c] = {squared_distance(site, partition_.centers()[c], rows_.d()), c};
      std::nth_element(ranked.begin(), ranked.begin() + m, ranked.end());
      for (Index i = 0; i < m; ++i) clusters.push_back(ranked[i].second);
    }
    std::sort(clusters.begin(), clusters.end());
    clusters.erase(std::unique(clusters.begin(), clusters.end()), clusters.end());
    return clusters;
  }

  Trial attempt(Index number, Random random, Team& alone) const {
    const Swap swap = propose(number, random);
    const Matrix point = rows_.take({swap.row});
    Change change;
    change.clusters = neighbourhood(swap, point[0]);
    const Index k = length(change.clusters);
    double before = 0;
    for (const int c : change.clusters) {
      change.members.insert(change.members.end(), members_[c].begin(), members_[c].end());
      before += squares_[c];
    }
    const Rows rows = rows_.subset(change.members);
    Matrix centers = partition_.centers().take(change.clusters);
    const Index swapped = std::find(change.clusters.begin(), change.clusters.end(), swap.cluster) -
                          change.clusters.begin();
    centers.set_row(swapped, point[0]);
    Assigner assigner(rows, centers);
    assigner.start(alone);

    // Sums of offsets from the swapped centres give the new means and the change in one sweep.
    std::vector<int> labels = assigner.labels();
    Matrix offsets(k, rows.d());
    std::vector<double> row(rows.d());
    double excess = 0;
    Index i = 0;
    for (int c = 0; c < k; ++c) {
      for (const int member : members_[change.clusters[c]]) {
        const int to = labels[i];
        if (to != c || c == swapped) {
          const double w = rows.weight(i);
          rows.read(i, row.data());
          excess += w * (squared_distance(row.data(), centers[to], rows.d()) - distances_[member]);
          add_difference(offsets[to], row.data(), centers[to], w, rows.d());
          if (c != swapped) add_difference(offsets[c], row.data(), centers[c], -w, rows.d());
        }
        ++i;
      }
    }
    Partition partition(rows, std::move(labels), std::move(centers));
    Trial trial;
    trial.work = static_cast<double>(rows.n());
    for (Index c = 0; c < k; ++c) {
      if (partition.sizes()[c] == 0) return trial;
      const double mass = partition.masses()[c];
      for (Index j = 0; j < rows.d(); ++j) {
        partition.centers()[c][j] += offsets[c][j] / mass;
        excess -= square(offsets[c][j]) / mass;
      }
    }
    Hartigan hartigan(partition, assigner, alone);
    const double enough = -1e-9 * before;
    for (Index pass = 1; pass <= 200; ++pass) {
      const double gain = hartigan.pass();
      excess -= gain;
      trial.work += static_cast<double>(rows.n());
      alone.watch().count_pass();
      if (gain == 0 || excess > gain * (tune("AB", 4) + tune("ABP", 1) * pass)) break;
      if (gain < before * tune("TOL", 1e-6)) break;
    }
    if (excess >= enough) return trial;
    partition.average(alone);
    change.distances = own_distances(rows, partition.labels(), partition.centers(), alone);
    double after = 0;
    for (Index r = 0; r < rows.n(); ++r) after += rows.weight(r) * change.distances[r];
    if (after - before >= enough) return trial;
    change.labels = partition.labels();
    change.centers = partition.centers();
    trial.change = std::move(change);
    return trial;
  }

  void accept(const Change& change) {
    for (Index c = 0; c < length(change.clusters); ++c) {
      members_[change.clusters[c]].clear();
      partition_.centers().set_row(change.clusters[c], change.centers[c]);
    }
    for (Index i = 0; i < length(change.members); ++i) {
      const int row = change.members[i];
      const int label = change.clusters[change.labels[i]];
      if (label != partition_.labels()[row]) partition_.relabel(row, label);
      members_[label].push_back(row);
      distances_[row] = change.distances[i];
    }
    survey(change.clusters);
  }

  Partition& partition_;
  const Rows& rows_;
  Team& team_;
  std::vector<std::vector<int>> members_;
  std::vector<double> distances_;
  std::vector<double> squares_;
  std::vector<double> losses_;
  std::vector<int> by_loss_;
};

}  // namespace

void search_swaps(Partition& partition, double effort, const Random& random, Team& team) {
  const Rows& rows = partition.rows();
  const auto k = static_cast<double>(partition.k());
  const double swaps = effort * (tune("S0", 0) + tune("S1", 20) * k);
  const double work = effort * std::max(tune("W0", 300) * static_cast<double>(rows.n()),
                                        tune("W1", 2e8) / static_cast<double>(rows.d() + 16));
  Incumbent incumbent(partition, team);
  Index done = 0;
  double spent = 0;
  Index accepted = 0;
  Index total_accepted = 0;
  while (done < swaps && spent < work && incumbent.total() > 0) {
    std::map<Index, Trial> trials;
    std::mutex mutex;
    Index next = done;
    double claimed = spent;
    bool found = false;
    team.run(team.size(), static_cast<Index>(swaps) * rows.n() * 10, [&](Index, Index) {
      Team alone(1, team.watch());
      for (;;) {
        Index number = 0;
        {
          const std::lock_guard<std::mutex> lock(mutex);
          if (found || next >= swaps || claimed >= work) return;
          number = next++;
        }
        Trial trial = incumbent.attempt(number, random.branch(number), alone);
        const std::lock_guard<std::mutex> lock(mutex);
        claimed += trial.work;
        found = found || trial.change;
        trials.emplace(number, std::move(trial));
      }
    });
    for (const auto& [number, trial] : trials) {
      if (spent >= work) break;
      done = number + 1;
      spent += trial.work;
      if (!trial.change) continue;
      incumbent.accept(*trial.change);
      ++total_accepted;
      if (length(trial.change->clusters) < partition.k() && ++accepted >= k * tune("POL", 0.1)) {
        accepted = 0;
        const Fit fit = polish(rows, partition, tune("POLIT", 10), team);
        spent += fit.iterations * rows.n();
        partition = fit.partition;
        incumbent.survey_all();
      }
      if (team.watch().tracing()) team.watch().trace("swap", done, incumbent.total());
      break;
    }
  }
  if (tune("V", 0) > 0)
    fprintf(stderr, "swaps %ld accepted %ld passes %.0f\n", done, total_accepted, spent / rows.n());
}

}  // namespace swiftmeans
