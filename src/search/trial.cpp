#include "search/trial.h"

#include "partition/squares.h"
#include "refine/hartigan.h"

namespace swiftmeans {
namespace {

// Relative gains below this may be rounding.
constexpr double kLeastImprovement = 1e-9;
// A trial ends when a pass gains less than this share.
constexpr double kLeastProgress = 1e-6;
// Where rows differ only in their last bits, rounding can feign gains for ever.
constexpr Index kMostPasses = 1000;

// Moves the centres, of which only the first was swapped, to the means of the new labels. Returns
// how much the sum of squares has risen. Only the rows whose centre changed are read.
double recentre(const Survey& survey, const Change& change, Partition& partition) {
  const Rows& rows = partition.rows();
  const Index d = rows.d();
  Matrix& centers = partition.centers();
  RunningCenters meter(rows, centers);
  Matrix gained(partition.k(), d);  // the sums of the rows that came, less those that left
  std::vector<double> gained_mass(partition.k());
  const auto add = [&](Index c, double weight) {
    meter.add_to(gained[c], weight);
    gained_mass[c] += weight;
  };
  double excess = 0;
  Index i = 0;
  for (int from = 0; from < partition.k(); ++from) {
    for (const Index end = i + length(survey.members(change.clusters[from])); i < end; ++i) {
      const int to = partition.labels()[i];
      if (to == from && from != 0) continue;
      const double weight = rows.weight(i);
      meter.hold(i);
      excess += weight * (meter.distance2(to) - survey.distance(change.members[i]));
      add(to, weight);
      if (from != 0) add(from, -weight);
    }
  }
  for (Index c = 0; c < partition.k(); ++c) {
    const double inverse_mass = 1 / partition.masses()[c];
    for (Index j = 0; j < d; ++j) {
      const double offset = gained[c][j] - gained_mass[c] * centers[c][j];
      centers[c][j] += offset * inverse_mass;
      excess -= square(offset) * inverse_mass;
    }
  }
  return excess;
}

// Gains shrink from pass to pass, and the more slowly the longer a descent lasts. So it is given up
// once the latest gain, kept up for a little longer than the descent so far, would not be enough.
bool hopeless(double excess, double gain, Index passes) {
  return excess > gain * static_cast<double>(4 + passes);
}

// Fills in the change from the definition. Returns its sum of squares.
double record(Partition& partition, Change& change, Team& team) {
  const Rows& rows = partition.rows();
  partition.average(team);
  change.labels = partition.labels();
  change.centers = partition.centers();
  change.distances = own_distances(rows, change.labels, change.centers, team);
  return weighted_sum(rows, change.distances, team);
}

}  // namespace

Trial try_swap(const Survey& survey, const Swap& swap, Team& team) {
  const Rows& all = survey.partition().rows();
  const Matrix target = all.take({swap.row});
  Change change;
  change.clusters = survey.neighbourhood(swap, target[0]);
  double before = 0;
  for (const int c : change.clusters) {
    change.members.insert(change.members.end(), survey.members(c).begin(), survey.members(c).end());
    before += survey.squares(c);
  }
  const Rows rows = all.subset(change.members);
  Matrix centers = survey.partition().centers().take(change.clusters);
  centers.set_row(0, target[0]);
  Assigner assigner(rows, centers);
  assigner.start(team);
  Partition partition(rows, assigner.labels(team), std::move(centers), team);
  const auto visits = static_cast<double>(rows.n());
  if (partition.any_empty()) return {visits, {}};

  double excess = recentre(survey, change, partition);
  Hartigan hartigan(partition, assigner, Hartigan::Pace::kWithMomentum, team);
  Index passes = 0;
  double gain = 0;
  do {
    gain = hartigan.pass();
    excess -= gain;
    team.watch().count_pass();
  } while (!hopeless(excess, gain, ++passes) && gain > before * kLeastProgress &&
           passes < kMostPasses);

  Trial trial{visits * static_cast<double>(passes + 1), {}};
  const double enough = before * kLeastImprovement;
  if (excess < -enough && record(partition, change, team) < before - enough)
    trial.change = std::move(change);
  return trial;
}

}  // namespace swiftmeans
