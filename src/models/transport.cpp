#include "models/transport.h"

namespace swiftmeans {
namespace {

// Keeps differences of costs finite when a starting centre lies absurdly far out.
constexpr double kDearest = 0x1p900;

Index sum_of(const std::vector<int>& counts) {
  return std::accumulate(counts.begin(), counts.end(), Index{0});
}

}  // namespace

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
      row_(rows.d()),
      row_costs_(centers_.padded()) {
  if (sum_of(limits_.most) == rows.n()) limits_.least = limits_.most;
  if (sum_of(limits_.least) == rows.n()) limits_.most = limits_.least;
}

double Transport::assign(const Matrix& centers) {
  for (int c = 0; c < k_; ++c) centers_.set(c, centers[c]);
  reset_prices();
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
  return std::accumulate(costs_.begin(), costs_.end(), 0.0);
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
  std::fill(excess_.begin(), excess_.end(), 0);
  for (const int label : labels_) ++excess_[label];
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
  std::vector<double> leads = leads_;
  const auto nth = leads.begin() + std::min(count, rows_.n() - 1);
  std::nth_element(leads.begin(), nth, leads.end());
  window_ = slack_ = count >= 256 * rows_.n() ? kInfinity : std::max(*nth, 2 * window_);
  for (std::vector<Edge>& edges : edges_) edges.clear();
  for (int i = 0; i < rows_.n(); ++i) {
    if (i % 4096 == 0) team_.watch().check();
    if (leads_[i] <= slack_) offer(i);
  }
}

void Transport::offer(int row) {
  measure(row, row_.data(), row_costs_.data());
  const int from = labels_[row];
  costs_[row] = row_costs_[from];
  std::vector<Edge>& edges = edges_[from];
  auto edge = edges.begin();
  for (int to = 0; to < k_; ++to) {
    const double added = row_costs_[to] - row_costs_[from];
    if (to == from || added + (prices_[to] - prices_[from]) > slack_) continue;
    edge = std::find_if(edge, edges.end(), [to](const Edge& other) { return other.to >= to; });
    if (edge == edges.end() || edge->to != to) edge = edges.insert(edge, {to, {}});
    edge->offers.emplace_back(added, row);
    std::push_heap(edge->offers.begin(), edge->offers.end(), std::greater<>());
  }
}

// Dijkstra's search from all nodes with an excess to the nearest with a shortage, which is
// returned. Gives -1 if a move that was not offered might be on a shorter path.
int Transport::find_path() {
  team_.watch().check();
  steps_.assign(k_ + 1, {});
  for (int node = 0; node <= k_; ++node) {
    if (excess_[node] > 0) steps_[node].distance = 0;
  }
  for (;;) {
    int nearest = -1;
    double least = kInfinity;
    for (int node = 0; node <= k_; ++node) {
      if (steps_[node].settled || steps_[node].distance >= least) continue;
      nearest = node;
      least = steps_[node].distance;
    }
    if (nearest < 0 || least > slack_) return -1;
    if (excess_[nearest] < 0) return nearest;
    steps_[nearest].settled = true;
    reach_from(nearest);
  }
}

void Transport::reach_from(int node) {
  const auto relax = [&](int to, double added, int row) {
    const double distance =
        steps_[node].distance + std::max(0.0, added + (prices_[to] - prices_[node]));
    if (distance < steps_[to].distance) steps_[to] = {distance, node, row};
  };
  if (node == hub()) {
    for (int c = 0; c < k_; ++c) {
      if (quotas_[c] > limits_.least[c]) relax(c, 0, -1);
    }
    return;
  }
  if (quotas_[node] < limits_.most[node]) relax(hub(), 0, -1);
  for (auto& [to, offers] : edges_[node]) {
    if (steps_[to].settled) continue;
    while (!offers.empty() && labels_[offers[0].second] != node) {
      std::pop_heap(offers.begin(), offers.end(), std::greater<>());
      offers.pop_back();
    }
    if (!offers.empty()) relax(to, offers[0].first, offers[0].second);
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
      offer(step.row);
    } else if (node == hub()) {
      ++quotas_[step.from];
    } else {
      --quotas_[node];
    }
  }
  --excess_[node];
}

}  // namespace swiftmeans
