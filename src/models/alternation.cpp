#include "models/alternation.h"

namespace swiftmeans {

bool Alternation::assign(const Rows& rows, Solution& now, std::vector<double>& distances,
                         Team& team) const {
  const std::vector<int> before = now.labels;
  measure_tiles(
      rows.n(), [this](Index first) { return tiles_.at(first); },
      {now.centers, now.factors, power_}, rows.kernels(), team,
      [&](Index /*block*/, Index first, Index count, const Measured& measured) {
        std::copy_n(measured.labels.begin(), count, now.labels.begin() + first);
        std::copy_n(measured.least.begin(), count, distances.begin() + first);
      });
  team.watch().count_pass();
  return now.labels != before;
}

Solution Alternation::descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const {
  const Index k = start.rows();
  Solution now{std::move(start), std::vector<int>(rows.n()), {}, {}};
  now.factors = first_factors(k);
  std::vector<double> distances(rows.n());
  for (bool unfitted = true;;) {
    const bool relabelled = assign(rows, now, distances, team);
    now.history.push_back(score(rows, now, distances));
    now.converged = (!relabelled && !unfitted) || stalled(now.history);
    if (now.converged || stop.reached(now.history)) return now;

    const std::vector<double> masses = masses_of(rows, now.labels, k);
    fit_clusters(rows, masses, now, team);
    const std::vector<int> empty = empty_clusters(masses);
    unfitted = !empty.empty() && revive(rows, empty, distances, now.centers);
  }
}

}  // namespace swiftmeans
