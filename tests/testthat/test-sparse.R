skip_if_not_installed("Matrix")

# Kinds of sparse data that differ in how they tie and round.
sparse_kinds <- function(n = 150L, d = 41L) {
  draw <- function(density, values) Matrix::rsparsematrix(n, d, density, rand.x = values)
  real <- draw(0.15, rnorm)
  words <- draw(0.06, \(count) rpois(count, 1) + 1)
  list(
    real = real,
    binary = draw(0.05, \(count) rep(1, count)),
    words = words,
    unit = Matrix::Diagonal(x = 1 / pmax(sqrt(Matrix::rowSums(words^2)), 1)) %*% words,
    offset = cbind(real, 2020 + rpois(n, 2), 1.7e9 + runif(n), rbinom(n, 1L, 0.8)),
    far = cbind(real, rep(c(1e9, 0, 0), length.out = n)),
    repeated = real[sample.int(12L, n, replace = TRUE), ]
  )
}

expect_as_dense <- function(fit, x, ..., seed = 1L) {
  list(...) # evaluated outside the seed
  run <- function(data) withr::with_seed(seed, suppressWarnings(fit(data, ...)))
  sparse <- run(x)
  dense <- run(as.matrix(x))
  if (is.list(dense)) expect_identical(sparse$cluster, dense$cluster)
  expect_equal(sparse, dense, tolerance = 1e-10)
}

test_that("every algorithm gives the dense fit", {
  withr::local_seed(1)
  for (x in sparse_kinds()) {
    for (algorithm in c("auto", "Lloyd", "MacQueen", "Hartigan-Wong")) {
      expect_as_dense(swiftmeans, x, 5L, algorithm = algorithm)
      expect_as_dense(swiftmeans, x, 4L, nstart = 3L, algorithm = algorithm, scale = TRUE)
    }
    weights <- rpois(nrow(x), 2)
    expect_as_dense(swiftmeans, x, 6L, weights = weights)
    expect_as_dense(swiftmeans, x, 6L, 2L, algorithm = "Lloyd", weights = weights, scale = TRUE)
  }
})

test_that("Lloyd gives the labels of stats::kmeans, ties included, on every instruction set", {
  withr::local_seed(2)
  for (x in sparse_kinds(400L, 90L)[c("real", "words", "unit")]) {
    for (k in c(3L, 20L, 70L)) {
      start <- seed_centers(x, k, "forgy")
      oracle <- suppressWarnings(stats::kmeans(as.matrix(x), start, 100L, algorithm = "Lloyd"))
      for (set in cpp_instruction_sets()[all(oracle$size > 0L)]) {
        withr::local_envvar(SWIFTMEANS_SIMD = set)
        fit <- swiftmeans(x, start, 100L, algorithm = "Lloyd")
        expect_identical(fit[c("cluster", "iter")], oracle[c("cluster", "iter")])
        expect_equal(fit[2:6], oracle[2:6], tolerance = 1e-10)
      }
    }
  }
})

test_that("a sampled search on two threads gives the dense fit", {
  skip_on_cran()
  withr::local_seed(3)
  x <- Matrix::rsparsematrix(34000L, 30L, 0.1)
  expect_as_dense(swiftmeans, x, 4L, effort = 0.05, threads = 2L)
})

test_that("every seeding method gives the dense seeds", {
  withr::local_seed(4)
  for (x in sparse_kinds()) {
    for (method in seed_methods) expect_as_dense(seed_centers, x, 6L, method)
    for (power in c(0, 1, 4)) expect_as_dense(seed_centers, x, 6L, "kmeans++", power, scale = TRUE)
    expect_as_dense(potential, x, x[1:3, ], power = 1)
  }
})

test_that("spherical and mini-batch k-means give the dense fit", {
  withr::local_seed(5)
  for (x in sparse_kinds()) {
    weights <- runif(nrow(x))
    expect_as_dense(minibatch_kmeans, x, 4L, 32L)
    expect_as_dense(minibatch_kmeans, x, 4L, 32L, weights = weights, scale = TRUE)
    expect_as_dense(\(data) partial_fit(minibatch_kmeans(data[1:80, ], 3L), data[81:90, ]), x)
  }
  for (x in sparse_kinds()[c("real", "binary", "words", "repeated")]) {
    x <- x[Matrix::rowSums(x != 0) > 0, ]
    expect_as_dense(spherical_kmeans, x, 4L)
    expect_as_dense(spherical_kmeans, x, 3L, weights = runif(nrow(x)), scale = TRUE)
    expect_as_dense(\(data) predict(spherical_kmeans(data, 3L), data, "distance"), x)
  }
  x[7L, ] <- 0
  expect_error(spherical_kmeans(x, 2L), "Row 7", class = "swiftmeans_error_zero_row")
})

test_that("predict() gives the dense result, and matches columns by name", {
  withr::local_seed(6)
  for (x in sparse_kinds()) {
    dimnames(x) <- list(paste0("r", seq_len(nrow(x))), paste0("c", seq_len(ncol(x))))
    fit <- suppressWarnings(swiftmeans(x, 5L, effort = 0, scale = TRUE))
    expect_identical(predict(fit, x[, rev(colnames(x))]), fit$cluster)
    x[3L, 2L] <- NA
    for (type in c("cluster", "distance", "rbf")) {
      expect_equal(predict(fit, x, type), predict(fit, as.matrix(x), type), tolerance = 1e-9)
    }
  }
  expect_length(predict(fit, x[0L, ]), 0L)
  expect_error(predict(fit, x[, -1L]), class = "swiftmeans_error_columns")
  x[5L, 4L] <- Inf
  expect_error(predict(fit, x), "c4 is Inf in row 5", class = "swiftmeans_error_infinite")
})

test_that("Matrix's classes, stored zeros and missing values are read as their dense forms", {
  withr::local_seed(7)
  x <- Matrix::rsparsematrix(30L, 30L, 0.2)
  zeros <- x
  zeros@x[c(TRUE, FALSE)] <- 0
  forms <- list(
    methods::as(x, "TsparseMatrix"), methods::as(x, "RsparseMatrix"), x > 0, zeros,
    methods::as(x, "nMatrix"), Matrix::forceSymmetric(x), Matrix::triu(x), Matrix::Diagonal(30L),
    methods::as(sample(5L, 30L, replace = TRUE), "indMatrix"), methods::as(x, "denseMatrix"),
    x[, 1L, drop = FALSE]
  )
  for (form in forms) expect_as_dense(swiftmeans, form, 3L)
  x[4L, 9L] <- NA
  expect_error(swiftmeans(x, 3L), "9 is NA in row 4", class = "swiftmeans_error_missing")
  expect_as_dense(swiftmeans, x, 3L, na.action = na.exclude)
  expect_error(swiftmeans(zeros * 0, 2L), class = "swiftmeans_error_too_few_rows")
  x@i[1L] <- 99L
  expect_error(swiftmeans(x, 3L), "not a valid sparse", class = "swiftmeans_error_data")
})

test_that("functions that need dense data say so", {
  x <- withr::with_seed(8, Matrix::rsparsematrix(30L, 5L, 0.5))
  expect_error(kmedians(x, 2L), "as.matrix", class = "swiftmeans_error_data")
  expect_error(predict(kmedians(as.matrix(x), 2L), x), class = "swiftmeans_error_data")
})

test_that("a matrix of over 2^31 cells is fitted, scaled and predicted", {
  withr::local_seed(9)
  n <- 70000L
  group <- rep(1:2, each = n / 2L)
  rare <- 2L + sample.int(60000L, n, replace = TRUE)
  x <- Matrix::sparseMatrix(rep(seq_len(n), 2L), c(group, rare), x = rep(c(3, 1), each = n))
  expect_gt(prod(dim(x)), 2^31)
  fit <- swiftmeans(x, x[c(1L, n), ])
  expect_identical(fit$cluster, group)
  expect_equal(fit$centers[2L, ], Matrix::colMeans(x[group == 2L, ]))
  expect_equal(fit$totss, sum(x^2) - n * sum(Matrix::colMeans(x)^2))
  expect_identical(predict(fit, x), group)
  scaled <- suppressWarnings(swiftmeans(x, 2L, 1L, algorithm = "Lloyd", scale = TRUE))
  expect_equal(scaled$totss, (n - 1) * sum(diff(x@p) > 0L))
})

test_that("input beyond a limit is refused, with the limit named", {
  wide <- Matrix::sparseMatrix(1:50000, 1:50000, x = 1)
  limit <- "limit is 2,147,483,647"
  expect_error(swiftmeans(wide, 50000L), limit, class = "swiftmeans_error_limit")
  expect_error(swiftmeans(wide, wide), limit, class = "swiftmeans_error_limit")
  expect_error(swiftmeans(seq_len(2^31), 2L), limit, class = "swiftmeans_error_limit")
})
