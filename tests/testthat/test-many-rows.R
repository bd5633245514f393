# Inputs long enough to be cut into blocks, sampled for a boundary, or followed move by move.

quietly <- function(expression) suppressWarnings(expression, classes = "swiftmeans_warning")

overlapping <- function(n, d = 2L) {
  matrix(stats::rnorm(n * d), n) + 2 * sample.int(3L, n, replace = TRUE)
}

test_that("blocked passes give one result on any number of threads", {
  withr::local_seed(1)
  x <- overlapping(70000L)
  start <- x[1:3, ]
  short <- \(method, ...) \(threads) method(x, start, ..., iter.max = 3L, threads = threads)
  runs <- list(
    short(kmedians), short(fuzzy_cmeans), short(minkowski_kmeans, power = 1.5),
    short(trimmed_kmeans, weights = stats::rexp(nrow(x))), short(kphi_means, power = 1.5),
    short(kphi_means, phi = log1p), short(balanced_kmeans), short(gaussian_mixture),
    short(kmedoids),
    \(threads) kmedoids(x[1:4200, ], 3L, nstart = 3L, sample_size = Inf, threads = threads),
    \(threads) bisecting_kmeans(x, 5L, threads = threads),
    \(threads) gmeans(x, max_k = 2L, threads = threads),
    \(threads) xmeans(x, max_k = 2L, threads = threads),
    \(threads) natural_breaks(x[, 1L], 3L, threads = threads)
  )
  for (run in runs) {
    expect_identical(withr::with_seed(1, quietly(run(2L))), withr::with_seed(1, quietly(run(1L))))
  }
})

test_that("medians are exact at every iteration, with ties and both signs of zero", {
  withr::local_seed(2)
  x <- overlapping(9001L, 4L) - 4
  x[, 2L] <- round(x[, 2L])
  x[, 3L] <- x[, 3L]^3 / 10
  start <- x[1:5, ]
  labels <- apply(x, 1L, \(row) which.min(colSums(abs(t(start) - row))))
  for (steps in 1:16) {
    fit <- quietly(kmedians(x, start, iter.max = steps))
    medians <- apply(x, 2L, \(column) tapply(column, labels, stats::median))
    expect_equal(fit$centers, medians, ignore_attr = TRUE, tolerance = 1e-14)
    labels <- fit$cluster
  }
})

test_that("the farthest weight is trimmed, also where a sample misplaces the boundary", {
  withr::local_seed(3)
  n <- 70000L
  x <- overlapping(n)
  heavy <- replace(rep(1.5, n), order(rowSums(x))[c(10L, n / 2)], n / 3)
  cases <- list(
    list(x, NULL, 0.1), list(round(x), NULL, 0.3), list(x, NULL, 0), list(x, NULL, 0.999),
    list(x, stats::rexp(n), 0.1), list(x, heavy, 0.1), list(x, heavy, 0.7)
  )
  for (case in cases) {
    rows <- case[[1L]]
    trim <- case[[3L]]
    fit <- quietly(trimmed_kmeans(rows, x[1:2, ], trim, weights = case[[2L]], iter.max = 2L))
    squares <- do.call(pmin, asplit(predict(fit, rows, type = "distance"), 2L))^2
    order <- order(squares)
    weights <- (case[[2L]] %||% rep(1, n))[order]
    kept <- pmin(weights, pmax(0, (1 - trim) * sum(weights) - cumsum(weights) + weights))
    expect_equal(unname(fit$objective), sum(kept * squares[order]))
  }
})

test_that("prices from a sample still lead to the optimal assignment", {
  withr::local_seed(4)
  x <- overlapping(20000L)
  start <- rbind(c(0, 0), c(3, 3))
  costs <- cbind(colSums((t(x) - start[1L, ])^2), colSums((t(x) - start[2L, ])^2))
  # With two clusters, the first takes the rows that gain most by it.
  least <- \(size) sum(costs[, 2L]) + sum(sort(costs[, 1L] - costs[, 2L])[seq_len(size)])
  first_cost <- \(...) quietly(balanced_kmeans(x, start, ..., iter.max = 1L))$history[1L]
  expect_equal(first_cost(), least(10000L))
  expect_equal(first_cost(min_size = 7000L), least(7000L))
  expect_equal(first_cost(max_size = 19999L), sum(pmin(costs[, 1L], costs[, 2L])))
})

test_that("a long column of mixed signs and sizes is sorted", {
  withr::local_seed(5)
  x <- c(stats::rnorm(20000L) * 10^stats::runif(20000L, -30, 1), rep(c(0, -0, 1), 3000L))
  sums <- cumsum(sort(x))[-length(x)]
  between <- sums^2 / seq_along(sums) + (sum(x) - sums)^2 / rev(seq_along(sums))
  expect_equal(swiftmeans(x, 2L)$tot.withinss, sum(x^2) - max(between))
})
