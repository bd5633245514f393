// The distances between n rows, a panel of kCandidates consecutive rows at a time.
#ifndef SWIFTMEANS_MODELS_DISSIMILARITIES_H
#define SWIFTMEANS_MODELS_DISSIMILARITIES_H

#include "models/tiles.h"

namespace swiftmeans {

class Dissimilarities {
 public:
  virtual ~Dissimilarities() = default;

  [[nodiscard]] virtual Index n() const = 0;
  // Writes [row][kCandidates]: the distances to rows first, first + 1, ... Lanes past the last row
  // get some finite number. Any thread may call this.
  virtual void fill(Index first, double* panel, Watch& watch) const = 0;
};

// The lower triangle by column, as in R's dist objects, times `unit`.
class Triangle : public Dissimilarities {
 public:
  Triangle(const double* values, Index n, double unit) : values_(values), n_(n), unit_(unit) {}

  [[nodiscard]] Index n() const override { return n_; }
  void fill(Index first, double* panel, Watch& watch) const override;

  [[nodiscard]] double between(Index a, Index b) const {
    return a == b ? 0 : unit_ * values_[place(std::min(a, b), std::max(a, b))];
  }

 private:
  [[nodiscard]] Index place(Index low, Index high) const {
    return low * (2 * n_ - low - 3) / 2 + high - 1;
  }

  const double* values_;
  Index n_;
  double unit_;
};

// Manhattan distances for a `power` of 1, and Euclidean ones for 2.
class Norm {
 public:
  Norm(double power, const Kernels& kernels) : power_(power), kernels_(kernels) {}

  [[nodiscard]] bool euclidean() const { return power_ == 2; }
  // As the metric kernels measure it, which is squared if Euclidean.
  [[nodiscard]] Metric to(const Matrix& points) const { return {points, no_factors_, power_}; }
  // Writes [point][kTileRows] plain distances.
  void measure(const RowTile& tile, const Matrix& points, double* out) const;

 private:
  double power_;
  const Kernels& kernels_;
  Matrix no_factors_;
};

class RowDistances : public Dissimilarities {
 public:
  RowDistances(const Rows& rows, const Norm& norm, Team& team);

  [[nodiscard]] Index n() const override { return tiles_.n(); }
  void fill(Index first, double* panel, Watch& watch) const override;

 private:
  static constexpr Index kChunk = 16;
  const Norm& norm_;
  Tiles tiles_;
  std::vector<Matrix> chunks_;  // the same rows, kChunk at a time
};

}  // namespace swiftmeans
#endif
