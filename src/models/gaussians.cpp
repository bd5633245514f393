#include "models/gaussians.h"

#include "kernel/row_ops.h"
#include "support/buffer.h"

namespace swiftmeans {
namespace {

// The components as the kernel takes them.
class Components {
 public:
  explicit Components(const Gaussians& mixture) : reciprocals_(mixture.k(), mixture.d()) {
    constexpr double kLogRootTwoPi = 0.91893853320467274178;
    for (Index c = 0; c < mixture.k(); ++c) {
      double log_height = std::log(mixture.proportions[c]);
      for (Index j = 0; j < mixture.d(); ++j) {
        const double deviation = mixture.factors[c][mixture.full ? j * (mixture.d() + 1) : j];
        reciprocals_[c][j] = 1 / deviation;
        log_height -= std::log(deviation) + kLogRootTwoPi;
      }
      all_.push_back({mixture.means[c], mixture.full ? mixture.factors[c] : nullptr,
                      reciprocals_[c], log_height});
    }
  }
  Components(const Components&) = delete;
  Components& operator=(const Components&) = delete;

  const Gaussian& operator[](Index c) const { return all_[c]; }

 private:
  Matrix reciprocals_;
  std::vector<Gaussian> all_;
};

// A few rows, with a posterior probability for each component.
class Tile {
 public:
  Tile(const Sample& sample, Index k)
      : sample_(sample),
        kernels_(sample.kernels.gaussian),
        k_(k),
        values_(sample.table.d() * kGaussianRows),
        scratch_(sample.table.d() * kGaussianRows),
        weights_(kGaussianRows),
        posteriors_(k * kGaussianRows) {}

  // The padding repeats the first row, with no weight.
  void load(Index first, Index count) {
    first_ = first;
    count_ = count;
    const Index padding = view().count - count;
    double* to = values_.data();
    for (const double* column : sample_.table.columns) {
      std::fill_n(std::copy_n(column + first, count, to), padding, column[first]);
      to += kGaussianRows;
    }
    for (Index r = 0; r < count; ++r)
      weights_[r] = sample_.weights != nullptr ? sample_.weights[first + r] : 1;
    std::fill_n(weights_.data() + count, padding, 0.0);
  }

  // Sets the posteriors, and returns the rows' log-likelihood.
  double expect(const Components& components) {
    double peaks[kGaussianRows];
    double totals[kGaussianRows];
    for (Index c = 0; c < k_; ++c) kernels_.log_densities(view(), components[c], posteriors(c));
    kernels_.normalise(posteriors(0), k_, view().count, peaks, totals);
    double sum = 0;
    for (Index r = 0; r < count_; ++r) sum += weights_[r] * (peaks[r] + std::log(totals[r]));
    return sum;
  }

  void assign(const std::vector<int>& labels) {
    std::fill_n(posteriors(0), k_ * kGaussianRows, 0.0);
    for (Index r = 0; r < count_; ++r) posteriors(labels[first_ + r])[r] = 1;
  }

  void add_moments(const Matrix& means, bool full, Matrix& sums) {
    for (Index c = 0; c < k_; ++c)
      kernels_.add_moments(view(), posteriors(c), means[c], full, sums[c]);
  }

  void write(int* labels, double* all_posteriors) {
    for (Index r = 0; r < count_; ++r) {
      int best = 0;
      for (int c = 1; c < k_; ++c) best = posteriors(c)[r] > posteriors(best)[r] ? c : best;
      labels[first_ + r] = best;
    }
    for (Index c = 0; c < k_ && all_posteriors != nullptr; ++c)
      std::copy_n(posteriors(c), count_, all_posteriors + c * sample_.table.n + first_);
  }

 private:
  GaussianTile view() {
    return {values_.data(), weights_.data(), scratch_.data(), sample_.table.d(),
            round_up(count_, kGaussianStep)};
  }
  double* posteriors(Index c) { return posteriors_.data() + c * kGaussianRows; }

  const Sample& sample_;
  const GaussianKernels& kernels_;
  Index k_;
  Index first_ = 0;
  Index count_ = 0;
  Buffer<double> values_;
  Buffer<double> scratch_;
  Buffer<double> weights_;
  Buffer<double> posteriors_;
};

Index moment_count(Index d, bool full) { return 1 + d + (full ? d * (d + 1) / 2 : d); }

// The blocks depend on the sizes alone, and are few enough for each to keep its own sums.
struct Blocks {
  Blocks(Index n, Index sums_per_block) : work(n * (sums_per_block / 2 + 16)) {
    const Index most = std::clamp<Index>((Index{1} << 24) / sums_per_block, 4, 128);
    rows = round_up(ceil_div(n, most), 4 * kGaussianRows);
    count = n > 0 ? ceil_div(n, rows) : 0;
  }
  Index work;
  Index rows;
  Index count;
};

// Calls visit(block, tile) for each tile, in order within a block.
template <class Visit>
void sweep(const Sample& sample, Index k, const Blocks& blocks, Team& team, const Visit& visit) {
  team.run(blocks.count, blocks.work, [&](Index block, Index /*worker*/) {
    Tile tile(sample, k);
    const Index last = std::min(sample.table.n, (block + 1) * blocks.rows);
    for (Index first = block * blocks.rows; first < last; first += kGaussianRows) {
      team.watch().check();
      tile.load(first, std::min(kGaussianRows, last - first));
      visit(block, tile);
    }
  });
  team.watch().count_pass();
}

// `share(tile)` sets the tile's posteriors, and returns its log-likelihood.
template <class Share>
Moments sum_moments(const Sample& sample, const Matrix& means, bool full, Team& team,
                    const Share& share) {
  const Index k = means.rows();
  const Index width = moment_count(means.cols(), full);
  const Blocks blocks(sample.table.n, k * width);
  Moments total{Matrix(k, width)};
  std::vector<Moments> parts(blocks.count, total);
  sweep(sample, k, blocks, team, [&](Index block, Tile& tile) {
    parts[block].log_likelihood += share(tile);
    tile.add_moments(means, full, parts[block].sums);
  });
  for (const Moments& part : parts) {
    add_row(total.sums[0], part.sums[0], 1, k * width);
    total.log_likelihood += part.log_likelihood;
  }
  return total;
}

}  // namespace

Moments expected_moments(const Sample& sample, const Gaussians& mixture, Team& team) {
  const Components components(mixture);
  return sum_moments(sample, mixture.means, mixture.full, team,
                     [&](Tile& tile) { return tile.expect(components); });
}

Moments labelled_moments(const Sample& sample, const std::vector<int>& labels, const Matrix& means,
                         bool full, Team& team) {
  return sum_moments(sample, means, full, team, [&](Tile& tile) {
    tile.assign(labels);
    return 0.0;
  });
}

void classify(const Sample& sample, const Gaussians& mixture, int* labels, double* posteriors,
              Team& team) {
  const Components components(mixture);
  const Blocks blocks(sample.table.n, mixture.k() * moment_count(mixture.d(), mixture.full));
  sweep(sample, mixture.k(), blocks, team, [&](Index /*block*/, Tile& tile) {
    tile.expect(components);
    tile.write(labels, posteriors);
  });
}

}  // namespace swiftmeans
