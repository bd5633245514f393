test_that("the elbow never rises, and its numbers are data", {
  skip_if_not_installed("cluster")
  choices <- lapply(1:50, \(seed) withr::with_seed(seed, choose_k(cluster::ruspini, k = 1:10)))
  wss <- vapply(choices, \(choice) choice$table$wss, numeric(10L))
  expect_true(all(diff(wss) < 0))
  expect_lt(max(abs(wss[1:4, ] - c(244373.87, 89337.83, 51063.48, 12881.05))), 0.01)
  expect_setequal(vapply(choices, \(choice) choice$picks[["silhouette"]], 0L), 4L)
  expect_identical(choices[[1L]]$table$silhouette[1L], NA_real_)
  expect_identical(choices[[1L]]$k, 4L)
  expect_length(choices[[1L]]$notes, 0L)
})

test_that("the curve falls without a search, over gaps in k, and down to a cluster a row", {
  withr::local_seed(1L)
  x <- matrix(rcauchy(120L), 60L)
  for (k in list(1:60, c(2L, 3L, 9L, 40L, 41L))) {
    expect_true(all(diff(choose_k(x, k, effort = 0)$table$wss) < 0))
  }
})

test_that("100,000 rows need no distance matrix, and the sample is declared", {
  skip_on_cran()
  withr::local_seed(1L)
  x <- matrix(rnorm(4e5), ncol = 4) + 8 * diag(4)[rep(1:4, each = 25000), ]
  choice <- choose_k(x, k = 1:10)
  expect_identical(choice$k, 4L)
  expect_identical(choice$fit$size, rep(25000L, 4L))
  expect_identical(choice$sample_size, 10000L)
  expect_named(choice$notes, "sampled")
  expect_output(print(choice), "sample of 10000 of the 100000 rows")
})

test_that("100,000 rows take under 500 MB more", {
  skip_on_cran()
  skip_if_not_installed("callr")
  skip_if_not(file.exists("/proc/self/status"))
  growth <- callr::r(function() {
    kilobytes <- function(field) {
      as.double(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
    }
    set.seed(1)
    x <- matrix(stats::rnorm(4e5), ncol = 4) + 8 * diag(4)[rep(1:4, each = 25000), ]
    before <- kilobytes("^VmRSS")
    swiftmeans::choose_k(x, k = 1:10, effort = 0.1, threads = 2L)
    kilobytes("^VmHWM") - before
  })
  expect_lt(growth / 1024, 500)
})

test_that("the table scores the fits that `centers` gives back", {
  skip_if_not_installed("cluster")
  withr::local_seed(1L)
  x <- scale(USArrests)
  choice <- choose_k(USArrests, 2:7, scale = TRUE)
  for (row in split(choice$table, choice$table$k)) {
    fit <- swiftmeans(USArrests, choice$centers[[as.character(row$k)]], scale = TRUE)
    expect_equal(row$wss, fit$tot.withinss)
    expect_equal(row$silhouette, mean(peer_widths(fit$cluster, x)))
    expect_equal(row$calinski_harabasz, fit$betweenss / (row$k - 1) / (row$wss / (50 - row$k)))
    expect_equal(row$davies_bouldin, davies_bouldin_by_definition(fit$cluster, x))
  }
  fields <- c("cluster", "centers", "withinss", "size", "scale", "ifault")
  expect_equal(choice$fit[fields], swiftmeans(USArrests, choice$k, scale = TRUE)[fields])
})

test_that("one column is solved exactly at every k", {
  withr::local_seed(1L)
  least <- \(k) swiftmeans(faithful$eruptions, k)$tot.withinss
  expect_equal(choose_k(faithful$eruptions)$table$wss, vapply(1:10, least, 0))
})

test_that("a sample's silhouette is near the whole's, with or without weights", {
  withr::local_seed(1L)
  data <- scattered_groups(3000L, 2L, 4L, 6)
  for (weights in list(NULL, ifelse(data$label == 1L, 30, 1))) {
    table <- \(size) choose_k(data$x, 2:4, sample_size = size, weights = weights)$table
    whole <- table(Inf)
    sampled <- table(1000L)
    expect_lt(max(abs(sampled$silhouette - whole$silhouette)), 0.03)
    expect_equal(sampled[-3L], whole[-3L])
  }
})

test_that("a whole weight counts as copies", {
  weights <- rep(0:2, 50L)
  run <- \(...) withr::with_seed(1L, choose_k(..., k = 1:4, method = "gap", nboot = 5L))
  weighted <- run(iris[1:4], weights = weights, scale = TRUE)
  expect_equal(weighted$table, run(iris[rep(1:150, weights), 1:4], scale = TRUE)$table)
  expect_length(weighted$fit$cluster, 150L)
})

test_that("formulas and incomplete rows work as in swiftmeans()", {
  withr::local_seed(1L)
  choice <- choose_k(~ Ozone + Wind, 1:4, data = airquality, weights = Day, na.action = na.exclude)
  expect_identical(is.na(choice$fit$cluster), is.na(airquality$Ozone))
  expect_identical(predict(choice$fit, airquality), choice$fit$cluster)
  expect_identical(choice$n, sum(!is.na(airquality$Ozone)))
  expect_error(choose_k(airquality), class = "swiftmeans_error_missing")
})

test_that("the scale of the data changes no score", {
  run <- \(x) withr::with_seed(1L, choose_k(x, 1:4, "gap", nboot = 5L))$table[-2L]
  x <- as.matrix(iris[1:4])
  expect_equal(run(x * 2^-700), run(x))
  expect_warning(huge <- run(x * 2^700), class = "swiftmeans_warning_precision")
  expect_equal(huge, run(x))
})

test_that("the gap is clusGap()'s, to within the chance in their reference sets", {
  skip_if_not_installed("cluster")
  withr::local_seed(1L)
  x <- scale(iris[1:4])
  for (box in c("pca", "original")) {
    choice <- choose_k(iris[1:4], 1:5, "gap", nboot = 400L, box = box, scale = TRUE)
    space <- if (box == "pca") "scaledPCA" else box
    peer <- cluster::clusGap(x, kmeans, 5L, 100L, 2, space, FALSE, nstart = 10L, iter.max = 50L)$Tab
    chance <- peer[, "SE.sim"] * sqrt(1 / 100 + 1 / 400)
    expect_lt(max(abs(choice$table$gap - peer[, "gap"]) / chance), 3.5)
    expect_lt(max(abs(log(choice$table$gap_se / peer[, "SE.sim"]))), 0.3)
    expect_identical(choice$k, with(choice$table, cluster::maxSE(gap, gap_se, "Tibs2001SEmax")))
  }
})

test_that("a method decides, and otherwise the vote", {
  run <- \(...) withr::with_seed(1L, choose_k(iris[1:4], ...))
  vote <- run()
  expect_identical(
    vote$picks, c(elbow = 3L, silhouette = 2L, calinski_harabasz = 3L, davies_bouldin = 2L)
  )
  expect_identical(vote$k, 3L)
  expect_named(vote$notes, "disagreement")
  expect_identical(nrow(run(method = "silhouette")$fit$centers), 2L)
  expect_identical(run(method = "gap", nboot = 2L)$table[1:5], vote$table)
  decide <- \(...) overall_pick(setNames(c(...), names(vote$picks)), "vote", 1:9, NULL)
  expect_identical(decide(5L, 2L, 3L, 5L), 5L)
  expect_identical(decide(5L, 2L, 3L, 4L), 3L)
  expect_warning(run(2:3, "elbow"), class = "swiftmeans_warning_ignored")
})

test_that("the notes tell of no clusters and of too few k", {
  withr::local_seed(1L)
  for (d in c(1L, 2L, 10L)) {
    expect_true("no_clusters" %in% names(choose_k(matrix(rnorm(300L * d), 300L), 1:6)$notes))
    clustered <- matrix(rnorm(300L * d), 300L) + c(rep(c(0, 7), 150L), numeric(300L * (d - 1L)))
    expect_false("no_clusters" %in% names(choose_k(clustered, 1:6)$notes))
  }
  uniform <- choose_k(matrix(runif(600L), 300L), 1:5, "gap", nboot = 20L, box = "original")
  expect_identical(uniform$k, 1L)
  expect_true("no_clusters" %in% names(uniform$notes))
  expect_true("largest" %in% names(choose_k(scattered_groups(200L, 9L, 4L, 9)$x, 1:4)$notes))
})

test_that("k beyond the distinct rows is dropped with a message", {
  withr::local_seed(1L)
  x <- rep(c(0.1, 0.2, 0.7), 7L)
  expect_message(choice <- choose_k(x), "3 distinct rows", class = "swiftmeans_message_dropped")
  expect_identical(choice$table$k, 1:3)
  expect_identical(choice$table$wss[3L], 0)
  expect_identical(choice$k, 3L)
  expect_false("largest" %in% names(choice$notes))
  expect_error(choose_k(x, 4:5), class = "swiftmeans_error_too_few_rows")
  for (x in list(5, rep(5, 9L), c(1, 2))) {
    expect_identical(suppressMessages(choose_k(x))$k, 1L)
    expect_identical(suppressWarnings(suppressMessages(choose_k(x, method = "gap")))$k, 1L)
  }
})

test_that("the seed alone fixes the result, and is never reset", {
  x <- scattered_groups(700L, 3L, 5L, 3)$x
  expect_same_on_every_engine(function(threads) {
    choose_k(x, 1:6, "gap", nboot = 20L, sample_size = 500L, effort = 0.2, threads = threads)
  })
  after <- \(seed) withr::with_seed(seed, c(choose_k(x, 1:2)$k, runif(1L))[2L])
  expect_false(after(1L) == after(2L))
})

test_that("print stars the picks and shortens a long table", {
  withr::local_seed(1L)
  lines <- capture.output(print(choose_k(iris[1:4], 1:30, "silhouette", effort = 0)))
  expect_identical(lines[1L], "Number of clusters: 2, by the silhouette")
  expect_match(lines, "^ +2 .* 0.681\\d*\\*", all = FALSE)
  expect_match(lines, "more rows", all = FALSE)
  expect_match(lines, "criteria disagree", all = FALSE)
})

test_that("bad arguments get classed errors", {
  bad <- list(
    list(k = 5), list(k = 0:3), list(k = c(2, NA)), list(k = c(1.5, 2)), list(k = "3"),
    list(method = "best"), list(method = "gap", nboot = 1), list(method = "gap", box = "ball"),
    list(sample_size = 5), list(sample_size = NA), list(effort = -1), list(nstart = 3)
  )
  for (arguments in bad) {
    expect_error(rlang::exec(choose_k, faithful, !!!arguments), class = "swiftmeans_error_argument")
  }
  expect_error(choose_k(faithful, 5), "1:5")
  expect_warning(choose_k(faithful, 1:2, nboot = 5), class = "swiftmeans_warning_ignored")
})

test_that("the true k of public sets is picked", {
  withr::local_seed(1L)
  for (name in c("r15", "s2", "unbalance")) {
    k <- length(unique(read_shared_labels(name)))
    expect_identical(choose_k(read_shared(name), 2:(2L * k), effort = 0.2)$k, k)
  }
})
