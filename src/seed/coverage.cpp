#include "seed/coverage.h"

#include "assign/assigner.h"
#include "partition/squares.h"
#include "seed/sampling.h"

namespace swiftmeans {

void Coverage::add(const Matrix& candidates, Team& team) {
  std::vector<int> labels = nearest_labels(rows_, candidates, team);
  std::vector<double> distances = own_distances(rows_, labels, candidates, team);
  for_each_item(rows_.n(), 4, team, [&](Index i) {
    const bool kept = candidates_ > 0 && coarse(distances[i]) >= distances_[i];
    distances[i] = kept ? distances_[i] : coarse(distances[i]);
    labels[i] = kept ? owners_[i] : static_cast<int>(candidates_ + labels[i]);
  });
  distances_ = std::move(distances);
  owners_ = std::move(labels);
  candidates_ += candidates.rows();
}

double Coverage::potential(Team& team) const { return weighted_sum(rows_, distances_, team); }

std::vector<double> Coverage::masses(Team& team) const {
  return census_of(rows_, owners_, candidates_, team).masses;
}

Draw Coverage::draw(const std::vector<double>& rates, double by_distance, const Random& random,
                    Team& team) const {
  const auto chance = [&](Index i) {
    return std::min(1.0, rows_.weight(i) * (rates[owners_[i]] + by_distance * distances_[i]));
  };
  const auto drawn = [&](Index i) { return random.uniform_after(i) < chance(i); };
  Draw found{items_where(rows_.n(), 8, team, drawn), {}};
  for (const int row : found.rows) found.weights.push_back(rows_.weight(row) / chance(row));
  return found;
}

// A row that is sure to be drawn counts once, and the others share what is left. Otherwise one
// wild value would use up the draws of every far cluster.
double Coverage::rate_for(double count, Team& team) const {
  constexpr int kRounds = 16;
  double rate = 0;
  for (int round = 0; round < kRounds; ++round) {
    const auto add = [&](Index first, Index last, double* sums) {
      double sure = 0;
      double rest = 0;
      for (Index i = first; i < last; ++i) {
        const double term = rows_.weight(i) * distances_[i];
        (term * rate >= 1) ? ++sure : rest += term;
      }
      store_pair(sums, Pair{sure, rest});
    };
    const std::vector<double> sums = sum_blocks(rows_.n(), kPassItems, 2, 4, team, add);
    const double raised = (count - sums[0]) / sums[1];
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

Draw draw_thirds(const Coverage& coverage, Index size, const Random& random, Team& team) {
  const double third = static_cast<double>(size) / 3;
  return coverage.draw(owner_rates(coverage.masses(team), third), coverage.rate_for(third, team),
                       random, team);
}

// The candidates are seeded on a small draw, since seeding visits its rows once for each.
Draw summarise(const Rows& rows, Index k, Index size, Random random, Team& team) {
  Coverage coverage(rows);
  coverage.add(rows.take({draw_row(rows, random)}), team);
  const Rows sample = draw_thirds(coverage, 4096 + 32 * k, random.branch(0), team).from(rows);
  coverage.add(sample.take(sample_seeds(sample, {}, 2 * k, {}, random, team)), team);
  return draw_thirds(coverage, size, random.branch(1), team);
}

}  // namespace swiftmeans
