#include "assign/nearest.h"

#include "assign/assigner.h"
#include "data/dataset.h"
#include "data/sweep.h"
#include "partition/squares.h"

namespace swiftmeans {
namespace {

// One thread's buffers, reused from block to block.
class BlockScorer {
 public:
  BlockScorer(const Points& points, const Matrix& centers, const CenterPanels& panels,
              const NearestOutput& out)
      : points_(points),
        rows_(points),
        centers_(centers),
        panels_(panels),
        out_(out),
        unit_(std::ldexp(1.0, -points.frame().exponent())),
        tile_(points.d() * kMaxLanes),
        row_(points.d()),
        squares_(out.all_distances != nullptr ? kRun : 1, panels.table().padded()),
        close_(panels.table().padded()) {}

  void score(Index first, Index last) {
    int labels[kBlockRows];
    points_.kernels().label(points_.columns(first, last), panels_.view(0), tile_.data(), labels);
    for (Index i = first; i < last; ++i) {
      const int label = labels[i - first];
      out_.labels[i] = label >= 0 ? label + 1 : exact_label(i);
    }
    if (out_.own_distances != nullptr) write_own_distances(first, last);
    for (; out_.all_distances != nullptr && first < last; first += kRun)
      write_all_distances(first, std::min(kRun, last - first));
  }

 private:
  // Rows whose distances are written together, so that each column gets whole cache lines.
  static constexpr Index kRun = 32;

  const double* read(Index row) {
    points_.read_columns(row, 0, points_.d(), row_.data());
    return row_.data();
  }

  int exact_label(Index row) {
    for (Index j = 0; j < points_.d(); ++j) {
      if (!std::isfinite(*points_.cell(row, j))) return out_.missing_label;
    }
    panels_.table().distances(read(row), squares_[0]);
    return panels_.table().nearest(squares_[0], close_.data()) + 1;
  }

  // Turns the squares of `count` rows from `first` on into distances.
  void take_roots(Index first, Index count, double* squares, double* out) const {
    points_.kernels().medoid.roots(squares, round_up(count, kMaxLanes));
    for (Index i = 0; i < count; ++i)
      out[i] = squares[i] < kInfinity ? squares[i] * unit_ : far_distance(first + i);
  }

  // A square overflows only for a row so far out that the centres' place makes no difference.
  [[nodiscard]] double far_distance(Index row) const {
    double norm = 0;
    for (Index j = 0; j < points_.d(); ++j)
      norm = std::hypot(norm, *points_.cell(row, j) * (points_.frame().scale()[j] * unit_));
    return norm;
  }

  void write_own_distances(Index first, Index last) {
    const RowMath math(points_.kernels());
    double squares[kBlockRows] = {};
    sweep(rows_, first, last, 0, points_.d(),
          [&](Index i, const double* values, Index column, Index width) {
            const int label = out_.labels[i] == out_.missing_label ? 0 : out_.labels[i] - 1;
            squares[i - first] += math.distance2(values, centers_[label] + column, width);
          });
    take_roots(first, last - first, squares, out_.own_distances + first);
  }

  void write_all_distances(Index first, Index count) {
    for (Index i = 0; i < count; ++i) panels_.table().distances(read(first + i), squares_[i]);
    double squares[kRun] = {};
    for (Index c = 0; c < centers_.rows(); ++c) {
      for (Index i = 0; i < count; ++i) squares[i] = squares_[i][c];
      take_roots(first, count, squares, out_.all_distances + c * points_.size() + first);
    }
  }

  const Points& points_;
  Rows rows_;
  const Matrix& centers_;
  const CenterPanels& panels_;
  NearestOutput out_;
  double unit_;
  Buffer<float> tile_;
  std::vector<double> row_;
  Matrix squares_;
  std::vector<int> close_;
};

// Scores finite sparse rows, in a frame that spans them and the centres.
void score_sparse(const Table& table, const Matrix& centers, Frame frame, const Kernels& kernels,
                  const NearestOutput& out, Team& team) {
  const Dataset data(table, std::move(frame), nullptr, kernels, team);
  const Matrix working = data.frame().to_working(centers);
  const auto write = [&](const std::vector<double>& squares, double* to) {
    for (const double sum : squares) *to++ = std::ldexp(std::sqrt(sum), -data.frame().exponent());
  };
  const std::vector<int> labels = nearest_labels(data.rows(), working, team);
  for (Index i = 0; i < table.n; ++i) out.labels[i] = labels[i] + 1;
  if (out.own_distances != nullptr)
    write(own_distances(data.rows(), labels, working, team), out.own_distances);
  for (int c = 0; out.all_distances != nullptr && c < centers.rows(); ++c) {
    write(own_distances(data.rows(), std::vector<int>(table.n), working.take({c}), team),
          out.all_distances + c * table.n);
  }
}

void find_nearest_sparse(const Table& table, const Matrix& centers, std::vector<Range> spans,
                         const std::vector<double>& deviations, const Kernels& kernels,
                         const NearestOutput& out, Team& team) {
  const std::vector<Range> ranges = column_ranges(table, kernels, team);
  if (std::all_of(ranges.begin(), ranges.end(), [](const Range& range) { return range.finite; })) {
    for (Index j = 0; j < table.d(); ++j) spans[j] = spans[j].joined(ranges[j]);
    score_sparse(table, centers, Frame(spans, deviations, false), kernels, out, team);
    return;
  }
  const double* values = table.columns[0];
  std::vector<double> finite(table.stored(table.d()));
  for (Index e = 0; e < length(finite); ++e) finite[e] = std::isfinite(values[e]) ? values[e] : 0;
  find_nearest_sparse(
      Table::compressed(finite.data(), table.rows, table.starts, table.n, table.d()), centers,
      std::move(spans), deviations, kernels, out, team);
  for (Index e = 0; e < length(finite); ++e) {
    if (!std::isfinite(values[e])) out.labels[table.rows[e]] = out.missing_label;
  }
}

}  // namespace

void find_nearest(const Table& table, const Matrix& centers, const std::vector<double>& deviations,
                  const Kernels& kernels, const NearestOutput& out, Team& team) {
  if (table.n == 0) return;
  const Matrix by_column = centers.transposed();
  const Table center_table = Table::by_column(by_column[0], centers.rows(), centers.cols());
  const std::vector<Range> spans = column_ranges(center_table, kernels, team);
  if (table.sparse())
    return find_nearest_sparse(table, centers, spans, deviations, kernels, out, team);
  // The frame comes from the centres, so a row's result does not depend on the rows beside it.
  const Frame frame(spans, deviations, false);
  const Points points(table, frame, kernels, middle_of(center_table, frame, team));
  const Matrix working = frame.to_working(centers);
  // In a single group, a centre's slot is its number.
  const CenterPanels panels(points, working, one_group(centers.rows()));

  std::vector<std::unique_ptr<BlockScorer>> scorers(team.size());
  const Index work = table.n * (table.d() + 8) * (2 + centers.rows() / 16);
  team.run(ceil_div(table.n, kBlockRows), work, [&](Index block, Index worker) {
    if (!scorers[worker])
      scorers[worker] = std::make_unique<BlockScorer>(points, working, panels, out);
    scorers[worker]->score(block * kBlockRows, std::min(table.n, (block + 1) * kBlockRows));
  });
}

}  // namespace swiftmeans
