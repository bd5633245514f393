test_that("augment() keeps the data, and adds the cluster and the distance to it", {
  fit <- swiftmeans(~ . - Species, 3, data = iris, scale = TRUE)
  table <- augment(fit, iris)
  expect_identical(as.data.frame(table[1:5]), iris)
  expect_identical(table$.cluster, factor(fit$cluster))
  expect_equal(table$.distance, apply(plain_distances(iris[1:4], fit$centers, fit$scale), 1, min))
  expect_equal(augment(fit, iris[150:1, ]), table[150:1, ], ignore_attr = "row.names")
  expect_equal(augment(fit, newdata = iris[7, ]), table[7, ], ignore_attr = "row.names")
})

test_that("augment() takes matrices and vectors", {
  fit <- swiftmeans(USArrests, 2)
  expect_equal(augment(fit, as.matrix(USArrests)), augment(fit, USArrests))
  expect_identical(augment(fit, USArrests)$.rownames, rownames(USArrests))
  expect_identical(dim(augment(fit, newdata = unlist(USArrests[1, ]))), c(1L, 6L))
  expect_identical(dim(augment(fit, newdata = as.list(USArrests[1, ]))), c(1L, 6L))
  x <- c(1, 3, 11, 15)
  expect_equal(
    as.list(augment(swiftmeans(x, 2), x)),
    list(x1 = x, .cluster = factor(c(1, 1, 2, 2)), .distance = c(1, 1, 2, 2))
  )
})

test_that("augmenting twice loses nothing", {
  once <- augment(swiftmeans(faithful, 2), faithful)
  twice <- augment(swiftmeans(faithful, 3), once)
  expect_identical(twice$.cluster_old, once$.cluster)
  expect_identical(nlevels(twice$.cluster), 3L)
})

test_that("tidy() takes other names", {
  table <- tidy(swiftmeans(faithful, 2), col.names = c("a", "b"))
  expect_named(table, c("a", "b", "size", "withinss", "cluster"))
})
