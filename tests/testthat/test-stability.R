ward <- function(x, k) cutree(hclust(dist(x), "ward.D2"), k)

# fpc draws the same samples from the same seed if its method draws nothing.
peer_stability <- function(x, k, method, nboot) {
  adapter <- function(data, ...) {
    label <- withr::with_seed(1L, method(data, k))
    list(nc = k, partition = label, clusterlist = lapply(seq_len(k), `==`, label))
  }
  fpc::clusterboot(x, nboot, clustermethod = adapter, count = FALSE)
}

test_that("every score is fpc::clusterboot()'s, given the same method", {
  skip_if_not_installed("fpc")
  x <- rbind(as.matrix(iris[1:4]), 20)
  peer <- withr::with_seed(1L, peer_stability(x, 6L, ward, 15L))
  found <- withr::with_seed(1L, cluster_stability(ward(x, 6L), x, 15L, refit = ward))
  expect_equal(unname(found$jaccard), peer$bootresult)
  expect_equal(found$clusters$jaccard, peer$bootmean)
  expect_equal(found$clusters$dissolved, peer$bootbrd / 15)
  expect_equal(found$clusters$recovered, peer$bootrecover / 15)
})

test_that("the engine's refits are those of k-means under the fit's scaling", {
  skip_if_not_installed("fpc")
  withr::local_seed(1L)
  fit <- swiftmeans(USArrests, 3L, scale = TRUE)
  best <- \(x, k) swiftmeans(x, k, effort = 3)$cluster
  found <- withr::with_seed(2L, cluster_stability(fit, USArrests, 15L, effort = 3))
  peer <- withr::with_seed(2L, {
    draw_seed()
    peer_stability(scale(USArrests), 3L, best, 15L)
  })
  expect_equal(unname(found$jaccard), peer$bootresult)
})

test_that("real clusters are stable, and slices of a blob are not", {
  withr::local_seed(1L)
  x <- scattered_groups(200L, 5L, 3L, 20)$x
  expect_equal(cluster_stability(swiftmeans(x, 3L), x, 10L)$clusters$jaccard, c(1, 1, 1))
  x <- matrix(rnorm(2000L), 200L)
  found <- cluster_stability(kmeans(x, 5L), x, 20L)
  expect_lt(max(found$clusters$jaccard), 0.7)
  expect_output(print(found), "5 clusters in 20 bootstrap samples.*dissolved")
})

test_that("a sample with fewer distinct rows than clusters is still fitted", {
  withr::local_seed(1L)
  x <- cbind(c(1, 1, 2, 3, 4), c(1, 1, 5, 2, 7))
  expect_setequal(cluster_stability(swiftmeans(x, 4L), x, 30L)$jaccard, c(0, 1))
})

test_that("rows in no cluster count against the others but are not scored", {
  scores <- best_jaccard(c(1L, 1L, NA, 2L, 2L), c(5L, 5L, 5L, NA, NA), rep(1, 5L), 3L)
  expect_equal(scores, c(2 / 3, 0, 0))
  withr::local_seed(1L)
  x <- c(1:20, 101:120, 1000, -1000)
  trim <- \(x, k) trimmed_kmeans(x, k, trim = 0.1)
  found <- cluster_stability(trim(x, 2L), x, 5L, refit = trim)
  expect_identical(found$clusters$cluster, 1:2)
  expect_gt(min(found$clusters$jaccard), 0.8)
})

test_that("similarity is by weight", {
  expect_equal(best_jaccard(c(1L, 1L, 2L), c(1L, 2L, 2L), c(1, 3, 2), 2L), c(3 / 6, 2 / 5))
})

test_that("the seed alone fixes the result", {
  x <- scattered_groups(300L, 3L, 5L, 1)$x
  fit <- withr::with_seed(1L, swiftmeans(x, 5L))
  run <- \(...) cluster_stability(fit, x, 10L, ...)
  expect_same_on_every_engine(\(threads) run(effort = 0.1, threads = threads))
  expect_same_on_every_engine(\(threads) run(refit = kmeans, threads = threads))
})

test_that("bad input gets a classed error", {
  stability <- \(...) cluster_stability(iris$Species, iris[1:4], ...)
  expect_error(stability(), "refit", class = "swiftmeans_error_argument")
  expect_error(stability(refit = "ward"), class = "swiftmeans_error_argument")
  expect_error(stability(refit = \(x, k) 1:2), "per row", class = "swiftmeans_error_argument")
  expect_error(stability(0, refit = ward), class = "swiftmeans_error_argument")
})
