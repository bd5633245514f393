#include "models/balanced.h"

#include "partition/partition.h"

namespace swiftmeans {

Solution BalancedSquares::descend(const Rows& rows, Matrix start, const Stop& stop,
                                  Team& team) const {
  Transport transport(rows, limits_.scaled(n_, rows.n()), team);
  Solution now{std::move(start), {}, {}, {}};
  for (;;) {
    const double score = transport.assign(now.centers);
    // Equal rows can trade places for ever, at no gain.
    const bool stalled = !now.history.empty() && score >= now.score();
    now.converged = stalled || transport.labels() == now.labels;
    if (!stalled) now.labels = transport.labels();
    now.history.push_back(score);
    team.watch().count_pass();
    if (now.converged || stop.reached(now.history)) return now;
    now.centers = Partition(rows, now.labels, now.centers.rows(), team).centers();
  }
}

}  // namespace swiftmeans
