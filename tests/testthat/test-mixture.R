mclust_models <- c(full = "VVV", tied = "EEE", diagonal = "VVI", spherical = "VII")

# The n by k proportions times densities, by their definition.
mixture_terms <- function(fit, x) {
  vapply(seq_along(fit$size), function(c) {
    sigma <- if (is.null(fit$covariances)) diag(fit$variances[c, ]) else fit$covariances[, , c]
    squares <- stats::mahalanobis(x, fit$centers[c, ], sigma)
    fit$proportions[c] * exp(-squares / 2) / sqrt(det(2 * pi * sigma))
  }, numeric(nrow(x)))
}

test_that("the likelihood, posteriors and labels meet their definitions", {
  withr::local_seed(1)
  x <- three_groups(1203L) %*% matrix(c(1, 0, 2, -3, 1, 0, 0, 1, 20), 3L)
  for (covariance in names(mclust_models)) {
    fit <- gaussian_mixture(x, 4, covariance, nstart = 2, scale = TRUE)
    terms <- mixture_terms(fit, x)
    expect_equal(unname(fit$objective), sum(log(rowSums(terms))), tolerance = 1e-12)
    posterior <- predict(fit, x, type = "posterior")
    expect_equal(unname(log(posterior + 1e-200)), log(terms / rowSums(terms) + 1e-200))
    expect_identical(fit$cluster, max.col(terms, "first"))
    expect_identical(predict(fit, x), fit$cluster)
    expect_false(is.unsorted(fit$centers[, 1L]))
    expect_never_rises(-fit$history)
  }
})

test_that("from the same start it has mclust's parameters, likelihood and BIC", {
  skip_if_not_installed("mclust")
  x <- as.matrix(iris[1:4])
  start <- x[c(1L, 51L, 101L), ]
  z <- mclust::unmap(max.col(-plain_distances(x, start), "first"))
  for (covariance in names(mclust_models)) {
    model <- mclust_models[[covariance]]
    em <- getExportedValue("mclust", paste0("me", model))
    peer <- em(x, z, control = mclust::emControl(tol = 1e-14))
    fit <- gaussian_mixture(x, start, covariance, tolerance = 1e-14)
    expect_equal(as.numeric(logLik(fit)), peer$loglik, tolerance = 1e-10)
    expect_equal(BIC(fit), -mclust::bic(model, peer$loglik, 150L, 4L, 3L), tolerance = 1e-10)
    expect_same <- \(ours, its) expect_equal(c(ours), c(its), tolerance = 1e-5)
    expect_same(fit$proportions, peer$parameters$pro)
    expect_same(t(fit$centers), peer$parameters$mean)
    expect_same(t(fit$variances), apply(peer$parameters$variance$sigma, 3L, diag))
    expect_same(predict(fit, x, type = "posterior"), peer$z)
    if (!is.null(fit$covariances)) expect_same(fit$covariances, peer$parameters$variance$sigma)
    expect_gte(gaussian_mixture(x, start, covariance)$objective, em(x, z)$loglik)
  }
})

test_that("one component is the sample mean and covariance, and one column works", {
  withr::local_seed(1)
  fit <- gaussian_mixture(faithful, 1)
  expect_equal(fit$centers[1L, ], colMeans(faithful))
  expect_equal(fit$covariances[, , 1L], cov(faithful) * 271 / 272)
  expect_equal(fit$cholesky[, , 1L], chol(fit$covariances[, , 1L]))
  for (covariance in names(mclust_models)) {
    fit <- gaussian_mixture(faithful$waiting, 2, covariance)
    terms <- vapply(faithful$waiting, dnorm, numeric(2L), fit$centers, sqrt(fit$variances))
    expect_equal(unname(fit$objective), sum(log(colSums(terms * fit$proportions))))
    expect_identical(predict(fit, faithful$waiting), fit$cluster)
  }
})

test_that("it recovers long groups that k-means cuts across", {
  withr::local_seed(1)
  group <- rep(1:2, each = 200L)
  x <- cbind(rnorm(400L, 6 * group, sqrt(0.5)), rnorm(400L, 0, sqrt(20)))
  expect_lt(abs(cor(swiftmeans(x, 2)$cluster, group)), 0.5)
  for (covariance in c("full", "tied", "diagonal")) {
    expect_identical(gaussian_mixture(x, 2, covariance)$cluster, group)
  }
})

test_that("a change of units or origin changes the likelihood by its Jacobian alone", {
  x <- round(three_groups() * 64) / 64
  fit <- gaussian_mixture(x, x[1:3, ])
  for (unit in c(1e-90, 1e90)) {
    other <- gaussian_mixture(x * unit, x[1:3, ] * unit)
    expect_equal(other$objective + length(x) * log(unit), fit$objective)
    expect_equal(other$covariances / unit^2, fit$covariances)
  }
  expect_equal(gaussian_mixture(x + 1e10, x[1:3, ] + 1e10)$objective, fit$objective)
  expect_error(gaussian_mixture(x * 1e200, 3), "range", class = "swiftmeans_error_data")
})

test_that("tight groups that lie far apart are not taken for a collapse", {
  withr::local_seed(1)
  x <- matrix(rnorm(200L), 100L) + c(0, 1e9)
  expect_no_warning(fit <- gaussian_mixture(x, 2))
  expect_equal(fit$covariances[, , 2L], cov(x[c(FALSE, TRUE), ]) * 49 / 50, ignore_attr = TRUE)
})

test_that("a collapse is bounded and reported", {
  withr::local_seed(1)
  x <- three_groups()
  cases <- list(
    repeated = rbind(x, matrix(30, 40L, 3L)), collinear = cbind(x, x[, 1L] - x[, 2L]),
    constant = cbind(x, 0.1), wide = matrix(rnorm(200L), 10L), points = x[rep(1:4, 5L), ]
  )
  for (data in cases) {
    expect_warning(fit <- gaussian_mixture(data, 4), class = "swiftmeans_warning_collapse")
    expect_true(any(fit$collapsed) && is.finite(fit$objective) && all(fit$variances > 0))
    expect_identical(fit$ifault, 0L)
    expect_never_rises(-fit$history)
    expect_identical(predict(fit, data), fit$cluster)
  }
  for (covariance in names(mclust_models)) {
    expect_warning(gaussian_mixture(cases$points, 4, covariance), "Components 1, 2, 3, and 4")
  }
  expect_no_warning(gaussian_mixture(cases$constant, 3, "spherical"))
})

test_that("predict() copes with rows that are far, incomplete or absent", {
  withr::local_seed(1)
  fit <- gaussian_mixture(faithful, 2)
  new <- data.frame(waiting = c(1e5, NA, 1e300), eruptions = 2, row.names = c("a", "b", "c"))
  expect_equal(rowSums(predict(fit, new, type = "posterior")), c(a = 1, b = NA, c = 1))
  expect_identical(is.na(predict(fit, new)), c(a = FALSE, b = TRUE, c = FALSE))
  expect_identical(dim(predict(fit, new[0L, ], type = "posterior")), c(0L, 2L))
  expect_error(predict(fit, c(Inf, 1)), class = "swiftmeans_error_infinite")
  expect_error(predict(fit, type = "posterior"), class = "swiftmeans_error_argument")
  expect_error(gaussian_mixture(faithful, 2, "round"), class = "swiftmeans_error_argument")
  expect_error(gaussian_mixture(faithful, 2, tolerance = -1), class = "swiftmeans_error_argument")
})

test_that("a saved mixture keeps the meaning of its parameters", {
  for (name in c("mixture", "mixture-diagonal")) {
    saved <- readRDS(test_path("fixtures", paste0(name, "-format-1.rds")))
    rows <- as.matrix(na.omit(saved$rows)[colnames(saved$fit$centers)])
    terms <- mixture_terms(saved$fit, rows)
    posterior <- predict(saved$fit, rows, type = "posterior")
    expect_equal(posterior, terms / rowSums(terms), ignore_attr = TRUE)
  }
})
