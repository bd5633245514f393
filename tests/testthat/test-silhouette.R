skip_if_not_installed("cluster")

test_that("the result is cluster::silhouette()'s, whether or not far clusters are skipped", {
  shapes <- expand.grid(n = c(33L, 701L), d = c(1L, 2L, 37L), k = c(2L, 19L), apart = c(0.3, 20))
  for (shape in split(shapes, seq_len(nrow(shapes)))) {
    data <- do.call(scattered_groups, shape)
    expected <- cluster::silhouette(data$label, dist(data$x))
    found <- silhouette_widths(data$label, data$x)
    attr(expected, "call") <- attr(found, "call")
    expect_equal(found, expected, tolerance = 1e-12)
  }
})

test_that("a near mean does not make a wide cluster the neighbour", {
  angle <- seq(0, 2 * pi, length.out = 65L)[-1L]
  ring <- cbind(cos(angle), sin(angle))
  x <- rbind(0.1 * ring, 50 * ring, 0.1 * ring + 5)
  found <- silhouette_widths(rep(1:3, each = 64L), x)
  expect_equal(found[1:64, "neighbor"], rep(3, 64L))
  expect_equal(found[, "sil_width"], peer_widths(rep(1:3, each = 64L), x))
})

test_that("lone rows, equal rows and gaps in the labels are as in cluster", {
  x <- c(1, 1, 1, 1, 4, 9, 9.5)
  label <- c(2, 2, 5, 5, 7, 9, 9)
  expected <- cluster::silhouette(label, dist(x))
  found <- silhouette_widths(label, x)
  attr(expected, "call") <- attr(found, "call")
  expect_equal(found, expected)
  expect_equal(silhouette_widths(1:3, c(1, 2, 4))[, "sil_width"], c(0, 0, 0))
})

test_that("huge, tiny and far-off values lose nothing", {
  data <- scattered_groups(100L, 3L, 4L, 5)
  x <- round(data$x * 64)
  expected <- peer_widths(data$label, x)
  for (changed in list(x * 1e200, x * 1e-200, x + 2^45)) {
    expect_equal(silhouette_widths(data$label, changed)[, "sil_width"], expected, tolerance = 1e-12)
  }
})

test_that("a fit's formula and scaling apply, and incomplete rows are left out", {
  withr::local_seed(1L)
  fit <- swiftmeans(~ log(Ozone) + Wind, 3L, data = airquality, scale = TRUE, na.action = na.omit)
  kept <- which(!is.na(airquality$Ozone))
  x <- scale(cbind(log(airquality$Ozone), airquality$Wind)[kept, ])
  found <- silhouette_widths(fit, airquality)
  expect_equal(found[, "sil_width"], setNames(peer_widths(fit$cluster[kept], x), kept))
  expect_equal(summary(found)$avg.width, mean(found[, "sil_width"]))
})

test_that("rows in another order, and other rows, take the fit's labels", {
  withr::local_seed(1L)
  fit <- swiftmeans(USArrests, 3L)
  expected <- silhouette_widths(fit, USArrests)[, ]
  expect_equal(silhouette_widths(fit, USArrests[50:1, 4:1])[, ], expected[50:1, ])
  expect_equal(
    unname(silhouette_widths(fit, USArrests[1:20, ])[, "sil_width"]),
    peer_widths(fit$cluster[1:20], USArrests[1:20, ])
  )
})

test_that("a stats::kmeans() fit is taken, and other data are noticed", {
  withr::local_seed(1L)
  x <- scale(iris[1:4])
  fit <- kmeans(x, 3L)
  expect_equal(expect_silent(silhouette_widths(fit, x))[, 3L], peer_widths(fit$cluster, x))
  expect_warning(silhouette_widths(fit, iris), class = "swiftmeans_warning_mismatch")
  expect_error(silhouette_widths(fit, x[-1L, ]), "150, not 149", class = "swiftmeans_error_data")
})

test_that("trimmed rows are left out, but a plain label 0 is a cluster", {
  x <- as.matrix(iris[1:4])
  fit <- withr::with_seed(1L, trimmed_kmeans(x, 3L, trim = 0.1))
  kept <- which(fit$cluster > 0L)
  expected <- setNames(peer_widths(fit$cluster[kept], x[kept, ]), kept)
  expect_equal(silhouette_widths(fit, x)[, 3L], expected)
  expect_equal(silhouette_widths(mtcars$am, mtcars$wt)[, 3L], peer_widths(mtcars$am, mtcars$wt))
})

test_that("a whole weight counts as copies, and equal shares as none", {
  data <- scattered_groups(90L, 2L, 4L, 3)
  weights <- rep(0:2, 30L)
  copies <- rep(1:90, weights)
  expect_equal(
    unname(silhouette_widths(data$label, data$x, weights = weights)[, 3L]),
    peer_widths(data$label[copies], data$x[copies, ])[!duplicated(copies)]
  )
  expect_equal(
    silhouette_widths(data$label, data$x, weights = rep(1 / 90, 90L))[, 3L],
    peer_widths(data$label, data$x)
  )
})

test_that("threads and instruction sets change no bit", {
  data <- scattered_groups(1501L, 5L, 7L, 2)
  expect_same_on_every_engine(\(threads) silhouette_widths(data$label, data$x, threads = threads))
})

test_that("bad input gets a classed error", {
  fit <- withr::with_seed(1L, swiftmeans(iris[1:4], 3L))
  expect_error(silhouette_widths(fit), "keeps no copy", class = "swiftmeans_error_argument")
  expect_error(silhouette_widths(fit, iris[1:3]), class = "swiftmeans_error_columns")
  expect_error(silhouette_widths(rep(1, 3), 1:3), "only one", class = "swiftmeans_error_argument")
  expect_error(silhouette_widths(list(), 1:3), class = "swiftmeans_error_argument")
  expect_error(silhouette_widths(c(1, 1.5, 2), 1:3), class = "swiftmeans_error_argument")
  expect_error(silhouette_widths(rep(NA, 3L), 1:3), class = "swiftmeans_error_data")
  expect_error(silhouette_widths(1:3, c(1, Inf, 2)), class = "swiftmeans_error_infinite")
  expect_error(silhouette_widths(1:3, dist(1:3)), class = "swiftmeans_error_data")
})
