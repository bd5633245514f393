// A mixture of Gaussians in the units of a table, and the passes that it makes over the rows.
#ifndef SWIFTMEANS_MODELS_GAUSSIANS_H
#define SWIFTMEANS_MODELS_GAUSSIANS_H

#include "data/table.h"

namespace swiftmeans {

// Each matrix has a row per component.
struct Gaussians {
  std::vector<double> proportions;
  Matrix means;
  // Each covariance's Cholesky factor: the d x d lower triangle by row or, unless `full`, just its
  // diagonal.
  Matrix factors;
  bool full = false;

  [[nodiscard]] Index k() const { return means.rows(); }
  [[nodiscard]] Index d() const { return means.cols(); }
};

struct Sample {
  const Table& table;
  const double* weights;  // null when all are 1
  const Kernels& kernels;
};

struct Moments {
  Matrix sums;  // a row per component, as GaussianKernels::add_moments lays it out
  double log_likelihood = 0;
};

// The E step, with the sums that the M step needs. They are taken about the present means, so they
// lose no digits to an offset. Costs O(n k d), or O(n k d^2) if `full`.
Moments expected_moments(const Sample& sample, const Gaussians& mixture, Team& team);

// The same sums when each row belongs to one component.
Moments labelled_moments(const Sample& sample, const std::vector<int>& labels, const Matrix& means,
                         bool full, Team& team);

// Each row's likeliest component, the lowest on a tie, and unless null the n x k `posteriors` by
// column.
void classify(const Sample& sample, const Gaussians& mixture, int* labels, double* posteriors,
              Team& team);

}  // namespace swiftmeans
#endif
