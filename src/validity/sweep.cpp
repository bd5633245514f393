#include "validity/sweep.h"

#include "kernel/center_table.h"
#include "partition/squares.h"
#include "support/passes.h"

namespace swiftmeans {
namespace {

constexpr Index kMaxIterations = 10000;
// A fit with many more clusters than this is no neighbour, and each merge costs O(k^2 d).
constexpr Index kMostMerges = 16;

// Of kTableWidth rows drawn by D^2, the one that leaves the least sum of squares as a new centre.
// `nearest` holds each row's squared distance to the centres so far.
int best_new_center(const Rows& rows, const std::vector<double>& nearest, Random& random,
                    Team& team) {
  const auto cost = [&](Index i) { return rows.weight(i) * nearest[i]; };
  const Index block = block_for_sums(rows.n(), 1, kBlockRows);
  const std::vector<double> costs =
      map_blocks(rows.n(), block, 2, team, [&](Index first, Index last) {
        double sum = 0;
        for (Index i = first; i < last; ++i) sum += cost(i);
        return sum;
      });
  std::vector<int> candidates(kTableWidth);
  for (int& row : candidates) {
    const Index first = random.pick(costs) * block;
    const Index drawn = random.pick(std::min(block, rows.n() - first), costs[first / block],
                                    [&](Index i) { return cost(first + i); });
    row = static_cast<int>(first + drawn);
  }

  const CenterTable table(rows.kernels(), rows.take(candidates));
  const auto add = [&](Index first, Index last, double* sums) {
    std::vector<double> row(rows.d());
    std::array<double, kTableWidth> squares{};
    for (Index i = first; i < last; ++i) {
      rows.read(i, row.data());
      table.distances(row.data(), squares.data());
      update_row(sums, squares.data(), kTableWidth,
                 [old = nearest[i], weight = rows.weight(i)](auto sum, auto fresh) {
                   return sum + weight * (fresh < old ? fresh : old);
                 });
    }
  };
  const std::vector<double> sums =
      sum_blocks(rows.n(), kBlockRows, kTableWidth, 4 * rows.d() + 16, team, add);
  return candidates[std::min_element(sums.begin(), sums.end()) - sums.begin()];
}

// Keeps every centre and adds rows until there are k, which cannot raise the sum of squares.
Matrix grown(const Rows& rows, const Matrix& centers, Index k, Random random, Team& team) {
  Matrix start(k, rows.d());
  std::copy_n(centers[0], centers.rows() * rows.d(), start[0]);
  std::vector<double> nearest =
      own_distances(rows, nearest_labels(rows, centers, team), centers, team);
  for (Index c = centers.rows(); c < k; ++c) {
    rows.read(best_new_center(rows, nearest, random, team), start[c]);
    if (c + 1 == k) break;
    const std::vector<double> fresh =
        own_distances(rows, std::vector<int>(rows.n(), static_cast<int>(c)), start, team);
    for_each_item(rows.n(), 2, team, [&](Index i) { nearest[i] = std::min(nearest[i], fresh[i]); });
    team.watch().count_pass();
  }
  return start;
}

// Merges the two clusters that cost least to merge (Ward 1963) until k are left.
Matrix merged(Step step, Index k, Team& team) {
  Matrix& centers = step.centers;
  std::vector<double>& masses = step.masses;
  for (Index last = centers.rows() - 1; last >= k; --last) {
    using Merge = std::tuple<double, Index, Index>;
    std::vector<Merge> best(last + 1, {kInfinity, 0, 1});
    team.run(last + 1, last * last * centers.cols(), [&](Index b, Index /*worker*/) {
      Merge own = best[b];
      for (Index a = 0; a < b; ++a) {
        const double gap = squared_distance(centers[a], centers[b], centers.cols());
        own = std::min(own, {merging_cost(gap, masses[a], masses[b]), a, b});
      }
      best[b] = own;
    });
    const auto [cost, a, b] = *std::min_element(best.begin(), best.end());
    masses[a] += masses[b];
    update_row(
        centers[a], centers[b], centers.cols(),
        [share = masses[b] / masses[a]](auto old, auto x) { return old + (x - old) * share; });
    if (b != last) centers.set_row(b, centers[last]);
    masses[b] = masses[last];
  }
  return centers.take(sequence(0, k));
}

Step as_step(Fit fit, Team& team) {
  fit.partition.pin_uniform_clusters();
  return {fit.partition.centers(), fit.partition.masses(), indices_of(fit.partition, team)};
}

void try_start(Step& step, const Rows& rows, const Matrix& start, Team& team) {
  Step other = as_step(descend(rows, start, kMaxIterations, team), team);
  if (other.indices.within_total < step.indices.within_total) step = std::move(other);
}

}  // namespace

FitOptions default_options(Index k, double effort) {
  return {k, Algorithm::kAuto, kMaxIterations, 1, {}, "greedy", 2, effort};
}

std::vector<Step> sweep_k(const Rows& rows, const std::vector<int>& ks, double effort,
                          const Random& random, Team& team) {
  const auto from_below = [&](const Step& below, Index k) {
    return grown(rows, below.centers, k, random.branch(2 * k), team);
  };
  std::vector<Step> steps;
  for (const Index k : ks) {
    FitOptions options = default_options(k, effort);
    if (!steps.empty()) options.given.push_back(from_below(steps.back(), k));
    steps.push_back(as_step(fit_kmeans(rows, options, random.branch(2 * k + 1), team), team));
  }
  for (Index i = length(ks) - 2; i >= 0; --i) {
    if (ks[i] > 1 && ks[i + 1] - ks[i] <= kMostMerges)
      try_start(steps[i], rows, merged(steps[i + 1], ks[i], team), team);
  }
  // A merge may have beaten the fit that it came from, and a search on a sample may have lost.
  for (Index i = 1; i < length(ks); ++i) {
    if (steps[i].indices.within_total >= steps[i - 1].indices.within_total)
      try_start(steps[i], rows, from_below(steps[i - 1], ks[i]), team);
  }
  return steps;
}

}  // namespace swiftmeans
