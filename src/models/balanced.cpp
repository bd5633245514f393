#include "models/balanced.h"

#include "partition/partition.h"

namespace swiftmeans {

// Every cluster keeps one row, and rounding outwards keeps the limits possible.
SizeLimits BalancedSquares::limits_for(Index n) const {
  SizeLimits limits = limits_;
  if (n == n_) return limits;
  const Index k = length(limits.least);
  for (int& least : limits.least) least = static_cast<int>(1 + (least - 1) * (n - k) / (n_ - k));
  for (int& most : limits.most) most = static_cast<int>(1 + ceil_div((most - 1) * (n - k), n_ - k));
  return limits;
}

Solution BalancedSquares::descend(const Rows& rows, Matrix start, const Stop& stop,
                                  Team& team) const {
  Transport transport(rows, limits_for(rows.n()), team);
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
