#include "seed/sampling.h"

namespace swiftmeans {
namespace {

// Each row's squared distance to the nearest seed so far, in floats or in doubles.
template <class T>
class SeedDistances {
 public:
  SeedDistances(const Rows& rows, double power, Team& team)
      : rows_(rows),
        power_(power),
        team_(team),
        nearest_(rows.n(), std::numeric_limits<T>::infinity()),
        won_rows_(rows.n()),
        won_distances_(rows.n() * kMaxSeeds),
        blocks_(ceil_div(rows.n(), kBlockRows)),
        panel_(rows.d() * kMaxLanes),
        row_buffers_(team.size()) {}

  // Adds the candidate that leaves the least sum of squares, and returns its row.
  int add_best(const std::vector<int>& candidates) {
    lay_out(candidates);
    team_.run(length(blocks_), rows_.n() * (rows_.d() + 4),
              [&](Index b, Index worker) { try_block(b, length(candidates), worker); });
    std::array<double, kMaxSeeds> potentials{};
    for (const Block& block : blocks_)
      add_row(potentials.data(), block.potentials.data(), 1, kMaxSeeds);
    const Index best =
        std::min_element(potentials.begin(), potentials.begin() + length(candidates)) -
        potentials.begin();
    potential_ = potentials[best];
    team_.run(length(blocks_), rows_.n(), [&](Index b, Index /*worker*/) { accept(b, best); });
    weigh_blocks();
    team_.watch().count_pass();
    return candidates[best];
  }

  int draw(Random& random) const {
    // Only rows equal to a seed are left.
    if (potential_ == 0) return static_cast<int>(random.below(rows_.n()));
    const Index b = random.pick(block_masses_);
    const Block& block = blocks_[b];
    const Index first = b * kBlockRows;
    return static_cast<int>(first + random.pick(size_of(b), block.mass, [&](Index i) {
      return mass(first + i, block.unit);
    }));
  }

  // The weighted sum of squares, in working units.
  [[nodiscard]] double potential() const {
    return kFloats ? potential_ / square(rows_.points().zoom()) : potential_;
  }

 private:
  static constexpr bool kFloats = std::is_same_v<T, float>;
  // Masses are relative to the block's `unit` of squared distance, so no power overflows.
  struct alignas(64) Block {
    std::array<double, kMaxSeeds> potentials;
    Index won;
    double unit;
    double mass;
  };

  [[nodiscard]] Index size_of(Index b) const {
    return std::min(kBlockRows, rows_.n() - b * kBlockRows);
  }

  [[nodiscard]] double raise(double ratio) const {
    if (power_ == 2 || ratio == 0) return ratio;
    return power_ == 1 ? std::sqrt(ratio) : std::pow(ratio, power_ / 2);
  }
  [[nodiscard]] double mass(Index row, double unit) const {
    return rows_.weight(row) * raise(nearest_[row] / unit);
  }

  void lay_out(const std::vector<int>& candidates) {
    const Index d = rows_.d();
    std::vector<T> values(d);
    for (Index lane = 0; lane < kMaxLanes; ++lane) {
      if (lane < length(candidates)) {
        if constexpr (kFloats) {
          std::copy_n(rows_.points().floats() + rows_.stored_at(candidates[lane]) * d, d,
                      values.data());
        } else {
          rows_.read(candidates[lane], values.data());
        }
      }
      for (Index j = 0; j < d; ++j) panel_[j * kMaxLanes + lane] = values[j];
    }
  }

  void try_block(Index b, Index /*candidates*/, Index worker) {
    const Index first = b * kBlockRows;
    const Index d = rows_.d();
    const FloatRows view = rows_.block(first, first + size_of(b));
    SeedJob<T> job{nullptr,
                   nullptr,
                   view.weights,
                   nearest_.data() + first,
                   panel_.data(),
                   view.count,
                   d,
                   blocks_[b].potentials.data(),
                   won_rows_.data() + first,
                   won_distances_.data() + first * kMaxSeeds};
    if constexpr (kFloats) {
      job.values = view.index != nullptr ? view.values : view.values + first * d;
      job.index = view.index;
      blocks_[b].won = rows_.kernels().try_float_seeds(job);
    } else {
      std::vector<double>& values = row_buffers_[worker];
      values.resize(view.count * d);
      for (Index i = 0; i < view.count; ++i) rows_.read(first + i, values.data() + i * d);
      job.values = values.data();
      blocks_[b].won = rows_.kernels().try_double_seeds(job);
    }
  }

  void accept(Index b, Index best) {
    Block& block = blocks_[b];
    const Index first = b * kBlockRows;
    T* nearest = nearest_.data() + first;
    for (Index i = first; i < first + block.won; ++i)
      nearest[won_rows_[i]] = won_distances_[i * kMaxSeeds + best];
    if (power_ == 2) {
      block.unit = 1;
      block.mass = block.potentials[best];
    } else if (block.won > 0) {
      block.unit = *std::max_element(nearest, nearest + size_of(b));
      block.mass = 0;
      for (Index i = 0; i < size_of(b) && block.unit > 0; ++i)
        block.mass += mass(first + i, block.unit);
    }
  }

  void weigh_blocks() {
    double unit = std::numeric_limits<double>::min();
    for (const Block& block : blocks_) unit = std::max(unit, block.unit);
    block_masses_.clear();
    for (const Block& block : blocks_)
      block_masses_.push_back(block.mass * raise(block.unit / unit));
  }

  const Rows& rows_;
  double power_;
  Team& team_;
  Buffer<T> nearest_;
  Buffer<int> won_rows_;
  Buffer<T> won_distances_;
  std::vector<Block> blocks_;
  std::vector<double> block_masses_;
  Buffer<T> panel_;
  std::vector<std::vector<double>> row_buffers_;
  double potential_ = 0;
};

// Stops early once the sum of squares is below `floor`.
template <class T>
void extend(const Rows& rows, std::vector<int>& seeds, Index k, const Sampling& sampling,
            double floor, Random& random, Team& team) {
  if (length(seeds) >= k) return;
  SeedDistances<T> distances(rows, sampling.power, team);
  for (const int seed : seeds) distances.add_best({seed});
  std::vector<int> candidates(sampling.candidates);
  while (length(seeds) < k && distances.potential() >= floor) {
    for (int& candidate : candidates) candidate = distances.draw(random);
    const bool needs_no_pass = length(seeds) + 1 == k && sampling.candidates == 1;
    seeds.push_back(needs_no_pass ? candidates[0] : distances.add_best(candidates));
  }
}

}  // namespace

Index greedy_candidates(Index k) {
  return std::min(kMaxSeeds, 2 + static_cast<Index>(std::log(static_cast<double>(k))));
}

int draw_row(const Rows& rows, Random& random) {
  return static_cast<int>(rows.weighted() ? random.pick(rows.weights()) : random.below(rows.n()));
}

// Floats serve until their rounding would bend the law. Low powers favour the near rows, whose
// distances floats know least, so those use doubles throughout.
std::vector<int> sample_seeds(const Rows& rows, std::vector<int> seeds, Index k,
                              const Sampling& sampling, Random& random, Team& team) {
  if (seeds.empty()) seeds.push_back(draw_row(rows, random));
  if (sampling.power >= 2) {
    const double floor = std::max(rows.rounding_floor(), 1e-24 / square(rows.points().zoom()));
    extend<float>(rows, seeds, k, sampling, floor, random, team);
  }
  extend<double>(rows, seeds, k, sampling, 0, random, team);
  return seeds;
}

}  // namespace swiftmeans
