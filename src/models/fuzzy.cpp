#include "models/fuzzy.h"

#include "assign/assigner.h"
#include "partition/squares.h"

namespace swiftmeans {
namespace {

// The squared extrapolation of Varadhan and Roland (2008), from three successive sets of centres.
class Extrapolator {
 public:
  Matrix ahead(const Matrix& first, const Matrix& second, const Matrix& third) {
    const Index size = first.rows() * first.cols();
    const auto change = [&](Index i) { return second[0][i] - first[0][i]; };
    const auto bend = [&](Index i) { return third[0][i] - second[0][i] - change(i); };
    double changes = 0;
    double bends = 0;
    for (Index i = 0; i < size; ++i) {
      changes += square(change(i));
      bends += square(bend(i));
    }
    stride_ = bends > 0 ? std::clamp(std::sqrt(changes / bends), 1.0, longest_) : 1;
    Matrix centers = first;
    for (Index i = 0; i < size; ++i) centers[0][i] += stride_ * (2 * change(i) + stride_ * bend(i));
    return centers;
  }

  // Strides grow only while they succeed, so early ones seldom leap into another minimum.
  void judge(bool gained) {
    longest_ = gained ? std::max(longest_, 2 * stride_) : std::max(1.0, stride_ / 2);
  }

 private:
  double stride_ = 1;
  double longest_ = 1;
};

}  // namespace

// One pass over the rows: the score of some centres, and the means under their memberships.
struct Fuzzy::Step {
  Matrix centers;
  Matrix means;
  std::vector<int> labels;
  double score = 0;
  double gain = 0;  // at least this much is gained by going to the means
};

Fuzzy::Step Fuzzy::step_from(const Rows& rows, Matrix centers, Team& team) const {
  const Index k = centers.rows();
  const Index d = rows.d();
  const MetricKernels& kernels = rows.kernels().metric;
  Step step{centers, std::move(centers), std::vector<int>(rows.n())};
  const Matrix no_factors;
  const Metric metric{step.centers, no_factors, 2};
  // For each centre the sum of its rows and their mass, and last the score.
  const auto add = [&](Index begin, Index end, double* sums) {
    const auto visit = [&](Index first, Index count, Measured& measured) {
      const RowTile tile = tiles_.at(first);
      double* shares = measured.distances.data();
      std::copy_n(measured.labels.begin(), count, step.labels.begin() + first);
      sums[k * (d + 1)] += kernels.memberships(tile, k, m_, measured.least.data(), true, shares);
      for (Index c = 0; c < k; ++c)
        kernels.add_shares(tile, shares + c * kTileRows, sums + c * (d + 1));
    };
    measure_block(begin, end, tiles_.source(), metric, rows.kernels(), team.watch(), visit);
  };
  const std::vector<double> sums =
      sum_blocks(rows.n(), kTileBlock, k * (d + 1) + 1, 2 * measuring_cost(metric), team, add);
  team.watch().count_pass();

  step.score = sums.back();
  std::vector<double> masses(k);
  for (Index c = 0; c < k; ++c) {
    const double* total = &sums[c * (d + 1)];
    masses[c] = total[d];
    for (Index j = 0; j < d && masses[c] > 0; ++j) step.means[c][j] = total[j] / masses[c];
    step.gain += masses[c] * squared_distance(step.means[c], step.centers[c], d);
  }
  // Memberships can underflow when m is near 1.
  const std::vector<int> empty = empty_clusters(masses);
  if (!empty.empty() &&
      revive(rows, empty, own_distances(rows, step.labels, step.centers, team), step.means)) {
    step.gain = kInfinity;
  }
  return step;
}

Matrix Fuzzy::seed(const Rows& rows, Index k, Random& random, Team& team) const {
  const Matrix seeds = GuidedBySquares::seed(rows, k, random, team);
  return Partition(rows, nearest_labels(rows, seeds, team), k, team).centers();
}

// Plain steps alternate with extrapolated ones, which are kept only if they gain.
Solution Fuzzy::descend(const Rows& rows, Matrix start, const Stop& stop, Team& team) const {
  Step now = step_from(rows, std::move(start), team);
  std::vector<double> history{now.score};
  Extrapolator extrapolator;
  Matrix before;
  for (bool leap = false;; leap = !leap) {
    // The first step is always taken, since a far centre has too little pull to show a gain.
    const bool converged = now.score == 0 ||
                           (length(history) > 1 && now.gain <= tolerance_ * now.score) ||
                           stalled(history);
    if (converged || stop.reached(history))
      return {std::move(now.centers), std::move(now.labels), {}, std::move(history), converged};

    Step next = step_from(
        rows, leap ? extrapolator.ahead(before, now.centers, now.means) : now.means, team);
    if (leap) {
      const bool gained = next.score <= now.score;
      extrapolator.judge(gained);
      if (!gained) next = step_from(rows, now.means, team);
    }
    before = std::move(now.centers);
    now = std::move(next);
    history.push_back(now.score);
  }
}

}  // namespace swiftmeans
