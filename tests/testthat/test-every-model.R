# The methods that are written once, on fits of other objectives than the sum of squares.

flowers <- as.matrix(iris[1:4])
fitters <- list(
  \(...) trimmed_kmeans(..., trim = 0.1), \(...) kphi_means(..., power = 1),
  \(...) gaussian_mixture(..., covariance = "full"),
  \(...) gaussian_mixture(..., covariance = "diagonal")
)
fit_each <- \(rows) lapply(fitters, \(fit) fit(flowers, flowers[rows, ], scale = TRUE))
model_fits <- fit_each(c(1, 51, 101))

test_that("match_clusters() renumbers every field of every model", {
  shuffled <- fit_each(c(51, 101, 1))
  expect_equal(Map(match_clusters, shuffled, model_fits), model_fits, tolerance = 1e-6)
})

test_that("rows in another order do not get the labels of the fitted order", {
  for (fit in model_fits) {
    table <- augment(fit, iris)
    expect_identical(as.character(table$.cluster), as.character(fit$cluster))
    expect_equal(augment(fit, iris[150:1, ]), table[150:1, ], ignore_attr = "row.names")
    expect_equal(residuals(fit, flowers[150:1, ]), residuals(fit, flowers)[150:1, ])
  }
})

test_that("a trimmed row has no centre, and the distance to the nearest", {
  fit <- model_fits[[1]]
  expect_identical(unname(is.na(fitted(fit)[, 1])), fit$cluster == 0L)
  expect_identical(nobs(fit), 150L)
  expect_output(print(fit), "15 rows trimmed")
  distances <- plain_distances(flowers, fit$centers, fit$scale)
  expect_equal(augment(fit, iris)$.distance, apply(distances, 1, min))
})

test_that("clue gets each model's own rule", {
  skip_if_not_installed("clue")
  for (fit in model_fits) {
    ids <- unclass(clue::cl_predict(fit, iris))
    expect_identical(ids, replace(fit$cluster, fit$cluster == 0L, NA))
  }
  mixture <- model_fits[[3]]
  expect_equal(c(clue::cl_predict(mixture, iris, "m")), c(predict(mixture, iris, "posterior")))
})
