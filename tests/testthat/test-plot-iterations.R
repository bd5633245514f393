start <- iris[c(1, 6, 51), 3:4]

test_that("each panel is the fit of stats::kmeans after that many iterations", {
  x <- withr::with_seed(2, matrix(runif(600), ncol = 2))
  for (algorithm in c("Lloyd", "MacQueen", "Hartigan-Wong")) {
    plot <- expect_draws(plot_iterations(x, x[1:8, ], algorithm))
    centers <- drawn_layer(plot, "GeomTag")
    steps <- unique(plot$data$step)
    expect_gt(length(steps), 2L)
    for (panel in seq_along(steps)[-1]) {
      oracle <- suppressWarnings(stats::kmeans(x, x[1:8, ], steps[panel], algorithm = algorithm))
      labels <- plot$data$cluster[plot$data$step == steps[panel]]
      expect_identical(as.integer(labels), oracle$cluster)
      expect_equal(centers$x[centers$PANEL == panel], unname(oracle$centers[, 1]))
    }
    expect_identical(oracle$cluster, stats::kmeans(x, x[1:8, ], 100, algorithm = algorithm)$cluster)
    expect_match(levels(plot$data$panel)[panel], "converged")
  }
})

test_that("paths pass through the iterations between panels, and rings mark the rows that moved", {
  plot <- expect_draws(plot_iterations(iris[3:4], start, steps = c(4, 0), voronoi = TRUE))
  expect_identical(nrow(drawn_layer(plot, "GeomPath")), 3L * 5L)
  labels <- split(plot$data$cluster, plot$data$step)
  expect_identical(plot$data$moved, c(logical(150), labels[[1]] != labels[[2]]))
  expect_match(levels(plot$data$panel)[1], format(potential(iris[3:4], start), digits = 4))
  expect_false(any(grepl("converged", levels(plot$data$panel))))
})

test_that("a number of clusters starts where the next fit would", {
  withr::local_seed(3)
  plot <- plot_iterations(faithful, 4, steps = Inf, init = "kmeans++", scale = TRUE)
  fit <- swiftmeans(faithful, 4, algorithm = "Lloyd", init = "kmeans++", scale = TRUE)
  expect_identical(as.integer(plot$data$cluster), unname(fit$cluster))
})

test_that("formulas, weights, missing values and any number of columns work", {
  withr::local_seed(1)
  plot <- plot_iterations(
    ~ Ozone + Wind + Temp, 2,
    data = airquality, weights = Day, na.action = na.omit
  )
  expect_identical(unique(expect_draws(plot)$data$row), which(!is.na(airquality$Ozone)))
  expect_draws(plot_iterations(faithful$waiting, c(50, 55), steps = 0:1, voronoi = TRUE))
  expect_draws(plot_iterations(faithful, 1, steps = 0))
  expect_error(plot_iterations(iris[3:4], start, steps = -1), class = "swiftmeans_error_argument")
  expect_error(plot_iterations(c(1, 1, 2), 3), class = "swiftmeans_error_too_few_rows")
})

test_that("a view whose sides overflow is not held to scale", {
  x <- cbind(c(1.6, 1.7), c(0.5, 1.7)) * 1e308
  plot <- plot_iterations(x, -x[2L, , drop = FALSE], scale = TRUE)
  expect_null(plot$coordinates$ratio)
})
