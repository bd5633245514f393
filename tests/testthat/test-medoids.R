total_distance <- function(distances, medoids, weights = 1) {
  sum(weights * do.call(pmin, lapply(medoids, \(medoid) distances[, medoid])))
}

test_that("small problems reach the optimum of a full search", {
  withr::local_seed(1)
  for (case in 1:12) {
    metric <- c("euclidean", "manhattan")[1L + case %% 2L]
    k <- 1L + case %% 3L
    x <- matrix(rexp(17L * 3L), 17L)
    weights <- if (case > 6L) runif(17L) else rep(1, 17L)
    distances <- as.matrix(dist(x, metric))
    best <- min(utils::combn(17L, k, \(medoids) total_distance(distances, medoids, weights)))
    fit <- kmedoids(x, k, metric, weights = weights, nstart = 20)
    expect_equal(unname(fit$objective), best)
    expect_equal(total_distance(distances, fit$medoids, weights), best)
    expect_identical(unname(fit$centers), x[fit$medoids, , drop = FALSE])
    other <- kmedoids(dist(x, metric), k, weights = weights, nstart = 20)
    expect_equal(other$objective, fit$objective)
  }
})

test_that("no single swap improves one start, under any dissimilarity", {
  withr::local_seed(1)
  x <- matrix(runif(2L * 139L), ncol = 2L)
  for (input in list(x, as.dist(matrix(runif(139L^2), 139L)))) {
    distances <- as.matrix(if (is.matrix(input)) dist(input) else input)
    fit <- kmedoids(input, 6, nstart = 1)
    swapped <- \(out, row) total_distance(distances, replace(fit$medoids, out, row))
    expect_equal(min(outer(1:6, 1:139, Vectorize(swapped))), unname(fit$objective))
    expect_identical(fit$cluster, max.col(-distances[, fit$medoids], "first"))
    expect_equal(fit$tot.withinss, sum(distances[cbind(1:139, fit$medoids[fit$cluster])]^2))
    expect_never_rises(fit$history)
  }
})

test_that("the fit is that of cluster::pam, or better", {
  skip_if_not_installed("cluster")
  withr::local_seed(1)
  oracle <- cluster::pam(cluster::ruspini, 4)
  expect_setequal(kmedoids(cluster::ruspini, 4)$medoids, oracle$id.med)
  for (distances in list(dist(scale(quakes), "manhattan"), cluster::daisy(cluster::flower))) {
    mean <- kmedoids(distances, 5)$objective / attr(distances, "Size")
    expect_lte(mean, cluster::pam(distances, 5, pamonce = 5)$objective[["swap"]] * (1 + 1e-12))
  }
})

test_that("a sample comes near the fit of all rows, and sees a small far group", {
  withr::local_seed(1)
  x <- rbind(three_groups(4097L, 4L), matrix(rnorm(12L, 1e4), 3L))
  for (metric in c("euclidean", "manhattan")) {
    fit <- kmedoids(x, 4, metric)
    whole <- kmedoids(x, 4, metric, sample_size = Inf, nstart = 1)
    expect_identical(c(fit$sampled, whole$sampled), c(TRUE, FALSE))
    expect_identical(fit$size[4L], 3L)
    expect_equal(fit$objective, whole$objective, tolerance = 0.005)
    for (each in list(fit, whole)) {
      expect_identical(predict(each, x), each$cluster)
      expect_equal(sum(augment(each, x)$.distance), unname(each$objective))
    }
  }
  rare <- kmedoids(c(rep(0, 5000L), 1, 2), 3, sample_size = 1)
  expect_identical(c(rare$centers), c(0, 1, 2))
})

test_that("the seed fixes the fit, whatever the threads and instructions", {
  x <- three_groups(1001L, 5L)
  for (size in list(NULL, 300)) {
    fit_with <- function(threads, simd) {
      withr::local_envvar(SWIFTMEANS_SIMD = simd)
      withr::with_seed(1, kmedoids(x, 7, nstart = 3, sample_size = size, threads = threads))
    }
    fit <- fit_with(2L, "")
    for (simd in cpp_instruction_sets()) expect_identical(fit_with(1L, simd), fit)
  }
})

test_that("starts keep their order, weights are copies, and units do not matter", {
  x <- three_groups()
  weights <- rep_len(c(1, 3, 0, 2, 7), nrow(x))
  start <- x[c(2L, 1L, 9L), ]
  fit <- kmedoids(x, start, weights = weights, scale = TRUE)
  copies <- kmedoids(x[rep(seq_len(nrow(x)), weights), ], start, scale = TRUE)
  same <- c("centers", "objective", "weight", "withinss")
  expect_equal(fit[same], copies[same])
  expect_identical(unname(fit$centers), x[fit$medoids, ])
  expect_identical(order(fit$centers[, 1L]), c(2L, 1L, 3L))
  expect_identical(order(kmedoids(x, start, sample_size = 50)$centers[, 1L]), c(2L, 1L, 3L))
  distances <- dist(scale(x, FALSE, fit$scale))
  for (unit in c(1, 1e-300, 1e300)) {
    other <- kmedoids(distances * unit, c(2, 1, 9), weights = weights)
    expect_identical(other[c("medoids", "cluster")], fit[c("medoids", "cluster")])
    expect_equal(other$objective / unit, fit$objective)
  }
  poor <- x[c(1L, 4L, 7L), ]
  expect_warning(kmedoids(x, poor, iter.max = 1), class = "swiftmeans_warning_convergence")
})

test_that("the methods follow the fit's metric", {
  withr::local_seed(1)
  fit <- kmedoids(~ Ozone + Wind, 3, "manhattan", data = airquality, na.action = na.exclude)
  x <- as.matrix(airquality[c("Ozone", "Wind")])
  expect_identical(unname(fit$centers), unname(x[fit$medoids, ]))
  distances <- unname(apply(fit$centers, 1L, \(center) colSums(abs(t(x) - center))))
  expect_equal(unname(predict(fit, airquality, type = "distance")), distances)
  expect_identical(predict(fit, airquality), fit$cluster)
  expect_equal(sum(abs(residuals(fit, airquality)), na.rm = TRUE), glance(fit)$objective)
  expect_output(print(summary(fit)), "K-medoids (Manhattan): 116 rows", fixed = TRUE)
  expect_s3_class(ggplot2::ggplot_build(plot_clusters(fit, airquality))$data[[1L]], "data.frame")
  expect_warning(plot_clusters(fit, x, voronoi = TRUE), class = "swiftmeans_warning_ignored")
  expect_identical(match_clusters(fit, 4L - fit$cluster)$medoids, rev(fit$medoids))
})

test_that("a fit of a dist predicts from dissimilarities, and refuses what needs coordinates", {
  withr::local_seed(1)
  fit <- kmedoids(eurodist, 3)
  roads <- as.matrix(eurodist)
  for (new in list(eurodist, roads, roads[, fit$medoids])) {
    expect_identical(predict(fit, new), fit$cluster)
    expect_equal(unname(predict(fit, new, "distance")), unname(roads[, fit$medoids]))
  }
  expect_identical(unname(predict(fit, c(NA, 1, 2))), NA_integer_)
  expect_error(predict(fit, roads[, 1:2]), class = "swiftmeans_error_columns")
  expect_output(print(fit), "21 rows in 3 clusters")
  expect_output(print(summary(fit)), "spread")
  expect_named(tidy(fit), c("size", "withinss", "cluster"))
  expect_identical(glance(fit)$measure, "sum of distances")
  map <- cmdscale(eurodist)
  expect_equal(silhouette_widths(fit, map)[, "cluster"], fit$cluster)
  for (use in list(plot_clusters, plot_pairs, plot_silhouette, plot, augment, residuals)) {
    expect_error(use(fit, map), class = "swiftmeans_error_coordinates")
  }
  expect_error(plot(fit), class = "swiftmeans_error_coordinates")
  expect_error(fitted(fit), class = "swiftmeans_error_coordinates")
  expect_identical(fitted(fit, "classes"), fit$cluster)
})

test_that("a saved fit of a dist still works", {
  fit <- readRDS(test_path("fixtures", "dist-1.rds"))
  expect_identical(predict(fit, eurodist), fit$cluster)
  expect_identical(tidy(fit)$size, fit$size)
  expect_output(print(summary(fit)), "3 clusters")
})

test_that("bad dissimilarities and too few rows are refused", {
  spoilt <- \(value) replace(dist(1:5), 6L, value)
  expect_error(kmedoids(spoilt(NA), 2), "rows 2 and 4", class = "swiftmeans_error_missing")
  expect_error(kmedoids(spoilt(Inf), 2), class = "swiftmeans_error_infinite")
  expect_error(kmedoids(spoilt(-1), 2), class = "swiftmeans_error_data")
  expect_error(kmedoids(structure(dist(1:3), Size = 5L), 2), class = "swiftmeans_error_data")
  for (x in list(c(1, 1, 2), dist(c(1, 1, 2)), dist(1:2))) {
    expect_error(kmedoids(x, 3), class = "swiftmeans_error_too_few_rows")
  }
  expect_error(kmedoids(dist(1:5), c(1, 6)), class = "swiftmeans_error_argument")
  expect_warning(kmedoids(dist(1:5), 2, scale = TRUE), class = "swiftmeans_warning_ignored")
  expect_identical(kmedoids(dist(1), 1)$medoids, 1L)
  expect_identical(kmedoids(dist(1:3), 3)$medoids, 1:3)
})
