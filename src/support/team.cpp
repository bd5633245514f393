#include "support/team.h"

namespace swiftmeans {
namespace {

// Passes follow each other within microseconds, far sooner than a sleeping thread wakes.
template <class Condition>
bool spin_until(const Condition& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace

Team::~Team() {
  if (workers_.empty()) return;
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    round_ = -1;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

// Keeps the first exception and cancels the other threads.
template <class Action>
void Team::guarded(const Action& action) {
  try {
    action();
  } catch (...) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    watch_.cancel();
  }
}

void Team::share(Index count, Job job) {
  while (length(workers_) + 1 < std::min(size_, count)) {
    workers_.emplace_back(&Team::serve, this, length(workers_) + 1);
  }
  job_ = job;
  count_ = count;
  next_ = 0;
  open_ = true;
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    ++round_;
  }
  wake_.notify_all();
  take_tasks(0);
  open_ = false;
  while (!spin_until([this] { return busy_ == 0; })) {
    guarded([this] { watch_.check(); });
  }
  if (failure_) std::rethrow_exception(failure_);
}

void Team::serve(Index worker) {
  for (Index seen = 0; seen >= 0;) {
    const auto called = [&] { return round_ != seen; };
    if (!spin_until(called)) {
      std::unique_lock<std::mutex> lock(mutex_);
      wake_.wait(lock, called);
    }
    seen = round_;
    ++busy_;
    if (open_) take_tasks(worker);
    --busy_;
  }
}

// Claims shrinking runs of tasks: neighbours stay on one core, and the threads finish together.
void Team::take_tasks(Index worker) {
  guarded([&] {
    for (;;) {
      const Index claim = std::max<Index>(1, (count_ - next_) / (2 * size_));
      const Index first = next_.fetch_add(claim);
      if (first >= count_) return;
      for (Index number = first; number < std::min(count_, first + claim); ++number) {
        watch_.check();
        job_.call(job_.task, number, worker);
      }
    }
  });
}

}  // namespace swiftmeans
