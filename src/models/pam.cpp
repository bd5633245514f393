#include "models/pam.h"

#include <optional>

#include "kernel/row_ops.h"

namespace swiftmeans {
namespace {

constexpr Index kStoredRows = 4000;        // up to which all distances are kept
constexpr Index kHeldDistances = 1 << 23;  // by the starts that one thread runs together

class Panels {
 public:
  Panels(const Dissimilarities& source, Team& team)
      : source_(source), watch_(team.watch()), size_(source.n() * kCandidates) {
    if (!stored()) return;
    store_ = Buffer<double>(count() * size_);
    team.run(count(), 2 * count() * size_, [&](Index number, Index /*worker*/) {
      source.fill(number * kCandidates, &store_[number * size_], watch_);
    });
  }

  [[nodiscard]] Index count() const { return ceil_div(source_.n(), kCandidates); }
  [[nodiscard]] bool stored() const { return source_.n() <= kStoredRows; }
  [[nodiscard]] Buffer<double> new_room() const { return Buffer<double>(stored() ? 0 : size_); }

  const double* get(Index number, Buffer<double>& room) const {
    watch_.check();
    if (stored()) return &store_[number * size_];
    source_.fill(number * kCandidates, room.data(), watch_);
    return room.data();
  }

 private:
  const Dissimilarities& source_;
  Watch& watch_;
  Index size_;
  Buffer<double> store_;
};

// One start. A medoid that is not placed yet is infinitely far from every row.
class Descent {
 public:
  Descent(const std::vector<double>& weights, Index k, const Kernels& kernels)
      : weights_(weights),
        kernels_(kernels),
        n_(length(weights)),
        k_(k),
        found_{std::vector<int>(k), {}},
        distances_(k * n_, kInfinity),
        labels_(n_),
        nearest_(n_, kInfinity),
        second_(n_, kInfinity),
        losses_(k * kCandidates) {}

  // Takes the `given` rows, or draws each in proportion to weight * distance.
  void start(const std::vector<int>& given, Random random, const Panels& panels,
             Buffer<double>& room) {
    for (int c = 0; c < k_; ++c) {
      const auto mass = [&](Index i) { return weights_[i] * nearest_[i]; };
      const Index row = !given.empty() ? given[c]
                        : c == 0       ? random.pick(weights_)
                                       : random.pick(n_, total_, mass);
      place(c, row, panels.get(row / kCandidates, room));
    }
    found_.history.push_back(total_);
  }

  // Takes the panels in turn, round and round. Returns whether it wants the next.
  bool visit(Index number, const double* panel, Index panels, Index max_passes, Watch& watch) {
    ++quiet_;
    for (; swap_best(number * kCandidates, panel); watch.check()) quiet_ = 1;
    found_.converged = quiet_ == panels;
    if (found_.converged || number == panels - 1) found_.history.push_back(total_);
    return !found_.converged && length(found_.history) <= max_passes;
  }

  Medoids take() { return std::move(found_); }

 private:
  // A swap must gain more than rounding could feign.
  bool swap_best(Index first, const double* panel) {
    double totals[kCandidates];
    std::fill_n(losses_.data(), k_ * kCandidates, 0.0);
    kernels_.medoid.try_swaps(
        panel, {weights_.data(), labels_.data(), nearest_.data(), second_.data(), n_}, totals,
        losses_.data());
    double best = total_ * (1 - 4 * kEpsilon * static_cast<double>(n_));
    Index choice = -1;
    if (!any_below(totals, best)) return false;
    for (Index c = 0; c < k_; ++c) {
      for (Index lane = 0; lane < std::min(kCandidates, n_ - first); ++lane) {
        const double total = totals[lane] + losses_[c * kCandidates + lane];
        if (total >= best || weights_[first + lane] == 0) continue;
        best = total;
        choice = c * kCandidates + lane;
      }
    }
    if (choice < 0) return false;
    place(static_cast<int>(choice / kCandidates), first + choice % kCandidates, panel);
    return true;
  }

  // Most panels hold no better swap, and this finds that without a branch.
  [[nodiscard]] bool any_below(const double* totals, double limit) const {
    std::array<double, kCandidates> least{};
    std::copy_n(losses_.data(), kCandidates, least.begin());
    for (Index c = 1; c < k_; ++c) {
      update_row(least.data(), &losses_[c * kCandidates], kCandidates,
                 [](auto a, auto b) { return b < a ? b : a; });
    }
    add_row(least.data(), totals, 1, kCandidates);
    return std::any_of(least.begin(), least.end(),
                       [limit](double total) { return !(total >= limit); });
  }

  // `panel` is the one that holds `row`.
  void place(int c, Index row, const double* panel) {
    found_.rows[c] = static_cast<int>(row);
    double total = 0;
    for (Index i = 0; i < n_; ++i) {
      const double before =
          std::exchange(distances_[c * n_ + i], panel[i * kCandidates + row % kCandidates]);
      if (before <= second_[i] && before < kInfinity) {
        nearest_[i] = second_[i] = kInfinity;
        for (int other = 0; other < k_; ++other) rank(i, other);
      } else {
        rank(i, c);
      }
      total += weights_[i] * nearest_[i];
    }
    total_ = total;
  }

  void rank(Index i, int c) {
    const double distance = distances_[c * n_ + i];
    second_[i] = std::min(second_[i], std::max(nearest_[i], distance));
    labels_[i] = distance < nearest_[i] ? c : labels_[i];
    nearest_[i] = std::min(nearest_[i], distance);
  }

  const std::vector<double>& weights_;
  const Kernels& kernels_;
  Index n_;
  Index k_;
  Medoids found_;
  double total_ = kInfinity;
  Index quiet_ = 0;                // panels in a row that hold no better swap
  std::vector<double> distances_;  // [medoid][row]
  std::vector<int> labels_;
  std::vector<double> nearest_;
  std::vector<double> second_;
  Buffer<double> losses_;
};

// Starts first, ..., last - 1 share each panel while it is in the cache, and do not affect each
// other. The team makes a panel a thread, and then takes a start a thread.
void run_starts(Index first, Index last, const Panels& panels, const std::vector<double>& weights,
                const PamPlan& plan, const Random& random, const Kernels& kernels,
                std::vector<Medoids>& found, Team& team) {
  const Index work = length(weights) * kCandidates * team.size();
  std::vector<Buffer<double>> rooms(team.size());
  for (Buffer<double>& room : rooms) room = panels.new_room();
  std::vector<std::optional<Descent>> descents(last - first);
  team.run(last - first, work * plan.k, [&](Index s, Index worker) {
    descents[s]
        .emplace(weights, plan.k, kernels)
        .start(plan.given, random.branch(first + s), panels, rooms[worker]);
  });
  std::vector<const double*> batch(team.size());
  const auto running = [](const std::optional<Descent>& descent) { return descent.has_value(); };
  for (Index number = 0; std::any_of(descents.begin(), descents.end(), running);) {
    if (number == 0) team.watch().count_pass();
    const Index count = std::min(team.size(), panels.count() - number);
    team.run(count, 4 * work, [&](Index p, Index) { batch[p] = panels.get(number + p, rooms[p]); });
    team.run(last - first, work, [&](Index s, Index /*worker*/) {
      std::optional<Descent>& descent = descents[s];
      for (Index p = 0; p < count && descent; ++p) {
        if (descent->visit(number + p, batch[p], panels.count(), plan.max_passes, team.watch()))
          continue;
        found[first + s] = descent->take();
        descent.reset();
      }
    });
    number = (number + count) % panels.count();
  }
}

}  // namespace

Medoids swap_medoids(const Dissimilarities& source, std::vector<double> weights,
                     const PamPlan& plan, const Random& random, const Kernels& kernels,
                     Team& team) {
  const Index n = source.n();
  weights.resize(n, 1.0);
  const Panels panels(source, team);
  const Index starts = plan.k == 1 ? 1 : plan.starts;
  const Index sharers = panels.stored() ? 1 : team.size();
  const Index held = std::max<Index>(1, sharers * kHeldDistances / (n * plan.k));
  std::vector<Medoids> found(starts);
  if (panels.stored()) {
    const Index group = std::min(held, ceil_div(starts, team.size()));
    team.run_blocks(starts, group, n * n, [&](Index first, Index last) {
      Team alone(1, team.watch());
      run_starts(first, last, panels, weights, plan, random, kernels, found, alone);
    });
  } else {
    for (Index first = 0; first < starts; first += held) {
      const Index last = std::min(starts, first + held);
      run_starts(first, last, panels, weights, plan, random, kernels, found, team);
    }
  }
  return *std::min_element(found.begin(), found.end(), [](const Medoids& a, const Medoids& b) {
    return a.history.back() < b.history.back();
  });
}

}  // namespace swiftmeans
