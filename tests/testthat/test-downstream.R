# Other packages, run on our fits.

blobs <- withr::with_seed(1, {
  12 * cbind(a = c(0, 1, 0), b = c(0, 0, 1))[rep(1:3, each = 20), ] + rnorm(120)
})
our_fit <- swiftmeans(blobs, blobs[c(1, 21, 41), ], algorithm = "Hartigan-Wong")
their_fit <- stats::kmeans(blobs, blobs[c(1, 21, 41), ])

test_that("broom's tidiers give what they give for stats::kmeans", {
  skip_if_not_installed("broom")
  expect_equal(broom::tidy(our_fit), broom::tidy(their_fit))
  expect_equal(broom::glance(our_fit), broom::glance(their_fit))
  expect_equal(broom::augment(our_fit, blobs)[1:3], broom::augment(their_fit, blobs))
})

test_that("factoextra draws a fit and chooses k", {
  skip_if_not_installed("factoextra")
  withr::local_seed(1)
  withr::local_pdf(NULL)
  drawn <- \(fit) suppressWarnings(ggplot2::layer_data(factoextra::fviz_cluster(fit, data = blobs)))
  expect_equal(drawn(our_fit), drawn(their_fit))
  curve <- function(method) {
    suppressWarnings(factoextra::fviz_nbclust(blobs, swiftmeans, method, k.max = 5))$data$y
  }
  expect_equal(curve("wss")[c(1, 3)], c(our_fit$totss, our_fit$tot.withinss))
  expect_identical(which.max(curve("silhouette")), 3L)
})

test_that("cluster finds the gap and the silhouette", {
  skip_if_not_installed("cluster")
  gap <- withr::with_seed(1, cluster::clusGap(blobs, swiftmeans, 5, B = 10, verbose = FALSE))
  expect_identical(cluster::maxSE(gap$Tab[, "gap"], gap$Tab[, "SE.sim"]), 3L)
  widths <- \(fit) cluster::silhouette(fit$cluster, dist(blobs))[, "sil_width"]
  expect_identical(widths(our_fit), widths(their_fit))
})

test_that("clue predicts with the fit's formula and scaling", {
  skip_if_not_installed("clue")
  expect_identical(clue::cl_predict(our_fit, blobs), clue::cl_predict(their_fit, blobs))
  fit <- swiftmeans(~ log(Assault) + UrbanPop, 3, data = USArrests, scale = TRUE)
  expect_identical(unclass(clue::cl_predict(fit, USArrests)), fit$cluster)
  expect_identical(unclass(clue::cl_predict(fit)), fit$cluster)
  memberships <- clue::cl_predict(fit, USArrests[2, ], "memberships")
  expect_s3_class(memberships, "cl_membership")
  expect_equal(memberships["Alaska", as.character(fit$cluster[[2]])], 1)
  expect_identical(is.na(unclass(clue::cl_predict(our_fit, rbind(1:2, NA)))), c(FALSE, TRUE))
  expect_equal(c(clue::cl_agreement(our_fit, their_fit)), 1)
})

test_that("fpc::clusterboot() tells real clusters from spurious ones", {
  skip_if_not_installed("fpc")
  boot <- function(k) {
    withr::with_seed(1, fpc::clusterboot(
      blobs, B = 10, clustermethod = swiftmeans_cbi, k = k, scale = TRUE, count = FALSE
    ))
  }
  real <- boot(3)
  expect_identical(real$bootmean, c(1, 1, 1))
  expect_equal(real$result$result$scale, apply(blobs, 2, sd))
  expect_lt(min(boot(6)$bootmean), 0.9)
})

test_that("tidyclust fits, predicts and measures with our engine", {
  skip_if_not_installed("tidyclust", "0.3.0")
  x <- as.data.frame(blobs[60:1, ])
  spec <- tidyclust::k_means(num_clusters = 3)
  fit <- tidyclust::fit(tidyclust::set_engine(spec, "swiftmeans"), ~., data = x)
  oracle <- withr::with_seed(1, {
    tidyclust::fit(tidyclust::set_engine(spec, "stats", nstart = 20), ~., data = x)
  })
  expect_s3_class(fit$fit, "swiftmeans")
  views <- list(
    tidyclust::extract_centroids, tidyclust::extract_cluster_assignment, tidyclust::sse_within,
    tidyclust::sse_ratio, \(fit) predict(fit, x[c(60, 1), 2:1]),
    \(fit) predict(fit, x, prefix = "C"), \(fit) predict(fit, x, labels = c("p", "q", "r"))
  )
  for (view in views) expect_equal(view(fit), view(oracle), ignore_attr = "names")
  scaled <- tidyclust::fit_xy(tidyclust::set_engine(spec, "swiftmeans", scale = TRUE), USArrests)
  expect_identical(as.integer(predict(scaled, USArrests)[[1]]), unname(scaled$fit$cluster))
})

test_that("the engine is registered when tidyclust was loaded first", {
  skip_if_not_installed("tidyclust", "0.3.0")
  skip_on_cran()
  engines <- in_new_process(function() {
    loadNamespace("tidyclust")
    loadNamespace("swiftmeans")
    unloadNamespace("swiftmeans")
    loadNamespace("swiftmeans")
    modelenv::get_from_env("k_means")$engine
  })
  expect_identical(sum(engines == "swiftmeans"), 1L)
})

test_that("the names of tidyclust's clusters must be text", {
  fit <- swiftmeans(1:4, 1)
  expect_error(tidyclust_predict(fit, 1, prefix = mean), class = "swiftmeans_error_argument")
  expect_error(tidyclust_predict(fit, 1, labels = mean), class = "swiftmeans_error_argument")
})
