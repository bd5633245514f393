// MacQueen (1967) in R's form: repeated passes, with both centres updated after every move.
//
// Rows are taken in segments, each with its own bounds. A vector pass refreshes a segment's bounds
// against the centres as they stand; the walk then needs a distance only for rows whose lead is
// less than the centres have strayed within the segment.
#include <deque>

#include "refine/drift.h"
#include "refine/refine.h"
#include "refine/stopping.h"

namespace swiftmeans {
namespace {

struct Segment {
  Segment(const Rows& all, Index begin, Index end, const Matrix& start)
      : first(begin),
        rows(all.subset(sequence(begin, end))),
        assigner(rows, start, group_size_for(all, start.rows())) {}

  Index first;
  Rows rows;
  Assigner assigner;
};

// Long enough to repay laying out the centres once per segment.
std::deque<Segment> started_segments(const Rows& rows, const Matrix& start, Team& team) {
  const Index size = round_up(std::max(32 * start.rows(), rows.n() / 128), kBlockRows);
  std::deque<Segment> segments;
  for (Index first = 0; first < rows.n(); first += size) {
    segments.emplace_back(rows, first, std::min(rows.n(), first + size), start)
        .assigner.start(team);
  }
  return segments;
}

std::vector<int> joined_labels(const std::deque<Segment>& segments) {
  std::vector<int> labels;
  labels.reserve(segments.back().first + segments.back().rows.n());
  for (const Segment& segment : segments) {
    for (Index i = 0; i < segment.rows.n(); ++i) labels.push_back(segment.assigner.label(i));
  }
  return labels;
}

class Walker {
 public:
  Walker(Partition& partition, Team& team)
      : partition_(partition),
        team_(team),
        table_(partition.rows().kernels(), partition.centers()),
        drift_(partition.centers()),
        row_(partition.rows().d()),
        distances_(table_.padded()),
        scratch_(table_.padded()) {}

  // Returns whether any row moved.
  bool walk(Segment& segment) {
    segment.assigner.refresh(partition_.centers(), farthest_stray_, team_);
    leads_.resize(segment.rows.n());
    segment.assigner.leads(leads_.data());
    drift_.set_landmarks(partition_.centers());
    farthest_stray_ = 0;
    bool moved = false;
    for (Index i = 0; i < segment.rows.n(); ++i) {
      const Index row = segment.first + i;
      const int guess = segment.assigner.label(i);
      const int nearest =
          leads_[i] > drift_.stray(guess) + farthest_stray_ ? guess : nearest_to(row);
      if (nearest == partition_.labels()[row] || partition_.sizes()[partition_.labels()[row]] == 1)
        continue;
      move(row, nearest);
      moved = true;
    }
    team_.watch().check();
    return moved;
  }

 private:
  void read(Index row) {
    if (row != row_number_) partition_.rows().read(row, row_.data());
    row_number_ = row;
  }

  int nearest_to(Index row) {
    if (++scans_ % 256 == 0) team_.watch().check();
    read(row);
    table_.distances(row_.data(), distances_.data());
    return table_.nearest(distances_.data(), scratch_.data());
  }

  void move(Index row, int to) {
    read(row);
    const int from = partition_.labels()[row];
    const double weight = partition_.rows().weight(row);
    partition_.relabel(row, to);
    if (partition_.worn(from)) {
      partition_.average(team_);
      for (Index c = 0; c < partition_.k(); ++c) track(c);
      return;
    }
    pull(from, -weight);
    pull(to, weight);
  }

  void pull(Index c, double weight) {
    const double mass = partition_.masses()[c];
    update_row(partition_.centers()[c], row_.data(), length(row_),
               [=](auto center, auto x) { return center + weight * (x - center) / mass; });
    track(c);
  }

  void track(Index c) {
    table_.set(c, partition_.centers()[c]);
    drift_.moved(c, partition_.centers()[c]);
    farthest_stray_ = std::max(farthest_stray_, drift_.stray(c));
  }

  Partition& partition_;
  Team& team_;
  CenterTable table_;
  Drift drift_;
  double farthest_stray_ = 0;
  std::vector<double> leads_;
  std::vector<double> row_;
  Index row_number_ = -1;
  std::vector<double> distances_;
  std::vector<int> scratch_;
  Index scans_ = 0;
};

}  // namespace

Fit macqueen(const Rows& rows, const Matrix& start, Index max_iterations, Team& team) {
  std::deque<Segment> segments = started_segments(rows, start, team);
  Partition partition(rows, joined_labels(segments), start.rows(), team, Order::kAsInR);
  Walker walker(partition, team);
  CycleGuard guard(8);
  Index iteration = 0;
  bool converged = false;
  while (!converged && ++iteration <= max_iterations) {
    bool moved = false;
    for (Segment& segment : segments) moved = walker.walk(segment) || moved;
    converged = !moved || guard.cycling(partition);
    report("MacQueen", iteration, partition, team);
  }
  return {std::move(partition), iteration, converged};
}

}  // namespace swiftmeans
