#include "search/fit.h"

#include <optional>

#include "partition/squares.h"
#include "search/exact_1d.h"
#include "search/swaps.h"
#include "seed/coverage.h"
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

// A fit among those of several starts.
class Entrant {
 public:
  Entrant(Fit fit, Index number, Team& team)
      : fit_(std::move(fit)), number_(number), total_(within_total(fit_.partition, team)) {}

  // Among equally good fits stats::kmeans goes by its own rounding, which takes every cell to find.
  bool beats(Entrant& other, Algorithm algorithm) {
    if (algorithm == Algorithm::kAuto)
      return std::pair(coarse(total_), number_) < std::pair(coarse(other.total_), other.number_);
    const Rows& rows = fit_.partition.rows();
    const double rounding = 4 * kEpsilon * static_cast<double>(rows.n() * rows.d()) * total_;
    if (std::abs(total_ - other.total_) > rounding) return total_ < other.total_;
    return rank_in_r(algorithm) < other.rank_in_r(algorithm);
  }

  Fit take() { return std::move(fit_); }

 private:
  std::pair<double, Index> rank_in_r(Algorithm algorithm) {
    if (total_in_r_ < 0)
      total_in_r_ = within_total_as_in_r(fit_.partition, algorithm == Algorithm::kHartiganWong);
    return {total_in_r_, number_};
  }

  Fit fit_;
  Index number_;
  double total_;
  double total_in_r_ = -1;  // until it is needed
};

// The lowest sum of squares wins, and the earliest start wins a tie. With at least as many starts
// as threads, each start gets one thread.
template <class Start>
Fit best_of_starts(const Rows& rows, const Start& start, const FitOptions& options, Team& team) {
  if (options.starts == 1) return refine(rows, start(0, team), options, team);
  std::optional<Entrant> best;
  std::mutex mutex;
  const auto run = [&](Index number, Team& own_team) {
    Entrant entrant(refine(rows, start(number, own_team), options, own_team), number, own_team);
    const std::lock_guard<std::mutex> lock(mutex);
    if (!best || entrant.beats(*best, options.algorithm)) best = std::move(entrant);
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
  return best.value().take();
}

// What stands in for the rows during the search: all of them, if they are few for so many `seeds`.
Rows importance_sample(const Rows& rows, const Matrix& seeds, const Random& random, Team& team) {
  const Index size = std::max<Index>(16384, 384 * seeds.rows());
  if (rows.n() <= 2 * size) return rows;
  Coverage coverage(rows);
  coverage.add(seeds, team);
  const double potential = coverage.potential(team);
  if (!(potential > 0 && potential < kInfinity)) return rows;
  const Draw drawn = draw_thirds(coverage, size, random, team);
  return length(drawn.rows) < 2 * seeds.rows() ? rows : drawn.from(rows);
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

  if (proxy.floats_resolve(within_total(fit.partition, team), team)) proxy.round_to_floats();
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
