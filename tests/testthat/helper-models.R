# Three overlapping groups in `d` columns, followed by `outliers` rows scattered far from them.
three_groups <- function(n = 203L, d = 3L, outliers = 0L, seed = 1L) {
  withr::with_seed(seed, {
    groups <- matrix(stats::rnorm(n * d), n) + 4 * rep_len(0:2, n)
    rbind(groups, matrix(stats::runif(outliers * d, -200, 200), ncol = d))
  })
}

expect_never_rises <- function(values) {
  testthat::expect_gt(length(values), 1L)
  testthat::expect_lte(max(diff(values) / abs(values[-1L])), 1e-12)
}
