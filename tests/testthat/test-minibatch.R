# Sculley's update, one row at a time, with the nearest centres cached for the batch.
sculley_step <- function(centers, seen, batch, weights = rep(1, nrow(batch))) {
  nearest <- apply(batch, 1L, \(row) which.min(colSums((t(centers) - row)^2)))
  for (i in seq_len(nrow(batch))) {
    j <- nearest[i]
    seen[j] <- seen[j] + weights[i]
    centers[j, ] <- centers[j, ] + weights[i] / seen[j] * (batch[i, ] - centers[j, ])
  }
  list(centers = centers, seen = seen)
}

test_that("batches of all rows follow the stated rule", {
  x <- three_groups()
  weights <- rep_len(c(1, 2.5, 4), nrow(x))
  state <- list(centers = x[c(1L, 4L, 7L), ], seen = numeric(3L))
  fit <- minibatch_kmeans(x, state$centers, batches = 5, weights = weights)
  for (t in 1:5) state <- sculley_step(state$centers, state$seen, x, weights * t^3)
  expect_equal(unname(fit$centers), state$centers)
  expect_identical(fit$iter, 5L)
  expect_identical(fit$seen, fit$weight)
})

test_that("partial_fit() is Sculley's update, down to single rows", {
  x <- three_groups(400L)
  for (first in list(minibatch_kmeans, swiftmeans)) {
    fit <- first(x[1:60, ], x[3:1, ])
    state <- list(centers = fit$centers, seen = fit$weight)
    for (rows in list(61:200, 201L, 202:203, 204:400)) {
      piece <- x[rows, , drop = FALSE]
      fit <- partial_fit(fit, piece, weights = rows %% 5 + 0.5)
      state <- sculley_step(state$centers, state$seen, piece, rows %% 5 + 0.5)
      expect_equal(fit[c("centers", "seen")], state)
      expect_identical(fit$cluster, predict(fit, piece))
      expect_equal(fit$tot.withinss, potential(piece, fit$centers, weights = rows %% 5 + 0.5))
    }
  }
})

test_that("partial_fit() keeps the formula and the scaling, and checks its rows", {
  withr::local_seed(1)
  formula <- ~ log(Ozone) + Wind
  fit <- minibatch_kmeans(formula, 3, data = airquality[1:70, ], scale = TRUE, na.action = na.omit)
  later <- airquality[71:153, 6:1]
  expect_error(partial_fit(fit, later), class = "swiftmeans_error_missing")
  more <- partial_fit(fit, later, weights = Day, na.action = na.omit)
  kept <- !is.na(later$Ozone)
  standard <- \(x) unname(t(t(x) / fit$scale))
  rows <- standard(cbind(log(later$Ozone), later$Wind)[kept, ])
  oracle <- sculley_step(standard(fit$centers), fit$seen, rows, later$Day[kept])
  expect_equal(standard(more$centers), oracle$centers)
  expect_identical(more[c("scale", "terms")], fit[c("scale", "terms")])
  expect_identical(more$cluster, predict(more, later))
  expect_identical(more$iter, fit$iter + 1L)

  one <- partial_fit(fit, later[1L, ])
  expect_identical(one$centers[-one$cluster, ], fit$centers[-one$cluster, ])
  expect_output(print(summary(one)), "1 row in 3 clusters")
  expect_error(partial_fit(fit, later[0L, ]), class = "swiftmeans_error_data")
  expect_error(partial_fit(fit, later["Wind"]), class = "swiftmeans_error")
  expect_error(partial_fit(fit), class = "swiftmeans_error_argument")
  expect_error(partial_fit(kmeans(faithful, 2), faithful), class = "swiftmeans_error_argument")
})

test_that("random batches come close to the optimum, also on sorted and weighted rows", {
  withr::local_seed(1)
  x <- as.matrix(simulate_r15(30000)[1:2])
  weights <- ifelse(x[, 1L] > 0, 4, 1) * stats::rexp(nrow(x))
  for (w in list(NULL, weights)) {
    best <- swiftmeans(x, 15, weights = w)$tot.withinss
    expect_lt(minibatch_kmeans(x, 15, weights = w)$tot.withinss, 1.01 * best)
  }
  center <- minibatch_kmeans(x, 1, weights = weights)$centers[1L, ]
  expect_lt(max(abs(center - colSums(x * weights) / sum(weights))), 0.1)
})

test_that("every centre gets a row, and fine structure survives a huge range", {
  withr::local_seed(1)
  x <- three_groups(5000L)
  expect_gt(min(minibatch_kmeans(x, rbind(x[1L, ], 1e3, 2e3))$size), 0L)
  rare <- c(numeric(20000L), 1, 2, 3)
  expect_identical(minibatch_kmeans(rare, 4)$size, c(20000L, 1L, 1L, 1L))
  far <- rbind(x, x + 1e10)
  start <- far[c(1:3, 5001:5003), ]
  expect_lt(minibatch_kmeans(far, start)$tot.withinss, 1.01 * swiftmeans(far, start)$tot.withinss)
})

test_that("minibatch_kmeans() checks its own arguments", {
  x <- three_groups()
  expect_error(minibatch_kmeans(x, 2, batch_size = 0), class = "swiftmeans_error_argument")
  expect_error(minibatch_kmeans(x, 2, batches = 1.5), class = "swiftmeans_error_argument")
  expect_warning(minibatch_kmeans(x, x[1:2, ], nstart = 2), class = "swiftmeans_warning_ignored")
})
