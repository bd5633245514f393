flowers <- seeded_fit(iris[1:4], 3)

test_that("each panel of the pairs has its two variables", {
  plot <- expect_draws(plot_pairs(flowers, iris, choose.vars = c(4, 1, 2)))
  panel <- plot$data[plot$data$across == 1 & plot$data$down == 3, ]
  expect_identical(list(panel$x, panel$y), list(iris$Petal.Width, iris$Sepal.Width))
  expect_identical(as.integer(panel$cluster), flowers$cluster)
  expect_identical(nrow(plot$data), 6L * 150L)
  expect_draws(plot_pairs(seeded_fit(iris[3], 3), iris))
})

test_that("of many variables, the pairs show those that part the clusters", {
  x <- withr::with_seed(1, matrix(rnorm(900), ncol = 9))
  x[1:50, 4:9] <- x[1:50, 4:9] + 10
  plot <- plot_pairs(seeded_fit(x, 2), x)
  expect_setequal(plot$data$x, x[, 4:9])
  expect_match(plot$labels$caption, "6 of 9 variables")
})

test_that("centres are drawn in standard deviations of the data", {
  for (scale in c(TRUE, FALSE)) {
    fit <- seeded_fit(USArrests, 4, scale = scale)
    plot <- expect_draws(plot_centers(fit, if (scale) "heatmap" else "profile"))
    expect_equal(plot$data$value, c(rowsum(base::scale(USArrests), fit$cluster) / fit$size))
    expect_identical(plot$data$center, c(fit$centers))
  }
  plot <- plot_centers(fit, stand = FALSE, choose.vars = "Rape")
  expect_identical(plot$data$value, unname(fit$centers[, 4]))
})

test_that("centres draw with constant columns, one cluster, many clusters and a plain fit", {
  x <- cbind(iris[1:2], flag = 0.1)
  plain <- withr::with_seed(1, stats::kmeans(x, 3))
  expect_identical(plot_centers(plain)$data$value[7:9], c(0, 0, 0))
  for (fit in list(plain, seeded_fit(x, 1), seeded_fit(iris[1], 11))) {
    expect_draws(plot_centers(fit))
    expect_draws(plot_centers(fit, "profile"))
  }
})

test_that("the silhouette has the widths of cluster::silhouette(), sorted within clusters", {
  skip_if_not_installed("cluster")
  fit <- seeded_fit(~ ., 4, data = USArrests, scale = TRUE)
  oracle <- cluster::silhouette(fit$cluster, stats::dist(scale(USArrests)))
  widths <- unname(oracle[order(oracle[, 1], -oracle[, 3]), 3])
  plot <- expect_draws(plot_silhouette(fit, USArrests))
  expect_equal(plot$data$width, widths)
  expect_equal(plot_silhouette(oracle)$data$width, widths)
  expect_match(plot$labels$subtitle, sprintf("%.2f", mean(widths)), fixed = TRUE)
  expect_match(plot_silhouette(flowers, iris, max.points = 60)$labels$caption, "Thinned")
  expect_error(plot_silhouette(seeded_fit(faithful, 1), faithful), class = "swiftmeans_error_data")
})

test_that("trimmed rows are crosses outside the outlines, and have no silhouette", {
  x <- rbind(faithful, c(30, 300), c(-30, 0))
  fit <- withr::with_seed(1, trimmed_kmeans(x, 2, trim = 0.02))
  plot <- expect_draws(plot_clusters(fit, x))
  expect_identical(plot$data$cluster == "trimmed", unname(fit$cluster == 0L))
  expect_lt(max(drawn_layer(plot, "GeomPolygon")$x), 6)
  expect_identical(nrow(expect_draws(plot_silhouette(fit, x))$data), sum(fit$size))
  expect_draws(plot_pairs(fit, x))
  expect_draws(plot_centers(fit))
})

test_that("the plot of a choice marks each criterion's pick", {
  choice <- withr::with_seed(1, choose_k(iris[1:4], 1:5, method = "gap"))
  plot <- expect_draws(ggplot2::autoplot(choice))
  picked <- plot$data[plot$data$picked, ]
  expect_identical(stats::setNames(picked$k, picked$criterion), choice$picks[!is.na(choice$picks)])
  expect_identical(plot$data$se[plot$data$criterion == "gap"], choice$table$gap_se)
  expect_identical(ggplot2::autoplot(choice, criteria = "elbow")$data$value, choice$table$wss)
  expect_draws(ggplot2::autoplot(withr::with_seed(1, choose_k(faithful, 1:2))))
  expect_error(plot(choice, criteria = "bic"), class = "swiftmeans_error_argument")
})

test_that("plot() draws, autoplot() does not, and errors show the user's call", {
  withr::local_pdf(NULL)
  expect_identical(ggplot2::autoplot(flowers)$data, plot_centers(flowers)$data)
  widths <- ggplot2::autoplot(flowers, iris, which = "silhouette")
  expect_identical(widths$data, plot_silhouette(flowers, iris)$data)
  expect_length(grid::grid.ls(print = FALSE)$name, 0L)
  expect_identical(expect_invisible(plot(flowers, iris))$data, plot_clusters(flowers, iris)$data)
  expect_gt(length(grid::grid.ls(print = FALSE)$name), 0L)
  error <- expect_error(plot(flowers, data = iris, axes = 0), class = "swiftmeans_error_argument")
  expect_identical(error$call, quote(plot(flowers, data = iris, axes = 0)))
})

test_that("no plot touches the random stream", {
  withr::local_seed(1)
  before <- .Random.seed
  expect_draws(plot_clusters(flowers, iris, choose.vars = 1, geom = "text", max.points = 50))
  expect_draws(plot_pairs(flowers, iris, choose.vars = 1:2, max.points = 50))
  expect_draws(plot_silhouette(flowers, iris, max.points = 50))
  expect_draws(plot_iterations(faithful, 2, steps = 1))
  expect_identical(.Random.seed, before)
})

test_that("loading the package does not load ggplot2", {
  skip_if_not_installed("callr")
  loaded <- callr::r(\() {
    loadNamespace("swiftmeans")
    isNamespaceLoaded("ggplot2")
  })
  expect_false(loaded)
})
