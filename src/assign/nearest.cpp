#include "assign/nearest.h"

#include <optional>

#include "assign/assigner.h"
#include "partition/squares.h"

namespace swiftmeans {
namespace {

struct Model {
  const Table& table;
  const Kernels& kernels;
  Frame frame;
  Matrix centers;  // in working units
  std::vector<double> origin;
};

// One thread's buffers, reused from block to block.
class BlockScorer {
 public:
  BlockScorer(const Model& model, Index capacity, Watch& watch)
      : model_(model),
        alone_(1, watch),
        points_(model.table, model.frame, model.kernels, model.origin, capacity),
        rows_(points_),
        unit_(std::ldexp(1.0, -model.frame.exponent())) {}

  void score(Index first, Index count, const NearestOutput& out) {
    points_.load(first, count, alone_);
    rows_ = Rows(points_);
    if (!assigner_ || count > assigned_) {
      assigner_.emplace(rows_, model_.centers, one_group(model_.centers.rows()));
      assigned_ = count;
    }
    assigner_->start(alone_);
    for (Index i = 0; i < count; ++i)
      out.labels[first + i] = finite(first, i) ? assigner_->label(i) + 1 : out.missing_label;
    if (out.own_distances != nullptr) {
      const std::vector<double> squares =
          own_distances(rows_, assigner_->labels(), model_.centers, alone_);
      for (Index i = 0; i < count; ++i)
        out.own_distances[first + i] = std::sqrt(squares[i]) * unit_;
    }
    if (out.all_distances != nullptr) write_distances(out.all_distances + first);
  }

 private:
  [[nodiscard]] bool finite(Index first, Index i) const {
    const auto& columns = model_.table.columns;
    return std::isfinite(points_.norms()[i]) ||
           std::all_of(columns.begin(), columns.end(),
                       [&](const double* x) { return std::isfinite(x[first + i]); });
  }

  // A tile of rows at a time, so that each write to a column fills whole cache lines.
  void write_distances(double* out) {
    constexpr Index kTile = 32;
    if (!table_) table_.emplace(model_.kernels, model_.centers);
    Matrix squares(kTile, table_->padded());
    std::vector<double> row(rows_.d());
    for (Index first = 0; first < rows_.n(); first += kTile) {
      const Index count = std::min(kTile, rows_.n() - first);
      for (Index i = 0; i < count; ++i) {
        rows_.read(first + i, row.data());
        table_->distances(row.data(), squares[i]);
      }
      for (Index c = 0; c < model_.centers.rows(); ++c) {
        double* column = out + c * model_.table.n + first;
        for (Index i = 0; i < count; ++i) column[i] = std::sqrt(squares[i][c]) * unit_;
      }
    }
  }

  const Model& model_;
  Team alone_;
  Points points_;
  Rows rows_;
  double unit_;
  std::optional<Assigner> assigner_;
  Index assigned_ = 0;
  std::optional<CenterTable> table_;
};

}  // namespace

void find_nearest(const Table& table, const Matrix& centers, const std::vector<double>& deviations,
                  const Kernels& kernels, const NearestOutput& out, Team& team) {
  // The frame comes from the centres, so a row's result does not depend on the rows beside it.
  const Matrix by_column = centers.transposed();
  const Table center_table = Table::by_column(by_column[0], centers.rows(), centers.cols());
  const Frame frame(column_ranges(center_table, kernels, team), deviations, false);
  const Model model{table, kernels, frame, frame.to_working(centers),
                    middle_of(center_table, frame)};

  const Index block = std::min(table.n, table.d() <= 64 ? 4 * kBlockRows : kBlockRows);
  if (block == 0) return;
  std::vector<std::unique_ptr<BlockScorer>> scorers(team.size());
  const Index work = table.n * (table.d() + 8) * (2 + centers.rows() / 16);
  team.run(ceil_div(table.n, block), work, [&](Index number, Index worker) {
    if (!scorers[worker])
      scorers[worker] = std::make_unique<BlockScorer>(model, block, team.watch());
    scorers[worker]->score(number * block, std::min(block, table.n - number * block), out);
  });
}

}  // namespace swiftmeans
