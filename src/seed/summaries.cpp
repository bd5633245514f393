// Seeds found by clustering a small summary of the rows.
#include "data/dataset.h"
#include "partition/squares.h"
#include "refine/refine.h"
#include "seed/seed.h"

namespace swiftmeans {
namespace {

constexpr Index kMaxIterations = 100;

// The candidates of k-means||, and each row's nearest one.
class Candidates {
 public:
  Candidates(const Rows& rows, Team& team)
      : rows_(rows), team_(team), owners_(rows.n()), distances_(rows.n(), kInfinity) {}

  [[nodiscard]] const std::vector<int>& members() const { return members_; }

  void add(const std::vector<int>& added) {
    if (added.empty()) return;
    const Matrix centers = rows_.take(added);
    const std::vector<int> labels = nearest_labels(rows_, centers, team_);
    const std::vector<double> distances = own_distances(rows_, labels, centers, team_);
    for_each_item(rows_.n(), 4, team_, [&](Index i) {
      if (coarse(distances[i]) >= distances_[i]) return;
      distances_[i] = coarse(distances[i]);
      owners_[i] = static_cast<int>(members_.size()) + labels[i];
    });
    members_.insert(members_.end(), added.begin(), added.end());
  }

  // Each row independently, about `expected` in all.
  [[nodiscard]] std::vector<int> draw(double expected, const Random& random) const {
    const double potential = weighted_sum(rows_, distances_, team_);
    return items_where(rows_.n(), 8, team_, [&](Index i) {
      return random.uniform_after(i) * potential < expected * rows_.weight(i) * distances_[i];
    });
  }

  // The candidates that own rows, which are distinct, weighted by what they own.
  [[nodiscard]] std::pair<std::vector<int>, std::vector<double>> weighted() const {
    const std::vector<double> masses = census_of(rows_, owners_, length(members_), team_).masses;
    std::pair<std::vector<int>, std::vector<double>> kept;
    for (Index c = 0; c < length(masses); ++c) {
      if (masses[c] == 0) continue;
      kept.first.push_back(members_[c]);
      kept.second.push_back(masses[c]);
    }
    return kept;
  }

 private:
  const Rows& rows_;
  Team& team_;
  std::vector<int> members_;
  std::vector<int> owners_;
  std::vector<double> distances_;
};

}  // namespace

// Bahmani et al. (2012), with five rounds of 2 k candidates.
Matrix oversampled_seeds(const Rows& rows, Index k, Random& random, Team& team) {
  Candidates candidates(rows, team);
  candidates.add({draw_row(rows, random)});
  for (int round = 0; round < 5; ++round)
    candidates.add(candidates.draw(2.0 * static_cast<double>(k), random.branch(round)));
  auto [members, weights] = candidates.weighted();
  if (length(members) <= k) return rows.take(sample_seeds(rows, members, k, {}, random, team));
  Rows summary = rows.subset(members);
  summary.set_weights(std::move(weights));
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
