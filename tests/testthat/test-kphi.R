huber <- function(d) ifelse(d < 1, d^2 / 2, d - 1 / 2)
bounded <- function(d) d^2 / (4 + d^2)

loss_about <- function(center, x, phi, weights = 1) {
  sum(weights * phi(sqrt(colSums((t(x) - center)^2))))
}

expect_optimal_centers <- function(fit, x, phi, weights) {
  for (c in seq_along(fit$size)) {
    rows <- fit$cluster == c
    oracle <- stats::optim(
      colMeans(x[rows, ]), loss_about, x = x[rows, ], phi = phi, weights = weights[rows],
      method = "BFGS", control = list(reltol = 1e-15, ndeps = rep(1e-6, ncol(x)))
    )
    expect_equal(unname(fit$centers[c, ]), oracle$par, tolerance = 1e-5)
  }
  distances <- plain_distances(x, fit$centers)
  expect_identical(fit$cluster, max.col(-distances, "first"))
  expect_equal(unname(fit$objective), sum(weights * phi(apply(distances, 1L, min))))
  expect_never_rises(fit$history)
  expect_identical(fit$ifault, 0L)
}

test_that("each centre is the one that optim() finds for its cluster", {
  x <- three_groups()
  weights <- withr::with_seed(1, runif(nrow(x), 0.5, 2))
  start <- x[c(1L, 2L, 4L), ]
  for (power in c(1, 1.01, 1.4, 1.6, 2, 3, 8)) {
    fit <- kphi_means(x, start, power, weights = weights)
    expect_optimal_centers(fit, x, \(d) d^power, weights)
  }
  for (phi in list(huber, \(d) d, \(d) exp(d) - 50)) {
    expect_optimal_centers(kphi_means(x, start, phi = phi, weights = weights), x, phi, weights)
  }
  # A bounded loss has a minimum in each group, so each centre starts in its own.
  fit <- kphi_means(x, x[1:3, ], phi = bounded, weights = weights)
  expect_optimal_centers(fit, x, bounded, weights)
})

test_that("a power of 2 is k-means", {
  x <- three_groups()
  oracle <- stats::kmeans(x, x[1:6, ], 100L, algorithm = "Lloyd")
  fit <- kphi_means(x, x[1:6, ], 2)
  expect_identical(fit$cluster, oracle$cluster)
  expect_equal(fit$centers, oracle$centers)
  expect_equal(fit$withinss, oracle$withinss)
  withr::local_seed(1)
  expect_identical(kphi_means(iris[1:4], 3)$cluster, swiftmeans(iris[1:4], 3)$cluster)
})

test_that("a geometric median lands exactly on a row that is optimal", {
  obtuse <- rbind(c(0.1, 0.1), c(5, 1), c(-5, 1))
  for (start in list(c(3, 7), obtuse[1L, ], obtuse[2L, ])) {
    expect_identical(c(kphi_means(obtuse, t(start), 1)$centers), obtuse[1L, ])
    expect_identical(c(kphi_means(obtuse, t(start), phi = identity)$centers), obtuse[1L, ])
  }
  x <- three_groups(20L)
  repeated <- x[c(1:20, rep(5L, 20L)), ]
  expect_identical(c(kphi_means(repeated, x[1L, , drop = FALSE], 1)$centers), x[5L, ])
  withr::local_seed(1)
  for (n in c(3L, 11L, 1001L)) {
    values <- rexp(n)
    expect_identical(c(kphi_means(values, matrix(max(values)), 1)$centers), median(values))
  }
})

test_that("a centre leaves a row that is not optimal", {
  triangle <- rbind(c(-1, 0), c(1, 0), c(0, 3))
  for (offset in c(0, 1e-15, 1e-9)) {
    fit <- kphi_means(triangle, triangle[1L, , drop = FALSE] + offset, 1)
    expect_equal(c(fit$centers), c(0, 1 / sqrt(3)), tolerance = 1e-6) # the Fermat point
  }
})

test_that("the search finds the k-medians that enumeration finds", {
  withr::local_seed(4)
  for (round in 1:5) {
    x <- matrix(rnorm(14L))
    least <- min(utils::combn(14L, 3L, \(rows) sum(apply(abs(outer(c(x), x[rows], "-")), 1L, min))))
    expect_equal(unname(kphi_means(x, 3, 1)$objective), least)
  }
})

test_that("a bounded loss ignores outliers", {
  withr::local_seed(1)
  fit <- kphi_means(three_groups(300L, outliers = 10L), 3, phi = bounded)
  expect_lt(max(abs(fit$centers - c(0, 4, 8))), 0.4)
})

test_that("a high power nears the middle of the range, even where the potential overflows", {
  withr::local_seed(1)
  x <- c(0, 1, 2, 3, 10, 100, 101, 104) * 1000
  expect_warning(fit <- kphi_means(x, 2, 300), class = "swiftmeans_warning_precision")
  expect_equal(c(fit$centers), c(5000, 102000), tolerance = 1e-6)
})

test_that("bad losses are refused", {
  withr::local_seed(1)
  for (power in list(0.5, Inf, NA, "1", 1:2, huber)) {
    expect_error(kphi_means(faithful, 2, power), "power", class = "swiftmeans_error_argument")
  }
  expect_error(kphi_means(faithful, 2, 1, huber), "Only one", class = "swiftmeans_error_argument")
  expect_error(kphi_means(faithful, 2, phi = "huber"), class = "swiftmeans_error_argument")
  faults <- list(
    "not decrease" = \(d) -d, "constant" = \(d) 0 * d, "finite" = log, "one number" = sum,
    "one number" = as.character, "a vector" = \(d) if (d < 1) d^2 else d
  )
  for (i in seq_along(faults)) {
    expect_error(
      kphi_means(faithful, 2, phi = faults[[i]]), names(faults)[i], class = "swiftmeans_error_phi"
    )
  }
})

test_that("an error inside phi reaches the caller", {
  withr::local_seed(1)
  calls <- 0L
  failing <- \(d) if ((calls <<- calls + 1L) > 20L) stop("no more") else d
  expect_error(kphi_means(three_groups(5000L), 3, phi = failing), "no more")
})

test_that("rows that tie between centres are labelled as predict() labels them", {
  withr::local_seed(1)
  for (round in 1:20) {
    x <- matrix(sample(0:3, 80L, replace = TRUE), 40L)
    fit <- kphi_means(x, 5, 1, nstart = 1, effort = 0)
    expect_identical(fit$cluster, predict(fit, x))
  }
})
