// Bisecting k-means (Steinbach, Karypis and Kumar 2000), and the descent of its tree.
#ifndef SWIFTMEANS_SEARCH_BISECT_H
#define SWIFTMEANS_SEARCH_BISECT_H

#include "partition/partition.h"

namespace swiftmeans {

// Split s sends a row to branch 2s or 2s + 1, whichever has the nearer pivot. A branch ends in
// a later split, or in a leaf, which is stored as ~leaf.
struct Tree {
  std::vector<int> branches;
  Matrix pivots;  // by branch
};

struct Bisection {
  Tree tree;
  std::vector<int> labels;  // each row's leaf
  Index leaves;             // below k only if no more rows can be told apart
};

// Each step splits the leaf that promises the greatest fall in the sum of squares.
Bisection bisect(const Rows& rows, Index k, Index starts, Index max_iterations,
                 const Random& random, Team& team);

// What each split took off the sum of squares, given the partition into leaves.
std::vector<double> split_gains(const Tree& tree, const Partition& leaves);

// Writes each row's leaf, from 1. The tree has a split, and its pivots are in the table's units;
// `deviations` are as for Frame. A row that is not finite gets `missing_label`.
void descend_tree(const Table& table, const Tree& tree, const std::vector<double>& deviations,
                  const Kernels& kernels, int missing_label, int* labels, Team& team);

}  // namespace swiftmeans
#endif
