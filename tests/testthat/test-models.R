# What every model promises, whatever its objective.
models <- list(
  trimmed = \(...) trimmed_kmeans(..., trim = 0.1),
  power = \(...) kphi_means(..., power = 1),
  phi = \(...) kphi_means(..., phi = \(d) sqrt(1 + d^2)),
  medians = kmedians,
  cosine = spherical_kmeans,
  minkowski = \(...) minkowski_kmeans(..., power = 1.6),
  fuzzy = \(...) fuzzy_cmeans(..., m = 1.7),
  full = \(...) gaussian_mixture(..., covariance = "full"),
  spherical = \(...) gaussian_mixture(..., covariance = "spherical")
)

for (name in names(models)) {
  fit_model <- models[[name]]

  test_that(paste(name, "counts a whole weight as copies, and labels rows of weight 0"), {
    x <- three_groups()
    weights <- rep_len(c(1, 3, 0, 2, 7), nrow(x))
    fit <- fit_model(x, x[c(2L, 1L, 9L), ], weights = weights, scale = TRUE)
    copies <- fit_model(x[rep(seq_len(nrow(x)), weights), ], x[c(2L, 1L, 9L), ], scale = TRUE)
    same <- c("centers", "objective", "weight", "withinss")
    expect_equal(fit[same], copies[same], tolerance = 1e-6)
    expect_identical(predict(fit, x), fit$cluster)
    expect_identical(fit$size, tabulate(fit$cluster, 3L))
    if (name != "cosine") expect_identical(order(fit$centers[, 1L]), c(2L, 1L, 3L))
  })

  test_that(paste(name, "with scale = TRUE is the fit of the standardised data"), {
    x <- three_groups() %*% diag(c(1, 1000, 0.01))
    z <- scale(x, center = FALSE, apply(x, 2L, sd))
    fit <- fit_model(x, x[1:3, ], scale = TRUE)
    oracle <- fit_model(z, z[1:3, ])
    expect_identical(fit$cluster, oracle$cluster)
    expect_equal(t(fit$centers) / fit$scale, t(oracle$centers), tolerance = 1e-6)
    jacobian <- if (is.null(fit$covariance)) 0 else nrow(x) * sum(log(fit$scale))
    expect_equal(fit$objective + jacobian, oracle$objective)
  })

  test_that(paste(name, "takes a formula and incomplete rows, and works with the methods"), {
    withr::local_seed(1)
    formula <- ~ log(Ozone) + Wind
    expect_error(fit_model(formula, 2, data = airquality), class = "swiftmeans_error_missing")
    fit <- fit_model(formula, 2, data = airquality, na.action = na.exclude)
    expect_identical(is.na(fit$cluster), is.na(airquality$Ozone))
    expect_identical(predict(fit), fit$cluster)
    expect_identical(predict(fit, airquality), fit$cluster)
    x <- cbind(log(airquality$Ozone), airquality$Wind)
    distances <- unname(predict(fit, airquality, type = "dist"))
    # The other metrics are checked in test-metrics.R.
    if (is.null(fit$rms_distance)) expect_equal(distances, plain_distances(x, fit$centers))
    expect_equal(unname(predict(fit, airquality, type = "rbf", sigma = 1)), exp(-distances^2 / 2))
    expect_equal(sum(residuals(fit, airquality)^2, na.rm = TRUE), fit$tot.withinss)
    expect_identical(nobs(fit), 116L)
    expect_output(print(fit), "116 rows in 2 clusters")
    expect_output(print(summary(fit)), "Wind")
    expect_identical(tidy(fit)$size, fit$size)
    expect_identical(glance(fit)$objective, unname(fit$objective))
    expect_identical(as.character(augment(fit, airquality)$.cluster), as.character(fit$cluster))
    expect_s3_class(ggplot2::ggplot_build(plot_clusters(fit, airquality))$data[[1L]], "data.frame")
  })

  test_that(paste(name, "is fixed by the seed, whatever the threads and instructions"), {
    x <- three_groups(if (name %in% c("trimmed", "medians")) 41001L else 3001L, 5L)
    fit_with <- function(threads, simd) {
      withr::local_envvar(SWIFTMEANS_SIMD = simd)
      withr::with_seed(1, fit_model(x, 3, nstart = 3, threads = threads))
    }
    fit <- fit_with(2L, "")
    for (simd in cpp_instruction_sets()) expect_identical(fit_with(1L, simd), fit)
  })

  test_that(paste(name, "gives a row to a centre that starts with none"), {
    x <- three_groups()
    expect_gt(min(suppressWarnings(fit_model(x, rbind(x[1L, ], 1e3, 2e3)))$size), 0L)
  })

  test_that(paste(name, "reports its limit, ignored options and bad arguments"), {
    x <- three_groups()
    start <- x[c(1L, 4L, 7L), ]
    expect_warning(
      fit <- fit_model(x, start, iter.max = 1), class = "swiftmeans_warning_convergence"
    )
    expect_identical(c(fit$iter, fit$ifault), c(2L, 2L))
    expect_identical(predict(fit, x), fit$cluster)
    expect_warning(fit_model(x, x[1:3, ], nstart = 5), class = "swiftmeans_warning_ignored")
    expect_error(fit_model(x), class = "swiftmeans_error_argument")
    expect_error(fit_model(x, 2, starts = 2), class = "swiftmeans_error_argument")
    expect_error(fit_model(x, 2, nstart = 0), class = "swiftmeans_error_argument")
    expect_error(fit_model(x[c(1L, 1L, 2L), ], 3), class = "swiftmeans_error_too_few_rows")
  })
}

test_that("a start whose score overflows has an infinite one", {
  x <- as.matrix(faithful)
  for (fit in list(fuzzy_cmeans, \(...) kphi_means(..., power = 1.5))) {
    history <- suppressWarnings(fit(x, x[1:2, ] * 1e300))$history
    expect_identical(history[1L], Inf)
    expect_true(all(is.finite(history[-1L])))
  }
})
