#include "search/swaps.h"

#include <map>

#include "partition/squares.h"
#include "refine/refine.h"
#include "search/trial.h"

namespace swiftmeans {
namespace {

// What is left of the search: swaps that may fail in a row, and visits to rows in all.
struct Budget {
  double failures;
  double visits;

  [[nodiscard]] bool spent() const { return failures <= 0 || visits <= 0; }
};

// Small data are searched until the swaps stop succeeding, and large data for a fixed number of
// passes, which is a few descents' worth.
Budget budget_for(const Partition& partition, double effort) {
  const auto n = static_cast<double>(partition.rows().n());
  const auto d = static_cast<double>(partition.rows().d());
  const auto k = static_cast<double>(partition.k());
  return {effort * (20 + 25 * k), effort * std::max(300 * n, 4e8 / (d + 16))};
}

class SwapSearch {
 public:
  SwapSearch(Partition& partition, double effort, const Random& random, Team& team)
      : partition_(partition),
        random_(random),
        team_(team),
        survey_(partition, team),
        full_(budget_for(partition, effort)),
        left_(full_) {}

  void run() {
    while (!left_.spent() && survey_.total() > 0) {
      for (const auto& [number, trial] : speculate()) {
        tried_ = number + 1;
        left_ = {left_.failures - 1, left_.visits - trial.visits};
        if (trial.change) accept(*trial.change);
        if (trial.change || left_.spent()) break;
      }
    }
  }

 private:
  // Tries the next swaps side by side until one succeeds. A swap depends only on its number and on
  // the partition, and run() drops those after the first success, so threads change no result.
  std::map<Index, Trial> speculate() const {
    std::map<Index, Trial> trials;
    std::mutex mutex;
    Budget left = left_;
    Index next = tried_;
    const double visits = std::min(
        {left.visits, 4 * left.failures * static_cast<double>(partition_.rows().n()), 1e9});
    team_.run(team_.size(), static_cast<Index>(visits) * 16, [&](Index /*task*/, Index /*worker*/) {
      Team alone(1, team_.watch());
      std::unique_lock<std::mutex> lock(mutex);
      while (!left.spent() && length(trials) < kMostPending) {
        const Index number = next++;
        --left.failures;
        lock.unlock();
        Random random = random_.branch(number);
        // Gross faults, which the first swaps should mend, show as the loosest clusters.
        const bool eager = number < 4 * partition_.k() && number % 4 != 3;
        Trial trial = try_swap(survey_, survey_.propose(eager, random), alone);
        alone.watch().check();
        lock.lock();
        left.visits = trial.change ? 0 : left.visits - trial.visits;
        trials.emplace(number, std::move(trial));
      }
    });
    return trials;
  }

  void accept(const Change& change) {
    survey_.apply(change, team_);
    left_.failures = full_.failures;
    if (length(change.clusters) < partition_.k()) unsettled_ += length(change.clusters);
    if (unsettled_ >= 2 * partition_.k()) settle();
    if (team_.watch().tracing()) team_.watch().trace("swap", tried_, survey_.total());
  }

  // A trial keeps its rows from the clusters around it. Left undone, those moves would make any
  // later swap there look like a success.
  void settle() {
    Fit fit = polish(partition_.rows(), partition_, kSettlingPasses, team_);
    left_.visits -= static_cast<double>(fit.iterations * partition_.rows().n());
    partition_ = std::move(fit.partition);
    survey_ = Survey(partition_, team_);
    unsettled_ = 0;
  }

  static constexpr Index kMostPending = 4096;
  static constexpr Index kSettlingPasses = 10;

  Partition& partition_;
  const Random& random_;
  Team& team_;
  Survey survey_;
  Budget full_;
  Budget left_;
  Index tried_ = 0;
  Index unsettled_ = 0;  // clusters changed since all were last refined together
};

}  // namespace

void search_swaps(Partition& partition, double effort, const Random& random, Team& team) {
  if (partition.k() > 1) SwapSearch(partition, effort, random, team).run();
}

}  // namespace swiftmeans
