// Each row's best centre, kept up to date as the centres move. Bounds choose the rows, floats
// screen them, and doubles decide what floats cannot, so the labels are those of a full scan in
// R's arithmetic under any instruction set and thread count.
#ifndef SWIFTMEANS_ASSIGN_ASSIGNER_H
#define SWIFTMEANS_ASSIGN_ASSIGNER_H

#include "assign/center_panels.h"
#include "partition/partition.h"

namespace swiftmeans {

// How many centres share a lower bound when these rows keep bounds.
Index group_size_for(const Rows& rows, Index k);

class Assigner {
 public:
  // Starts with no labels: call start() or adopt().
  Assigner(const Rows& rows, const Matrix& centers, Index group_size);
  Assigner(const Rows& rows, const Matrix& centers)
      : Assigner(rows, centers, group_size_for(rows, centers.rows())) {}

  // Labels each row with the nearest of the constructor's centres, the lowest number on a tie.
  void start(Team& team);
  // Takes the caller's labels, keeping the bounds of the rows that already have them.
  void adopt(const int* labels, Team& team);
  void set_label(Index row, int label);

  // Moves each row to its nearest centre. Returns how many rows lead their runner-up by less than
  // a positive `margin`, which is how far the caller's distances may be from the intended ones.
  Index follow(const Matrix& centers, double margin, Team& team);

  // Moves each row where that alone would lower the sum of squares most (Hartigan's rule).
  // The labels must be the partition's.
  void follow_gains(const Partition& partition, Team& team);

  // Only refreshes bounds, for the rows that lead by less than `margin`. The labels are guesses.
  void refresh(const Matrix& centers, double margin, Team& team);
  // A row keeps label(row) while no two centres together stray this far, in working units.
  void leads(double* out) const;

  // What the last follow() or follow_gains() changed, in row order.
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] int label(Index row) const { return panels_.label_in(slots_[row]); }
  [[nodiscard]] std::vector<int> labels(Team& team) const;

 private:
  enum class Job { kStart, kFollow, kRefresh };
  struct Span {
    Index group;
    Index first;  // slots
    Index last;
  };
  struct alignas(64) Scratch {
    std::vector<std::uint64_t> marks;
    Buffer<float> tile;
    std::vector<double> row;
    std::vector<double> costs;
    std::vector<int> close;
    std::vector<Span> spans;
    Index ties = 0;
  };

  Index pass(Job job, double margin, Team& team);
  void screen_block(Index block, const ScreenCenters& centers, Job job, Scratch& scratch);
  void clear_block(Index block);
  void settle(Index row, float reach, Scratch& scratch);
  Index cheapest(Index own, Scratch& scratch) const;
  void exact_distances(Index row, Scratch& scratch) const;
  double exact_costs(Index row, Scratch& scratch) const;
  void forget(Index row, Index old_slot);
  [[nodiscard]] Index lower_at(Index row, Index group) const {
    return (row / kBlockRows * panels_.groups() + group) * stride_ + row % kBlockRows;
  }

  const Rows* rows_;
  CenterPanels panels_;
  Index stride_;
  Buffer<int> slots_;
  Buffer<float> upper_;
  Buffer<float> lower_;  // [block][group][row]
  double margin_ = 0;
  const Partition* partition_ = nullptr;  // during follow_gains()
  bool labelled_ = false;
  std::vector<Scratch> scratch_;
  std::vector<std::vector<Move>> block_moves_;
  std::vector<Move> moves_;
};

// For a single pass, where no bound is of use.
inline Index one_group(Index k) { return round_up(k, kPanelWidth); }
std::vector<int> nearest_labels(const Rows& rows, const Matrix& centers, Team& team);

}  // namespace swiftmeans
#endif
