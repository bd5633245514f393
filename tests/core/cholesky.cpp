// Stands in for models/cholesky.cpp, which needs R's LAPACK. Instead of bounding the eigenvalues,
// it adds the least variances to the diagonal.
#include "models/cholesky.h"

namespace swiftmeans {

int bounded_cholesky(double* matrix, const std::vector<double>& units) {
  const Index d = length(units);
  for (Index i = 0; i < d; ++i) {
    double* row = matrix + i * d;
    for (Index j = 0; j <= i; ++j) {
      const double* above = matrix + j * d;
      double rest = row[j];
      for (Index t = 0; t < j; ++t) rest -= row[t] * above[t];
      row[j] = j < i ? rest / above[j] : std::sqrt(std::max(rest, 0.0) + square(units[i]));
    }
    std::fill(row + i + 1, row + d, 0.0);
  }
  return 0;
}

}  // namespace swiftmeans
