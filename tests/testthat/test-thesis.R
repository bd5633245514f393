# The claims of "El metodo de k-medias" (Perucha Jurjo 2022), under its figure numbers.

petals <- as.matrix(iris[3:4])

agreement_with <- function(x, fit) compare_clusterings(fit, x$group)$adjusted_rand

# The share of fits that give every true group a centre of its own.
share_found <- function(x, runs, ...) {
  truth <- rowsum(x[1:2], x$group) / tabulate(x$group)
  found <- function() !anyDuplicated(predict(swiftmeans(x[1:2], nrow(truth), ...), truth))
  mean(replicate(runs, found()))
}

test_that("the weighted mean minimises the squared distance", {
  weights <- iris$Sepal.Width
  best <- optim(c(0, 0), \(h) sum(weights * colSums((t(petals) - h)^2)), method = "BFGS")
  fit <- swiftmeans(petals, 1, weights = weights)
  expect_equal(c(fit$centers), best$par, tolerance = 1e-6)
  expect_equal(fit$tot.withinss, best$value)
})

test_that("figures 6-8: three points have two optima of 0.5, and a shared point is worse", {
  x <- cbind(-1:1, 0)
  left <- swiftmeans(x, x[1:2, ], algorithm = "Lloyd")
  right <- swiftmeans(x, x[c(2, 3), ], algorithm = "Lloyd")
  expect_equal(unname(cbind(left$centers[, 1], right$centers[, 1])), cbind(c(-1, 0.5), c(-0.5, 1)))
  expect_equal(c(left$tot.withinss, right$tot.withinss), c(0.5, 0.5))
  expect_equal(swiftmeans(x, 2)$tot.withinss, 0.5)
  expect_equal(potential(x, cbind(c(-0.5, 0.5), 0)), 0.75)
})

test_that("figures 9-10: the disc's two centres are opposite, at 4 / (3 pi), in any direction", {
  withr::local_seed(1)
  angles <- replicate(4, {
    centers <- swiftmeans(simulate_disc(50000), 2)$centers
    expect_equal(unname(sqrt(rowSums(centers^2))), rep(4 / (3 * pi), 2), tolerance = 0.02)
    expect_lt(max(abs(colSums(centers))), 0.03)
    atan(centers[1, 2] / centers[1, 1])
  })
  expect_gt(max(abs(sin(outer(angles, angles, "-")))), 0.2)
})

test_that("the sample 2-means of a normal distribution tend to +-sqrt(2 / pi)", {
  withr::local_seed(1)
  error <- function(n) {
    mean(replicate(20, abs(swiftmeans(rnorm(n), 2)$centers - c(-1, 1) * sqrt(2 / pi))))
  }
  errors <- vapply(c(100, 10000), error, numeric(1))
  expect_lt(errors[2], min(errors[1] / 5, 0.02))
})

test_that("figure 11: no iteration raises the potential", {
  withr::local_seed(1)
  x <- simulate_disc(500)
  for (algorithm in c("Lloyd", "MacQueen", "Hartigan-Wong")) {
    path <- vapply(1:10, function(limit) {
      withCallingHandlers(
        swiftmeans(x, x[1:6, ], limit, algorithm = algorithm)$tot.withinss,
        swiftmeans_warning_convergence = \(w) invokeRestart("muffleWarning")
      )
    }, numeric(1))
    expect_true(all(diff(c(potential(x, x[1:6, ]), path)) <= 0))
    expect_lt(path[10], path[1])
  }
})

test_that("figures 13 and 15: round groups are found, and long ones are cut across", {
  withr::local_seed(1)
  means <- rbind(c(6, 0), c(0, 0))
  round <- simulate_blobs(400, means, sqrt(2))
  long <- simulate_blobs(400, means, sqrt(c(0.5, 20)))
  expect_gt(agreement_with(round, swiftmeans(round[1:2], 2)), 0.85)
  expect_lt(agreement_with(long, swiftmeans(long[1:2], 2)), 0.2)
})

test_that("figure 15: a Gaussian mixture recovers the long groups", {
  withr::local_seed(1)
  long <- simulate_blobs(400, rbind(c(6, 0), c(0, 0)), sqrt(c(0.5, 20)))
  expect_gt(agreement_with(long, gaussian_mixture(long[1:2], 2)), 0.98)
})

test_that("figures 16-17: the elbow of three groups is at 3", {
  withr::local_seed(1)
  x <- simulate_blobs(300, rbind(c(0, 0), c(6, 0), c(3, 5)))
  expect_equal(choose_k(x[1:2], 1:8, "elbow")$k, 3)
})

test_that("figure 22: a bad start is stable, and above the optimum", {
  x <- cbind(c(0, 0, 4, 4), c(0, 1, 0, 1))
  stuck <- swiftmeans(x, cbind(2, 0:1), algorithm = "Lloyd")
  expect_equal(unname(stuck$centers), cbind(2, 0:1))
  expect_equal(stuck$tot.withinss, 16)
  expect_equal(swiftmeans(x, 2)$tot.withinss, 1)
})

test_that("Lloyd reaches the printed fit of the petals, and the default beats it", {
  withr::local_seed(1)
  fit <- swiftmeans(petals, petals[c(1, 101, 51), ], algorithm = "Lloyd")
  expect_identical(fit$size, c(50L, 46L, 54L))
  centers <- rbind(c(1.462, 0.246), c(5.626087, 2.047826), c(4.292593, 1.359259))
  expect_equal(unname(round(fit$centers, 6)), centers)
  expect_equal(round(fit$withinss, 5), c(2.022, 15.16348, 14.22741))
  expect_equal(round(100 * fit$betweenss / fit$totss, 1), 94.3)
  expect_lt(swiftmeans(petals, 3)$tot.withinss, fit$tot.withinss - 0.04)
})

test_that("figure 23: two components of iris hold 97.8% of the variance, or 95.8% if scaled", {
  withr::local_seed(1)
  shown <- function(scale) {
    labels <- plot_clusters(swiftmeans(iris[1:4], 3, scale = scale), iris)$labels
    sum(as.numeric(sub(".*[(]([0-9.]+)%.*", "\\1", c(labels$x, labels$y))))
  }
  expect_equal(c(shown(FALSE), shown(TRUE)), c(97.8, 95.8), tolerance = 0.002)
})

test_that("figure 24: the elbow and the silhouette of the petals suggest 2 or 3", {
  withr::local_seed(1)
  expect_true(choose_k(petals, 1:10, "elbow")$k %in% 2:3)
  expect_equal(choose_k(petals, 1:10, "silhouette")$k, 2)
})

expect_seeding_matters <- function(x) {
  random <- share_found(x, 200, algorithm = "Lloyd", init = "forgy")
  careful <- share_found(x, 200, algorithm = "Lloyd", init = "kmeans++")
  expect_lt(random, 0.15)
  expect_gt(careful, random)
  expect_gt(share_found(x, 200, algorithm = "Lloyd", init = "greedy"), careful + 0.3)
  expect_equal(share_found(x, 10), 1)
}

expect_shape_defeats <- function(spiral, skewed) {
  expect_lt(agreement_with(spiral, swiftmeans(spiral[1:2], 3)), 0.1)
  expect_lt(agreement_with(skewed, swiftmeans(skewed[1:2], 6)), 0.75)
}

test_that("figures 25-26: random starts miss groups of R15 that better seeds find", {
  withr::local_seed(1)
  expect_seeding_matters(simulate_r15())
})

test_that("figures 14, 28 and 29: no start mends a wrong shape", {
  withr::local_seed(1)
  expect_shape_defeats(simulate_spiral(), simulate_skewed())
})

test_that("the original benchmark sets behave as their look-alikes do", {
  withr::local_seed(1)
  original <- function(name) data.frame(read_shared(name), group = read_shared_labels(name))
  expect_seeding_matters(original("r15"))
  expect_shape_defeats(original("spiral"), original("skewed"))
})

test_that("D^l seeds keep within their guarantee where uniform seeds do not", {
  withr::local_seed(1)
  # Groups so far apart that the optimum gives each one centre, which optimize() finds.
  x <- simulate_blobs(100, cbind(1e4 * 1:5))
  for (l in 1:3) {
    least <- function(v) optimize(\(h) sum(abs(v - h)^l), range(v))$objective
    optimum <- sum(tapply(x$x1, x$group, least))
    ratio <- function(power) {
      mean(replicate(100, potential(x$x1, seed_centers(x$x1, 5, "kmeans++", power), l))) / optimum
    }
    bound <- (if (l == 2) 8 else 2^(2 * l)) * (log(5) + 2)
    expect_lt(ratio(l), bound)
    expect_gt(ratio(0), bound)
  }
})

test_that("the simplex has its optimum, and the seeds' expected ratio grows as 2 ln k", {
  withr::local_seed(1)
  simplex <- simulate_simplex(40, 8, within = 3)
  expect_equal(swiftmeans(simplex[1:40], 8)$tot.withinss, (40 - 8) * 3^2 / 2)

  # Exact, from the chance that t seeds cover c groups of m rows.
  expected_ratio <- function(k, m, between) {
    chance <- c(1, numeric(k - 1))
    far <- (k - 1:k) * m * between^2
    for (t in seq_len(k - 1)) {
      onward <- chance * ifelse(1:k <= t, far / (far + 1:k * m - t), 0)
      chance <- chance - onward + c(0, onward[-k])
    }
    sum(chance * (far + 1:k * m - k)) / (k * (m - 1) / 2)
  }
  expect_equal(expected_ratio(50, 4, 1e5), 2 * sum(1 / 1:50), tolerance = 1e-6)
  for (k in c(3, 12)) {
    x <- as.matrix(simulate_simplex(4 * k, k, between = 3)[1:(4 * k)])
    ratios <- replicate(600, potential(x, seed_centers(x, k, "kmeans++"))) / (3 * k / 2)
    expect_lt(abs(mean(ratios) - expected_ratio(k, 4, 3)), 4 * sd(ratios) / sqrt(600))
  }
})
