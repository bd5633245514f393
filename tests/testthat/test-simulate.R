test_that("the defaults have the benchmark sets' sizes, and a seed fixes them", {
  cases <- list(
    list(simulate_r15, 600L, 15L), list(simulate_skewed, 1000L, 6L),
    list(simulate_spiral, 312L, 3L), list(simulate_rings, 400L, 2L)
  )
  for (case in cases) {
    x <- withr::with_seed(1, case[[1]]())
    expect_named(x, c("x1", "x2", "group"))
    expect_identical(c(nrow(x), nlevels(x$group)), c(case[[2]], case[[3]]))
    expect_lte(diff(range(table(x$group))), 1)
    expect_identical(x, withr::with_seed(1, case[[1]]()))
    expect_false(identical(x, withr::with_seed(2, case[[1]]())))
  }
})

test_that("blobs have the means, spreads and sizes asked for", {
  withr::local_seed(1)
  centers <- data.frame(`a b` = c(0, 10), c = c(5, -5), check.names = FALSE)
  by_group <- function(x, f) unname(sapply(x[1:2], tapply, x$group, f))
  spread <- rbind(c(1, 2), c(3, 4))
  x <- simulate_blobs(c(4000, 6000), centers, spread)
  expect_named(x, c("a b", "c", "group"))
  expect_identical(tabulate(x$group), c(4000L, 6000L))
  expect_equal(by_group(x, mean), unname(as.matrix(centers)), tolerance = 0.02)
  expect_equal(by_group(x, sd), spread, tolerance = 0.03)
  expect_equal(by_group(simulate_blobs(1e4, centers, 1:2), sd), rbind(1:2, 1:2), tolerance = 0.03)
})

test_that("one row, one column and one group keep their shape", {
  expect_identical(simulate_blobs(1, matrix(3), 0), data.frame(x1 = 3, group = factor(1)))
  expect_identical(simulate_blobs(3, cbind(v = c(a = 1, b = 2)), 0)$v, c(1, 1, 2))
  expect_identical(dim(simulate_disc(1)), c(1L, 2L))
  expect_identical(dim(simulate_spiral(1, 1)), c(1L, 3L))
  expect_identical(dim(simulate_simplex(1, 1)), c(1L, 2L))
})

test_that("the disc is uniform, rings have their radii, and the spiral's arms stay apart", {
  withr::local_seed(1)
  disc <- simulate_disc(5000)
  expect_gt(ks.test(rowSums(disc^2), "punif")$p.value, 0.01)
  expect_gt(ks.test(atan2(disc$x2, disc$x1), "punif", -pi, pi)$p.value, 0.01)
  rings <- simulate_rings(c(2, 3), c(2, 5), sd = 0)
  expect_equal(sqrt(rings$x1^2 + rings$x2^2), c(2, 2, 5, 5, 5))
  spiral <- simulate_spiral()
  expect_equal(cutree(hclust(dist(spiral[1:2]), "single"), 3), as.integer(spiral$group))
})

test_that("the simplex has exactly two distances", {
  for (k in c(1, 3, 12)) {
    x <- simulate_simplex(12, k, within = 2, between = 7)
    expected <- ifelse(outer(x$group, x$group, "=="), 2, 7) - diag(2, 12)
    expect_equal(unname(as.matrix(dist(x[1:12]))), expected)
  }
})

test_that("bad arguments are named, in the user's call", {
  bad <- alist(
    centers = simulate_blobs(5), centers = simulate_blobs(5, 3), centers = simulate_blobs(5, iris),
    centers = simulate_blobs(5, cbind(NA, 1)), centers = simulate_blobs(5, cbind(group = 1)),
    n = simulate_blobs(1:3, diag(2)), n = simulate_blobs(c(1, 0), diag(2)),
    sd = simulate_blobs(5, diag(2), 1:3), sd = simulate_blobs(5, diag(2), -1),
    sd = simulate_blobs(5, diag(2), diag(3)), n = simulate_r15(14), sd = simulate_r15(sd = NA),
    n = simulate_skewed(6.5), arms = simulate_spiral(arms = 0), n = simulate_disc(0),
    radii = simulate_rings(radii = numeric()), n = simulate_simplex(7, 2),
    between = simulate_simplex(between = 1)
  )
  for (i in seq_along(bad)) {
    pattern <- paste0("`", names(bad)[i], "`")
    error <- expect_error(eval(bad[[i]]), pattern, class = "swiftmeans_error_argument")
    expect_identical(conditionCall(error)[[1]], bad[[i]][[1]])
  }
})

test_that("a simplex keeps its distances in any units", {
  gaps <- \(unit) c(dist(simulate_simplex(4, 2, unit, 10 * unit)[1:4] / unit))
  expect_equal(gaps(1e200), c(1, 10, 10, 10, 10, 1))
  expect_equal(gaps(1e-200), c(1, 10, 10, 10, 10, 1))
})
