squares_of <- function(x, labels) {
  sum((x - apply(x, 2L, stats::ave, labels))^2)
}

test_that("each step is the best split of any cluster, by brute force on one column", {
  withr::local_seed(1)
  x <- cbind(sort(rep(c(0, 3, 10, 17, 60, 62, 100), 20) + stats::rnorm(140, sd = 0.1)))
  tree <- as.hclust(fit <- bisecting_kmeans(x, 7, nstart = 20))
  cuts <- integer()
  labels_at <- \(cuts) findInterval(seq_along(x), sort(cuts))
  for (j in 2:7) {
    cuts <- c(cuts, which.min(vapply(1:140, \(at) squares_of(x, labels_at(c(cuts, at))), 0)))
    expect_identical(stats::cutree(tree, j)[fit$cluster] - 1L, labels_at(cuts), ignore_attr = TRUE)
  }
})

test_that("the tree's heights are the sums of squares of its cuts", {
  withr::local_seed(1)
  x <- three_groups(3001L)
  fit <- bisecting_kmeans(x, 9)
  tree <- as.hclust(fit)
  squares <- vapply(8:1, \(j) squares_of(x, stats::cutree(tree, j)[fit$cluster]), 0)
  expect_equal(tree$height, squares)
  expect_identical(tree$order, stats::order.dendrogram(stats::as.dendrogram(tree)))
  expect_equal(fit$centers, rowsum(x, fit$cluster) / fit$size, ignore_attr = TRUE)
  expect_identical(as.hclust(bisecting_kmeans(x, 2))$order |> sort(), 1:2)
})

test_that("a split of small data is a fixed point of stats::kmeans", {
  withr::local_seed(1)
  fit <- bisecting_kmeans(USArrests, 2)
  expect_identical(fit$cluster, stats::kmeans(USArrests, fit$centers)$cluster)
})

test_that("predict() descends the tree, which is not the nearest centre", {
  withr::local_seed(1)
  x <- matrix(stats::runif(6000), ncol = 2L) %*% diag(c(1, 50))
  weights <- rep_len(c(1, 0, 2), nrow(x))
  fit <- bisecting_kmeans(x, 11, scale = TRUE, iter.max = 1, weights = weights)
  descend <- function(row) {
    at <- 1L
    while (at > 0L) {
      branches <- 2L * at - 1:0
      squares <- colSums(((t(fit$tree$pivots[branches, ]) - row) / fit$scale)^2)
      at <- fit$tree$branches[branches[which.min(squares)]]
    }
    match(-at, fit$leaves)
  }
  expect_identical(fit$cluster, apply(x, 1L, descend))
  expect_identical(predict(fit, x), fit$cluster)
  expect_true(any(max.col(-predict(fit, x, "distance")) != fit$cluster))
  expect_identical(predict(fit, rbind(c(NA, 1), x[1L, ])), c(NA, fit$cluster[1L]))
  expect_error(predict(fit, c(Inf, 1)), class = "swiftmeans_error_infinite")
})

test_that("a few far rows get their own cluster, though splits are tried on samples", {
  withr::local_seed(1)
  x <- rbind(three_groups(50000L), 1e4, 1e4 + 1)
  expect_identical(bisecting_kmeans(x, 2)$size, c(50000L, 2L))
})

test_that("k may be 1, or the number of distinct rows", {
  withr::local_seed(1)
  x <- cbind(c(0, 0.1, 0.3, 1e9, 1e9 + 1e-3, 5), 1)[rep(1:6, c(3000, 1, 7, 2000, 2, 1)), ]
  fit <- bisecting_kmeans(x, 6)
  expect_identical(fit$tot.withinss, 0)
  expect_identical(predict(fit, x), fit$cluster)
  one <- bisecting_kmeans(x, 1)
  expect_identical(predict(one, x[1:2, ]), c(1L, 1L))
  expect_error(as.hclust(one), class = "swiftmeans_error_argument")
  expect_error(bisecting_kmeans(x), class = "swiftmeans_error_argument")
})
