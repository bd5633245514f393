#include "partition/partition.h"

#include "partition/squares.h"

namespace swiftmeans {

Partition::Partition(const Rows& rows, std::vector<int> labels, Index k, Team& team, Order order)
    : rows_(&rows), labels_(std::move(labels)), sizes_(k), centers_(k, rows.d()) {
  if (!rows.weighted()) count(team);
  average(team, order);
}

Partition::Partition(const Rows& rows, std::vector<int> labels, Matrix centers, Team& team)
    : rows_(&rows),
      labels_(std::move(labels)),
      sizes_(centers.rows()),
      centers_(std::move(centers)) {
  count(team);
}

bool Partition::average(Team& team, Order order) {
  // Counts need no renewal.
  if (rows_->weighted()) count(team);
  const bool refilling = any_empty();
  pinning_ = pinning_ || refilling;
  divide(team, order);
  if (refilling) {
    refill(team);
    count(team);
    divide(team, order);
  } else if (!pinning_ && centers_coincide()) {
    pin_uniform_clusters();
  }
  return refilling;
}

Partition::Traffic Partition::relabel(const std::vector<Move>& moves, Team& team) {
  std::atomic<std::uint64_t> stamps{0};
  const auto add = [&](Index first, Index last, double* sums) {
    std::uint64_t own = 0;
    for (Index i = first; i < last; ++i) {
      const Move move = moves[i];
      const Pair one{1, rows_->weight(move.row)};
      labels_[move.row] = move.to;
      double* in = sums + Index{4} * move.to;
      double* out = sums + Index{4} * move.from + 2;
      store_pair(in, load_pair(in) + one);
      store_pair(out, load_pair(out) + one);
      own += stamp(move.row, move.to) - stamp(move.row, move.from);
    }
    stamps += own;
  };
  const std::vector<double> sums =
      sum_blocks(length(moves), std::max<Index>(2048, 16 * k()), 4 * k(), 16, team, add);
  fingerprint_ += stamps;
  Traffic traffic{std::vector<double>(k()), std::vector<double>(k())};
  for (Index c = 0; c < k(); ++c) {
    const Pair in = load_pair(&sums[4 * c]);
    const Pair out = load_pair(&sums[4 * c + 2]);
    sizes_[c] += static_cast<int>(in[0] - out[0]);
    if (rows_->weighted()) peak_masses_[c] = std::max(peak_masses_[c], masses_[c] + in[1]);
    masses_[c] += in[1] - out[1];
    traffic.rows[c] = in[0] + out[0];
    traffic.weights[c] = in[1] + out[1];
  }
  return traffic;
}

void Partition::renumber(const std::vector<int>& order, Team& team) {
  std::vector<int> number(k());
  for (int c = 0; c < k(); ++c) number[order[c]] = c;
  for_each_item(rows_->n(), 1, team, [&](Index i) { labels_[i] = number[labels_[i]]; });
  centers_ = centers_.take(order);
  count(team);
}

void Partition::count(Team& team) {
  Census census = census_of(*rows_, labels_, k(), team);
  sizes_ = std::move(census.sizes);
  masses_ = std::move(census.masses);
  if (rows_->weighted()) peak_masses_ = masses_;
}

void Partition::divide(Team& team, Order order) {
  sums_ = sum_rows(*rows_, labels_, k(), team, order);
  set_means(sums_);
  if (pinning_) pin_uniform_clusters();
}

void Partition::set_means(const Matrix& sums) {
  for (Index c = 0; c < k(); ++c) {
    if (sizes_[c] > 0)
      rows_->kernels().long_rows.divide(sums[c], masses_[c], rows_->d(), centers_[c]);
  }
}

void Partition::pin_uniform_clusters() {
  pinning_ = true;
  constexpr int kUnseen = -1;
  constexpr int kMixed = -2;
  std::vector<int> only_rows(k(), kUnseen);
  Index mixed = 0;
  for (int i = 0; i < rows_->n() && mixed < k(); ++i) {
    int& only = only_rows[labels_[i]];
    if (only == kUnseen) {
      only = i;
    } else if (only != kMixed && !rows_->equal(only, i)) {
      only = kMixed;
      ++mixed;
    }
  }
  for (Index c = 0; c < k(); ++c) {
    if (only_rows[c] >= 0) rows_->read(only_rows[c], centers_[c]);
  }
}

// Copies left behind could seed another cluster with the same centre. A cluster of equal rows,
// which has to give when there are too few distinct rows, gives only one.
void Partition::give_with_copies(int row, bool mixed, std::vector<int>& members, int to) {
  const auto stays = [&](int member) {
    return member != row && !(mixed && rows_->equal(member, row));
  };
  const auto leaving = std::stable_partition(members.begin(), members.end(), stays);
  std::for_each(leaving, members.end(), [&](int member) { relabel(member, to); });
  members.erase(leaving, members.end());
}

// One cluster at a time, since giving up a row moves the donor's centre.
void Partition::refill(Team& team) {
  std::vector<double> distances = coarse(own_distances(*rows_, labels_, centers_, team));
  std::vector<std::vector<int>> members = group_rows(labels_, k(), team);
  const auto nearer = [&](int a, int b) { return distances[a] < distances[b]; };
  const auto farthest_in = [&](Index c) {
    return std::max_element(members[c].begin(), members[c].end(), nearer);
  };
  const auto radius = [&](Index c) {
    return members[c].size() > 1 ? distances[*farthest_in(c)] : -1.0;
  };
  std::vector<double> radii(k());
  for (Index c = 0; c < k(); ++c) radii[c] = radius(c);

  for (int empty = 0; empty < k(); ++empty) {
    if (sizes_[empty] > 0) continue;
    team.watch().check();
    const Index donor = std::max_element(radii.begin(), radii.end()) - radii.begin();
    give_with_copies(*farthest_in(donor), radii[donor] > 0, members[donor], empty);

    const Rows rest = rows_->subset(members[donor]);
    Partition whole(rest, std::vector<int>(rest.n()), 1, team);
    whole.pin_uniform_clusters();
    const std::vector<double> updated = own_distances(rest, whole.labels(), whole.centers(), team);
    for (Index i = 0; i < rest.n(); ++i) distances[members[donor][i]] = coarse(updated[i]);
    radii[donor] = radius(donor);
  }
}

bool Partition::centers_coincide() const {
  const std::vector<int> order = centers_.ascending_order();
  return std::adjacent_find(order.begin(), order.end(), [this](int a, int b) {
           return std::equal(centers_[a], centers_[a + 1], centers_[b]);
         }) != order.end();
}

}  // namespace swiftmeans
