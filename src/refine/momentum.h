// On large data without clear clusters, centres creep one way for hundreds of passes. Rows that
// are judged against centres running ahead of the means let them gather speed (Nesterov 1983).
#ifndef SWIFTMEANS_REFINE_MOMENTUM_H
#define SWIFTMEANS_REFINE_MOMENTUM_H

#include "kernel/row_ops.h"

namespace swiftmeans {

class Momentum {
 public:
  explicit Momentum(bool allowed) : allowed_(allowed) {}

  [[nodiscard]] bool active() const { return streak_ > 0; }

  // Where the centres are heading. Only while active().
  [[nodiscard]] Matrix ahead_of(Matrix means) const {
    const double share = std::min(0.95, streak_ / (streak_ + 3));
    update_row(means[0], previous_[0], means.rows() * means.cols(),
               [share](auto now, auto then) { return now + share * (now - then); });
    return means;
  }

  // Call before the rows of a pass move.
  void remember(const Matrix& means, Index moves) {
    many_moves_ = allowed_ && moves > 32 + means.rows() / 4;
    if (many_moves_) previous_ = means;
  }

  // A pass under momentum can lose. Each such setback must end lower than the one before, or
  // momentum is over, so a descent cannot go on for ever.
  void account(double gain) {
    gained_ += gain;
    if (active() && gain <= 0) allowed_ = std::exchange(gained_, 0) > 0;
    streak_ = many_moves_ && gain > 0 ? streak_ + 1 : 0;
  }

 private:
  bool allowed_;
  bool many_moves_ = false;
  double streak_ = 0;  // passes in a row that gained by many moves
  double gained_ = 0;  // since the last setback
  Matrix previous_;
};

}  // namespace swiftmeans
#endif
