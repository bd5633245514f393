test_that("the indices are fpc's", {
  skip_if_not_installed("fpc")
  for (apart in c(0.5, 20)) {
    data <- scattered_groups(203L, 3L, 5L, apart)
    peer <- fpc::cluster.stats(dist(data$x), data$label)
    found <- cluster_quality(data$label, data$x)
    expect_equal(found$silhouette, peer$avg.silwidth)
    expect_equal(found$calinski_harabasz, peer$ch)
    expect_equal(found$dunn, peer$dunn)
    expect_equal(found$wss, peer$within.cluster.ss)
    expect_equal(found$davies_bouldin, davies_bouldin_by_definition(data$label, data$x))
    expect_equal(found$clusters$size, peer$cluster.size)
    expect_equal(found$clusters$silhouette, unname(c(peer$clus.avg.silwidths)))
    expect_equal(found$clusters$diameter, peer$diameter)
    expect_equal(found$clusters$separation, peer$separation)
  }
})

test_that("a scaled, weighted fit is judged as its copied rows are", {
  withr::local_seed(1L)
  weights <- rep(1:3, 50L)
  fit <- swiftmeans(iris[1:4], 3L, weights = weights, scale = TRUE)
  found <- cluster_quality(fit, iris, weights = weights)
  expect_equal(found$clusters$withinss, fit$withinss)
  expect_equal(found$explained, fit$betweenss / fit$totss)
  copies <- rep(1:150, weights)
  copied <- cluster_quality(fit$cluster[copies], scale(iris[copies, 1:4]))
  expect_equal(found[1:6], copied[1:6])
  expect_equal(found$clusters[-2L], copied$clusters[-2L])
  expect_warning(cluster_quality(fit, iris), class = "swiftmeans_warning_mismatch")
})

test_that("one cluster has no index that needs two", {
  found <- cluster_quality(rep(1L, 3L), c(0, 1, 5))
  expect_identical(unlist(found[1:4], use.names = FALSE), rep(NA_real_, 4L))
  expect_equal(found$wss, 14)
  expect_equal(found$clusters$diameter, 5)
})

test_that("a sample is declared, and may miss a cluster", {
  withr::local_seed(1L)
  data <- scattered_groups(2000L, 2L, 3L, 8)
  label <- replace(data$label, 1L, 9L)
  whole <- cluster_quality(label, data$x)
  found <- cluster_quality(label, data$x, sample_size = 50L)
  expect_identical(found$davies_bouldin, whole$davies_bouldin)
  expect_identical(is.na(found$clusters$diameter), c(FALSE, FALSE, FALSE, TRUE))
  expect_output(print(found), "sample of 50 rows")
  expect_output(print(whole), "Quality of 4 clusters of 2000 rows")
})

test_that("a cluster far lighter than the rest is still judged", {
  x <- c(0, 1, 10, 11)
  labels <- c(1L, 1L, 2L, 2L)
  weights <- c(1e-300, 1e-300, 1e30, 1e30)
  expect_false(anyNA(cluster_quality(labels, x, weights = weights)$clusters))
  refit <- \(x, k) as.integer(x > 5) + 1L
  stability <- withr::with_seed(1L, cluster_stability(labels, x, refit = refit, weights = weights))
  expect_identical(sort(unique(c(stability$jaccard))), c(0, 1))
})
