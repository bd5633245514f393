flowers <- seeded_fit(iris[1:4], 3)

test_that("constant columns, one column, tiny clusters and spare columns draw every row", {
  x <- cbind(iris[1:4], flag = 1)
  y <- data.frame(a = c(1, 2, 3, 2, 1, 20, 21, 50), b = c(1, 3, 2, 2, 2, 20, 22, 1))
  cases <- list(list(x, x), list(x[4:5], x[4:5]), list(iris[3], iris[3]), list(iris[1:4], iris))
  for (case in cases) {
    plot <- expect_draws(plot_clusters(seeded_fit(case[[1]], 3), case[[2]]))
    points <- drawn_layer(plot, "GeomPoint")
    expect_identical(sum(is.finite(points$x + points$y)), 150L)
  }
  plot <- expect_draws(plot_clusters(seeded_fit(y, 3), y))
  expect_identical(drawn_layer(plot, "GeomPoint")$x, y$a)
  outlines <- drawn_layer(plot, "GeomPolygon")
  expect_setequal(paste(outlines$x, outlines$y), c("1 1", "1 2", "2 3", "3 2"))
})

test_that("many rows, many clusters and odd names keep their names and units", {
  withr::local_seed(1)
  x <- stats::setNames(data.frame(runif(2e4, 0, 500), runif(2e4, 0, 500)), c("spend (EUR)", "a-b"))
  plot <- expect_draws(plot_clusters(swiftmeans(x, 30, effort = 0), x))
  points <- drawn_layer(plot, "GeomPoint")
  expect_identical(c(plot$labels$x, plot$labels$y), names(x))
  expect_identical(list(points$x, points$y), unname(as.list(x)))
  expect_length(unique(points$colour), 30L)
  expect_identical(drawn_layer(plot, "GeomTag")$label, as.character(1:30))
  expect_null(plot$labels$caption)
})

test_that("components are those of prcomp(), in the space of the fit", {
  expect_components <- function(plot, x, scale, axes = 1:2) {
    oracle <- stats::prcomp(x, scale. = scale)
    expect_equal(abs(cbind(plot$data$x, plot$data$y)), abs(unname(oracle$x[, axes])))
    shares <- 100 * oracle$sdev[axes]^2 / sum(oracle$sdev^2)
    titles <- sprintf("PC%d (%.1f%% of variance)", axes, shares)
    expect_identical(c(plot$labels$x, plot$labels$y), titles)
  }
  expect_components(plot_clusters(flowers, iris), iris[1:4], FALSE)
  plot <- plot_clusters(flowers, iris, stand = TRUE, axes = c(3, 1))
  expect_components(plot, iris[1:4], TRUE, c(3, 1))
  plot <- plot_clusters(seeded_fit(USArrests, 4, scale = TRUE), USArrests)
  expect_components(plot, USArrests, TRUE)
  wide <- t(as.matrix(USArrests))
  expect_components(plot_clusters(seeded_fit(wide, 2), wide), wide, FALSE)
  plot <- plot_clusters(flowers, iris)
  means <- as.vector(tapply(plot$data$x, flowers$cluster, mean))
  expect_equal(drawn_layer(plot, "GeomTag")$x, means)
})

test_that("formula fits are drawn in their terms, and incomplete rows are counted", {
  fit <- seeded_fit(~ log(Ozone) + Temp, 3, data = airquality, scale = TRUE, na.action = na.omit)
  plot <- expect_draws(plot_clusters(fit, airquality))
  complete <- which(!is.na(airquality$Ozone))
  expect_identical(plot$data$row, complete)
  expect_identical(plot$data$x, log(airquality$Ozone[complete]))
  expect_identical(as.integer(plot$data$cluster), unname(fit$cluster[complete]))
  expect_match(plot$labels$caption, "37 rows have no cluster")
})

test_that("labels follow their rows when the data are new or reordered", {
  for (rows in list(150:1, c(1, 51), 7)) {
    plot <- expect_draws(plot_clusters(flowers, iris[rows, 5:1]))
    expect_identical(as.integer(plot$data$cluster), flowers$cluster[rows])
  }
})

test_that("a stats::kmeans fit keeps its labels, even unconverged or made from scale(x)", {
  early <- suppressWarnings(stats::kmeans(iris[1:4], iris[1:3, 1:4], 1, algorithm = "Lloyd"))
  expect_identical(as.integer(plot_clusters(early, iris)$data$cluster), early$cluster)
  scaled <- withr::with_seed(1, stats::kmeans(scale(USArrests), 4))
  expect_equal(plot_clusters(scaled, USArrests)$data, plot_clusters(scaled, scale(USArrests))$data)
})

test_that("thinning keeps small clusters, says so, and leaves the outlines whole", {
  x <- withr::with_seed(1, rbind(matrix(rnorm(2e4), ncol = 2), 50 + matrix(rnorm(10), ncol = 2)))
  plot <- plot_clusters(seeded_fit(x, 2), x, max.points = 200)
  expect_identical(as.vector(table(plot$data$cluster))[1:2], c(195L, 5L))
  expect_identical(plot$data$x, x[plot$data$row, 1])
  expect_match(plot$labels$caption, "Thinned: 200 of 10,005 rows are drawn.")
  expect_identical(range(drawn_layer(plot, "GeomPolygon")$x), range(x[, 1]))
})

test_that("thinning does not fall in step with periodic rows", {
  picks <- spread_sample(1e5, 1000)
  expect_length(unique(picks), 1000L)
  expect_true(all(abs(tabulate(picks %% 4 + 1) - 250) < 15))
})

test_that("a histogram counts every row of every cluster", {
  fit <- seeded_fit(iris[3], 3)
  bars <- drawn_layer(plot_clusters(fit, iris, max.points = 10), "GeomRect")
  expect_equal(as.vector(tapply(bars$ymax - bars$ymin, bars$group, sum)), fit$size)
})

test_that("ellipses lie at the normal quantile of the Mahalanobis distance", {
  fit <- seeded_fit(faithful, 2)
  plot <- plot_clusters(fit, faithful, ellipse.type = "norm", ellipse.level = 0.9)
  ring <- drawn_layer(plot, "GeomPolygon")
  rows <- faithful[fit$cluster == 2, ]
  squares <- stats::mahalanobis(ring[ring$group == 2, c("x", "y")], colMeans(rows), cov(rows))
  expect_equal(range(squares), rep(stats::qchisq(0.9, 2), 2))
})

test_that("Voronoi cells tile the panel, and their corners are nearest to their own centres", {
  fit <- seeded_fit(faithful, 12, scale = TRUE)
  cells <- drawn_layer(expect_draws(plot_clusters(fit, faithful, voronoi = TRUE)), "GeomPolygon")
  distances <- predict(fit, cbind(cells$x, cells$y), "distance")
  expect_equal(distances[cbind(seq_len(nrow(cells)), cells$group)], apply(distances, 1, min))
  area <- \(p) abs(sum(p$x * c(p$y[-1], p$y[1]) - p$y * c(p$x[-1], p$x[1]))) / 2
  panel <- diff(range(cells$x)) * diff(range(cells$y))
  expect_equal(sum(vapply(split(cells, cells$group), area, 0)), panel)
  expect_warning(plot_clusters(flowers, iris, voronoi = TRUE), class = "swiftmeans_warning_ignored")
})

test_that("seeds are matched by name", {
  seeds <- iris[c(1, 51, 101), 4:3]
  plot <- plot_clusters(seeded_fit(iris[3:4], seeds), iris, seeds = seeds, geom = "text")
  expect_identical(drawn_layer(expect_draws(plot), "GeomPoint")$x, seeds$Petal.Length)
})

test_that("tags never overlap, and stay inside the panel", {
  tags <- withr::with_seed(1, data.frame(x = rnorm(80, 100, 25), y = rnorm(80, 100, 25)))
  tags <- cbind(tags, badge = 1:80 <= 20, half_width = rep(c(6, 15), c(20, 60)), half_height = 6)
  placed <- stats::na.omit(place_tags(tags, c(200, 200)))
  expect_identical(sum(placed$badge), 20L)
  expect_gt(nrow(placed), 30L)
  apart <- \(at, half) as.matrix(stats::dist(at)) >= outer(half, half, "+") - 1e-9
  clear <- apart(placed$at_x, placed$half_width) | apart(placed$at_y, placed$half_height)
  expect_true(all(clear[upper.tri(clear)]))
  expect_true(all(abs(placed$at_x - 100) + placed$half_width <= 100))
})

test_that("degenerate data draw", {
  x <- as.matrix(iris[1:4])
  cases <- list(x * 1e150, x * 1e-150, x[, c(1, 1, 1)], x[, c(1, 1)], unname(x[, 1:2]), x[, 1])
  for (data in cases) {
    expect_draws(plot_clusters(seeded_fit(data, 3), data, ellipse.type = "norm"))
  }
  expect_draws(plot_clusters(seeded_fit(matrix(5, 4, 3), 1), matrix(5, 4, 3), voronoi = TRUE))
})

test_that("users can add layers, scales, coordinates and themes", {
  expect_draws(
    plot_clusters(flowers, iris, choose.vars = 1:2) + ggplot2::geom_rug() +
      ggplot2::coord_cartesian(xlim = c(5, 6)) + ggplot2::theme_void()
  )
  colours <- c("red", "green", "blue")
  scale <- ggplot2::scale_colour_manual(values = colours)
  plot <- suppressMessages(plot_clusters(flowers, iris) + scale)
  expect_setequal(drawn_layer(plot, "GeomPolygon")$fill, colours)
})

test_that("bad input is named", {
  bad <- list(
    list(axes = c(1, 5)), list(axes = c(1, 1)), list(geom = "bar"), list(ellipse.level = 1),
    list(max.points = 0), list(choose.vars = 9), list(voronoi = NA), list(colour = 1)
  )
  for (arguments in bad) {
    expect_error(
      do.call("plot_clusters", c(alist(flowers, iris), arguments)), names(arguments),
      class = "swiftmeans_error_argument"
    )
  }
  expect_error(plot_clusters(flowers), "no copy", class = "swiftmeans_error_argument")
  expect_error(plot_clusters(iris, flowers), class = "swiftmeans_error_argument")
  expect_error(plot_clusters(flowers, iris[1:3]), class = "swiftmeans_error_columns")
  expect_error(plot_clusters(flowers, iris[0, ]), class = "swiftmeans_error_data")
  expect_error(plot_clusters(flowers, iris[1:4] / 0), class = "swiftmeans_error_infinite")
})

test_that("standardised columns are drawn alike at any size", {
  x <- as.matrix(iris[1:4]) * 10
  points <- function(x) {
    fit <- swiftmeans(x, x[c(1, 51, 101), ], scale = TRUE)
    ggplot2::layer_scales(plot_clusters(fit, x))$x$range$range
  }
  expect_equal(points(x * 2^-1040), points(x), tolerance = 1e-6)
})
