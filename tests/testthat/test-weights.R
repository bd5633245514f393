for (algorithm in every_algorithm) {
  fit_with <- function(...) swiftmeans(..., algorithm = algorithm)

  test_that(paste(algorithm, "reports weighted means and sums of squares, and counts rows"), {
    withr::local_seed(1)
    x <- blob_rows(1501L, 3L, 6L)
    weights <- stats::rexp(1501L)^2
    fit <- fit_with(x, 18, weights = weights)
    expect_equal(fit$centers, weighted_means(x, fit$cluster, weights), ignore_attr = TRUE)
    expect_equal(fit$tot.withinss, sum_of_squares(x, fit$cluster, weights))
    expect_equal(fit$totss, sum_of_squares(x, rep(1L, 1501L), weights))
    expect_equal(fit$weight, as.vector(rowsum(weights, fit$cluster)))
    expect_identical(fit$size, tabulate(fit$cluster))
    expect_identical(fit$cluster, apply(squared_distances(x, fit$centers), 1L, which.min))
  })

  test_that(paste(algorithm, "is unchanged by equal weights of any size"), {
    x <- withr::with_seed(1, blob_rows(500L, 4L, 5L))
    plain <- fit_with(x, x[1:7, ])
    for (weight in c(1, 0.3, 1e-200, 1e200)) {
      fit <- fit_with(x, x[1:7, ], weights = rep(weight, 500L))
      expect_identical(fit[c("cluster", "iter")], plain[c("cluster", "iter")])
      expect_equal(fit$withinss / weight, plain$withinss)
    }
  })

  test_that(paste(algorithm, "gives a row of weight zero the nearest centre, and no say"), {
    x <- withr::with_seed(1, blob_rows(300L, 2L, 4L))
    far <- rbind(c(1e6, 0), c(0, -1e6))
    without <- fit_with(x, x[1:4, ])
    fit <- fit_with(rbind(far, x), x[1:4, ], weights = rep(0:1, c(2L, 300L)))
    expect_equal(fit$centers, without$centers)
    nearest <- apply(squared_distances(far, fit$centers), 1L, which.min)
    expect_identical(fit$cluster, c(nearest, without$cluster))
  })
}

test_that("Lloyd with whole weights is R's Lloyd on repeated rows", {
  for (seed in seq_len(case_count(20L))) {
    withr::local_seed(seed)
    x <- normal_rows(200L, sample.int(40L, 1L))
    copies <- sample.int(5L, 200L, replace = TRUE)
    start <- x[seq_len(sample(2:20, 1L)), , drop = FALSE]
    oracle <- stats::kmeans(x[rep(1:200, copies), ], start, 200L, algorithm = "Lloyd")
    fit <- swiftmeans(x, start, algorithm = "Lloyd", weights = copies)
    fit$cluster <- rep(fit$cluster, copies)
    fields <- c("cluster", "centers", "totss", "withinss", "iter")
    expect_equal(fit[fields], oracle[fields])
  }
})

test_that("Hartigan-Wong ends where no weighted move helps", {
  gains <- vapply(seq_len(case_count(60L)), FUN.VALUE = 1, function(seed) {
    withr::local_seed(seed)
    x <- normal_rows(150L, sample.int(5L, 1L))
    weights <- stats::rexp(150L)^2
    fit <- swiftmeans(x, sample(2:25, 1L), algorithm = "Hartigan-Wong", weights = weights)
    best_single_move(x, fit$cluster, weights)
  })
  expect_identical(which(gains > 1e-10), integer())
})

test_that("bad weights are rejected", {
  bad <- list(1:3, c(1, 1, 1, -1), c(1, NA, 1, 1), c(1, Inf, 1, 1), rep(0, 4), letters[1:4])
  for (weights in bad) {
    expect_error(swiftmeans(1:4, 2, weights = weights), class = "swiftmeans_error_weights")
  }
  expect_error(swiftmeans(1:4, 2, weights = c(1, 0, 0, 0)), class = "swiftmeans_error_too_few_rows")
})

test_that("weights whose total overflows are refused", {
  fit <- \(weight) swiftmeans(c(0, 1, 10, 11), 2, weights = rep(weight, 4L), scale = TRUE)
  expect_error(fit(1e308), "total", class = "swiftmeans_error_weights")
  expect_equal(c(fit(1e307)$centers), c(0.5, 10.5))
})
