# What every strategy for the sum of squares promises.
strategies <- list(
  `Mini-batch k-means` = minibatch_kmeans, `Bisecting k-means` = bisecting_kmeans,
  `X-means` = \(x, k, ...) suppressWarnings(xmeans(x, k, k + 2, ...)),
  `G-means` = \(x, k, ...) suppressWarnings(gmeans(x, k, k + 2, ...))
)

for (name in names(strategies)) {
  fit_with <- strategies[[name]]

  test_that(paste(name, "reports the sums of squares of its labels and centres"), {
    withr::local_seed(1)
    x <- three_groups(2001L) %*% diag(c(1, 100, 0.1))
    weights <- rep_len(c(1, 3, 0, 2, 7), nrow(x))
    fit <- fit_with(x, 3, weights = weights, scale = TRUE)
    squares <- \(offsets) weights * colSums((t(offsets) / fit$scale)^2)
    mean <- colSums(x * weights) / sum(weights)
    expect_s3_class(fit, "kmeans")
    expect_equal(fit$withinss, c(rowsum(squares(x - fit$centers[fit$cluster, ]), fit$cluster)))
    expect_equal(fit$totss, sum(squares(sweep(x, 2L, mean))))
    expect_equal(fit$weight, c(rowsum(weights, fit$cluster)))
    expect_identical(fit$size, tabulate(fit$cluster))
    expect_identical(predict(fit, x), fit$cluster)
    expect_false(is.unsorted(fit$centers[, 1L]))
  })

  test_that(paste(name, "takes a formula and incomplete rows, and works with the methods"), {
    withr::local_seed(1)
    formula <- ~ log(Ozone) + Wind
    expect_error(fit_with(formula, 3, data = airquality), class = "swiftmeans_error_missing")
    fit <- fit_with(formula, 3, data = airquality, na.action = na.exclude)
    expect_identical(is.na(fit$cluster), is.na(airquality$Ozone))
    expect_identical(predict(fit, airquality), fit$cluster)
    distances <- plain_distances(cbind(log(airquality$Ozone), airquality$Wind), fit$centers)
    expect_equal(unname(predict(fit, airquality, type = "distance")), distances)
    expect_equal(sum(residuals(fit, airquality)^2, na.rm = TRUE), fit$tot.withinss)
    expect_equal(sum(augment(fit, airquality)$.distance^2, na.rm = TRUE), fit$tot.withinss)
    expect_output(print(fit), paste0(name, ": 116 rows"))
    expect_output(print(summary(fit)), "r_squared")
    expect_identical(tidy(fit)$size, fit$size)
    expect_identical(glance(fit)$tot.withinss, fit$tot.withinss)
    for (plot in list(plot_clusters(fit, airquality), plot_silhouette(fit, airquality))) {
      expect_s3_class(ggplot2::ggplot_build(plot)$data[[1L]], "data.frame")
    }
  })

  test_that(paste(name, "is fixed by the seed, whatever the threads and instructions"), {
    x <- three_groups(20001L, 9L)
    fit_on <- function(threads, simd) {
      withr::local_envvar(SWIFTMEANS_SIMD = simd)
      withr::with_seed(1, fit_with(x, 4, threads = threads))
    }
    fit <- fit_on(2L, "")
    for (simd in cpp_instruction_sets()) expect_identical(fit_on(1L, simd), fit)
  })

  test_that(paste(name, "rejects bad arguments"), {
    x <- three_groups()
    expect_error(fit_with(x, 0), class = "swiftmeans_error_argument")
    expect_error(fit_with(x, 2, starts = 2), class = "swiftmeans_error_argument")
    expect_error(fit_with(x[c(1L, 1L, 2L), ], 3), class = "swiftmeans_error_too_few_rows")
  })
}

test_that("match_clusters() renumbers what a stream has seen, and the leaves of a tree", {
  withr::local_seed(1)
  x <- three_groups()
  old <- c(3L, 1L, 4L, 2L)
  stream <- partial_fit(minibatch_kmeans(x, 4), x[1:50, ])
  expect_identical(match_clusters(stream, stream$centers[old, ])$seen, stream$seen[old])
  fit <- bisecting_kmeans(x, 4)
  moved <- match_clusters(fit, fit$centers[old, ])
  expect_identical(predict(moved, x), moved$cluster)
  halves <- \(fit) stats::cutree(as.hclust(fit), 2L)[fit$cluster]
  expect_equal(compare_clusterings(halves(moved), halves(fit))$adjusted_rand, 1)
})
