// The threads of one call. They start on first use and are joined with the team, so none is alive
// when R forks.
#ifndef SWIFTMEANS_SUPPORT_TEAM_H
#define SWIFTMEANS_SUPPORT_TEAM_H

#include "support/watch.h"

#include <condition_variable>
#include <mutex>

namespace swiftmeans {

class Team {
 public:
  Team(Index threads, Watch& watch) : size_(threads), watch_(watch) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Watch& watch() const { return watch_; }

  // Calls task(number, worker) for each number below `count`, in any order. `work` estimates the
  // arithmetic in all tasks together: a small job stays on this thread, which is worker 0.
  template <class Task>
  void run(Index count, Index work, const Task& task) {
    if (size_ > 1 && count > 1 && work >= (workers_.empty() ? kWorkToStart : kWorkToShare)) {
      share(count, {&task, [](const void* erased, Index number, Index worker) {
                      (*static_cast<const Task*>(erased))(number, worker);
                    }});
      return;
    }
    for (Index number = 0; number < count; ++number) {
      if (number > 0) watch_.check();
      task(number, 0);
    }
  }

  // Calls task(first, last) on consecutive blocks of `count` items that cost `cost` each.
  template <class Task>
  void run_blocks(Index count, Index block, Index cost, const Task& task) {
    run(ceil_div(count, block), count * cost, [&](Index number, Index /*worker*/) {
      task(number * block, std::min(count, (number + 1) * block));
    });
  }

 private:
  static constexpr Index kWorkToStart = 200'000;
  static constexpr Index kWorkToShare = 20'000;
  // A std::function for each kind of task would swell the library.
  struct Job {
    const void* task = nullptr;
    void (*call)(const void* task, Index number, Index worker) = nullptr;
  };

  void share(Index count, Job job);
  void serve(Index worker);
  void take_tasks(Index worker);
  template <class Action>
  void guarded(const Action& action);

  Index size_;
  Watch& watch_;
  std::vector<std::thread> workers_;

  // A worker reads job_ and count_ only while it counts in busy_ and has seen open_.
  Job job_;
  Index count_ = 0;
  std::atomic<Index> next_{0};
  std::atomic<Index> busy_{0};
  std::atomic<bool> open_{false};
  std::atomic<Index> round_{0};  // negative once the team disbands

  std::mutex mutex_;
  std::condition_variable wake_;
  std::exception_ptr failure_;
};

}  // namespace swiftmeans
#endif
