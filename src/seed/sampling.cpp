#include "seed/sampling.h"

#include "seed/seed_panel.h"

namespace swiftmeans {
namespace {

// Each row's squared distance to the nearest seed so far, in floats or in doubles. The pass that
// compares candidates cannot know the winner, so a block learns of it on its next visit.
template <class T>
class SeedDistances {
 public:
  SeedDistances(const Rows& rows, double power, Team& team)
      : rows_(rows),
        power_(power),
        team_(team),
        nearest_(round_up(rows.n(), kMaxLanes), 0),
        weights_(rows.weights().begin(), rows.weights().end()),
        blocks_(ceil_div(rows.n(), kBlockRows)),
        rooms_(team.size()) {
    std::fill_n(nearest_.data(), rows.n(), std::numeric_limits<T>::infinity());
    if (rows.weighted()) weights_.resize(round_up(rows.n(), kMaxLanes));
  }

  // The distances must be up to date.
  void add(int seed) {
    latest_ = seed;
    visit_all({});
    weigh_blocks(0);
  }

  // Adds the candidate that leaves the least sum of squares, and returns its row.
  int add_best(const std::vector<int>& candidates) {
    if (candidates.size() == 1) {
      add(candidates[0]);
      return latest_;
    }
    visit_all(candidates);
    Potentials sums{};
    for (const Block& block : blocks_)
      add_row(sums.data(), block.potentials.data(), 1, length(sums));
    const Index best =
        std::min_element(sums.data() + 1, sums.data() + 1 + length(candidates)) - sums.data();
    latest_ = candidates[best - 1];
    // Other powers need the distances themselves to weigh a block.
    if (power_ != 2) visit_all({});
    weigh_blocks(power_ == 2 ? best : 0);
    return latest_;
  }

  int draw(Random& random) {
    // Only rows equal to a seed are left.
    if (potential_ == 0) return static_cast<int>(random.below(rows_.n()));
    const Index b = random.pick(block_masses_);
    if (blocks_[b].knows != latest_) visit(b, laid_out({}), 0);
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
  using Potentials = std::array<double, kMaxSeeds + 1>;
  // Masses are relative to the block's `unit` of squared distance, so no power overflows.
  struct alignas(64) Block {
    Potentials potentials{};
    int knows = -1;  // the last seed that its distances include
    double unit = 1;
    double mass = 0;
  };

  [[nodiscard]] Index size_of(Index b) const {
    return std::min(kBlockRows, rows_.n() - b * kBlockRows);
  }

  [[nodiscard]] double raise(double ratio) const {
    if (power_ == 2 || ratio == 0) return ratio;
    return power_ == 1 ? std::sqrt(ratio) : std::pow(ratio, power_ / 2);
  }
  [[nodiscard]] double mass(Index row, double unit) const {
    return rows_.weight(row) * (power_ == 2 ? nearest_[row] : raise(nearest_[row] / unit));
  }

  [[nodiscard]] SeedPanel<T> laid_out(std::vector<int> seeds) const {
    seeds.insert(seeds.begin(), latest_);
    return {rows_, seeds};
  }

  void visit_all(const std::vector<int>& candidates) {
    const SeedPanel<T> panel = laid_out(candidates);
    const Index work = rows_.n() * (rows_.points().width() + 2) / 2;
    team_.run(length(blocks_), work, [&](Index b, Index worker) {
      visit(b, panel, worker);
      if (candidates.empty() && power_ != 2) raise_block(b);
    });
    team_.watch().count_pass();
  }

  void visit(Index b, const SeedPanel<T>& panel, Index worker) {
    const Index first = b * kBlockRows;
    panel.meet(first, size_of(b), rows_.weighted() ? weights_.data() + first : nullptr,
               nearest_.data() + first, blocks_[b].potentials.data(), rooms_[worker]);
    blocks_[b].knows = latest_;
  }

  void raise_block(Index b) {
    Block& block = blocks_[b];
    const T* nearest = nearest_.data() + b * kBlockRows;
    block.unit = *std::max_element(nearest, nearest + size_of(b));
    block.mass = 0;
    for (Index i = 0; i < size_of(b) && block.unit > 0; ++i)
      block.mass += mass(b * kBlockRows + i, block.unit);
  }

  // `winner` is the latest seed's place among the potentials.
  void weigh_blocks(Index winner) {
    double unit = std::numeric_limits<double>::min();
    potential_ = 0;
    for (Block& block : blocks_) {
      unit = std::max(unit, block.unit);
      potential_ += block.potentials[winner];
      if (power_ == 2) block.mass = block.potentials[winner];
    }
    block_masses_.clear();
    for (const Block& block : blocks_)
      block_masses_.push_back(block.mass * raise(block.unit / unit));
  }

  const Rows& rows_;
  double power_;
  Team& team_;
  Buffer<T> nearest_;
  std::vector<T> weights_;
  std::vector<Block> blocks_;
  std::vector<double> block_masses_;
  std::vector<std::vector<T>> rooms_;
  int latest_ = 0;
  double potential_ = 0;
};

// Stops early once the sum of squares is below `floor`.
template <class T>
void extend(const Rows& rows, std::vector<int>& seeds, Index k, const Sampling& sampling,
            double floor, Random& random, Team& team) {
  if (length(seeds) >= k) return;
  SeedDistances<T> distances(rows, sampling.power, team);
  for (const int seed : seeds) distances.add(seed);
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
    const double floor = std::max(rows.rounding_floor(team), 1e-24 / square(rows.points().zoom()));
    extend<float>(rows, seeds, k, sampling, floor, random, team);
  }
  extend<double>(rows, seeds, k, sampling, 0, random, team);
  return seeds;
}

}  // namespace swiftmeans
