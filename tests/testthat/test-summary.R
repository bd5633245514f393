test_that("summary() agrees with the analysis of variance", {
  weights <- rep(1:2, 25)
  fit <- withr::with_seed(1, swiftmeans(USArrests, 3, scale = TRUE, weights = weights))
  found <- summary(fit)
  r_squared <- vapply(
    USArrests, \(v) summary(lm(v ~ factor(fit$cluster), weights = weights))$r.squared, 0
  )
  r_squared <- sort(r_squared, decreasing = TRUE)
  expect_identical(found$variables$variable, names(r_squared))
  expect_equal(found$variables$r_squared, unname(r_squared))
  # Standardised columns have equal totals.
  expect_equal(found$variables$share, unname(r_squared / sum(r_squared)))
  weight <- c(rowsum(weights, fit$cluster))
  squares <- c(rowsum(weights * augment(fit, USArrests)$.distance^2, fit$cluster))
  expect_equal(found$clusters$spread, sqrt(squares / weight))
  expect_equal(found$clusters$share, weight / 75)
  expect_identical(found$centers, fit$centers)
})

test_that("a fit and its summary print", {
  x <- data.frame(a = c(1, 2, 11, 12, NA), b = c(0, 1, 1, 2, 0))
  fit <- swiftmeans(x, x[c(1, 3), ], algorithm = "Lloyd", scale = TRUE, na.action = na.omit)
  expect_snapshot({
    fit
    summary(fit)
  })
  expect_output(expect_identical(expect_invisible(print(fit)), fit))
})

test_that("a large fit prints briefly, and says if it stopped early", {
  withr::local_seed(1)
  x <- matrix(rnorm(3e4), ncol = 30)
  expect_warning(fit <- swiftmeans(x, 40, iter.max = 1), "converge")
  lines <- capture.output(fit)
  expect_lt(length(lines), 30L)
  expect_match(lines, "30 more clusters and 22 more variables", all = FALSE)
  expect_match(lines, "did not converge", all = FALSE)
  expect_output(print(summary(fit)), "20 more variables")
})

test_that("fits with nothing to separate print no NaN", {
  for (fit in list(swiftmeans(5, 1), swiftmeans(iris[1:4], 1), swiftmeans(cbind(1:2, 0), 2))) {
    expect_no_match(capture.output(fit, summary(fit)), "NaN|NA")
  }
})

test_that("sums of squares that overflow are not NaN", {
  x <- cbind(c(-1.7, -1.6, 1.6, 1.7) * 1e308, 0:3)
  fit <- suppressWarnings(swiftmeans(x, x[c(1L, 4L), ]), classes = "swiftmeans_warning_precision")
  expect_identical(fit$betweenss, Inf)
  expect_identical(sort(summary(fit)$variables$share), c(0, 1))
  weighted <- kmedians(c(0, 1, 10, 11) * 1e200, 2, weights = 1:4, scale = TRUE)
  expect_false(has_nan(weighted))
})
