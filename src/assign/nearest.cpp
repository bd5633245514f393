#include "assign/nearest.h"

#include "assign/assigner.h"

namespace swiftmeans {
namespace {

// One thread's buffers, reused from block to block.
class BlockScorer {
 public:
  BlockScorer(const Points& points, const Matrix& centers, const CenterPanels& panels,
              const NearestOutput& out)
      : points_(points),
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

  void write_own_distances(Index first, Index last) {
    const RowMath math(points_.kernels());
    for (Index i = first; i < last; ++i) {
      const int label = out_.labels[i] == out_.missing_label ? 0 : out_.labels[i] - 1;
      out_.own_distances[i] =
          std::sqrt(math.distance2(read(i), centers_[label], points_.d())) * unit_;
    }
  }

  void write_all_distances(Index first, Index count) {
    for (Index i = 0; i < count; ++i) panels_.table().distances(read(first + i), squares_[i]);
    for (Index c = 0; c < centers_.rows(); ++c) {
      double* column = out_.all_distances + c * points_.size() + first;
      for (Index i = 0; i < count; ++i) column[i] = std::sqrt(squares_[i][c]) * unit_;
    }
  }

  const Points& points_;
  const Matrix& centers_;
  const CenterPanels& panels_;
  NearestOutput out_;
  double unit_;
  Buffer<float> tile_;
  std::vector<double> row_;
  Matrix squares_;
  std::vector<int> close_;
};

}  // namespace

void find_nearest(const Table& table, const Matrix& centers, const std::vector<double>& deviations,
                  const Kernels& kernels, const NearestOutput& out, Team& team) {
  // The frame comes from the centres, so a row's result does not depend on the rows beside it.
  const Matrix by_column = centers.transposed();
  const Table center_table = Table::by_column(by_column[0], centers.rows(), centers.cols());
  const Frame frame(column_ranges(center_table, kernels, team), deviations, false);
  const Points points(table, frame, kernels, middle_of(center_table, frame));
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
