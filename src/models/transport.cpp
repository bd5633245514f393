#include "models/transport.h"

#include "support/passes.h"
#include "support/random.h"

namespace swiftmeans {
namespace {

// Keeps differences of costs finite when a starting centre lies absurdly far out.
constexpr double kDearest = 0x1p900;

Index sum_of(const std::vector<int>& counts) {
  return std::accumulate(counts.begin(), counts.end(), Index{0});
}

}  // namespace

// Every cluster keeps one row, and rounding outwards keeps the limits possible.
SizeLimits SizeLimits::scaled(Index n, Index sample) const {
  SizeLimits limits = *this;
  if (sample == n) return limits;
  const Index k = length(least);
  for (int& size : limits.least) size = static_cast<int>(1 + (size - 1) * (sample - k) / (n - k));
  for (int& size : limits.most)
    size = static_cast<int>(1 + ceil_div((size - 1) * (sample - k), n - k));
  return limits;
}

Transport::Transport(const Rows& rows, SizeLimits limits, Team& team)
    : rows_(rows),
      team_(team),
      k_(static_cast<int>(limits.least.size())),
      limits_(std::move(limits)),
      centers_(rows.kernels(), k_, rows.d()),
      labels_(rows.n()),
      costs_(rows.n()),
      leads_(rows.n()),
      quotas_(limits_.least),
      prices_(k_ + 1),
      excess_(k_ + 1),
      edges_(k_),
      scratch_(rows.d() + centers_.padded()) {
  if (sum_of(limits_.most) == rows.n()) limits_.least = limits_.most;
  if (sum_of(limits_.least) == rows.n()) limits_.most = limits_.least;

  constexpr Index kStretch = 8;  // rows for each one that is sampled
  const Index size = rows.n() / kStretch;
  if (size < Index{128} * k_) return;
  std::vector<int> members(size);
  for (Index i = 0; i < size; ++i)
    members[i] = static_cast<int>(i * kStretch + static_cast<Index>(mix(i) % kStretch));
  sample_ = std::make_unique<Rows>(rows.subset(members));
  draft_ = std::make_unique<Transport>(*sample_, limits_.scaled(rows.n(), size), team);
}

double Transport::assign(const Matrix& centers) {
  for (int c = 0; c < k_; ++c) centers_.set(c, centers[c]);
  reset_prices();
  if (draft_) guess_prices(centers);
  const auto [low, high] = std::minmax_element(prices_.begin(), prices_.end());
  const double spread = *high - *low;
  double total = balance();
  // Prices left by a far centre may have drowned the costs in rounding.
  if (spread > 1024 * total) {
    std::fill(prices_.begin(), prices_.end(), 0.0);
    total = balance();
  }
  return total;
}

// Paths are found one at a time, and their number grows as n. If the prices first change as a
// sample's do, it grows only as the root of n.
void Transport::guess_prices(const Matrix& centers) {
  const std::vector<double> before = draft_->prices_;
  draft_->assign(centers);
  draft_->reset_prices();
  for (int c = 0; c < k_; ++c) {
    const double price = draft_->prices_[c];
    if (price != before[c]) prices_[c] = price == 0 ? 0 : prices_[c] - before[c] + price;
  }
}

double Transport::balance() {
  scan();
  window_ = 0;
  Index offered = 0;
  for (Index surplus = count_excess(); surplus > 0; surplus = count_excess()) {
    offered = std::max(4 * offered, 4 * surplus + 16 * k_);
    list_offers(offered);
    for (int end = 0; surplus > 0 && (end = find_path()) >= 0; --surplus) push_along(end);
    if (surplus > 0) scan();
  }
  return sum_terms(rows_.n(), 1, team_, [&](Index i) { return costs_[i]; });
}

void Transport::measure(Index row, double* values, double* costs) const {
  rows_.read(row, values);
  centers_.distances(values, costs);
  const double weight = rows_.weight(row);
  for (int c = 0; c < k_; ++c) costs[c] = weight * std::min(costs[c], kDearest);
}

// Measures prices from the hub's, and clears the rounding that would put a quota at the wrong end.
void Transport::reset_prices() {
  const double base = limits_.least == limits_.most ? prices_[0] : prices_[hub()];
  for (double& price : prices_) price -= base;
  prices_[hub()] = 0;
  for (int c = 0; c < k_; ++c) {
    if (quotas_[c] > limits_.least[c]) prices_[c] = std::max(prices_[c], 0.0);
    if (quotas_[c] < limits_.most[c]) prices_[c] = std::min(prices_[c], 0.0);
  }
}

// Moves each row to its cheapest cluster. It stays on a tie, so equal rows stay divided.
void Transport::scan() {
  team_.run_blocks(rows_.n(), 2048, (rows_.d() + 8) * (2 + k_ / 4), [&](Index first, Index last) {
    std::vector<double> values(rows_.d());
    std::vector<double> costs(centers_.padded());
    for (Index i = first; i < last; ++i) {
      measure(i, values.data(), costs.data());
      double best = kInfinity;
      double next = kInfinity;
      for (int c = 0; c < k_; ++c) {
        const double priced = costs[c] + prices_[c];
        next = std::min(next, std::max(best, priced));
        best = std::min(best, priced);
      }
      int& label = labels_[i];
      const double rounding = 4 * kEpsilon * (costs[label] + std::abs(prices_[label]));
      if (costs[label] + prices_[label] > best + rounding) {
        for (label = 0; costs[label] + prices_[label] != best;) ++label;
      }
      costs_[i] = costs[label];
      leads_[i] = next - best;
    }
  });
}

// Sets the quotas that the prices call for, and returns how many paths it takes to meet them.
Index Transport::count_excess() {
  const std::vector<double> sizes =
      tally(rows_.n(), k_, 2, team_, [&](Index i, double* sums) { ++sums[labels_[i]]; });
  std::copy(sizes.begin(), sizes.end(), excess_.begin());
  for (int c = 0; c < k_; ++c) {
    const Index wanted = prices_[c] > prices_[hub()]   ? rows_.n()
                         : prices_[c] < prices_[hub()] ? 0
                                                       : excess_[c];
    quotas_[c] = static_cast<int>(std::clamp<Index>(wanted, limits_.least[c], limits_.most[c]));
    excess_[c] -= quotas_[c];
  }
  excess_[hub()] = sum_of(quotas_) - rows_.n();
  Index surplus = 0;
  for (const Index excess : excess_) surplus += std::max<Index>(excess, 0);
  return surplus;
}

// Lists the moves of about `count` rows. Each call within one assignment at least doubles the
// window, and the last resort lists every move.
void Transport::list_offers(Index count) {
  // The last few leads are far above the rest, so the share nears 1 only slowly.
  const double share = static_cast<double>(count) / static_cast<double>(count + rows_.n());
  const Index stride = std::max<Index>(1, std::min(count, rows_.n()) / 256);
  std::vector<double> leads(ceil_div(rows_.n(), stride));
  for (Index i = 0; i < length(leads); ++i) leads[i] = leads_[i * stride];
  const auto nth =
      leads.begin() + static_cast<Index>(share * static_cast<double>(leads.size() - 1));
  std::nth_element(leads.begin(), nth, leads.end());
  window_ = slack_ = count >= 4096 * rows_.n() ? kInfinity : std::max(*nth, 2 * window_);
  const std::vector<int> near =
      items_where(rows_.n(), 2, team_, [&](Index i) { return leads_[i] <= slack_; });
  std::vector<std::vector<int>> members(k_);
  for (const int row : near) members[labels_[row]].push_back(row);
  team_.run(k_, length(near) * (rows_.d() + 16) * (2 + k_ / 4), [&](Index c, Index /*worker*/) {
    std::vector<double> scratch(scratch_.size());
    edges_[c].clear();
    for (Index i = 0; i < length(members[c]); ++i) {
      if (i % 4096 == 4095) team_.watch().check();
      offer(members[c][i], scratch.data());
    }
  });
}

void Transport::offer(int row, double* scratch) {
  double* costs = scratch + rows_.d();
  measure(row, scratch, costs);
  const int from = labels_[row];
  costs_[row] = costs[from];
  std::vector<Edge>& edges = edges_[from];
  auto edge = edges.begin();
  for (int to = 0; to < k_; ++to) {
    const double added = costs[to] - costs[from];
    if (to == from || added + (prices_[to] - prices_[from]) > slack_) continue;
    edge = std::find_if(edge, edges.end(), [to](const Edge& other) { return other.to >= to; });
    if (edge == edges.end() || edge->to != to) edge = edges.insert(edge, {to, added, {}});
    edge->least = std::min(edge->least, added);
    edge->offers.emplace_back(added, row);
    std::push_heap(edge->offers.begin(), edge->offers.end(), std::greater<>());
  }
}

// Dijkstra's search from all nodes with an excess to the nearest with a shortage, which is
// returned. Gives -1 if a move that was not offered might be on a shorter path.
int Transport::find_path() {
  team_.watch().check();
  steps_.assign(k_ + 1, {});
  frontier_.clear();
  horizon_ = slack_;
  for (int node = 0; node <= k_; ++node) {
    if (excess_[node] > 0) steps_[node] = {0, -1, -1, true};
  }
  for (int node = 0; node <= k_; ++node) {
    if (excess_[node] > 0) reach_from(node);
  }
  while (!frontier_.empty()) {
    const int nearest = frontier_[0].second;
    std::pop_heap(frontier_.begin(), frontier_.end(), std::greater<>());
    frontier_.pop_back();
    if (steps_[nearest].settled) continue;
    if (excess_[nearest] < 0) return nearest;
    steps_[nearest].settled = true;
    reach_from(nearest);
  }
  return -1;
}

void Transport::reach_from(int node) {
  const auto through = [&, start = steps_[node].distance, price = prices_[node]](int to,
                                                                                 double added) {
    return start + std::max(0.0, added + (prices_[to] - price));
  };
  const auto helps = [&](int to, double distance) {
    return distance <= horizon_ && distance < steps_[to].distance;
  };
  const auto relax = [&](int to, double added, int row) {
    const double distance = through(to, added);
    if (!helps(to, distance)) return;
    if (excess_[to] < 0) horizon_ = distance;
    steps_[to] = {distance, node, row};
    frontier_.emplace_back(distance, to);
    std::push_heap(frontier_.begin(), frontier_.end(), std::greater<>());
  };
  if (node == hub()) {
    for (int c = 0; c < k_; ++c) {
      if (quotas_[c] > limits_.least[c]) relax(c, 0, -1);
    }
    return;
  }
  if (quotas_[node] < limits_.most[node]) relax(hub(), 0, -1);
  for (auto& [to, least, offers] : edges_[node]) {
    if (!helps(to, through(to, least))) continue;
    while (!offers.empty() && labels_[offers[0].second] != node) {
      std::pop_heap(offers.begin(), offers.end(), std::greater<>());
      offers.pop_back();
    }
    least = offers.empty() ? kInfinity : offers[0].first;
    if (!offers.empty()) relax(to, least, offers[0].second);
  }
}

// Raises the prices until the path is free, and sends one unit along it.
void Transport::push_along(int end) {
  const double distance = steps_[end].distance;
  for (int node = 0; node <= k_; ++node) {
    if (steps_[node].settled) prices_[node] += distance - steps_[node].distance;
  }
  slack_ -= distance;
  ++excess_[end];
  int node = end;
  for (; steps_[node].from >= 0; node = steps_[node].from) {
    const Step& step = steps_[node];
    if (step.row >= 0) {
      labels_[step.row] = node;
      offer(step.row, scratch_.data());
    } else if (node == hub()) {
      ++quotas_[step.from];
    } else {
      --quotas_[node];
    }
  }
  --excess_[node];
}

}  // namespace swiftmeans
