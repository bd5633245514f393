#include "search/bisect.h"

#include "search/split.h"
#include "support/passes.h"

namespace swiftmeans {
namespace {

// What becomes of a leaf depends on nothing else, so it can be worked out ahead of its turn.
struct Leaf {
  std::vector<int> members;  // ascending
  Random random;
  Proposal proposal{};
  Index branch = -1;  // that ends in it; negative for the root
  bool splittable = true;
  Matrix pivots{};
  std::vector<Leaf> halves{};  // once worked out
};

// Halves get proposals only if they may be split in their turn, with so many `starts`.
void work_out(const Rows& rows, Leaf& leaf, Index starts, Index max_iterations, Team& team) {
  std::optional<Split> split =
      make_split(rows.subset(leaf.members), leaf.proposal, max_iterations, team);
  if (!split) return;
  leaf.pivots = std::move(split->pivots);
  std::vector<std::vector<int>> sides = group_rows(split->sides, 2, team);
  for (const Index side : {0, 1}) {
    std::vector<int>& members = sides[side];
    for_each_item(length(members), 2, team,
                  [&](Index i) { members[i] = leaf.members[members[i]]; });
    Leaf half{std::move(members), leaf.random.branch(side)};
    if (starts > 0)
      half.proposal = propose_split(rows.subset(half.members), leaf.pivots[side], starts,
                                    half.random.branch(2), team);
    leaf.halves.push_back(std::move(half));
  }
}

bool more_promising(const Leaf& a, const Leaf& b) {
  return std::pair(a.splittable, a.proposal.gain) > std::pair(b.splittable, b.proposal.gain);
}

// The `next` leaf, and others that are likely to have a turn among the splits that are `left`.
std::vector<Leaf*> leaves_due(std::vector<Leaf>& leaves, Leaf& next, Index left) {
  std::vector<Leaf*> due;
  for (Leaf& leaf : leaves) {
    const bool likely = leaf.proposal.gain > next.proposal.gain / 4;
    if (&leaf == &next || (likely && leaf.splittable && leaf.halves.empty())) due.push_back(&leaf);
  }
  std::stable_sort(due.begin(), due.end(), [](Leaf* a, Leaf* b) { return more_promising(*a, *b); });
  due.resize(std::min(length(due), ceil_div(left, 2)));
  return due;
}

void work_out(const Rows& rows, const std::vector<Leaf*>& due, Index starts, Index max_iterations,
              Team& team) {
  if (length(due) < team.size()) {
    work_out(rows, *due[0], starts, max_iterations, team);
    return;
  }
  std::vector<Index> work(due.size());
  for (Index i = 0; i < length(due); ++i) work[i] = length(due[i]->members) * (rows.d() + 8) * 32;
  run_jobs(work, team,
           [&](Index i, Team& own) { work_out(rows, *due[i], starts, max_iterations, own); });
}

Bisection finish(Tree tree, const std::vector<Leaf>& leaves, Index n, Team& team) {
  std::vector<int> labels(n);
  for (int number = 0; number < length(leaves); ++number) {
    const Leaf& leaf = leaves[number];
    if (leaf.branch >= 0) tree.branches[leaf.branch] = ~number;
  }
  // By rows, since the leaves interleave and threads would share cache lines.
  team.run_blocks(n, block_for_sums(n, 1, kPassItems), 2, [&](Index first, Index last) {
    for (int number = 0; number < length(leaves); ++number) {
      const std::vector<int>& members = leaves[number].members;
      auto row = std::lower_bound(members.begin(), members.end(), first);
      for (; row != members.end() && *row < last; ++row) labels[*row] = number;
    }
  });
  return {std::move(tree), std::move(labels), length(leaves)};
}

}  // namespace

Bisection bisect(const Rows& rows, Index k, Index starts, Index max_iterations,
                 const Random& random, Team& team) {
  Tree tree{std::vector<int>(2 * (k - 1)), Matrix(2 * (k - 1), rows.d())};
  std::vector<Leaf> leaves{{sequence(0, rows.n()), random}};
  if (k > 1)
    leaves[0].proposal =
        propose_split(rows, rows.points().origin(), starts, random.branch(2), team);
  while (length(leaves) < k) {
    Leaf& leaf = *std::min_element(leaves.begin(), leaves.end(), more_promising);
    if (!leaf.splittable) break;
    team.watch().count_pass();
    const Index left = k - length(leaves);
    if (leaf.halves.empty())
      work_out(rows, leaves_due(leaves, leaf, left), left > 1 ? starts : 0, max_iterations, team);
    leaf.splittable = !leaf.halves.empty();
    if (!leaf.splittable) continue;

    const Index number = length(leaves) - 1;
    if (leaf.branch >= 0) tree.branches[leaf.branch] = static_cast<int>(number);
    std::vector<Leaf> halves = std::move(leaf.halves);
    for (const Index side : {0, 1}) {
      tree.pivots.set_row(2 * number + side, leaf.pivots[side]);
      halves[side].branch = 2 * number + side;
    }
    leaf = std::move(halves[0]);
    leaves.push_back(std::move(halves[1]));
  }
  return finish(std::move(tree), leaves, rows.n(), team);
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
    gains[s] = merging_cost(squared_distance(a, b, d), mass_a, mass_b);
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
