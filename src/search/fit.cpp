#include "search/fit.h"

#include <optional>

#include "partition/squares.h"
#include "search/exact_1d.h"
#include "search/sample.h"
#include "search/swaps.h"
#include "seed/seed.h"

namespace swiftmeans {
namespace {

Fit refine(const Rows& rows, const Matrix& start, const FitOptions& options, Team& team) {
  const Index limit = options.max_iterations;
  if (options.k == 1) return {Partition(rows, std::vector<int>(rows.n()), 1, team), 1, true};
  switch (options.algorithm) {
    case Algorithm::kHartiganWong:
      return hartigan_wong(rows, start, limit, team);
    case Algorithm::kLloyd:
      return lloyd(rows, start, limit, team);
    case Algorithm::kMacQueen:
      return macqueen(rows, start, limit, team);
    default:
      return options.effort > 0 ? polish(rows, start, limit, team)
                                : descend(rows, start, limit, team);
  }
}

double score(const Fit& fit, Algorithm algorithm, Team& team) {
  if (algorithm == Algorithm::kAuto) return within_total(fit.partition, team);
  return within_total_as_in_r(fit.partition, algorithm == Algorithm::kHartiganWong);
}

// The lowest sum of squares wins, and the earliest start wins a tie. With at least as many starts
// as threads, each start gets one thread.
template <class Start>
Fit best_of_starts(const Rows& rows, const Start& start, const FitOptions& options, Team& team) {
  if (options.starts == 1) return refine(rows, start(0, team), options, team);
  std::optional<Fit> best;
  std::pair<double, Index> best_rank;
  std::mutex mutex;
  const auto run = [&](Index number, Team& own_team) {
    Fit fit = refine(rows, start(number, own_team), options, own_team);
    const std::pair rank(score(fit, options.algorithm, own_team), number);
    const std::lock_guard<std::mutex> lock(mutex);
    if (best && best_rank < rank) return;
    best = std::move(fit);
    best_rank = rank;
  };
  if (options.starts < team.size() || team.watch().tracing()) {
    for (Index number = 0; number < options.starts; ++number) run(number, team);
  } else {
    team.run(options.starts, options.starts * rows.n() * (rows.d() + 8) * 16,
             [&](Index number, Index /*worker*/) {
               Team alone(1, team.watch());
               run(number, alone);
             });
  }
  return std::move(best.value());
}

// A fit that stopped at its limit is returned as it is, since the caller asked for no more work.
template <class Start>
Fit search(const Rows& rows, const Start& start, const FitOptions& options, const Random& random,
           Team& team) {
  const Matrix first = start(0, team);
  Rows proxy = importance_sample(rows, first, random.branch(0), team);
  const auto later = [&](Index number, Team& own_team) {
    return number == 0 ? first : start(number, own_team);
  };
  const bool sampled = proxy.n() < rows.n();
  Fit fit = best_of_starts(sampled ? proxy : rows, later, options, team);
  if (!fit.converged && !sampled) return fit;

  if (proxy.floats_resolve(within_total(fit.partition, team))) proxy.round_to_floats();
  Partition partition(proxy, fit.partition.labels(), options.k, team);
  if (fit.converged) search_swaps(partition, options.effort, random.branch(1), team);
  Fit last = polish(rows, partition, options.max_iterations, team);
  if (last.converged)
    last.iterations = std::min(options.max_iterations, std::max(last.iterations, fit.iterations));
  return last;
}

}  // namespace

Fit fit_kmeans(const Rows& rows, const FitOptions& options, const Random& random, Team& team) {
  const auto start = [&](Index number, Team& own_team) {
    if (!options.given.empty()) return options.given[number];
    return seed_centers(rows, options.k, options.method, options.power, random.branch(number),
                        own_team);
  };
  if (options.effort == 0 || options.k == 1) return best_of_starts(rows, start, options, team);
  const std::vector<int>& varying = rows.points().frame().varying();
  if (varying.size() == 1) {
    return {Partition(rows, optimal_labels(rows, varying[0], options.k, team), options.k, team), 1,
            true};
  }
  return search(rows, start, options, random.branch(options.starts), team);
}

}  // namespace swiftmeans
