arrests <- as.matrix(USArrests)

test_that("distances and radial bases follow their definitions", {
  for (scale in c(FALSE, TRUE)) {
    fit <- withr::with_seed(1, swiftmeans(arrests, 4, scale = scale))
    distances <- plain_distances(arrests, fit$centers, if (scale) apply(arrests, 2, sd) else 1)
    dimnames(distances) <- list(rownames(arrests), 1:4)
    expect_equal(predict(fit, arrests, "distance"), distances)
    expect_equal(predict(fit, arrests, "rbf", sigma = 30), exp(-distances^2 / 1800))
    mean_square <- mean(apply(distances, 1, min)^2)
    expect_equal(predict(fit, arrests, "rbf"), exp(-distances^2 / (2 * mean_square)))
  }
})

test_that("an incomplete row is NA in every type, and no rows give no answers", {
  fit <- swiftmeans(arrests, 3)
  x <- arrests[1:3, ]
  x[2, 4] <- NaN
  for (type in c("cluster", "distance", "rbf")) {
    found <- as.matrix(predict(fit, x, type))
    expect_identical(unname(is.na(found)), row(found) == 2L)
    expect_identical(NROW(predict(fit, USArrests[0, ], type)), 0L)
  }
})

test_that("a row may be a vector or a record", {
  fit <- swiftmeans(arrests, 3)
  row <- arrests["Ohio", ]
  for (form in list(row, rev(row), unname(row), as.list(rev(row)), c(id = "a", as.list(row)))) {
    expect_identical(predict(fit, form), fit$cluster[["Ohio"]])
  }
  expect_identical(predict(fit, c(as.list(row[-1]), list(Murder = NULL))), NA_integer_)
  expect_identical(predict(swiftmeans(USArrests["Rape"], 2), c(Murder = 1, Rape = 40)), 2L)
})

test_that("columns that cannot be matched are errors", {
  fit <- swiftmeans(arrests, 3)
  for (x in list(unname(arrests[, -1]), cbind(arrests, Rape = 1), USArrests[1:2], 1:3)) {
    expect_error(predict(fit, x), class = "swiftmeans_error_columns")
  }
})

test_that("a perfect fit has a radial basis of zeros and ones", {
  expect_equal(unname(predict(swiftmeans(c(1, 5), 2), c(1, 2), "rbf")), rbind(1:0, 0))
})

test_that("fitted() is that of stats::kmeans, and with residuals() makes up the data", {
  fit <- swiftmeans(arrests, arrests[1:3, ], algorithm = "Lloyd")
  oracle <- stats::kmeans(arrests, arrests[1:3, ], algorithm = "Lloyd")
  expect_equal(fitted(fit), fitted(oracle))
  expect_identical(fitted(fit, "classes"), fitted(oracle, "classes"))
  expect_equal(residuals(fit, USArrests[4:1]) + fitted(fit), arrests)
  expect_equal(residuals(fit, arrests[50:1, ]), residuals(fit, arrests)[50:1, ])
})

test_that("a fit that stopped early keeps its own labels for its own rows", {
  expect_warning(fit <- swiftmeans(arrests, arrests[1:4, ], 1, algorithm = "Lloyd"), "converge")
  expect_false(identical(predict(fit, arrests), fit$cluster))
  expect_equal(sum(residuals(fit, arrests)^2), fit$tot.withinss)
  expect_equal(sum(augment(fit, arrests)$.distance^2), fit$tot.withinss)
  expect_equal(as.integer(augment(fit, newdata = arrests)$.cluster), unname(predict(fit, arrests)))
})

test_that("a row vastly beyond the centres has a finite distance", {
  fit <- swiftmeans(faithful, faithful[1:2, ], scale = TRUE)
  far <- t(c(3e300, 4e300) * fit$scale)
  expect_equal(c(predict(fit, far, type = "distance")), c(5e300, 5e300))
  expect_equal(potential(t(c(3e200, 4e200)), diag(2), power = 1), 5e200)
})
