#include "models/medoids.h"

#include "seed/seed.h"

namespace swiftmeans {
namespace {

constexpr Index kTried = 15;        // members that challenge a cluster's medoid in one round
constexpr double kSettled = 0.999;  // a round that leaves more of the total is the last

// Rows at even steps through the total weight, which stand in for all with equal weights.
Matrix even_draws(const Rows& rows, Team& team) {
  const Index count = std::min<Index>(511, 4 * rows.n() + 1);
  const double total = sum_terms(rows.n(), 1, team, [&](Index i) { return rows.weight(i); });
  std::vector<int> drawn;
  double passed = 0;
  for (int i = 0; i < rows.n(); ++i) {
    passed += rows.weight(i) * static_cast<double>(count);
    while ((static_cast<double>(drawn.size()) + 0.5) * total < passed) drawn.push_back(i);
  }
  return rows.take(drawn);
}

// About where the sum of distances is least: the columns' medians or, if `euclidean`, a few of
// Weiszfeld's steps from the mean.
Matrix middle_point(const Matrix& points, bool euclidean) {
  const Index d = points.cols();
  Matrix middle(1, d);
  if (!euclidean) {
    Matrix columns = points.transposed();
    for (Index j = 0; j < d; ++j) {
      std::nth_element(columns[j], columns[j] + points.rows() / 2, columns[j + 1]);
      middle[0][j] = columns[j][points.rows() / 2];
    }
    return middle;
  }
  for (int step = 0; step < 5; ++step) {
    std::vector<double> sum(d);
    double mass = 0;
    for (Index i = 0; i < points.rows(); ++i) {
      const double distance = step == 0 ? 1 : std::sqrt(squared_distance(points[i], middle[0], d));
      if (distance == 0) continue;
      add_row(sum.data(), points[i], 1 / distance, d);
      mass += 1 / distance;
    }
    for (Index j = 0; j < d && mass > 0; ++j) middle[0][j] = sum[j] / mass;
  }
  return middle;
}

// The `count` rows nearest to one point, in order of distance.
std::vector<int> closest_rows(const Tiles& tiles, const Matrix& point, Index count,
                              const Norm& norm, Team& team) {
  const auto closest_in = [&](Index begin, Index end) {
    std::vector<std::pair<double, int>> closest;
    alignas(64) double distances[kTileRows];
    for (Index first = begin; first < end; first += kTileRows) {
      norm.measure(tiles.at(first), point, distances);
      for (Index r = 0; r < std::min(kTileRows, end - first); ++r) {
        if (length(closest) == count && distances[r] >= closest.back().first) continue;
        const std::pair entry(distances[r], static_cast<int>(first + r));
        if (length(closest) == count) closest.pop_back();
        closest.insert(std::upper_bound(closest.begin(), closest.end(), entry), entry);
      }
    }
    return closest;
  };
  const Index block = block_for_sums(tiles.n(), count, kPassItems);
  auto closest = joined(map_blocks(tiles.n(), block, tiles.d() + 2, team, closest_in), team);
  std::sort(closest.begin(), closest.end());
  std::vector<int> rows(std::min(count, length(closest)));
  for (Index i = 0; i < length(rows); ++i) rows[i] = closest[i].second;
  return rows;
}

}  // namespace

Attachment attach(const Triangle& source, const std::vector<int>& medoids, Watch& watch) {
  Attachment found{std::vector<int>(source.n()), std::vector<double>(source.n(), kInfinity)};
  for (int c = 0; c < length(medoids); ++c) {
    watch.check();
    for (Index i = 0; i < source.n(); ++i) {
      const double distance = source.between(i, medoids[c]);
      if (distance >= found.distances[i]) continue;
      found.distances[i] = distance;
      found.labels[i] = c;
    }
  }
  return found;
}

Attachment MedoidSearch::attach(const std::vector<int>& medoids) const {
  Attachment found{std::vector<int>(rows_.n()), std::vector<double>(rows_.n())};
  const Matrix points = rows_.take(medoids);
  const auto keep = [&](Index first, Index count, Measured& measured) {
    if (norm_.euclidean()) rows_.kernels().medoid.roots(measured.least.data(), kTileRows);
    std::copy_n(measured.labels.begin(), count, found.labels.begin() + first);
    std::copy_n(measured.least.begin(), count, found.distances.begin() + first);
  };
  measure_tiles(rows_.n(), tiles_.source(), norm_.to(points), rows_.kernels(), team_, keep);
  return found;
}

std::vector<int> MedoidSearch::rows_nearest_to(const Matrix& points) const {
  std::vector<int> rows(points.rows());
  run_jobs(std::vector<Index>(points.rows(), rows_.n() * rows_.d()), team_,
           [&](Index c, Team& own) {
             rows[c] = closest_rows(tiles_, points.take({static_cast<int>(c)}), 1, norm_, own)[0];
           });
  return rows;
}

// The sample holds k seeds drawn by distance, so it has k distinct rows and sees small, far groups.
Medoids MedoidSearch::fit(PamPlan plan, Index sample_size, const Random& random) const {
  const auto swap_within = [&](const Rows& rows) {
    return swap_medoids(RowDistances(rows, norm_, team_), rows.weights(), plan, random.branch(0),
                        rows.kernels(), team_);
  };
  if (rows_.n() <= sample_size) return swap_within(rows_);

  Random draws = random.branch(1);
  const std::vector<int> seeds = sample_seeds(rows_, {}, plan.k, {2, 1}, draws, team_);
  std::vector<int> members = uniform_sample(rows_.n(), sample_size, draws);
  members.insert(members.end(), seeds.begin(), seeds.end());
  members.insert(members.end(), plan.given.begin(), plan.given.end());
  std::sort(members.begin(), members.end());
  members.erase(std::unique(members.begin(), members.end()), members.end());
  for (int& row : plan.given)
    row = static_cast<int>(std::lower_bound(members.begin(), members.end(), row) - members.begin());
  Rows sample = rows_.subset(members);
  sample.set_weights(stand_in_weights(members, seeds));

  Medoids draft = swap_within(sample);
  for (int& row : draft.rows) row = members[row];
  Medoids refined = refine(std::move(draft.rows), plan.max_passes);
  refined.converged = refined.converged && draft.converged;
  return refined;
}

// The sampled rows around each seed together weigh what all the rows around it do.
std::vector<double> MedoidSearch::stand_in_weights(const std::vector<int>& sample,
                                                   const std::vector<int>& seeds) const {
  const std::vector<int> labels = attach(seeds).labels;
  const std::vector<double> whole =
      tally(rows_.n(), length(seeds), 2, team_,
            [&](Index i, double* sums) { sums[labels[i]] += rows_.weight(i); });
  std::vector<double> part(seeds.size());
  for (const int i : sample) part[labels[i]] += rows_.weight(i);
  std::vector<double> weights;
  weights.reserve(sample.size());
  for (const int i : sample)
    weights.push_back(rows_.weight(i) / part[labels[i]] * whole[labels[i]]);
  return weights;
}

Medoids MedoidSearch::refine(std::vector<int> medoids, Index max_rounds) const {
  Medoids now{std::move(medoids), {}};
  const Index k = length(now.rows);
  for (;;) {
    const Attachment attached = attach(now.rows);
    const double total = sum_terms(
        rows_.n(), 2, team_, [&](Index i) { return rows_.weight(i) * attached.distances[i]; });
    now.converged = !now.history.empty() && total >= kSettled * now.history.back();
    now.history.push_back(total);
    team_.watch().count_pass();
    if (now.converged || length(now.history) > max_rounds) return now;
    const std::vector<std::vector<int>> members = group_rows(attached.labels, k, team_);
    std::vector<Index> work(k);
    for (Index c = 0; c < k; ++c) work[c] = kTried * length(members[c]) * rows_.d();
    run_jobs(work, team_,
             [&](Index c, Team& own) { now.rows[c] = best_member(members[c], now.rows[c], own); });
  }
}

// Of the medoid and the members nearest the cluster's middle, the one least far from all members.
int MedoidSearch::best_member(const std::vector<int>& members, int medoid, Team& team) const {
  const Rows cluster = rows_.subset(members);
  const Tiles tiles(cluster, team);
  const Matrix middle = middle_point(even_draws(cluster, team), norm_.euclidean());
  std::vector<int> tried{medoid};
  for (const int member : closest_rows(tiles, middle, kTried, norm_, team))
    tried.push_back(members[member]);
  const Matrix points = rows_.take(tried);
  const auto add = [&](Index begin, Index end, double* sums) {
    Buffer<double> distances(length(tried) * kTileRows);
    for (Index first = begin; first < end; first += kTileRows) {
      const RowTile tile = tiles.at(first);
      norm_.measure(tile, points, distances.data());
      const RowTile columns{distances.data(), nullptr, nullptr, points.rows(), tile.count};
      rows_.kernels().metric.add_shares(columns, tile.weights, sums);
    }
  };
  const std::vector<double> totals =
      sum_blocks(tiles.n(), kTileBlock, length(tried) + 1, kTried * tiles.d(), team, add);
  return tried[std::min_element(totals.begin(), totals.end() - 1) - totals.begin()];
}

}  // namespace swiftmeans
