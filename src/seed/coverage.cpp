#include "seed/coverage.h"

#include "assign/assigner.h"
#include "partition/squares.h"
#include "seed/sampling.h"

namespace swiftmeans {
namespace {

Draw draw_thirds(const Coverage& coverage, Index size, const Random& random) {
  const double third = static_cast<double>(size) / 3;
  return coverage.draw(owner_rates(coverage.masses(), third), coverage.rate_for(third), random);
}

}  // namespace

void Coverage::add(const Matrix& candidates, Team& team) {
  const std::vector<int> labels = nearest_labels(rows_, candidates, team);
  const std::vector<double> distances = own_distances(rows_, labels, candidates, team);
  for (Index i = 0; i < rows_.n(); ++i) {
    if (distances[i] >= distances_[i]) continue;
    distances_[i] = distances[i];
    owners_[i] = static_cast<int>(candidates_ + labels[i]);
  }
  candidates_ += candidates.rows();
}

double Coverage::potential() const {
  double sum = 0;
  for (Index i = 0; i < rows_.n(); ++i) sum += rows_.weight(i) * distances_[i];
  return sum;
}

std::vector<double> Coverage::masses() const {
  return census_of(rows_, owners_, candidates_, team).masses;
}

Draw Coverage::draw(const std::vector<double>& rates, double by_distance, Random random) const {
  Draw drawn;
  for (int i = 0; i < rows_.n(); ++i) {
    const double rate = rates[owners_[i]] + by_distance * distances_[i];
    const double chance = std::min(1.0, rows_.weight(i) * rate);
    if (random.uniform() >= chance) continue;
    drawn.rows.push_back(i);
    drawn.weights.push_back(rows_.weight(i) / chance);
  }
  return drawn;
}

// A row that is sure to be drawn counts once, and the others share what is left. Otherwise one
// wild value would use up the draws of every far cluster.
double Coverage::rate_for(double count) const {
  constexpr int kRounds = 16;
  double rate = 0;
  for (int round = 0; round < kRounds; ++round) {
    double sure = 0;
    double rest = 0;
    for (Index i = 0; i < rows_.n(); ++i) {
      const double term = rows_.weight(i) * distances_[i];
      (term * rate >= 1) ? ++sure : rest += term;
    }
    const double raised = (count - sure) / rest;
    if (!(raised > 1.05 * rate && raised < kInfinity)) break;
    rate = raised;
  }
  return rate;
}

std::vector<double> owner_rates(const std::vector<double>& masses, double count) {
  const double mass = std::accumulate(masses.begin(), masses.end(), 0.0);
  const auto owners =
      static_cast<double>(length(masses) - std::count(masses.begin(), masses.end(), 0.0));
  std::vector<double> rates(masses.size());
  for (Index c = 0; c < length(masses); ++c)
    rates[c] = masses[c] > 0 ? count / mass + count / (owners * masses[c]) : 0;
  return rates;
}

// The candidates are seeded on a small draw, since seeding visits its rows once for each.
Draw summarise(const Rows& rows, Index k, Index size, Random random, Team& team) {
  Coverage coverage(rows);
  coverage.add(rows.take({draw_row(rows, random)}), team);
  Draw small = draw_thirds(coverage, 4096 + 32 * k, random.branch(0));
  Rows sample = rows.subset(small.rows);
  sample.set_weights(std::move(small.weights));
  coverage.add(sample.take(sample_seeds(sample, {}, 2 * k, {}, random, team)), team);
  return draw_thirds(coverage, size, random.branch(1));
}

}  // namespace swiftmeans
