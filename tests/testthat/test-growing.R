# Normal groups about the rows of `means`, each with these deviations along its own random axes.
turned_groups <- function(means, sizes, deviations = 1) {
  d <- ncol(means)
  groups <- Map(seq_len(nrow(means)), sizes, f = function(j, n) {
    turn <- qr.Q(qr(matrix(stats::rnorm(d^2), d)))
    t(turn %*% (matrix(stats::rnorm(n * d), d) * deviations) + means[j, ])
  })
  do.call(rbind, groups)
}
one_group <- function(n, d, ...) turned_groups(matrix(0, 1L, d), n, ...)
lattice <- function(side) as.matrix(expand.grid(seq_len(side), seq_len(side)))
k_of <- function(fit) nrow(fit$centers)

single <- alist(
  few = one_group(20, 2), many = one_group(5000, 2), line = one_group(500, 1),
  columns = one_group(500, 50), wide = one_group(60, 200),
  elongated = one_group(3000, 3, c(100, 1, 0.01)), flat = cbind(one_group(500, 1), 1),
  repeated = one_group(200, 2)[rep(1:200, 20), ], rounded = round(one_group(10000, 2, 2)),
  spiked = one_group(1000, 2)[c(1:1000, rep(1, 400)), ], constant = matrix(1, 50L, 2L),
  row = matrix(1, 1L, 2L), banded = cbind(round(one_group(3000, 1, 2)), one_group(3000, 1, 0.1))
)
several <- alist(
  `2` = turned_groups(rbind(0, c(12, 0)), 15), `3` = turned_groups(cbind(1:3 * 10, 0), 200),
  `5` = turned_groups(cbind(1:5 * 10), 100), `25` = turned_groups(10 * lattice(5), 40),
  `9` = turned_groups(30 * lattice(3), 100, c(3, 0.3)), `10` = turned_groups(diag(12, 10), 60),
  `4` = turned_groups(25 * lattice(2), c(2000, 200, 50, 20)),
  `4` = turned_groups(matrix(stats::rnorm(800, sd = 2), 4L), 40),
  `4` = round(turned_groups(20 * lattice(2), 500, 2)),
  `4` = turned_groups(10 * lattice(2), 50)[rep(1:200, 10), ]
)

for (name in c("xmeans", "gmeans")) {
  grow <- get(name)

  test_that(paste(name, "finds one cluster in one normal group"), {
    withr::local_seed(1)
    for (case in single) expect_identical(k_of(grow(eval(case))), 1L, info = deparse1(case))
  })

  test_that(paste(name, "finds the number of separated normal groups"), {
    withr::local_seed(1)
    found <- vapply(several, \(case) k_of(grow(eval(case))), 0L, USE.NAMES = FALSE)
    expect_identical(found, as.integer(names(several)))
  })

  test_that(paste(name, "keeps to its limits, and ignores the units"), {
    withr::local_seed(1)
    x <- turned_groups(12 * lattice(2), 100)
    expect_warning(fit <- grow(x, max_k = 3), class = "swiftmeans_warning_max_k")
    expect_identical(k_of(fit), 3L)
    expect_no_warning(fit <- grow(x, max_k = 4))
    expect_identical(fit$cluster, stats::kmeans(x, fit$centers)$cluster)
    expect_gte(k_of(suppressWarnings(grow(x, min_k = 6, max_k = 8))), 6L)
    expect_identical(grow(x * 1e-150 + 1e-145)$cluster, fit$cluster)
    expect_identical(grow(x, weights = rep(1e6, 400))$cluster, fit$cluster)
    expect_error(grow(x, 3, 2), class = "swiftmeans_error_argument")
  })
}

test_that("gmeans() splits exactly when the Anderson-Darling test rejects", {
  x <- withr::with_seed(1, sort(stats::rnorm(150) + c(0, 3.5)))
  n <- length(x)
  p <- stats::pnorm(x, mean(x), stats::sd(x))
  statistic <- (-n - mean((2 * seq_len(n) - 1) * log(p * rev(1 - p)))) * (1 + 0.75 / n + 2.25 / n^2)
  level <- exp(1.2937 - 5.709 * statistic + 0.0186 * statistic^2)
  withr::local_seed(1)
  expect_identical(k_of(gmeans(x, alpha = level * 0.999)), 1L)
  expect_gt(k_of(suppressWarnings(gmeans(x, alpha = level * 1.001))), 1L)
  expect_error(gmeans(x, alpha = 0.5), class = "swiftmeans_error_argument")
})

test_that("gmeans() does not take a tail cut off by a neighbour for another group", {
  withr::local_seed(1)
  for (gap in 3:5) {
    x <- cbind(rnorm(1e4) + c(0, gap), rnorm(1e4))
    expect_length(gmeans(x)$size, 2L)
    expect_length(gmeans(x[, 1L])$size, 2L)
  }
})

test_that("xmeans() finds the geyser's two groups, though the waits are whole minutes", {
  withr::local_seed(1)
  expect_identical(k_of(xmeans(faithful)), 2L)
})

test_that("xmeans() splits two groups when BIC favours it", {
  withr::local_seed(1)
  noise <- stats::qnorm(stats::ppoints(200))
  log_likelihood <- function(x, share) {
    sum(log(share) + stats::dnorm(x, mean(x), sqrt(mean((x - mean(x))^2)), log = TRUE))
  }
  gaps <- seq(2, 5, by = 0.5)
  favoured <- vapply(gaps, function(gap) {
    x <- c(noise, noise + gap)
    two <- sum(tapply(x, x > gap / 2, log_likelihood, 0.5))
    two - log_likelihood(x, 1) > 3 / 2 * log(400)
  }, NA)
  expect_setequal(favoured, c(FALSE, TRUE))
  expect_identical(vapply(gaps, \(gap) k_of(xmeans(c(noise, noise + gap))), 0L), favoured + 1L)
})
