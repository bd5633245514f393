# The least sum of squares over every way to cut the sorted values into k runs.
brute_force <- function(x, k, weights) {
  values <- sort(unique(x))
  cuts <- utils::combn(length(values) - 1L, k - 1L, simplify = FALSE)
  min(vapply(cuts, \(cut) sum_of_squares(x, findInterval(x, values[cut + 1L]), weights), 1))
}

test_that("one column is solved exactly, with ties and weights", {
  excess <- vapply(seq_len(case_count(120L)), FUN.VALUE = 1, function(seed) {
    withr::local_seed(seed)
    x <- c(-9, 9, round(stats::rcauchy(sample(2:8, 1L)), sample(0:2, 1L)))
    weights <- if (seed %% 2L == 0L) stats::rexp(length(x))^2 else rep(1, length(x))
    k <- sample.int(min(5L, length(unique(x))), 1L)
    fit <- swiftmeans(x, k, weights = if (seed %% 2L == 0L) weights)
    least <- brute_force(x, k, weights)
    reached <- c(fit$tot.withinss, sum_of_squares(x, fit$cluster, weights))
    max(abs(reached - least)) / (1 + least)
  })
  expect_identical(which(excess > 1e-11), integer())
})

test_that("one column has the partition of Ckmeans.1d.dp", {
  skip_if_not_installed("Ckmeans.1d.dp")
  draws <- list(stats::rnorm, stats::rlnorm, \(n) round(stats::rexp(n), 2L))
  for (seed in seq_len(case_count(30L))) {
    withr::local_seed(seed)
    n <- sample(c(300L, 2000L, 20011L), 1L)
    x <- draws[[1L + seed %% 3L]](n)
    k <- sample(2:40, 1L)
    weights <- if (seed %% 2L == 0L) stats::runif(n, 0.1, 5)
    oracle <- Ckmeans.1d.dp::Ckmeans.1d.dp(x, k, if (is.null(weights)) 1 else weights)
    fit <- swiftmeans(x, k, weights = weights)
    expect_equal(fit$tot.withinss, oracle$tot.withinss, tolerance = 1e-9)
    # Rounded values can have several optima.
    if (anyDuplicated(x) == 0L) expect_identical(fit$cluster, oracle$cluster)
  }
})

test_that("far outliers and offsets do not blur the splits among near values", {
  near <- withr::with_seed(1, round(stats::rnorm(200L) * 1024) / 1024)
  plain <- swiftmeans(near, 5)$cluster
  expect_identical(swiftmeans(near + 2^40, 5)$cluster, plain)
  expect_identical(swiftmeans(c(-1e15, near, 1e15), 7)$cluster, c(1L, plain + 1L, 7L))
  expect_identical(swiftmeans(c(near, near + 2^40), 10)$cluster, c(plain, plain + 5L))
})

test_that("constant columns beside one that varies leave the solution exact", {
  x <- withr::with_seed(1, stats::rlnorm(3000L))
  expect_identical(swiftmeans(cbind(5, x, -1), 30)$cluster, swiftmeans(x, 30)$cluster)
})

test_that("natural breaks cut the values into the optimal classes", {
  withr::local_seed(1)
  x <- round(stats::rlnorm(500L), 2L)
  for (k in c(1L, 2L, 9L)) {
    breaks <- natural_breaks(x, k)
    expect_identical(breaks[c(1L, k + 1L)], range(x))
    expect_identical(as.integer(cut(x, breaks, include.lowest = TRUE)), swiftmeans(x, k)$cluster)
  }
  expect_identical(natural_breaks(c(1, 2, 10, 11, 30), 3), c(1, 6, 20.5, 30))
  expect_error(natural_breaks(iris[1:2], 2), class = "swiftmeans_error_columns")
})

test_that("two classes of a histogram give Otsu's threshold", {
  counts <- tabulate(faithful$waiting)
  levels <- seq_along(counts)
  below <- cumsum(counts) / sum(counts)
  moment <- cumsum(levels * counts) / sum(counts)
  between <- (moment[length(moment)] * below - moment)^2 / (below * (1 - below))
  expect_identical(natural_breaks(levels, 2, weights = counts)[2L], which.max(between) + 0.5)
})
