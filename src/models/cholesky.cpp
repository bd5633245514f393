// The one file that uses Armadillo, which must neither print nor start threads of its own.
#define ARMA_WARN_LEVEL 0
#define ARMA_DONT_USE_OPENMP
#include <RcppArmadillo.h>

#include "models/cholesky.h"

namespace swiftmeans {

int bounded_cholesky(double* matrix, const std::vector<double>& units) {
  const arma::vec unit(units);
  const arma::uword d = unit.n_elem;
  const arma::mat scaled = arma::mat(matrix, d, d) / (unit * unit.t());
  arma::mat upper;
  int raised = 0;
  if (!arma::chol(upper, scaled - arma::eye(d, d)) || !arma::chol(upper, scaled)) {
    arma::vec values;
    arma::mat vectors;
    if (!arma::eig_sym(values, vectors, scaled))
      throw std::runtime_error("a covariance matrix has no eigendecomposition");
    raised = static_cast<int>(arma::accu(values < 1));
    // The triangle of a square root, since the matrix itself may be too ill-conditioned to factor.
    vectors.each_row() %= arma::sqrt(arma::clamp(values, 1, kInfinity)).t();
    arma::mat rotation;
    if (!arma::qr(rotation, upper, vectors.t()))
      throw std::runtime_error("a covariance matrix has no factor");
    upper.each_col() %= arma::vec(arma::sign(upper.diag()));
  }
  upper.each_row() %= unit.t();
  std::copy(upper.begin(), upper.end(), matrix);
  return raised;
}

}  // namespace swiftmeans
