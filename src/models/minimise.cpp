#include "models/minimise.h"

#include "partition/squares.h"
#include "seed/seed.h"

namespace swiftmeans {
namespace {

// Trials run in rounds of a fixed size, so the number of threads changes nothing.
constexpr Index kRound = 4;
constexpr Index kSamples = 5;

class Search {
 public:
  Search(const Objective& objective, const Rows& rows, Matrix start, Index max_iterations,
         Team& team)
      : objective_(objective),
        rows_(rows),
        max_iterations_(max_iterations),
        team_(team),
        best_(objective.descend(rows, std::move(start), {max_iterations}, team)) {}

  // `start(number, team)` returns centres.
  template <class Start>
  void restart(Index count, const Start& start) {
    for (Index done = 0; done < count; done += kRound) play_round(done, count, start);
  }

  void try_swaps(Index count, const Random& random) {
    bool changed = true;
    for (Index done = 0; done < count && improvable(); done += kRound) {
      if (changed) survey();
      changed = play_round(done, count, [&](Index number, Team& team) {
        return swapped(random.branch(number), team);
      });
    }
  }

  // Many local minima differ in just a few rows on the boundaries, and a swap overshoots those.
  void try_shakes(Index count, const Random& random) {
    for (Index done = 0; done < count && improvable(); done += kRound) {
      const std::vector<std::vector<int>> members = group_rows(best_.labels, k(), team_);
      play_round(done, count, [&](Index number, Team& /*team*/) {
        return shaken(members, random.branch(number));
      });
    }
  }

  Solution take() { return std::move(best_); }

 private:
  [[nodiscard]] Index k() const { return best_.centers.rows(); }
  // A descent that stopped at its limit is left as it is, since the caller asked for no more work.
  [[nodiscard]] bool improvable() const { return best_.converged && best_.score() > 0; }

  // Returns whether a descent from one of the starts was better.
  template <class Start>
  bool play_round(Index done, Index total, const Start& start) {
    const Index count = std::min(kRound, total - done);
    const Stop stop{max_iterations_, best_.score()};
    std::vector<Solution> trials(count);
    const auto play = [&](Index number, Team& team) {
      trials[number] = objective_.descend(rows_, start(done + number, team), stop, team);
    };
    if (objective_.concurrent() && count >= team_.size()) {
      team_.run(count, count * rows_.n() * (rows_.d() + 8) * 16, [&](Index number, Index) {
        Team alone(1, team_.watch());
        play(number, alone);
      });
    } else {
      for (Index number = 0; number < count; ++number) play(number, team_);
    }
    Solution& winner = *std::min_element(trials.begin(), trials.end(), [](auto& a, auto& b) {
      return coarse(a.score()) < coarse(b.score());
    });
    if (!stop.beaten_by(winner.score())) return false;
    best_ = std::move(winner);
    return true;
  }

  // A centre is cheap to lose if its cluster is light and another centre is near.
  void survey() {
    const Matrix& centers = best_.centers;
    squares_ = own_distances(rows_, best_.labels, centers, team_);
    std::vector<double> losses(k(), *std::max_element(squares_.begin(), squares_.end()) * 16);
    for (Index a = 0; a < k(); ++a) {
      for (Index b = 0; b < k(); ++b) {
        if (a != b)
          losses[a] = std::min(losses[a], squared_distance(centers[a], centers[b], rows_.d()));
      }
    }
    objective_.to_costs(losses, objective_.reach(rows_, squares_));
    std::vector<double> totals(k());
    for (Index i = 0; i < rows_.n(); ++i)
      totals[best_.labels[i]] += rows_.weight(i) * losses[best_.labels[i]];
    by_loss_ = sequence(0, k());
    std::stable_sort(by_loss_.begin(), by_loss_.end(),
                     [&](int a, int b) { return totals[a] < totals[b]; });
  }

  Matrix swapped(Random random, Team& team) const {
    const double u = random.uniform();
    const double rank = random.uniform() < 0.5 ? u : u * u * u;
    std::vector<double> squares = squares_;
    const int row = add_seed(objective_, rows_, 1 + random.below(3), squares, random, team);
    Matrix centers = best_.centers;
    rows_.read(row, centers[by_loss_[static_cast<Index>(rank * static_cast<double>(k()))]]);
    return centers;
  }

  // Each centre moves towards one of its rows, by up to a few standard errors.
  Matrix shaken(const std::vector<std::vector<int>>& members, Random random) const {
    Matrix centers = best_.centers;
    const double size = 0.5 + 2.5 * random.uniform();
    for (Index c = 0; c < k(); ++c) {
      const Index count = length(members[c]);
      if (count == 0) continue;
      const int row = members[c][random.below(count)];
      if (!best_.weights.empty() && best_.weights[row] == 0) continue;
      const double share = std::min(1.0, size / std::sqrt(static_cast<double>(count)));
      add_difference(centers[c], rows_.take({row})[0], best_.centers[c], share, rows_.d());
    }
    return centers;
  }

  const Objective& objective_;
  const Rows& rows_;
  Index max_iterations_;
  Team& team_;
  Solution best_;
  std::vector<double> squares_;
  std::vector<int> by_loss_;  // clusters, the cheapest to lose first
};

Index scaled(double effort, Index count) {
  return static_cast<Index>(std::min(std::ceil(effort * static_cast<double>(count)), 1e15));
}

Solution search_rows(Objective& objective, const Rows& rows, Index k, const Budget& budget,
                     const Random& random, Team& team) {
  objective.prepare(rows, team);
  const auto seeds = [&](Random own, Team& own_team) {
    return objective.seed(rows, k, own, own_team);
  };
  Search search(objective, rows, seeds(random.branch(0), team), budget.max_iterations, team);
  search.restart(budget.starts - 1, [&](Index number, Team& own_team) {
    return seeds(random.branch(1).branch(number), own_team);
  });
  const double effort = budget.effort * objective.swap_share();
  const Index swaps = std::min(8 + 12 * k, std::max<Index>(64, 2'000'000 / rows.n()));
  search.try_swaps(scaled(effort, swaps), random.branch(2));
  search.try_shakes(scaled(effort, 6 * kRound), random.branch(3));
  return search.take();
}

}  // namespace

Solution minimise(Objective& objective, const Rows& rows, Index k, const Budget& budget,
                  const Random& random, Team& team) {
  const Index size = std::max<Index>(8192, 256 * k);
  const Index samples = scaled(objective.swap_share(), kSamples);
  if (rows.n() <= std::max<Index>(2, samples) * size || (budget.starts == 1 && budget.effort == 0))
    return search_rows(objective, rows, k, budget, random, team);

  // Samples disagree about which of two close minima is lower, so all rows judge between several.
  std::vector<Matrix> starts;
  for (Index number = 0; number < samples; ++number) {
    Random own = random.branch(0).branch(number);
    const Rows sample = rows.subset(uniform_sample(rows.n(), size, own));
    starts.push_back(search_rows(objective, sample, k, budget, own, team).centers);
  }
  objective.prepare(rows, team);
  Search search(objective, rows, starts[0], budget.max_iterations, team);
  search.restart(samples - 1, [&](Index number, Team& /*team*/) { return starts[number + 1]; });
  const double effort = budget.effort * objective.swap_share();
  // These swaps find the rare, costly rows that the samples missed.
  search.try_swaps(scaled(effort, 2 * kRound), random.branch(1));
  search.try_shakes(scaled(effort, 4 * kRound), random.branch(2));
  return search.take();
}

}  // namespace swiftmeans
