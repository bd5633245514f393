// Seeds found by clustering a small summary of the rows.
#include "data/dataset.h"
#include "partition/squares.h"
#include "refine/refine.h"
#include "seed/coverage.h"
#include "seed/seed.h"

namespace swiftmeans {
namespace {

constexpr Index kMaxIterations = 100;

// Five rounds of about 2 k candidates. Returns those that own rows, which are distinct, weighted by
// what they own.
Draw oversample(const Rows& rows, Index k, Random& random, Team& team) {
  Coverage coverage(rows);
  std::vector<int> members{draw_row(rows, random)};
  coverage.add(rows.take(members), team);
  for (int round = 0; round < 5 && coverage.potential(team) > 0; ++round) {
    const double rate = 2.0 * static_cast<double>(k) / coverage.potential(team);
    const Draw drawn =
        coverage.draw(std::vector<double>(members.size()), rate, random.branch(round), team);
    if (!drawn.rows.empty()) coverage.add(rows.take(drawn.rows), team);
    members.insert(members.end(), drawn.rows.begin(), drawn.rows.end());
  }
  const std::vector<double> masses = coverage.masses(team);
  Draw owners;
  for (Index c = 0; c < length(masses); ++c) {
    if (masses[c] == 0) continue;
    owners.rows.push_back(members[c]);
    owners.weights.push_back(masses[c]);
  }
  return owners;
}

}  // namespace

// Bahmani et al. (2012).
Matrix oversampled_seeds(const Rows& rows, Index k, Random& random, Team& team) {
  const Draw owners = oversample(rows, k, random, team);
  if (length(owners.rows) <= k)
    return rows.take(sample_seeds(rows, owners.rows, k, {}, random, team));
  const Rows summary = owners.from(rows);
  const Matrix start = seed_centers(summary, k, "greedy", 2, random, team);
  return lloyd(summary, start, kMaxIterations, team).partition.centers();
}

// Bradley and Fayyad (1998), with ten samples of a tenth of the rows.
Matrix bradley_fayyad(const Rows& rows, Index k, Random& random, Team& team) {
  constexpr Index kSamples = 10;
  Matrix pool(kSamples * k, rows.d());
  for (Index s = 0; s < kSamples; ++s) {
    const Rows sample =
        rows.subset(uniform_sample(rows.n(), std::max(rows.n() / 10, 2 * k), random));
    const Fit fit =
        lloyd(sample, sample.take(uniform_sample(sample.n(), k, random)), kMaxIterations, team);
    for (Index c = 0; c < k; ++c) pool.set_row(s * k + c, fit.partition.centers()[c]);
  }
  const Matrix by_column = pool.transposed();
  const Table table = Table::by_column(by_column[0], pool.rows(), pool.cols());
  const Dataset pooled(table, Frame(column_ranges(table, rows.kernels(), team), {}, true), nullptr,
                       rows.kernels(), team);
  Matrix best;
  double least = kInfinity;
  for (Index s = 0; s < kSamples; ++s) {
    const Fit fit = lloyd(pooled.rows(), pooled.rows().take(sequence(s * k, (s + 1) * k)),
                          kMaxIterations, team);
    const double total = within_total(fit.partition, team);
    if (total >= least) continue;
    least = total;
    best = pooled.frame().to_data(fit.partition.centers());
  }
  return best;
}

}  // namespace swiftmeans
