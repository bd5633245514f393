#include "models/kphi.h"

#include "assign/assigner.h"
#include "models/location.h"
#include "partition/squares.h"

namespace swiftmeans {
namespace {

double score_of(const Loss& loss, const std::vector<Location>& locations) {
  double widest = 0;
  for (const Location& location : locations) widest = std::max(widest, location.radius);
  if (widest == 0) return 0;
  double sum = 0;
  for (const Location& location : locations)
    sum += location.cost * std::pow(location.radius / widest, loss.power());
  return loss.is_power() ? widest * std::pow(sum, 1 / loss.power()) : sum;
}

// One step for each cluster that is not settled.
Matrix next_centers(const Loss& loss, const Rows& rows, const Solution& now,
                    std::vector<Location>& locations, Team& team) {
  const Index k = now.centers.rows();
  const std::vector<std::vector<int>> members = group_rows(now.labels, k, team);
  Matrix next = now.centers;
  const auto step = [&](Index c, Team& own) {
    Matrix points(length(members[c]), rows.d());
    std::vector<double> weights(points.rows());
    for_each_item(points.rows(), 2 * rows.d(), own, [&](Index i) {
      rows.read(members[c][i], points[i]);
      weights[i] = rows.weight(members[c][i]);
    });
    relocate(loss, points, weights, next[c], locations[c], own);
  };
  std::vector<Index> work(k);
  for (Index c = 0; c < k; ++c) {
    if (!locations[c].settled) work[c] = length(members[c]) * (4 * rows.d() + 16);
    if (work[c] > 0 && !loss.is_power()) step(c, team);
  }
  if (loss.is_power()) run_jobs(work, team, step);

  std::vector<int> empty;
  for (int c = 0; c < k; ++c) {
    if (members[c].empty()) empty.push_back(c);
  }
  if (empty.empty()) return next;
  const bool moved = revive(rows, empty, own_distances(rows, now.labels, now.centers, team), next);
  for (const int c : empty) locations[c] = {0, 0, 1, !moved};
  return next;
}

}  // namespace

double Potential::reach(const Rows& /*rows*/, const std::vector<double>& squares) const {
  const double widest = *std::max_element(squares.begin(), squares.end());
  return widest > 0 ? widest : 1;
}

void Potential::to_costs(std::vector<double>& squares, double reach) const {
  for (double& square : squares) square = std::sqrt(square / reach);
  squares = loss_.costs(std::move(squares), std::sqrt(reach));
}

Matrix Potential::seed(const Rows& rows, Index k, Random& random, Team& team) const {
  if (!loss_.is_power()) return Objective::seed(rows, k, random, team);
  return rows.take(sample_seeds(rows, {}, k, {loss_.power(), 1}, random, team));
}

Solution Potential::descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const {
  Solution now{std::move(start), {}, {}, {}};
  Assigner assigner(rows, now.centers);
  assigner.start(team);
  now.labels = assigner.labels(team);
  std::vector<Location> locations(now.centers.rows());
  for (;;) {
    Matrix next = next_centers(loss_, rows, now, locations, team);
    now.history.push_back(score_of(loss_, locations));
    now.converged = std::all_of(locations.begin(), locations.end(),
                                [](const Location& location) { return location.settled; });
    team.watch().count_pass();
    if (now.converged || stop.reached(now.history)) return now;

    now.centers = std::move(next);
    assigner.follow(now.centers, 0, team);
    for (const Move& move : assigner.moves()) {
      now.labels[move.row] = move.to;
      locations[move.from].settled = false;
      locations[move.to].settled = false;
    }
  }
}

}  // namespace swiftmeans
