// From starting centres to a converged partition.
#ifndef SWIFTMEANS_REFINE_REFINE_H
#define SWIFTMEANS_REFINE_REFINE_H

#include "assign/assigner.h"

namespace swiftmeans {

// `iterations` is counted as by stats::kmeans, and is one above the limit if that was reached.
struct Fit {
  Partition partition;
  Index iterations;
  bool converged;
};

// These three return the labels and iteration count of stats::kmeans.
Fit lloyd(const Rows& rows, const Matrix& start, Index max_iterations, Team& team);
Fit macqueen(const Rows& rows, const Matrix& start, Index max_iterations, Team& team);
Fit hartigan_wong(const Rows& rows, const Matrix& start, Index max_iterations, Team& team);

// Lloyd, then Hartigan moves until no single row can lower the sum of squares.
Fit descend(const Rows& rows, const Matrix& start, Index max_iterations, Team& team);

// The quickest way to a partition that no single move improves, on which the sum of squares may
// rise at times. A `draft` divides these rows, or a sample of them.
Fit polish(const Rows& rows, const Matrix& start, Index max_iterations, Team& team);
Fit polish(const Rows& rows, const Partition& draft, Index max_iterations, Team& team);

// Lloyd with an unstarted assigner, whose bounds the caller can go on using.
Fit lloyd(const Rows& rows, Assigner& assigner, Index k, Index max_iterations, Team& team);

}  // namespace swiftmeans
#endif
