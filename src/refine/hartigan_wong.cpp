// Hartigan and Wong (1979). Each row has a home cluster and a runner-up. An optimal-transfer pass
// offers it the live clusters; the quick-transfer stage offers it only the runner-up, and bounds
// prove for most rows that it would refuse.
#include "refine/drift.h"
#include "refine/refine.h"
#include "refine/stopping.h"

namespace swiftmeans {
namespace {

struct TwoNearest {
  std::vector<int> home;
  std::vector<int> runner_up;
};

TwoNearest two_nearest(const Rows& rows, const Matrix& centers, Team& team) {
  const CenterTable table(rows.kernels(), centers);
  TwoNearest found{std::vector<int>(rows.n()), std::vector<int>(rows.n())};
  team.run_blocks(rows.n(), kBlockRows, table.padded() * rows.d() / 4,
                  [&](Index first, Index last) {
                    std::vector<double> row(rows.d());
                    std::vector<double> distances(table.padded());
                    std::vector<int> scratch(table.padded());
                    for (Index i = first; i < last; ++i) {
                      rows.read(i, row.data());
                      table.distances(row.data(), distances.data());
                      found.home[i] = table.nearest(distances.data(), scratch.data());
                      distances[found.home[i]] = kInfinity;
                      found.runner_up[i] = table.nearest(distances.data(), scratch.data());
                    }
                  });
  return found;
}

class Transfers {
 public:
  Transfers(Partition& partition, std::vector<int> runner_up, Team& team)
      : partition_(partition),
        rows_(partition.rows()),
        team_(team),
        n_(rows_.n()),
        runner_up_(std::move(runner_up)),
        bounds_(n_, {kInfinity, 0}),
        clusters_(partition.k(), {0, 0, -n_, n_}),
        table_(rows_.kernels(), partition.centers()),
        drift_(partition.centers()),
        least_join_(table_.padded(), 1),
        row_(rows_.d()),
        distances_(table_.padded()),
        close_(table_.padded()) {
    for (Index c = 0; c < partition.k(); ++c) track(c);
    // A refill, or starts too far away to tell apart, can leave a row with no distinct runner-up.
    for (Index i = 0; i < n_; ++i) {
      if (runner_up_[i] == partition.labels()[i]) runner_up_[i] = runner_up_[i] == 0 ? 1 : 0;
    }
  }

  // Returns false once n visits in a row have moved nothing.
  bool optimal_pass() {
    set_landmarks();
    for (Index i = 0; i < n_; ++i, ++visit_, ++optimal_visit_) {
      if (i % 256 == 0) team_.watch().check();
      ++quiet_;
      if (!partition_.anchors(i, partition_.labels()[i])) offer_live_clusters(i);
      if (quiet_ == n_) return false;
    }
    return true;
  }

  void quick_stage() {
    CycleGuard guard(32);
    // The stage ends n visits after its last move.
    for (Index end = visit_ + n_; visit_ < end;) {
      set_landmarks();
      const Index start = visit_;
      for (Index i = next_doubtful(0, std::min(n_, end - start)); i < std::min(n_, end - start);
           i = next_doubtful(i + 1, std::min(n_, end - start))) {
        visit_ = start + i;
        if (offer_runner_up(i)) end = visit_ + 1 + n_;
      }
      visit_ = std::min(start + n_, end);
      team_.watch().check();
      if (guard.cycling(partition_)) return;
    }
  }

 private:
  struct Cluster {
    double odometer;
    double mass;
    Index touched_at;  // on the clock of all visits
    Index live_until;  // on the clock of optimal-transfer visits
  };
  // home + odometer >= the distance to the home centre; runner_up - odometer <= that to the other.
  struct Bounds {
    double home;
    double runner_up;
  };

  void offer_live_clusters(Index i) {
    const int home = partition_.labels()[i];
    const double weight = rows_.weight(i);
    rows_.read(i, row_.data());
    table_.distances(row_.data(), distances_.data());
    const int runner_up = runner_up_[i];
    int candidate = runner_up;
    double cost = distances_[candidate] * partition_.join_factor(candidate, weight);
    const Index count =
        rows_.kernels().list_within(distances_.data(), least_join_.data(), table_.padded(),
                                    cost * Drift::kSlack, close_.data());
    const bool home_is_live = live(home);
    for (Index j = 0; j < count; ++j) {
      const int c = close_[j];
      if (c == home || c == runner_up || !(home_is_live || live(c))) continue;
      const double join = partition_.join_factor(c, weight);
      if (distances_[c] < cost / join) {
        candidate = c;
        cost = distances_[c] * join;
      }
    }
    runner_up_[i] = candidate;
    set_bounds(i, distances_[home], distances_[candidate]);
    if (cost < distances_[home] * partition_.stay_factor(home, weight)) move(i);
  }

  // The first row in [i, end) that might gain from its runner-up, or `end`.
  [[nodiscard]] Index next_doubtful(Index i, Index end) const {
    const int* homes = partition_.labels().data();
    for (; i < end; ++i) {
      const Cluster& home = clusters_[homes[i]];
      const Cluster& other = clusters_[runner_up_[i]];
      const double weight = rows_.weight(i);
      const double upper = bounds_[i].home + home.odometer;
      const double lower = bounds_[i].runner_up - other.odometer;
      if (!(lower * std::abs(lower) * (other.mass * (home.mass - weight)) >
            upper * upper * (home.mass * (other.mass + weight))))
        break;
    }
    return i;
  }

  bool offer_runner_up(Index i) {
    if (++offers_ % 4096 == 0) team_.watch().check();
    const int home = partition_.labels()[i];
    const int other = runner_up_[i];
    const Index touched_at = std::max(clusters_[home].touched_at, clusters_[other].touched_at);
    if (visit_ - touched_at >= n_ || partition_.anchors(i, home)) return false;
    const double weight = rows_.weight(i);
    rows_.read(i, row_.data());
    const Matrix& centers = partition_.centers();
    const Pair distances = ordered_distances(row_.data(), centers[home], centers[other], rows_.d());
    set_bounds(i, distances[0], distances[1]);
    const double saving = distances[0] * partition_.stay_factor(home, weight);
    if (!(distances[1] < saving / partition_.join_factor(other, weight))) return false;
    move(i);
    return true;
  }

  // Row i, which is in row_, trades home and runner-up.
  void move(Index i) {
    const int from = partition_.labels()[i];
    const int to = runner_up_[i];
    pull(from, -rows_.weight(i));
    pull(to, rows_.weight(i));
    partition_.relabel(i, to);
    runner_up_[i] = from;
    bounds_[i] = {kInfinity, 0};
    quiet_ = 0;
    if (partition_.worn(from)) {
      partition_.average(team_);
      for (Index c = 0; c < partition_.k(); ++c) track(c);
    }
    for (const int c : {from, to}) {
      track(c);
      clusters_[c].touched_at = visit_;
      clusters_[c].live_until = optimal_visit_ + n_;
    }
  }

  void pull(Index c, double weight) {
    const double mass = partition_.masses()[c];
    update_row(partition_.centers()[c], row_.data(), rows_.d(),
               [=](auto center, auto x) { return (center * mass + weight * x) / (mass + weight); });
  }

  void track(Index c) {
    table_.set(c, partition_.centers()[c]);
    drift_.moved(c, partition_.centers()[c]);
    clusters_[c].odometer = drift_.odometer(c);
    clusters_[c].mass = partition_.masses()[c];
    least_join_[c] = partition_.join_factor(c, rows_.heaviest());
  }

  // Odometers keep their readings: the stray becomes a step.
  void set_landmarks() { drift_.set_landmarks(partition_.centers()); }

  void set_bounds(Index i, double to_home, double to_runner_up) {
    bounds_[i] = {std::sqrt(to_home) * Drift::kSlack - drift_.mark(partition_.labels()[i]),
                  std::sqrt(to_runner_up) + drift_.mark(runner_up_[i])};
  }

  [[nodiscard]] bool live(Index c) const { return optimal_visit_ < clusters_[c].live_until; }

  Partition& partition_;
  const Rows& rows_;
  Team& team_;
  Index n_;
  std::vector<int> runner_up_;
  std::vector<Bounds> bounds_;
  std::vector<Cluster> clusters_;
  CenterTable table_;
  Drift drift_;
  std::vector<double> least_join_;
  std::vector<double> row_;
  std::vector<double> distances_;
  std::vector<int> close_;
  Index visit_ = 0;
  Index optimal_visit_ = 0;
  Index quiet_ = 0;
  Index offers_ = 0;
};

}  // namespace

Fit hartigan_wong(const Rows& rows, const Matrix& start, Index max_iterations, Team& team) {
  TwoNearest nearest = two_nearest(rows, start, team);
  Partition partition(rows, std::move(nearest.home), start.rows(), team, Order::kAsInR);
  Transfers transfers(partition, std::move(nearest.runner_up), team);
  CycleGuard guard(4);
  Index iteration = 0;
  bool converged = false;
  while (!converged && ++iteration <= max_iterations) {
    converged = !transfers.optimal_pass();
    if (!converged) transfers.quick_stage();
    // With two clusters the runner-up is the only choice, so the quick stage has seen everything.
    converged = converged || partition.k() == 2 || guard.cycling(partition);
    report("Hartigan-Wong", iteration, partition, team);
  }
  partition.average(team, Order::kAsInR);
  return {std::move(partition), iteration, converged};
}

}  // namespace swiftmeans
