# Five rows with unequal gaps, which their first column identifies.
tiny <- cbind(1:5, c(0, 1, 0.2, 3, -2))
triples <- as.matrix(expand.grid(1:5, 1:5, 1:5))

# The chance of each row to be the next seed under D^power sampling.
next_row_law <- function(chosen, power, weights) {
  gaps <- sqrt(apply(squared_distances(tiny, tiny[chosen, , drop = FALSE]), 1L, min))
  mass <- weights * (gaps > 0) * gaps^power
  mass / sum(mass)
}

# The same when the best of `candidates` draws is kept: a row wins if it is drawn and no better is.
best_row_law <- function(chosen, power, weights, candidates) {
  law <- next_row_law(chosen, power, weights)
  left <- vapply(1:5, FUN.VALUE = 1, function(row) {
    sum(weights * apply(squared_distances(tiny, tiny[c(chosen, row), ]), 1L, min))
  })
  no_better <- vapply(left, \(own) sum(law[left >= own - 1e-9]), 1)
  worse <- vapply(left, \(own) sum(law[left > own + 1e-9]), 1)
  ifelse(law > 0, (no_better^candidates - worse^candidates) * law / (no_better - worse), 0)
}

triple_law <- function(power, weights, candidates) {
  apply(triples, 1L, function(rows) {
    weights[rows[1L]] / sum(weights) *
      best_row_law(rows[1L], power, weights, candidates)[rows[2L]] *
      best_row_law(rows[1:2], power, weights, candidates)[rows[3L]]
  })
}

# Pearson's test, with the rare outcomes pooled.
expect_law <- function(outcomes, law) {
  observed <- tabulate(outcomes, length(law))
  expected <- law * length(outcomes)
  testthat::expect_identical(sum(observed[law == 0]), 0L)
  pool <- ifelse(expected < 5, which.max(expected < 5 & law > 0), seq_along(law))
  cells <- rowsum(cbind(observed, expected)[law > 0, ], pool[law > 0])
  testthat::expect_gt(nrow(cells), 2L)
  statistic <- sum((cells[, 1L] - cells[, 2L])^2 / cells[, 2L])
  testthat::expect_lt(statistic, stats::qchisq(1 - 1e-4, nrow(cells) - 1L))
}

laws <- list(
  list(method = "kmeans++", power = 0), list(method = "kmeans++", power = 1),
  list(method = "kmeans++", power = 2), list(method = "kmeans++", power = 3.5),
  list(method = "kmeans++", power = 2, weights = c(3, 0.5, 1, 0.25, 2)),
  list(method = "kmeans++", power = 0.5, weights = c(3, 0.5, 1, 0.25, 2)),
  list(method = "greedy", power = 2),
  list(method = "greedy", power = 1, weights = c(3, 0.5, 1, 0.25, 2))
)
for (case in laws) {
  test_that(paste("three seeds follow the exact law:", toString(case)), {
    withr::local_seed(1)
    outcomes <- replicate(case_count(2500L, 500L), {
      rows <- seed_centers(tiny, 3, case$method, case$power, weights = case$weights)[, 1L]
      1 + sum((rows - 1) * c(1, 5, 25))
    })
    weights <- if (is.null(case$weights)) rep(1, 5) else case$weights
    expect_law(outcomes, triple_law(case$power, weights, if (case$method == "greedy") 3 else 1))
  })
}

test_that("the law holds across the engine's blocks of rows", {
  withr::local_seed(1)
  copies <- c(4000, 500, 2500, 100, 900)
  x <- tiny[rep(1:5, copies), ]
  for (power in c(1, 2, 4)) {
    outcomes <- replicate(case_count(600L, 200L), {
      1 + sum((seed_centers(x, 3, "kmeans++", power)[, 1L] - 1) * c(1, 5, 25))
    })
    expect_law(outcomes, triple_law(power, copies, 1))
  }
})

row_numbers <- function(x, centers) {
  match(centers[, 1L], x[, 1L])
}

# Whether `rows` are the middles of equal runs in the order of `key`.
are_middles <- function(rows, key) {
  k <- length(rows)
  identical(rows, order(key)[ceiling(length(key) * (2 * seq_len(k) - 1) / (2 * k))])
}

test_that("maximin, and an infinite power, keep adding the farthest row", {
  withr::local_seed(1)
  x <- normal_rows(3001L, 3L)
  for (seeds in list(seed_centers(x, 9, "maximin"), seed_centers(x, 9, "kmeans++", Inf))) {
    gaps <- t(apply(squared_distances(x, seeds), 1L, cummin))
    expect_identical(row_numbers(x, seeds)[-1L], apply(gaps, 2L, which.max)[-9L])
  }
})

test_that("sorting takes the middles of runs by distance to some row", {
  withr::local_seed(1)
  x <- normal_rows(75L, 3L)
  rows <- row_numbers(x, seed_centers(x, 5, "sorting"))
  expect_true(any(apply(squared_distances(x, x), 2L, \(key) are_middles(rows, key))))
})

test_that("projection takes the middles of runs along the line from some row to its farthest", {
  withr::local_seed(1)
  x <- normal_rows(75L, 3L)
  rows <- row_numbers(x, seed_centers(x, 5, "projection"))
  lines <- x[apply(squared_distances(x, x), 2L, which.max), ] - x
  expect_true(any(apply(x %*% t(lines), 2L, \(key) are_middles(rows, key))))
})

test_that("density takes the largest products of density and distance to a denser row", {
  withr::local_seed(1)
  x <- blob_rows(200L, 2L, 5L)
  distances <- unname(as.matrix(dist(x)))
  density <- 1 / apply(distances, 1L, \(row) mean(sort(row)[1L + 1:20]))
  gap <- vapply(1:200, \(i) min(distances[i, density > density[i]], Inf), 1)
  expect_identical(row_numbers(x, seed_centers(x, 5, "density")), order(-density * gap)[1:5])
})

test_that("partition takes the means of a uniform random partition", {
  withr::local_seed(1)
  # A mean of rows of the identity matrix shows its members.
  means <- seed_centers(diag(600), 3, "partition")
  members <- means > 1e-9
  expect_identical(colSums(members), rep(1, 600))
  expect_equal(means, members / rowSums(members))
  expect_law(row(members)[members], rep(1 / 3, 3))
})

test_that("forgy takes the rows that sample.int() draws", {
  x <- withr::with_seed(1, normal_rows(50L, 2L))
  expect_identical(
    withr::with_seed(2, seed_centers(x, 4, "forgy")), withr::with_seed(2, x[sample.int(50L, 4L), ])
  )
})

test_that("k-means|| and Bradley-Fayyad end near the means of separate clusters", {
  withr::local_seed(1)
  label <- rep(1:3, 400L)
  x <- 20 * diag(3)[label, ] + normal_rows(1200L, 3L)
  ratios <- function(method) {
    replicate(30L, potential(x, seed_centers(x, 3, method))) / sum_of_squares(x, label)
  }
  # Rows as centres would double the sum of squares, and a missed cluster multiply it by 45.
  expect_lt(max(ratios("kmeans||")), 1.4)
  bradley <- ratios("bradley")
  expect_lt(min(bradley), 1.02)
  expect_lt(stats::median(bradley), 1.5)
  expect_lt(max(bradley), 10)
})

for (method in swiftmeans:::seed_methods) {
  test_that(paste(method, "gives k distinct, named centres, also from few distinct rows"), {
    withr::local_seed(1)
    x <- cbind(a = rep(c(1, 2, 4, 8), c(50, 3, 1, 1)), b = 7)
    for (k in 1:4) {
      seeds <- replicate(5L, seed_centers(x, k, method), simplify = FALSE)
      expect_identical(unique(lapply(seeds, dim)), list(c(k, 2L)))
      expect_identical(colnames(seeds[[1L]]), c("a", "b"))
      expect_identical(vapply(seeds, anyDuplicated, 1L), rep(0L, 5L))
      expect_true(all(vapply(seeds, \(s) all(s[, "a"] >= 1 & s[, "a"] <= 8 & s[, "b"] == 7), NA)))
    }
  })

  test_that(paste(method, "is what a fit grows from, under any threads and instruction set"), {
    x <- withr::with_seed(1, blob_rows(case_count(20011L), 6L, 9L))
    seeds <- \(threads) withr::with_seed(2, seed_centers(x, 9, method, threads = threads))
    expect_identical(unique(unname(under_each_instruction_set(\() seeds(2L)))), list(seeds(1L)))
    fit <- withr::with_seed(2, swiftmeans(x, 9, algorithm = "Lloyd", init = method))
    expect_identical(fit$cluster, swiftmeans(x, seeds(1L), algorithm = "Lloyd")$cluster)
  })
}

test_that("a function as init works in the data's units, once for each start", {
  x <- as.matrix(iris[1:4])
  seen <- list()
  first_rows <- function(x, k) {
    seen[[length(seen) + 1L]] <<- x
    x[seq_len(k), ]
  }
  fit <- swiftmeans(x, 3, nstart = 2, algorithm = "Lloyd", init = first_rows, scale = TRUE)
  expect_identical(seen, list(x, x))
  expect_identical(fit, swiftmeans(x, x[1:3, ], algorithm = "Lloyd", scale = TRUE))
  expect_error(swiftmeans(x, 3, init = \(x, k) x[1:2, ]), class = "swiftmeans_error_argument")
})

test_that("potential() is the weighted sum of powers of the distance to the nearest centre", {
  withr::local_seed(1)
  x <- normal_rows(1003L, 7L)
  centers <- normal_rows(19L, 7L)
  weights <- c(0, stats::runif(1002L))
  gaps <- sqrt(apply(squared_distances(x, centers), 1L, min))
  for (power in c(0, 0.5, 1, 2, 5)) {
    expect_equal(potential(x, centers, power), sum(gaps^power), tolerance = 1e-12)
    expect_equal(potential(x, centers, power, weights = weights), sum(weights * gaps^power))
  }
  scaled <- \(rows) t(t(rows) / apply(x, 2L, stats::sd))
  expect_equal(potential(x, centers, scale = TRUE), potential(scaled(x), scaled(centers)))
})
