#include "search/split.h"

#include "partition/squares.h"
#include "refine/refine.h"
#include "seed/seed.h"
#include "support/passes.h"

namespace swiftmeans {
namespace {

constexpr Index kSampleRows = 1024;
constexpr Index kTrialIterations = 4;  // enough to rank the starts
constexpr Index kSampleIterations = 30;

// Each row's part of the sum of squares about a point.
std::vector<double> costs_about(const Rows& rows, const double* point, Team& team) {
  Matrix center(1, rows.d());
  center.set_row(0, point);
  std::vector<double> costs = own_distances(rows, std::vector<int>(rows.n()), center, team);
  if (rows.weighted())
    for_each_item(rows.n(), 2, team, [&](Index i) { costs[i] *= rows.weight(i); });
  return costs;
}

double total(const std::vector<double>& values, Team& team) {
  return sum_terms(length(values), 1, team, [&](Index i) { return values[i]; });
}

// Half of a row's chance is its share of the costs, so the few far rows that may deserve a cluster
// are kept. One random offset and even steps draw the whole sample (Madow 1949).
Rows sample_of(const Rows& rows, const std::vector<double>& costs, Random& random, Team& team) {
  const double cost = total(costs, team);
  if (rows.n() <= kSampleRows || cost == 0) return rows;
  const double mass = rows.weighted() ? total(rows.weights(), team) : static_cast<double>(rows.n());
  const double per_weight = kSampleRows / (2 * mass);
  const auto chance = [&](Index i) {
    return std::min(1.0, rows.weight(i) * per_weight + costs[i] / cost * (0.5 * kSampleRows));
  };
  std::vector<double> dues =
      map_blocks(rows.n(), kPassItems, 4, team, [&](Index first, Index last) {
        double sum = 0;
        for (Index i = first; i < last; ++i) sum += chance(i);
        return sum;
      });
  double offset = random.uniform();
  for (double& due : dues) due = std::exchange(offset, std::fmod(offset + due, 1.0));
  const auto draw = [&](Index first, Index last) {
    std::vector<int> drawn;
    double due = dues[first / kPassItems];
    for (Index i = first; i < last; ++i) {
      due += chance(i);
      if (due < 1) continue;
      due -= 1;
      drawn.push_back(static_cast<int>(i));
    }
    return drawn;
  };
  const std::vector<int> members = joined(map_blocks(rows.n(), kPassItems, 8, team, draw), team);
  std::vector<double> weights(members.size());
  for (Index i = 0; i < length(members); ++i)
    weights[i] = rows.weight(members[i]) / chance(members[i]);
  Rows sample = rows.subset(members);
  sample.set_weights(std::move(weights));
  return sample;
}

double gain_of(const Partition& halves) {
  const Matrix& centers = halves.centers();
  return merging_cost(squared_distance(centers[0], centers[1], centers.cols()), halves.masses()[0],
                      halves.masses()[1]);
}

std::optional<Split> split_between(const Rows& rows, Matrix pivots, Team& team) {
  std::vector<int> sides = nearest_labels(rows, pivots, team);
  if (std::equal(sides.begin() + 1, sides.end(), sides.begin())) return std::nullopt;
  return Split{std::move(pivots), std::move(sides)};
}

}  // namespace

Proposal propose_split(const Rows& rows, const double* middle, Index starts, Random random,
                       Team& team) {
  Proposal best;
  Rows rounded = rows;
  rounded.round_to_floats();
  std::vector<double> costs = costs_about(rounded, middle, team);
  best.use_floats = rows.floats_resolve(total(costs, team), team);
  if (!best.use_floats) costs = costs_about(rows, middle, team);
  const Rows sample = sample_of(best.use_floats ? rounded : rows, costs, random, team);
  best.settled = sample.n() == rows.n();
  if (sample.n() < 2) return best;

  for (Index start = 0; start < starts; ++start) {
    const Matrix seeds = seed_centers(sample, 2, "kmeans++", 2, random.branch(start), team);
    if (squared_distance(seeds[0], seeds[1], rows.d()) == 0) return best;
    const Fit trial = lloyd(sample, seeds, kTrialIterations, team);
    if (start > 0 && gain_of(trial.partition) <= best.gain) continue;
    best.centers = trial.partition.centers();
    best.gain = gain_of(trial.partition);
  }
  const Fit fit = descend(sample, best.centers, kSampleIterations, team);
  best.centers = fit.partition.centers();
  best.gain = gain_of(fit.partition);
  return best;
}

std::optional<Split> make_split(const Rows& rows, const Proposal& proposal, Index max_iterations,
                                Team& team) {
  if (proposal.centers.rows() == 2) {
    Matrix pivots = proposal.centers;
    if (!proposal.settled) {
      Rows working = rows;
      if (proposal.use_floats) working.round_to_floats();
      pivots = lloyd(working, pivots, max_iterations, team).partition.centers();
    }
    std::optional<Split> split = split_between(rows, std::move(pivots), team);
    if (split) return split;
  }
  // Rounding hid the rows' differences, if there are any.
  const std::vector<double> costs = costs_about(rows, rows.take({0})[0], team);
  const auto farthest = std::max_element(costs.begin(), costs.end()) - costs.begin();
  return split_between(rows, rows.take({0, static_cast<int>(farthest)}), team);
}

}  // namespace swiftmeans
