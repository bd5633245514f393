# What algorithm = "auto" promises.

random_tables <- list(
  \(n, d) blob_rows(n, d, 6L),
  \(n, d) matrix(stats::rcauchy(n * d), n),
  \(n, d) matrix(sample(0:6, n * d, replace = TRUE) / 10, n),
  \(n, d) normal_rows(n, d) * rep(10^stats::runif(d, -4, 4), each = n)
)

test_that("no single move improves the fit, which is numbered by ascending centre", {
  sound <- vapply(seq_len(case_count(80L)), FUN.VALUE = logical(4L), function(seed) {
    withr::local_seed(seed)
    x <- random_tables[[1L + seed %% 4L]](sample(100:500, 1L), sample(c(2:6, 40L), 1L))
    weights <- if (seed %% 3L == 0L) stats::rexp(nrow(x))
    k <- sample(2:24, 1L)
    fit <- swiftmeans(x, k, weights = weights, effort = sample(c(0, 0.2, 1), 1L))
    if (is.null(weights)) weights <- rep(1, nrow(x))
    means <- weighted_means(x, fit$cluster, weights)
    c(
      stable = best_single_move(x, fit$cluster, weights) < 1e-10 && fit$ifault == 0L,
      numbered = identical(do.call(order, asplit(fit$centers, 2L)), seq_len(k)),
      centred = isTRUE(all.equal(fit$centers, means, check.attributes = FALSE)),
      summed = isTRUE(all.equal(fit$tot.withinss, sum_of_squares(x, fit$cluster, weights)))
    )
  })
  expect_identical(rownames(sound)[!apply(sound, 1L, all)], character())
})

test_that("small problems reach the optimum of exhaustive search", {
  labellings <- as.matrix(expand.grid(rep(list(1:3), 8L)))
  for (seed in seq_len(case_count(20L))) {
    withr::local_seed(seed)
    x <- normal_rows(8L, 2L)
    between <- \(c) rowSums(((labellings == c) %*% x)^2) / pmax(1, rowSums(labellings == c))
    least <- sum(x^2) - max(between(1) + between(2) + between(3))
    expect_equal(swiftmeans(x, 3)$tot.withinss, least)
  }
})

test_that("every cluster of a grid is found, with one numbering whatever the seed", {
  label <- rep(1:36, 20L)
  grid <- as.matrix(expand.grid(1:6, 1:6)) * 12
  x <- grid[label, ] + withr::with_seed(1, normal_rows(720L, 2L))
  expected <- unname(rank(weighted_means(x, label)[, 1L], ties.method = "first"))[label]
  for (seed in 1:5) {
    expect_identical(withr::with_seed(seed, swiftmeans(x, 36, init = "forgy"))$cluster, expected)
  }
})

test_that("the proven optima of iris and Ruspini's data are reached on most runs", {
  known <- utils::read.csv(shared_file("best_known.csv"))
  known <- known[known$dataset %in% c("iris", "ruspini"), ]
  data <- sapply(unique(known$dataset), read_shared, simplify = FALSE)
  withr::local_seed(1)
  reach <- \(x, k) swiftmeans(x, k)$tot.withinss
  reached <- replicate(5L, mapply(reach, data[known$dataset], known$k))
  expect_gte(mean(abs(reached / known$sse - 1) < 1e-5), 0.95)
})

test_that("effort = 0 converges from the seeds and no more, and the search only improves on that", {
  x <- withr::with_seed(1, blob_rows(800L, 3L, 25L))
  gains <- vapply(1:8, FUN.VALUE = 1, function(seed) {
    plain <- withr::with_seed(seed, swiftmeans(x, 25, effort = 0))
    refined <- swiftmeans(x, withr::with_seed(seed, seed_centers(x, 25)))
    expect_identical(plain$cluster, match(refined$cluster, order(refined$centers[, 1L])))
    1 - withr::with_seed(seed, swiftmeans(x, 25))$tot.withinss / plain$tot.withinss
  })
  expect_gte(min(gains), -1e-12)
  expect_gt(mean(gains), 0.005)
})

test_that("given centres keep their order and are not searched from", {
  x <- cbind(c(0, 0, 10, 10), c(0, 1, 0, 1))[rep(1:4, 200L), ]
  fit <- swiftmeans(x, rbind(c(5, 1), c(5, 0)))
  expect_identical(fit$cluster, rep(c(2L, 1L), 400L))
})

test_that("more starts never give a worse fit", {
  x <- withr::with_seed(1, blob_rows(400L, 2L, 15L))
  for (algorithm in every_algorithm) {
    sums <- vapply(c(1, 2, 5, 20), FUN.VALUE = 1, function(nstart) {
      withr::with_seed(2, swiftmeans(x, 15, 100, nstart, algorithm, effort = 0))$tot.withinss
    })
    expect_lte(max(diff(sums)), 0)
    expect_lt(sums[4L], sums[1L])
  }
})

test_that("data large enough to be sampled keep a small, far cluster and converge on all rows", {
  skip_on_cran()
  withr::local_seed(1)
  x <- rbind(blob_rows(150000L, 2L, 5L, spread = 10), normal_rows(5L, 2L) + 1000)
  fit <- swiftmeans(x, 6)
  expect_identical(which(fit$cluster == 6L), 150000L + 1:5)
  expect_lt(best_single_move(x, fit$cluster), 1e-13)
  expect_equal(fit$tot.withinss, sum_of_squares(x, fit$cluster))
})

test_that("the search ends on rows that differ only in their last bits", {
  x <- cbind(c(0, 0, 1, 1 + 2^-52 * 1:5), c(0, 1, 0, 1 + 2^-52 * 5:1))
  for (seed in 1:10) {
    fit <- withr::with_seed(seed, swiftmeans(x, 6))
    expect_identical(fit$size[fit$cluster[1:3]], c(1L, 1L, 1L))
  }
})
