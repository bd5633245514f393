#include "models/objective.h"

#include "partition/squares.h"

namespace swiftmeans {
namespace {

std::vector<double> squares_to(const Rows& rows, int row, Team& team) {
  team.watch().check();
  return own_distances(rows, std::vector<int>(rows.n()), rows.take({row}), team);
}

struct Candidate {
  int row = -1;
  double cost = kInfinity;
  std::vector<double> squares;

  void keep_better(Candidate other) {
    if (row < 0 || other.cost < cost) *this = std::move(other);
  }
};

// Of a few rows, the one with the least total distance to the rest, which is seldom an outlier.
Candidate first_seed(const Rows& rows, Random& random, Team& team) {
  Candidate best;
  for (int draw = 0; draw < 2; ++draw) {
    const int row = draw_row(rows, random);
    Candidate candidate{row, 0, squares_to(rows, row, team)};
    candidate.cost = sum_terms(rows.n(), 8, team, [&](Index i) {
      return rows.weight(i) * std::sqrt(candidate.squares[i]);
    });
    best.keep_better(std::move(candidate));
  }
  return best;
}

}  // namespace

Matrix Objective::seed(const Rows& rows, Index k, Random& random, Team& team) const {
  Candidate first = first_seed(rows, random, team);
  std::vector<int> seeds{first.row};
  while (length(seeds) < k)
    seeds.push_back(add_seed(*this, rows, greedy_candidates(k), first.squares, random, team));
  return rows.take(seeds);
}

int add_seed(const Objective& objective, const Rows& rows, Index candidates,
             std::vector<double>& squares, Random& random, Team& team) {
  const double reach = objective.reach(rows, squares);
  std::vector<double> costs = squares;
  objective.to_costs(costs, reach);
  const double total = weighted_sum(rows, costs, team);
  const auto mass = [&](Index i) { return rows.weight(i) * costs[i]; };
  Candidate best;
  for (Index draw = 0; draw < candidates; ++draw) {
    const int row =
        total > 0 ? static_cast<int>(random.pick(rows.n(), total, mass)) : draw_row(rows, random);
    Candidate candidate{row, 0, squares_to(rows, row, team)};
    update_row(candidate.squares.data(), squares.data(), rows.n(),
               [](auto a, auto b) { return a < b ? a : b; });
    if (candidates > 1) {
      std::vector<double> left = candidate.squares;
      objective.to_costs(left, reach);
      candidate.cost = weighted_sum(rows, left, team);
    }
    best.keep_better(std::move(candidate));
  }
  squares = std::move(best.squares);
  return best.row;
}

bool revive(const Rows& rows, const std::vector<int>& empty, std::vector<double> squares,
            Matrix& centers) {
  squares = coarse(std::move(squares));
  bool moved = false;
  for (const int cluster : empty) {
    const auto farthest = std::max_element(squares.begin(), squares.end());
    if (*farthest == 0) break;
    rows.read(farthest - squares.begin(), centers[cluster]);
    // Equal rows would give equal centres.
    const double taken = *farthest;
    std::replace(squares.begin(), squares.end(), taken, 0.0);
    moved = true;
  }
  return moved;
}

}  // namespace swiftmeans
