# Inputs on which stats::kmeans() fails or misleads, and those that it rightly rejects.

v <- c(1, 2, 10, 11)

test_that("Hartigan-Wong finishes a quick-transfer stage of any length", {
  fit <- expect_silent(swiftmeans(1:10000, 1:20, 1000, algorithm = "Hartigan-Wong"))
  expect_equal(fit$tot.withinss, 208382542, tolerance = 1e-8)
  expect_identical(fit[c("iter", "ifault")], list(iter = 23L, ifault = 0L))
})

test_that("a cycle caused by rounding counts as convergence", {
  for (algorithm in c("auto", "Hartigan-Wong")) {
    for (times in c(1, 10)) {
      x <- c(0.3, 0.7, 0.6, 0.5, 0.7, 0.5) * times
      fit <- expect_silent(swiftmeans(x, c(0.7, 0.6, 0.5) * times, 1000, algorithm = algorithm))
      expect_equal(fit$tot.withinss, times^2 / 150)
      expect_identical(fit$ifault, 0L)
    }
  }
})

for (algorithm in every_algorithm) {
  fit_with <- function(...) swiftmeans(..., algorithm = algorithm)

  test_that(paste(algorithm, "takes as many clusters as rows"), {
    withr::local_seed(1)
    fit <- fit_with(v, 4)
    expect_setequal(fit$cluster, 1:4)
    expect_identical(fit$withinss, rep(0, 4))
  })

  test_that(paste(algorithm, "refills empty clusters"), {
    fit <- expect_silent(fit_with(v, c(1, 10, 100)))
    expect_identical(sort(fit$size), c(1L, 1L, 2L))
    expect_equal(fit$tot.withinss, 0.5)

    full <- vapply(seq_len(case_count(100L)), FUN.VALUE = NA, function(seed) {
      withr::local_seed(seed)
      x <- matrix(sample(0:3, 60L, replace = TRUE) / 10, ncol = 2L)
      k <- sample(2:nrow(unique(x)), 1L)
      fit <- fit_with(x, 5 * normal_rows(k, 2L))
      all(fit$size > 0L) && fit$ifault == 0L && anyDuplicated(fit$centers) == 0L &&
        isTRUE(all.equal(fit$centers, weighted_means(x, fit$cluster), check.attributes = FALSE))
    })
    expect_identical(which(!full), integer())
  })

  test_that(paste(algorithm, "clusters huge and tiny values"), {
    expect_warning(
      huge <- fit_with(v * 1e200, c(1, 10) * 1e200), "overflow",
      class = "swiftmeans_warning_precision"
    )
    tiny <- fit_with(v * 1e-200, c(1, 10) * 1e-200)
    expect_identical(huge$cluster, c(1L, 1L, 2L, 2L))
    expect_identical(tiny$cluster, c(1L, 1L, 2L, 2L))
    expect_equal(as.vector(huge$centers) / 1e200, c(1.5, 10.5))
    expect_equal(as.vector(tiny$centers) * 1e200, c(1.5, 10.5))
  })

  test_that(paste(algorithm, "loses nothing to a huge offset"), {
    y <- 1e9 + rep(c(0.1, 0.2, 1.1, 1.2), 25000)
    expect_equal(as.vector(fit_with(y, y[c(1, 3)])$centers) - 1e9, c(0.15, 1.15), tolerance = 1e-6)
    expect_identical(fit_with(v + 1e9, c(1, 10) + 1e9)$cluster, c(1L, 1L, 2L, 2L))

    x <- withr::with_seed(1, normal_rows(2000L, 2L))
    for (offset in c(1e12, 1e14)) {
      far <- x + offset
      near <- far - offset
      expect_identical(fit_with(far, far[1:5, ])$cluster, fit_with(near, near[1:5, ])$cluster)
    }
  })

  test_that(paste(algorithm, "converges by default, and obeys an explicit limit"), {
    withr::local_seed(1)
    x <- scale(quakes)
    faults <- replicate(case_count(50L), fit_with(x, 8, init = "forgy", effort = 0)$ifault)
    expect_identical(unique(faults), 0L)
    warnings <- capture_warnings(fit <- fit_with(x, 8, iter.max = 1, nstart = 5))
    expect_length(warnings, 1L)
    expect_match(warnings, "did not converge in 1 iteration.", fixed = TRUE)
    expect_identical(fit[c("iter", "ifault")], list(iter = 2L, ifault = 2L))
  })

  test_that(paste(algorithm, "takes a matrix or data frame as centres, whatever its size"), {
    expect_identical(as.vector(fit_with(v, matrix(3))$centers), 6)
    expect_identical(as.vector(fit_with(v, data.frame(v = 3))$centers), 6)
  })
}

test_that("integer64 columns are read by value", {
  skip_if_not_installed("bit64")
  withr::local_seed(1)
  x <- data.frame(a = bit64::as.integer64(v), b = c(0, 1, 0, 1))
  expect_equal(unname(swiftmeans(x, 2)$centers), cbind(c(1.5, 10.5), 0.5))
  x$a[4] <- bit64::as.integer64("9007199254740993")
  expect_warning(swiftmeans(x, 2), class = "swiftmeans_warning_precision")
})

test_that("text, factors and distances are not read as coordinates", {
  expect_error(swiftmeans(factor(v), 2), "factor", class = "swiftmeans_error_data")
  expect_error(swiftmeans(as.character(v), 2), "text", class = "swiftmeans_error_data")
  x <- data.frame(v, code = as.character(v))
  expect_error(swiftmeans(x, 2), "code", class = "swiftmeans_error_column_type")
  expect_error(swiftmeans(dist(v), 2), "dist", class = "swiftmeans_error_data")
  expect_identical(withr::with_seed(1, swiftmeans(as.matrix(dist(v)), 2))$size, c(2L, 2L))
})

test_that("distinct rows are those of unique(), in its order", {
  x <- cbind(c(0, -0, 1, 1 + 2^-52, 1, 0), c(1, 1, 2, 2, 2, 3))
  expect_error(swiftmeans(x, 5), "only 4 distinct", class = "swiftmeans_error_too_few_rows")
  many <- withr::with_seed(1, matrix(sample(0:5, 3 * 5000, replace = TRUE) + 0, ncol = 3))
  engine <- swiftmeans:::new_engine(1L, NULL)
  expect_identical(swiftmeans:::cpp_distinct_rows(many, 5000L, engine), which(!duplicated(many)))
})

test_that("whatever R rejects is rejected, naming the argument and showing the user's call", {
  x <- cbind(v, v)
  rejects <- function(call, argument, kind = "argument") {
    call <- substitute(call)
    error <- expect_error(eval(call), argument, class = paste0("swiftmeans_error_", kind))
    expect_identical(conditionCall(error), call)
  }
  rejects(swiftmeans(v), "`centers`")
  rejects(swiftmeans(c(v, v), 5), "`centers`", "too_few_rows")
  rejects(swiftmeans(v, 5), "`centers`", "too_few_rows")
  rejects(swiftmeans(v, 1:5), "`centers`", "too_few_rows")
  rejects(swiftmeans(v, c(1, 1)), "`centers`")
  rejects(swiftmeans(x, matrix(1:6, 2)), "`centers`", "columns")
  rejects(swiftmeans(c(v, NA), 2), "`x`", "missing")
  rejects(swiftmeans(c(v, NaN), 2), "`x`", "missing")
  rejects(swiftmeans(c(v, Inf), 2), "`x`", "infinite")
  rejects(swiftmeans(v, c(1, NA)), "`centers`", "missing")
  rejects(swiftmeans(v, c(1, Inf)), "`centers`", "infinite")
  rejects(swiftmeans(x[0, ], 2), "empty", "data")
  rejects(swiftmeans(v, 2, algorithm = "lloyd"), "`algorithm`")
  rejects(swiftmeans(v, 2, restarts = 3), "`restarts`")
  for (count in list(0, -1, NA, 2.9, "3", Inf)) {
    rejects(swiftmeans(v, count), "`centers`")
    rejects(swiftmeans(v, 2, iter.max = count), "`iter.max`")
    rejects(swiftmeans(v, 2, nstart = count), "`nstart`")
  }
})

test_that("an option that cannot act warns", {
  withr::local_seed(1)
  ignored <- "swiftmeans_warning_ignored"
  expect_warning(swiftmeans(v, c(1, 10), nstart = 5), "nstart", class = ignored)
  expect_warning(swiftmeans(v, 2, algorithm = "Lloyd", effort = 3), "effort", class = ignored)
  expect_warning(swiftmeans(v, 2, init = "forgy", power = 3), "power", class = ignored)
})
