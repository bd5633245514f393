#include "partition/partition.h"

#include "partition/squares.h"

namespace swiftmeans {

Partition::Partition(const Rows& rows, std::vector<int> labels, Index k, Team& team)
    : rows_(&rows), labels_(std::move(labels)), sizes_(k), masses_(k), centers_(k, rows.d()) {
  average(team);
}

Partition::Partition(const Rows& rows, std::vector<int> labels, Matrix centers)
    : rows_(&rows),
      labels_(std::move(labels)),
      sizes_(centers.rows()),
      masses_(centers.rows()),
      centers_(std::move(centers)) {
  count();
}

bool Partition::average(Team& team) {
  count();
  const bool refilling = any_empty();
  pinning_ = pinning_ || refilling;
  divide(team);
  if (refilling) {
    refill(team);
    count();
    divide(team);
  } else if (!pinning_ && centers_coincide()) {
    pin_uniform_clusters();
  }
  return refilling;
}

void Partition::renumber(const std::vector<int>& order) {
  std::vector<int> number(k());
  for (int c = 0; c < k(); ++c) number[order[c]] = c;
  for (int& label : labels_) label = number[label];
  centers_ = centers_.take(order);
  count();
}

void Partition::count() {
  std::fill(sizes_.begin(), sizes_.end(), 0);
  for (const int label : labels_) ++sizes_[label];
  if (rows_->weighted()) {
    std::fill(masses_.begin(), masses_.end(), 0.0);
    for (Index i = 0; i < rows_->n(); ++i) masses_[labels_[i]] += rows_->weight(i);
    peak_masses_ = masses_;
  } else {
    std::copy(sizes_.begin(), sizes_.end(), masses_.begin());
  }
}

void Partition::divide(Team& team) {
  sums_ = sum_rows(*rows_, labels_, k(), team);
  set_means(sums_);
  if (pinning_) pin_uniform_clusters();
}

void Partition::set_means(const Matrix& sums) {
  for (Index c = 0; c < k(); ++c) {
    if (sizes_[c] == 0) continue;
    update_row(centers_[c], sums[c], rows_->d(),
               [mass = masses_[c]](auto /*old*/, auto sum) { return sum / mass; });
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
  std::vector<std::vector<int>> members = members_of(labels_, k());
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

std::vector<std::vector<int>> members_of(const std::vector<int>& labels, Index k) {
  std::vector<std::vector<int>> members(k);
  for (int i = 0; i < length(labels); ++i) members[labels[i]].push_back(i);
  return members;
}

}  // namespace swiftmeans
