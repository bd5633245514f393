#include "refine/part.h"

#include "partition/squares.h"
#include "support/rounding.h"

namespace swiftmeans {
namespace {

constexpr double kWear = 0x1p-14;

// Short enough that 2^31 of them add up exactly in a double.
double short_stamp(Index row, int label) { return static_cast<double>(stamp(row, label) >> 42U); }

double total(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

Totals Part::assign(const Matrix& centers, Index group_size, bool measure, Team& team) {
  if (assigner_) {
    assigner_->follow(centers, 0, team);
    measured_ = measured_ && measure;
    apply(assigner_->moves(), team);
    if (worn() || measured_ != measure) add_afresh(centers.rows(), measure, team);
    return totals(length(assigner_->moves()));
  }
  assigner_.emplace(rows_, centers, group_size).start(team);
  const std::vector<int> old = std::exchange(labels_, assigner_->labels(team));
  const auto stayed = [&](Index i) { return static_cast<double>(old[i] == labels_[i]); };
  const Index moved = rows_.n() - static_cast<Index>(sum_terms(length(old), 1, team, stayed));
  add_afresh(centers.rows(), measure, team);
  return totals(moved);
}

Totals Part::recount(Index k, Team& team) {
  add_afresh(k, true, team);
  return totals(0);
}

Part::Outlier Part::farthest(const Matrix& centers, Team& team) const {
  const std::vector<double> distances = coarse(own_distances(rows_, labels_, centers, team));
  int best = 0;
  for (int i = 1; i < rows_.n(); ++i) {
    if (std::pair(distances[i], -labels_[i]) > std::pair(distances[best], -labels_[best])) best = i;
  }
  return {best, distances[best]};
}

void Part::give(const double* values, int from, int to) {
  std::vector<double> row(rows_.d());
  for (Index i = 0; i < rows_.n(); ++i) {
    if (labels_[i] != from) continue;
    rows_.read(i, row.data());
    if (!std::equal(row.begin(), row.end(), values)) continue;
    labels_[i] = to;
    if (assigner_) assigner_->set_label(i, to);
  }
}

void Part::add_afresh(Index k, bool measure, Team& team) {
  running_ = Totals(k, 0);
  running_.sums = sum_rows(rows_, labels_, k, team);
  Partition partition(rows_, labels_, Matrix(k, rows_.d()), team);
  running_.masses = partition.masses();
  running_.sizes.assign(partition.sizes().begin(), partition.sizes().end());
  running_.fingerprint =
      sum_terms(rows_.n(), 4, team, [&](Index i) { return short_stamp(i, labels_[i]); });
  if (measure) {
    partition.set_means(running_.sums);
    partition.pin_uniform_clusters();
    running_.within = sums_of_squares(partition, team).within;
    anchors_ = std::move(partition.centers());
  }
  measured_ = measure;
  fresh_ = true;
  peak_masses_.assign(k, 0);
  peak_sums_.assign(k, 0);
  peak_squares_ = 0;
  worn();
}

void Part::apply(const std::vector<Move>& moves, Team& team) {
  if (moves.empty()) return;
  fresh_ = false;
  move_rows(rows_, moves, running_.sums, team);
  if (measured_) move_squares(moves, team);
  for (const Move& move : moves) {
    labels_[move.row] = move.to;
    --running_.sizes[move.from];
    ++running_.sizes[move.to];
    running_.masses[move.from] -= rows_.weight(move.row);
    running_.masses[move.to] += rows_.weight(move.row);
    running_.fingerprint += short_stamp(move.row, move.to) - short_stamp(move.row, move.from);
  }
  for (Index c = 0; c < running_.sums.rows(); ++c) {
    if (running_.sizes[c] > 0) continue;
    running_.masses[c] = running_.within[c] = peak_masses_[c] = peak_sums_[c] = 0;
    std::fill_n(running_.sums[c], rows_.d(), 0.0);
  }
}

// Each moved row comes twice running, so that its second reading finds it in the cache.
void Part::move_squares(const std::vector<Move>& moves, Team& team) {
  std::vector<int> members;
  std::vector<int> clusters;
  for (const Move& move : moves) {
    members.insert(members.end(), {move.row, move.row});
    clusters.insert(clusters.end(), {move.from, move.to});
  }
  const std::vector<double> distances =
      own_distances(rows_.subset(members), clusters, anchors_, team);
  for (Index i = 0; i < length(members); ++i) {
    running_.within[clusters[i]] += (i % 2 == 0 ? -1 : 1) * rows_.weight(members[i]) * distances[i];
  }
}

bool Part::worn() {
  const auto fell = [](double value, double& peak) {
    peak = std::max(peak, value);
    return value < peak * kWear;
  };
  bool any = false;
  for (Index c = 0; c < running_.sums.rows(); ++c) {
    double largest = 0;
    for (Index j = 0; j < rows_.d(); ++j)
      largest = std::max(largest, std::abs(running_.sums[c][j]));
    any = fell(largest, peak_sums_[c]) || any;
    any = fell(running_.masses[c], peak_masses_[c]) || any;
  }
  if (!measured_) return any;
  peak_squares_ = std::max(peak_squares_, total(running_.within));
  return fell(total(totals(0).within) / unit_, peak_squares_) || any;
}

Totals Part::totals(Index moved) const {
  Totals found = running_;
  found.moved = static_cast<double>(moved);
  const Index d = rows_.d();
  std::vector<double> mean(d);
  for (Index c = 0; c < found.sums.rows(); ++c) {
    if (found.sizes[c] == 0) continue;
    double& within = found.within[c];
    if (!measured_) {
      within = std::numeric_limits<double>::quiet_NaN();
    } else if (!fresh_) {
      for (Index j = 0; j < d; ++j) mean[j] = found.sums[c][j] / found.masses[c];
      within -= found.masses[c] * squared_distance(mean.data(), anchors_[c], d);
      // Only a fresh zero proves that the rows are equal.
      within = std::max(within, 1 / unit_ * std::numeric_limits<double>::min());
    }
    within *= unit_;
    found.masses[c] *= unit_;
    for (Index j = 0; j < d; ++j)
      found.sums[c][j] = found.uniform(c) ? anchors_[c][j] : found.sums[c][j] * unit_;
  }
  return found;
}

}  // namespace swiftmeans
