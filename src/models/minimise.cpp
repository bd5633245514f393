#include "models/minimise.h"

#include "partition/squares.h"
#include "seed/seed.h"

namespace swiftmeans {
namespace {

// Trials run in rounds of a fixed size, so the number of threads changes nothing.
constexpr Index kRound = 4;

class Search {
 public:
  Search(const Objective& objective, const Rows& rows, Matrix start, Index max_iterations,
         Team& team)
      : objective_(objective),
        rows_(rows),
        max_iterations_(max_iterations),
        team_(team),
        best_(objective.descend(rows, std::move(start), {max_iterations}, team)) {}

  void restart(Index count, const Random& random) {
    for (Index done = 0; done < count; done += kRound) {
      play_round(std::min(kRound, count - done), random.branch(done),
                 [&](Random& own, Team& team) { return objective_.seed(rows_, k(), own, team); });
    }
  }

  // A descent that stopped at its limit is left as it is, since the caller asked for no more work.
  void swap(Index count, const Random& random) {
    bool changed = true;
    for (Index done = 0; done < count && best_.converged && best_.score() > 0; done += kRound) {
      if (changed) survey();
      changed = play_round(std::min(kRound, count - done), random.branch(done),
                           [&](Random& own, Team& team) { return swapped(own, team); });
    }
  }

  Solution take() { return std::move(best_); }

 private:
  [[nodiscard]] Index k() const { return best_.centers.rows(); }

  // Returns whether a descent from one of the starts was better.
  template <class Start>
  bool play_round(Index count, const Random& random, const Start& start) {
    const Stop stop{max_iterations_, best_.score()};
    std::vector<Solution> trials(count);
    const auto play = [&](Index number, Team& team) {
      Random own = random.branch(number);
      trials[number] = objective_.descend(rows_, start(own, team), stop, team);
    };
    if (objective_.concurrent() && count >= team_.size()) {
      team_.run(count, count * rows_.n() * (rows_.d() + 8) * 16, [&](Index number, Index) {
        Team alone(1, team_.watch());
        play(number, alone);
      });
    } else {
      for (Index number = 0; number < count; ++number) play(number, team_);
    }
    Solution& winner = *std::min_element(trials.begin(), trials.end(),
                                         [](auto& a, auto& b) { return a.score() < b.score(); });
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

  Matrix swapped(Random& random, Team& team) const {
    const double u = random.uniform();
    const double rank = random.uniform() < 0.5 ? u : u * u * u;
    std::vector<double> squares = squares_;
    const int row = add_seed(objective_, rows_, 1 + random.below(3), squares, random, team);
    Matrix centers = best_.centers;
    rows_.read(row, centers[by_loss_[static_cast<Index>(rank * static_cast<double>(k()))]]);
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
  Random first = random.branch(0);
  Search search(objective, rows, objective.seed(rows, k, first, team), budget.max_iterations, team);
  search.restart(budget.starts - 1, random.branch(1));
  const Index swaps = std::min(16 + 8 * k, std::max<Index>(64, 2'000'000 / rows.n()));
  search.swap(scaled(budget.effort * objective.swap_share(), swaps), random.branch(2));
  return search.take();
}

}  // namespace

Solution minimise(Objective& objective, const Rows& rows, Index k, const Budget& budget,
                  const Random& random, Team& team) {
  const Index size = std::max<Index>(8192, 256 * k);
  if (rows.n() <= 2 * size || (budget.starts == 1 && budget.effort == 0))
    return search_rows(objective, rows, k, budget, random, team);

  Random draws = random.branch(3);
  const Rows sample = rows.subset(uniform_sample(rows.n(), size, draws));
  Matrix start = search_rows(objective, sample, k, budget, random, team).centers;
  objective.prepare(rows, team);
  Search search(objective, rows, std::move(start), budget.max_iterations, team);
  // These find the rare, costly rows that the sample missed.
  search.swap(scaled(budget.effort * objective.swap_share(), 2 * kRound), random.branch(4));
  return search.take();
}

}  // namespace swiftmeans
