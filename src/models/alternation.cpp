#include "models/alternation.h"

namespace swiftmeans {

void Alternation::assign(const Rows& rows, Solution& now, std::vector<double>& distances,
                         Changes& changes, Team& team) const {
  const Metric metric{now.centers, now.factors, power_};
  const auto relabel = [&](Index begin, Index end) {
    std::vector<Move> moves;
    const auto visit = [&](Index first, Index count, const Measured& measured) {
      int* labels = now.labels.data() + first;
      std::copy_n(measured.least.begin(), count, distances.begin() + first);
      if (std::equal(labels, labels + count, measured.labels.begin())) return;
      for (Index r = 0; r < count && !changes.first; ++r) {
        if (labels[r] != measured.labels[r])
          moves.push_back({static_cast<int>(first + r), labels[r], measured.labels[r]});
      }
      std::copy_n(measured.labels.begin(), count, labels);
    };
    measure_block(begin, end, tiles_.source(), metric, rows.kernels(), team.watch(), visit);
    return moves;
  };
  const Index block = block_for_sums(rows.n(), 1, kTileBlock);
  changes.moves = joined(map_blocks(rows.n(), block, measuring_cost(metric), team, relabel), team);
  team.watch().count_pass();
}

// Counts are exact, so they can follow the moves; weights are added afresh.
void Alternation::Changes::weigh(const Rows& rows, const Solution& now, Team& team) {
  if (first || rows.weighted()) {
    masses = tally(rows.n(), now.centers.rows(), 2, team,
                   [&](Index i, double* sums) { sums[now.labels[i]] += rows.weight(i); });
    return;
  }
  for (const Move& move : moves) {
    --masses[move.from];
    ++masses[move.to];
  }
}

Solution Alternation::descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const {
  const Index k = start.rows();
  Solution now{std::move(start), std::vector<int>(rows.n()), {}, {}};
  now.factors = first_factors(k);
  std::vector<double> distances(rows.n());
  const Refit refit = new_refit(rows);
  Changes changes;
  for (bool unfitted = true;; changes.first = false) {
    assign(rows, now, distances, changes, team);
    now.history.push_back(score(rows, now, distances, team));
    now.converged = (changes.moves.empty() && !unfitted) || stalled(now.history);
    if (now.converged || stop.reached(now.history)) return now;

    changes.weigh(rows, now, team);
    refit(changes, now, team);
    const std::vector<int> empty = empty_clusters(changes.masses);
    unfitted = !empty.empty() && revive(rows, empty, distances, now.centers);
  }
}

}  // namespace swiftmeans
