# K-medians, and spherical, Minkowski and fuzzy k-means, each against its definition or a peer.

manhattan <- function(x, centers) {
  unname(apply(centers, 1L, \(center) colSums(abs(t(x) - center))))
}

cosines <- function(x, centers) {
  unname(tcrossprod(x / sqrt(rowSums(x^2)), centers / sqrt(rowSums(centers^2))))
}

by_cluster <- function(x, cluster, center_of) {
  do.call(rbind, lapply(sort(unique(cluster)), \(c) center_of(x[cluster == c, , drop = FALSE])))
}

column_medians <- function(x) apply(x, 2L, median)

# Lloyd's two steps, in plain R.
alternate <- function(x, centers, distances, center_of) {
  cluster <- NULL
  repeat {
    found <- max.col(-distances(x, centers), "first")
    if (identical(found, cluster)) {
      return(list(cluster = cluster, centers = centers))
    }
    cluster <- found
    centers <- by_cluster(x, cluster, center_of)
  }
}

# The least total `cost` over every way to part a few rows in two.
least_of_two <- function(x, cost) {
  sides <- as.matrix(expand.grid(c(TRUE, rep(list(c(TRUE, FALSE)), nrow(x) - 1L))))[-1L, ]
  min(apply(sides, 1L, \(side) cost(x[side, , drop = FALSE]) + cost(x[!side, , drop = FALSE])))
}

test_that("k-medians follows the plain algorithm, ties included", {
  for (x in list(three_groups(703L, 5L), round(three_groups(300L, 2L)), three_groups(90L, 1L))) {
    start <- unique(x)[1:5, , drop = FALSE]
    oracle <- alternate(x, start, manhattan, column_medians)
    fit <- kmedians(x, start)
    expect_identical(fit$cluster, oracle$cluster)
    expect_identical(unname(fit$centers), oracle$centers)
    expect_equal(unname(fit$objective), sum(abs(x - fitted(fit))))
    expect_never_rises(fit$history)
  }
})

test_that("k-medians finds the optimum of small cases, and keeps its medians when renumbered", {
  withr::local_seed(1)
  for (case in 1:5) {
    x <- matrix(rnorm(18), 9L)
    least <- least_of_two(x, \(part) sum(manhattan(part, t(column_medians(part)))))
    expect_equal(unname(kmedians(x, 2, effort = 16)$objective), least)
  }
  for (case in 1:20) {
    x <- matrix(sample(6L, 120L, replace = TRUE), 60L) + 0
    fit <- kmedians(x, 5, effort = 0)
    expect_identical(fit$cluster, max.col(-manhattan(x, fit$centers), "first"))
    best <- by_cluster(x, fit$cluster, column_medians)
    expect_equal(unname(fit$objective), sum(abs(x - best[fit$cluster, ])))
  }
})

test_that("a weighted median splits the weight", {
  center <- \(weights) c(kmedians(c(1, 2, 4, 8), 1, weights = weights)$centers)
  expect_identical(center(c(0.1, 0.2, 0.1, 0.2)), 3)
  expect_identical(center(c(0.1, 0.2, 0.1, 0.5)), 8)
  expect_identical(center(c(1e30, 1, 1, 1)), 1)
})

test_that("spherical k-means follows the plain algorithm", {
  x <- three_groups(703L, 7L) - 2
  direction <- function(part) {
    total <- colSums(part / sqrt(rowSums(part^2)))
    total / sqrt(sum(total^2))
  }
  oracle <- alternate(x, x[1:6, ], \(x, centers) -cosines(x, centers), direction)
  fit <- spherical_kmeans(x, x[1:6, ])
  expect_identical(fit$cluster, oracle$cluster)
  expect_equal(unname(fit$centers), oracle$centers, tolerance = 1e-12)
  expect_equal(unname(fit$objective), sum(1 - apply(cosines(x, fit$centers), 1L, max)))
  expect_never_rises(fit$history)
  lengths <- 10^seq(-250, 250, length.out = nrow(x))
  expect_equal(spherical_kmeans(x * lengths, x[1:6, ]), fit)
})

test_that("the spherical search leaves no single move that gains", {
  withr::local_seed(1)
  x <- matrix(rnorm(1800, mean = 3), ncol = 6L)
  x <- x / sqrt(rowSums(x^2))
  cluster <- spherical_kmeans(x, 12)$cluster
  total <- \(labels) sum(sqrt(rowSums(rowsum(x, labels)^2)))
  moved <- \(row, to) total(replace(cluster, row, to))
  expect_lte(max(outer(seq_len(nrow(x)), 1:12, Vectorize(moved))), total(cluster) + 1e-9)
})

test_that("spherical k-means finds the optimum of small cases, and of narrow ones", {
  withr::local_seed(1)
  for (case in 1:5) {
    x <- matrix(rnorm(27), 9L)
    cost <- \(part) nrow(part) - sqrt(sum(colSums(part / sqrt(rowSums(part^2)))^2))
    expect_equal(unname(spherical_kmeans(x, 2)$objective), least_of_two(x, cost))
  }
  slopes <- c(1, 2, 3, 11, 12, 13) * 1e-10
  fit <- spherical_kmeans(cbind(slopes, 1), 2)
  expect_identical(fit$cluster, rep(1:2, each = 3L))
  expect_equal(unname(fit$objective) * 1e20, 2)
  expect_equal(unname(spherical_kmeans(rbind(1:2, -1:-2), 1)$objective), 2)
})

test_that("a row with no direction is named, and multiples of a row are one direction", {
  x <- rbind(a = c(NA, 1), b = 1:2, c = c(3, 6), d = 0, e = 2:1)
  zero <- "swiftmeans_error_zero_row"
  error <- expect_error(spherical_kmeans(x, 2, na.action = na.omit), 'Row 4 ."d"', class = zero)
  expect_identical(error$row, 4L)
  fit <- spherical_kmeans(x[-4L, ], 2, na.action = na.omit)
  expect_error(predict(fit, x), "Row 4", class = zero)
  expect_error(predict(fit, c(Inf, 1)), class = "swiftmeans_error_infinite")
  expect_error(spherical_kmeans(x[2:3, ], x[4:5, ]), "2 clusters.*1 distinct direction")
  expect_error(spherical_kmeans(x[c(2L, 5L), ], x[4:5, ]), "centers", class = zero)
})

minkowski <- function(x, fit) {
  to <- \(c) colSums((abs(t(x) - fit$centers[c, ]) * fit$feature_weights[c, ])^fit$power)
  unname(sapply(seq_along(fit$size), to))^(1 / fit$power)
}

least_dispersion <- function(values, power) {
  optimize(\(at) sum(abs(values - at)^power), range(values), tol = 1e-10)
}

test_that("Minkowski k-means ends with the best labels, centres and weights for each other", {
  x <- three_groups(403L, 4L) %*% diag(c(1, 2, 0.5, 1))
  for (power in c(1.05, 1.5, 2, 3, 7.3, 20)) {
    for (smoothing in c(0, 0.1)) {
      fit <- minkowski_kmeans(x, x[1:3, ], power, smoothing = smoothing)
      best <- \(part, field) apply(part, 2L, \(values) least_dispersion(values, power)[[field]])
      centers <- by_cluster(x, fit$cluster, \(part) best(part, "minimum"))
      spread <- by_cluster(x, fit$cluster, \(part) best(part, "objective")) +
        smoothing^power / 3 * mean(best(x, "objective"))
      weights <- proportions(spread^(-1 / (power - 1)), 1L)
      expect_equal(unname(fit$centers), centers, tolerance = 1e-6)
      expect_equal(unname(fit$feature_weights), weights, tolerance = 1e-6)
      expect_equal(unname(fit$objective) / sum(weights^power * spread), 1)
      expect_equal(unname(predict(fit, x, "distance")), minkowski(x, fit), tolerance = 1e-13)
      expect_identical(fit$cluster, max.col(-minkowski(x, fit), "first"))
      expect_never_rises(fit$history)
    }
  }
})

test_that("Minkowski k-means gives noise little weight, and a constant column none", {
  withr::local_seed(1)
  truth <- rep_len(1:3, 300L)
  x <- cbind(three_groups(300L, 3L), matrix(runif(1800L, -3, 11), 300L), 5)
  for (power in c(1.4, 2)) {
    fit <- minkowski_kmeans(x, 3, power)
    expect_gt(mean(fit$cluster == truth), 0.98)
    expect_lt(max(fit$feature_weights[, 4:9]), min(fit$feature_weights[, 1:3]) / 5)
    expect_identical(unname(fit$feature_weights[, 10L]), numeric(3L))
  }
  expect_identical(c(minkowski_kmeans(matrix(1, 3L, 2L), 1)$feature_weights), c(0.5, 0.5))
})

fuzzy_memberships <- function(distances, m) {
  proportions((distances / apply(distances, 1L, min))^(-2 / (m - 1)), 1L)
}

test_that("fuzzy c-means ends at a fixed point of its definition", {
  x <- three_groups(403L, 4L)
  for (m in c(1.01, 1.3, 1.5, 2, 3, 4.5)) {
    fit <- fuzzy_cmeans(x, x[1:3, ] + 0.1, m, tolerance = 1e-16)
    shares <- fuzzy_memberships(plain_distances(x, fit$centers), m)
    expect_equal(unname(fit$membership), shares, tolerance = 1e-12)
    expect_equal(unname(fit$centers), crossprod(shares^m, x) / colSums(shares^m), tolerance = 1e-7)
    expect_equal(unname(fit$objective), sum(shares^m * plain_distances(x, fit$centers)^2))
    expect_identical(fit$cluster, max.col(shares))
    expect_never_rises(fit$history)
  }
})

test_that("fuzzy c-means matches e1071::cmeans from the same start", {
  skip_if_not_installed("e1071")
  withr::local_seed(1)
  x <- as.matrix(iris[1:4])
  weights <- runif(150L)
  for (m in c(1.4, 2)) {
    start <- x[c(1L, 51L, 101L), ]
    control <- list(reltol = 1e-15)
    oracle <- e1071::cmeans(x, start, 1000L, m = m, weights = weights, control = control)
    fit <- fuzzy_cmeans(x, start, m, weights = weights)
    expect_equal(fit$centers, oracle$centers, tolerance = 1e-5)
    expect_equal(unname(fit$membership), unname(oracle$membership), tolerance = 1e-4)
    expect_equal(unname(fit$objective) / sum(weights), oracle$withinerror)
  }
})

test_that("memberships cover rows on a centre, incomplete rows and new rows", {
  withr::local_seed(1)
  fit <- fuzzy_cmeans(c(a = 1, b = NA, c = 5, d = 1), 2, 1.7, na.action = na.exclude)
  expected <- matrix(c(1, NA, 0, 1, 0, NA, 1, 0), 4L, dimnames = list(letters[1:4], 1:2))
  expect_identical(fit$membership, expected)
  expect_identical(predict(fit, type = "membership"), expected)
  expect_equal(c(predict(fit, 3, "membership")), c(0.5, 0.5))
  expect_identical(dim(predict(fit, numeric(), "membership")), c(0L, 2L))
})

test_that("fuzzy centres that coincide are reported", {
  withr::local_seed(1)
  x <- matrix(rnorm(6000L), ncol = 30L)
  expect_warning(fuzzy_cmeans(x, 3), "only 1 is distinct", class = "swiftmeans_warning_collapse")
  expect_no_warning(fuzzy_cmeans(x, 3, m = 1.05))
})

test_that("distances in predict() and augment() follow each model's metric", {
  withr::local_seed(1)
  x <- as.matrix(airquality[1:4])
  metrics <- list(
    list(kmedians, \(z, fit) manhattan(z, fit$centers)),
    list(spherical_kmeans, \(z, fit) 1 - cosines(z, fit$centers)),
    list(minkowski_kmeans, minkowski)
  )
  for (metric in metrics) {
    fit <- metric[[1L]](x, 3, scale = TRUE, na.action = na.exclude)
    standard <- fit
    standard$centers <- t(t(fit$centers) / fit$scale)
    distances <- metric[[2L]](t(t(x) / fit$scale), standard)
    own <- distances[cbind(seq_len(nrow(x)), fit$cluster)]
    expect_equal(unname(predict(fit, x, "distance")), distances)
    expect_equal(augment(fit, x)$.distance, own)
    expect_equal(unname(predict(fit, x, "rbf")), exp(-distances^2 / 2 / mean(own^2, na.rm = TRUE)))
    expect_identical(predict(fit, x[0L, ]), integer())
  }
})

test_that("the units of the data change no label, and renumbering keeps each model's rule", {
  x <- three_groups()
  for (fit_model in list(kmedians, spherical_kmeans, minkowski_kmeans, fuzzy_cmeans)) {
    fit <- fit_model(x, x[1:3, ])
    for (unit in c(2^-700, 2^500)) {
      expect_identical(fit_model(x * unit, x[1:3, ] * unit)$cluster, fit$cluster)
    }
    other <- fit_model(x, x[c(2L, 3L, 1L), ])
    expect_equal(match_clusters(other, fit), fit, tolerance = 1e-6)
  }
})

test_that("plots show a spherical fit's directions, and no cells for other distances", {
  withr::local_seed(1)
  points <- plot_clusters(spherical_kmeans(faithful, 2), faithful)$data
  expect_equal(points$x^2 + points$y^2, rep(1, nrow(faithful)))
  expect_warning(
    plot_clusters(kmedians(faithful, 2), faithful, voronoi = TRUE),
    class = "swiftmeans_warning_ignored"
  )
})

test_that("exponents out of range are refused", {
  bad <- "swiftmeans_error_argument"
  for (value in list(1, 21, NA, "2", 2:3)) {
    expect_error(fuzzy_cmeans(faithful, 2, m = value), "`m`", class = bad)
    expect_error(minkowski_kmeans(faithful, 2, power = value), "`power`", class = bad)
  }
  expect_error(minkowski_kmeans(faithful, 2, smoothing = -1), "`smoothing`", class = bad)
  expect_error(fuzzy_cmeans(faithful, 2, tolerance = -1), "`tolerance`", class = bad)
})
