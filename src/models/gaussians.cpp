#include "models/gaussians.h"

#include "support/buffer.h"
#include "support/passes.h"

namespace swiftmeans {
namespace {

Index moment_count(Index d, bool full) { return 1 + d + (full ? d * (d + 1) / 2 : d); }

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

  void add_moments(const Matrix& means, bool full, double* sums) {
    for (Index c = 0; c < k_; ++c, sums += moment_count(means.cols(), full))
      kernels_.add_moments(view(), posteriors(c), means[c], full, sums);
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

constexpr Index kBlockUnit = 4 * kGaussianRows;

Index row_cost(Index k, Index d, bool full) { return k * moment_count(d, full) / 2 + 16; }

// Calls visit(tile) for the tiles of rows first, ..., last - 1, in order.
template <class Visit>
void sweep(const Sample& sample, Index k, Index first, Index last, Watch& watch,
           const Visit& visit) {
  Tile tile(sample, k);
  for (; first < last; first += kGaussianRows) {
    watch.check();
    tile.load(first, std::min(kGaussianRows, last - first));
    visit(tile);
  }
}

// `share(tile)` sets the tile's posteriors, and returns its log-likelihood.
template <class Share>
Moments sum_moments(const Sample& sample, const Matrix& means, bool full, Team& team,
                    const Share& share) {
  const Index k = means.rows();
  Moments moments{Matrix(k, moment_count(means.cols(), full))};
  const Index count = k * moments.sums.cols();
  const auto add = [&](Index first, Index last, double* sums) {
    sweep(sample, k, first, last, team.watch(), [&](Tile& tile) {
      sums[count] += share(tile);
      tile.add_moments(means, full, sums);
    });
  };
  const std::vector<double> sums =
      sum_blocks(sample.table.n, kBlockUnit, count + 1, row_cost(k, means.cols(), full), team, add);
  team.watch().count_pass();
  std::copy_n(sums.begin(), count, moments.sums[0]);
  moments.log_likelihood = sums.back();
  return moments;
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
  const Index n = sample.table.n;
  const Index cost = row_cost(mixture.k(), mixture.d(), mixture.full);
  team.run_blocks(n, block_for_sums(n, 1, kBlockUnit), cost, [&](Index first, Index last) {
    sweep(sample, mixture.k(), first, last, team.watch(), [&](Tile& tile) {
      tile.expect(components);
      tile.write(labels, posteriors);
    });
  });
}

}  // namespace swiftmeans
