# Runs `check(x, start)` on continuous data of many shapes.
for_each_problem <- function(check, count = 15L) {
  for (seed in seq_len(count)) {
    withr::with_seed(seed, {
      d <- sample(c(1:5, 9, 40), 1L)
      x <- matrix(rnorm(sample(60:300, 1L) * d), ncol = d)
      check(x, x[sample(nrow(x), sample(c(2:6, 20), 1L)), , drop = FALSE])
    })
  }
}

lloyd <- \(x, start, ...) swiftmeans(x, start, algorithm = "Lloyd", ...)

test_that("a whole weight equals repeated rows", {
  for_each_problem(function(x, start) {
    weights <- sample(4L, nrow(x), replace = TRUE)
    rows <- rep(seq_len(nrow(x)), weights)
    for (scale in c(FALSE, TRUE)) {
      weighted <- lloyd(x, start, weights = weights, scale = scale)
      repeated <- lloyd(x[rows, , drop = FALSE], start, scale = scale)
      expect_identical(weighted$cluster[rows], repeated$cluster)
      fields <- c("centers", "totss", "withinss", "weight", "scale", "iter")
      expect_equal(weighted[fields], repeated[fields])
    }
  })
})

test_that("permuting columns, shifting and scaling keep the partition", {
  for_each_problem(function(x, start) {
    order <- sample(ncol(x))
    shift <- rnorm(ncol(x), sd = 1000)
    factor <- 10^runif(1L, -8, 8)
    changes <- list(\(m) m[, order, drop = FALSE], \(m) t(t(m) + shift), \(m) m * factor)
    fit <- lloyd(x, start)
    for (change in changes) expect_identical(lloyd(change(x), change(start))$cluster, fit$cluster)
  })
})

test_that("scale = TRUE equals scaling by hand, whatever the columns' units", {
  for_each_problem(function(x, start) {
    units <- 10^runif(ncol(x), -6, 6)
    fit <- lloyd(t(t(x) * units), t(t(start) * units), scale = TRUE)
    by_hand <- lloyd(scale(x), scale(start, colMeans(x), apply(x, 2L, sd)))
    fields <- c("cluster", "withinss", "totss")
    expect_equal(fit[fields], by_hand[fields])
  })
})

test_that("a converged fit predicts its labels, and its sums of squares add up", {
  for_each_problem(function(x, start) {
    weights <- if (runif(1L) < 0.5) rexp(nrow(x)) * rbinom(nrow(x), 1L, 0.9)
    w <- if (is.null(weights)) rep(1, nrow(x)) else weights
    mean <- rbind(colSums(x * w) / sum(w))
    scale <- runif(1L) < 0.5
    for_each_algorithm(function(fit) {
      found <- fit(x, nrow(start), weights = weights, scale = scale)
      expect_identical(predict(found, x), found$cluster)
      squares <- \(from, to) plain_distances(from, to, if (scale) found$scale else 1)^2
      own <- squares(x, found$centers)[cbind(seq_len(nrow(x)), found$cluster)]
      between <- sum(found$weight * squares(found$centers, mean))
      expect_equal(found$withinss, c(rowsum(w * own, found$cluster)))
      expect_equal(found$betweenss, between)
      expect_equal(found$totss, sum(w * squares(x, mean)))
    })
  })
})
