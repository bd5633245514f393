#include "search/bisect.h"

#include "search/split.h"

namespace swiftmeans {
namespace {

// Up to this size a leaf is too small to share among threads, so two leaves get one each.
constexpr Index kSmallLeaf = 16384;

struct Leaf {
  std::vector<int> members;
  Index branch;  // that ends in it; negative for the root
  Proposal proposal;
  bool splittable = true;
};

std::array<Leaf, 2> halves_of(const Leaf& leaf, const Split& split, Index first_branch) {
  std::array<Leaf, 2> halves{Leaf{{}, first_branch, {}}, Leaf{{}, first_branch + 1, {}}};
  for (Leaf& half : halves) half.members.reserve(leaf.members.size());
  for (Index i = 0; i < length(leaf.members); ++i)
    halves[split.sides[i]].members.push_back(leaf.members[i]);
  for (Leaf& half : halves) half.members.shrink_to_fit();
  return halves;
}

void propose_both(const Rows& rows, std::array<Leaf, 2>& halves, const Matrix& pivots, Index starts,
                  const Random& random, Team& team) {
  const auto propose = [&](Index side, Team& own_team) {
    Leaf& half = halves[side];
    half.proposal = propose_split(rows.subset(half.members), pivots[side], starts,
                                  random.branch(half.branch), own_team);
  };
  const Index size = length(halves[0].members) + length(halves[1].members);
  if (size > kSmallLeaf) {
    for (const Index side : {0, 1}) propose(side, team);
    return;
  }
  team.run(2, size * (rows.d() + 8) * 16, [&](Index side, Index /*worker*/) {
    Team alone(1, team.watch());
    propose(side, alone);
  });
}

Bisection finish(Tree tree, const std::vector<Leaf>& leaves, Index n) {
  std::vector<int> labels(n);
  for (int number = 0; number < length(leaves); ++number) {
    const Leaf& leaf = leaves[number];
    if (leaf.branch >= 0) tree.branches[leaf.branch] = ~number;
    for (const int row : leaf.members) labels[row] = number;
  }
  return {std::move(tree), std::move(labels), length(leaves)};
}

}  // namespace

Bisection bisect(const Rows& rows, Index k, Index starts, Index max_iterations,
                 const Random& random, Team& team) {
  Tree tree{std::vector<int>(2 * (k - 1)), Matrix(2 * (k - 1), rows.d())};
  std::vector<Leaf> leaves{{sequence(0, rows.n()), -1, {}}};
  if (k > 1) leaves[0].proposal = propose_split(rows, rows.points().origin(), starts, random, team);
  while (length(leaves) < k) {
    Leaf& leaf = *std::max_element(leaves.begin(), leaves.end(), [](const Leaf& a, const Leaf& b) {
      return std::pair(a.splittable, a.proposal.gain) < std::pair(b.splittable, b.proposal.gain);
    });
    if (!leaf.splittable) break;
    team.watch().count_pass();
    const std::optional<Split> split =
        make_split(rows.subset(leaf.members), leaf.proposal, max_iterations, team);
    if (!split) {
      leaf.splittable = false;
      continue;
    }
    const Index number = length(leaves) - 1;
    if (leaf.branch >= 0) tree.branches[leaf.branch] = static_cast<int>(number);
    for (const Index side : {0, 1}) tree.pivots.set_row(2 * number + side, split->pivots[side]);
    std::array<Leaf, 2> halves = halves_of(leaf, *split, 2 * number);
    if (length(leaves) + 1 < k) propose_both(rows, halves, split->pivots, starts, random, team);
    leaf = std::move(halves[0]);
    leaves.push_back(std::move(halves[1]));
  }
  return finish(std::move(tree), leaves, rows.n());
}

std::vector<double> split_gains(const Tree& tree, const Partition& leaves) {
  const Index d = leaves.rows().d();
  std::vector<double> gains(leaves.k() - 1);
  std::vector<double> masses(gains.size());
  Matrix means(length(gains), d);
  const auto end_of = [&](Index branch) -> std::pair<const double*, double> {
    const int end = tree.branches[branch];
    if (end < 0) return {leaves.centers()[~end], leaves.masses()[~end]};
    return {means[end], masses[end]};
  };
  for (Index s = length(gains) - 1; s >= 0; --s) {
    const auto [a, mass_a] = end_of(2 * s);
    const auto [b, mass_b] = end_of(2 * s + 1);
    gains[s] = merging_cost(a, mass_a, b, mass_b, d);
    masses[s] = mass_a + mass_b;
    means.set_row(s, a);
    add_difference(means[s], b, a, mass_b / masses[s], d);
  }
  return gains;
}

void descend_tree(const Table& table, const Tree& tree, const std::vector<double>& deviations,
                  const Kernels& kernels, int missing_label, int* labels, Team& team) {
  const Index d = table.d();
  const Matrix by_column = tree.pivots.transposed();
  const Table pivot_table = Table::by_column(by_column[0], tree.pivots.rows(), d);
  const Frame frame(column_ranges(pivot_table, kernels, team), deviations, false);
  const Matrix pivots = frame.to_working(tree.pivots);
  team.run_blocks(table.n, kBlockRows, 16 * d, [&](Index first, Index last) {
    std::vector<double> row(d);
    for (Index i = first; i < last; ++i) {
      bool finite = true;
      for (Index j = 0; j < d; ++j) {
        finite = finite && std::isfinite(table.columns[j][i]);
        row[j] = frame.to_working(table.columns[j][i], j);
      }
      int at = 0;
      while (finite && at >= 0) {
        const Pair squares = ordered_distances(row.data(), pivots[2 * at], pivots[2 * at + 1], d);
        at = tree.branches[2 * at + static_cast<int>(squares[1] < squares[0])];
      }
      labels[i] = finite ? -at : missing_label;
    }
  });
}

}  // namespace swiftmeans
