trimmed_squares <- function(x, centers, kept) {
  sum(sort(apply(plain_distances(x, centers), 1L, min))[seq_len(kept)]^2)
}

test_that("a trimmed fit meets its definition", {
  withr::local_seed(1)
  x <- three_groups(outliers = 7L)
  fit <- trimmed_kmeans(x, 3, trim = 0.1)
  distances <- plain_distances(x, fit$centers)
  own <- apply(distances, 1L, min)
  kept <- rank(own) <= 189
  expect_identical(fit$cluster, ifelse(kept, max.col(-distances), 0L))
  expect_equal(fit$centers, rowsum(x[kept, ], fit$cluster[kept]) / fit$size, ignore_attr = TRUE)
  expect_equal(unname(fit$objective), sum(own[kept]^2))
  expect_equal(fit$withinss, as.vector(rowsum(own[kept]^2, fit$cluster[kept])))
  expect_equal(fit$radius, max(own[kept]))
  expect_false(is.unsorted(fit$centers[, 1L]))
})

test_that("the number trimmed is floor(trim * n), also among ties", {
  withr::local_seed(1)
  x <- round(three_groups(100L, 2L))
  for (count in c(0L, 1L, 7L, 29L, 57L, 58L)) {
    expect_identical(sum(trimmed_kmeans(x, 2, count / 100)$cluster == 0L), count)
  }
  expect_identical(sum(trimmed_kmeans(x, 2, 0.019)$cluster == 0L), 1L)
})

test_that("it finds the optimum that enumeration finds", {
  withr::local_seed(2)
  labellings <- as.matrix(expand.grid(rep(list(0:2), 8L)))
  labellings <- labellings[rowSums(labellings == 0L) == 2L, ]
  for (round in 1:10) {
    x <- matrix(rnorm(16L), 8L)
    within <- \(member) member %*% rowSums(x^2) - rowSums((member %*% x)^2) / rowSums(member)
    least <- min(within(labellings == 1L) + within(labellings == 2L), na.rm = TRUE)
    expect_equal(unname(trimmed_kmeans(x, 2, 0.25)$objective), least)
  }
})

test_that("from the same start it is trimcluster's fit, and the objective never rises", {
  skip_if_not_installed("trimcluster")
  x <- three_groups(outliers = 7L)
  start <- x[c(1L, 4L, 7L, 10L), ]
  peer <- trimcluster::trimkmeans(x, 4L, 0.1, runs = 1L, points = start)
  fit <- trimmed_kmeans(x, start, 0.1)
  expect_equal(fit$cluster, peer$classification %% 5)
  expect_equal(fit$centers, peer$means, ignore_attr = TRUE)
  expect_equal(fit$radius^2, peer$ropt)
  expect_equal(fit$history[1L], trimmed_squares(x, start, 189L))
  expect_never_rises(fit$history)
})

test_that("the objective is no worse than tclust's", {
  # The trimmed sums of squares of the centres from tkmeans(x, k, alpha = 0.1) in tclust 2.2-3,
  # which does not build on Debian 12's RcppArmadillo. bench/tasks/trimmed.R runs it afresh.
  peer <- c(48.9594871795, 29.8496844219, 454.205031721, 364.636146879)
  withr::local_seed(3)
  data <- rep(list(iris[1:4], three_groups(190L, outliers = 10L)), each = 2L)
  ours <- mapply(\(x, k) trimmed_kmeans(x, k, 0.1)$objective, data, c(3L, 5L))
  expect_lte(max(ours / peer), 1 + 1e-10)
})

test_that("outliers, however far, do not mislead the seeding", {
  x <- three_groups(300L, outliers = 6L)
  x[301:306, ] <- x[301:306, ] * 1e12
  found <- vapply(1:40, function(seed) {
    fit <- withr::with_seed(seed, trimmed_kmeans(x, 3, 0.03, nstart = 1, effort = 0))
    all(fit$cluster[301:306] == 0L) && min(fit$size) > 90L
  }, logical(1L))
  expect_gte(mean(found), 0.9)
})

test_that("without trimming it is Lloyd's algorithm", {
  x <- three_groups()
  oracle <- stats::kmeans(x, x[1:5, ], 100L, algorithm = "Lloyd")
  fit <- trimmed_kmeans(x, x[1:5, ], 0)
  expect_identical(fit$cluster, oracle$cluster)
  expect_identical(fit$iter, oracle$iter)
  expect_identical(predict(fit, c(1e6, 1e6, 1e6)), unname(which.max(rowSums(fit$centers))))
})

test_that("the row on the boundary loses a part of its weight", {
  fit <- trimmed_kmeans(c(0, 1, 10, 50), matrix(0), 0.25, weights = c(1.5, 1.5, 0.5, 0.5))
  expect_identical(fit$cluster, c(1L, 1L, 0L, 0L))
  fit <- trimmed_kmeans(c(0, 1, 10, 50), matrix(0), 0.2, weights = c(1.5, 1.5, 0.5, 0.5))
  expect_identical(fit$cluster, c(1L, 1L, 1L, 0L))
  expect_equal(fit$weight, 3.2)
  expect_equal(c(fit$centers), (1.5 + 0.2 * 10) / 3.2)
})

test_that("predict() gives 0 beyond the radius", {
  withr::local_seed(1)
  x <- three_groups(d = 11L, outliers = 7L)
  fit <- trimmed_kmeans(x, 3, 0.1)
  expect_identical(apply(x, 1L, predict, object = fit), fit$cluster)
  outward <- \(share) fit$centers[1L, ] - c(share * fit$radius, numeric(10L))
  expect_identical(predict(fit, rbind(outward(0.999), outward(1.001), NA)), c(1L, 0L, NA))
})

test_that("bad shares are refused, as is trimming that leaves too few rows", {
  withr::local_seed(1)
  for (trim in list(-0.1, 1, 5, NA, "a", c(0.1, 0.2))) {
    expect_error(trimmed_kmeans(faithful, 2, trim), "trim", class = "swiftmeans_error_argument")
  }
  expect_error(trimmed_kmeans(1:4, 3, 0.5), class = "swiftmeans_error_too_few_rows")
  expect_identical(trimmed_kmeans(c(1, 2, 4, 8), 2, 0.5)$size, c(1L, 1L))
})

test_that("clusters of equal rows fit exactly", {
  withr::local_seed(1)
  fit <- trimmed_kmeans(c(rep(c(0.1, 0.7), 7L), 50), 2, 0.1)
  expect_identical(c(fit$centers), c(0.1, 0.7))
  expect_identical(unname(fit$objective), 0)
})
