// The core's only line to its caller: interrupts, progress and tracing.
#ifndef SWIFTMEANS_SUPPORT_WATCH_H
#define SWIFTMEANS_SUPPORT_WATCH_H

#include "support/common.h"

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>

namespace swiftmeans {

class Watch {
 public:
  // Runs on the creating thread a few times a second, and may throw to stop the work.
  using Tick = std::function<void(Index passes)>;
  using Trace = std::function<void(const char* step, Index number, double sum_of_squares)>;

  // Unwinds the other threads once one has failed. It never reaches the caller.
  struct Cancelled : std::exception {};

  explicit Watch(Tick tick, Trace trace = nullptr)
      : tick_(std::move(tick)), trace_(std::move(trace)) {}

  // Any thread may call this, and every long loop must.
  void check() {
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
    if (std::this_thread::get_id() != owner_ || Clock::now() < next_tick_) return;
    tick_(passes_);
    next_tick_ = Clock::now() + kInterval;
  }

  void count_pass() {
    if (std::this_thread::get_id() == owner_) ++passes_;
    check();
  }

  void cancel() { cancelled_ = true; }

  [[nodiscard]] bool tracing() const { return static_cast<bool>(trace_); }
  // Only for the creating thread.
  void trace(const char* step, Index number, double sum) const { trace_(step, number, sum); }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{100};

  Tick tick_;
  Trace trace_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point next_tick_ = Clock::now() + kInterval;
  std::atomic<bool> cancelled_{false};
  alignas(64) Index passes_ = 0;
};

}  // namespace swiftmeans
#endif
