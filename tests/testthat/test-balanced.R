# The cheapest assignment, with a column for each place in a cluster. A bonus fills the places that
# `least` demands.
cheapest_labels <- function(costs, least, most) {
  place <- rep(seq_along(most), most)
  optional <- sequence(most) > least[place]
  padded <- sweep(costs[, place, drop = FALSE], 2L, optional * 2 * sum(costs), "+")
  place[clue::solve_LSAP(padded)]
}

cost_of <- function(costs, labels) sum(costs[cbind(seq_along(labels), labels)])

test_that("the assignment is that of clue::solve_LSAP, at any iteration", {
  skip_if_not_installed("clue")
  withr::local_seed(1)
  for (case in 1:80) {
    k <- sample(2:7, 1L)
    n <- sample(30:120, 1L)
    x <- matrix(rexp(2L * n)^2, n)
    tied <- case %% 5L == 0L
    if (tied) x <- round(2 * x)
    sizes <- 1L + tabulate(sample.int(k, n - k, TRUE), k)
    least <- pmax(1L, sizes - sample(0:5, k, TRUE) * case %% 3L)
    most <- sizes + sample(0:5, k, TRUE) * case %% 4L
    weights <- if (case %% 2L == 0L) runif(n) else rep(1, n)
    limit <- sample(c(1L, 2L, 100L), 1L)
    fit <- suppressWarnings(
      balanced_kmeans(x, matrix(rnorm(2L * k), k), least, most, weights = weights, iter.max = limit)
    )
    costs <- weights * plain_distances(x, fit$centers)^2
    oracle <- cheapest_labels(costs, least, most)
    expect_true(all(fit$size >= least & fit$size <= most))
    expect_equal(cost_of(costs, fit$cluster), cost_of(costs, oracle))
    expect_equal(unname(fit$objective), cost_of(costs, oracle))
    if (!tied) expect_identical(fit$cluster, oracle)
  }
})

test_that("on many rows, no cycle of moves lowers the cost", {
  withr::local_seed(1)
  x <- matrix(rexp(2L * 17001L), ncol = 2L)
  fit <- balanced_kmeans(x, 6, nstart = 2, effort = 0)
  expect_setequal(fit$size, 2833:2834)
  expect_equal(unname(fit$centers), unname(rowsum(x, fit$cluster) / fit$size))
  expect_never_rises(fit$history)
  costs <- plain_distances(x, fit$centers)^2
  added <- costs - costs[cbind(seq_len(nrow(x)), fit$cluster)]
  paths <- apply(added, 2L, tapply, fit$cluster, min)
  for (via in 1:6) paths <- pmin(paths, outer(paths[, via], paths[via, ], "+"))
  expect_gt(min(diag(paths)), -1e-12)
})

test_that("the search finds the best of all equal partitions", {
  withr::local_seed(1)
  labels <- as.matrix(expand.grid(rep(list(1:3), 9L)))
  labels <- labels[rowSums(labels == 1L) == 3L & rowSums(labels == 2L) == 3L, ]
  for (case in 1:3) {
    x <- matrix(rexp(18L), 9L)
    best <- sum(x^2) - max(apply(labels, 1L, \(label) sum(rowsum(x, label)^2) / 3))
    expect_equal(balanced_kmeans(x, 3)$tot.withinss, best)
  }
})

test_that("limits that do not bind give Lloyd's fit", {
  x <- three_groups()
  oracle <- stats::kmeans(x, x[c(1L, 4L, 7L, 2L), ], 100L, algorithm = "Lloyd")
  fit <- balanced_kmeans(x, x[c(1L, 4L, 7L, 2L), ], min_size = 0, max_size = Inf)
  expect_identical(fit$cluster, oracle$cluster)
  expect_equal(fit$centers, oracle$centers)
})

test_that("equal rows, far starts, one cluster and unequal limits are handled", {
  withr::local_seed(1)
  fit <- expect_silent(balanced_kmeans(rep(c(0.1, 0.7, 5), c(250L, 30L, 20L)), 3))
  expect_equal(c(fit$centers), c(0.1, 0.1, 1.26))
  for (far in c(1e12, 1e200)) {
    fit <- balanced_kmeans(c(1, 12, 3, 22, 11, 21), c(0, far, 2 * far))
    expect_equal(sort(fit$centers), c(2, 11.5, 21.5))
  }
  expect_identical(balanced_kmeans(1:5, 1)$size, 5L)
  expect_identical(balanced_kmeans(1:5, 5)$cluster, 1:5)
  fit <- balanced_kmeans(c(1, 2, 3, 4, 50, 51), 2, max_size = c(2, 4))
  expect_identical(fit$cluster, rep(2:1, c(4L, 2L)))
})

test_that("the shared options and methods work, with the fit's own labels", {
  fit_with <- function(threads, simd) {
    withr::local_envvar(SWIFTMEANS_SIMD = simd)
    withr::with_seed(1, balanced_kmeans(
      ~ Ozone + Wind, 4, data = airquality, scale = TRUE, na.action = na.exclude, threads = threads
    ))
  }
  fit <- fit_with(2L, "")
  for (simd in cpp_instruction_sets()) expect_identical(fit_with(1L, simd)[1:9], fit[1:9])
  expect_identical(fit$size, rep(29L, 4L))
  expect_identical(is.na(fit$cluster), is.na(airquality$Ozone))
  distances <- predict(fit, airquality, type = "distance")
  expect_identical(predict(fit, airquality), max.col(-distances, "first"))
  expect_false(identical(predict(fit, airquality), fit$cluster))
  expect_equal(sum(augment(fit, airquality)$.distance^2, na.rm = TRUE), glance(fit)$objective)
  expect_identical(plot_input(fit, airquality, NULL)$cluster, c(na.omit(fit$cluster)))
  expect_output(print(summary(fit)), "Balanced k-means: 116 rows in 4 clusters")
})

test_that("impossible limits are an error", {
  x <- three_groups(20L)
  expect_error(balanced_kmeans(x, 3, 7), "needs 21 rows", class = "swiftmeans_error_sizes")
  expect_error(balanced_kmeans(x, 3, max_size = 6), "room for 18", class = "swiftmeans_error_sizes")
  expect_error(balanced_kmeans(x, 2, c(1, 9), c(20, 8)), class = "swiftmeans_error_sizes")
  for (bad in list(1.5, -1, NA, 1:2, "3")) {
    expect_error(balanced_kmeans(x, 3, bad), class = "swiftmeans_error_argument")
  }
})
