x <- overlapping(3000L, 5L, 8L)
start <- x[1:8, ]
lloyd_from <- \(...) swiftmeans(..., algorithm = "Lloyd", threads = 1L)

# A function that travels without this file's data.
portable <- function(f, ...) {
  environment(f) <- list2env(list(...), parent = baseenv())
  f
}

expect_clean <- function(cluster) {
  count <- portable(\() length(asNamespace("swiftmeans")$joined_fits))
  expect_identical(unlist(parallel::clusterCall(cluster, count)), integer(length(cluster)))
}

for (kind in c("mirai", "PSOCK")) {
  test_that(paste(kind, "workers give the labels of one machine, and stay usable after a fault"), {
    cluster <- local_cluster(kind, 2L)
    source <- shards_of(cluster, cut_rows(x, c(900L, 0L, 1L)))
    oracle <- stats::kmeans(x, start, 100L, algorithm = "Lloyd")
    fit <- lloyd_from(source, start)
    expect_equal(unclass(fit)[1:8], unclass(oracle)[1:8])
    expect_identical(predict(fit, source, threads = 1L), oracle$cluster)
    expect_identical(predict(fit, source, "distance", threads = 1L), predict(fit, x, "distance"))
    expect_clean(cluster)

    faults <- list(columns = x[, -1L], missing = x[c(1L, NA), ])
    for (i in seq_along(faults)) {
      bad <- shards_of(cluster, list(x, x, faults[[i]]))
      class <- paste0("swiftmeans_error_", names(faults)[i])
      error <- expect_error(lloyd_from(bad, start), "In part 3", class = class)
      expect_identical(error$part, 3L)
      expect_equal(unname(error$centers), start)
    }
    fails <- portable(\(part) if (part == "b") stop("no such {key}") else diag(2))
    error <- expect_error(swiftmeans(shards(cluster, fails, c("a", "b")), 2L), 'part 2 \\("b"\\)')
    expect_s3_class(error, "swiftmeans_error_read")
    expect_match(conditionMessage(error), "no such {key}", fixed = TRUE)
    expect_clean(cluster)
    expect_identical(lloyd_from(source, start), fit)

    skip_on_os("windows")
    interrupts <- portable(session = Sys.getpid(), function(part) {
      Sys.sleep(0.1)
      if (part == 1L) tools::pskill(session, tools::SIGINT)
      Sys.sleep(0.3)
      diag(2)
    })
    stopped <- tryCatch(swiftmeans(shards(cluster, interrupts, 1:2), 2L), interrupt = identity)
    expect_s3_class(stopped, "interrupt")
    expect_clean(cluster)
  })
}

for (kind in c("mirai", "PSOCK")) {
  for (count in 1:2) {
    test_that(paste("the death of one of", count, kind, "workers gives the last centres"), {
      cluster <- local_cluster(kind, count)
      source <- shards_of(cluster, cut_rows(x, 750L))
      victim <- parallel::clusterCall(cluster, Sys.getpid)[[1L]]
      local_replacement("trace_pass", \(iter, squares) if (iter == 3L) tools::pskill(victim))
      error <- expect_error(lloyd_from(source, start, trace = TRUE), "died")
      expect_s3_class(error, "swiftmeans_error_worker")
      expect_length(error$parts, 4L / count)
      expect_match(conditionMessage(error), "rows of parts [13]")
      expect_equal(error$centers, suppressWarnings(lloyd_from(x, start, iter.max = 3L))$centers)
      if (count == 2L && kind == "PSOCK") expect_clean(cluster[2L])
    })
  }
}

test_that("shards take the options of data in memory", {
  cluster <- local_cluster("PSOCK", 2L)
  frame <- data.frame(a = exp(x[, 1L]), b = x[, 2L] + 1e12, w = rep(0:4, 600L))
  frame$b[c(7L, 1001:1500)] <- NA
  rownames(frame) <- paste0("row", 1:3000)
  source <- shards_of(cluster, cut_rows(frame, 500L))
  base <- 2
  centers <- cbind(x[11:14, 1L], frame$b[11:14])
  fit_to <- function(data) {
    lloyd_from(
      ~ log(a, base) + b, centers,
      data = data, weights = w / base, scale = TRUE, na.action = na.omit
    )
  }
  expect_same_clusters(fit_to(source), fit_to(frame))
  expect_error(swiftmeans(source, 2L, weights = frame$w), class = "swiftmeans_error_weights")

  # Running sums must survive the leaving of wild and of heavy rows.
  wild <- data.frame(rbind(x, 1e17, 3e17, -1e17), w = c(1e15, rep(1, 3002L)))
  source <- shards_of(cluster, cut_rows(wild, 1000L))
  for (centers in list(start, rbind(start[1:3, ], 1e20, 2e20, 3e20, 4e20, 5e20))) {
    fit_to <- \(data) lloyd_from(~., centers, data = data, weights = w)
    expect_same_clusters(fit_to(source), fit_to(wild), tolerance = 1e-6)
  }

  source <- shards_of(cluster, cut_rows(x, 700L))
  stopped <- \(data) swiftmeans(data, start, tol = 1e-3, trace = TRUE, threads = 1L)
  expect_output(fit <- stopped(source), capture_output(stopped(chunks_of(x, 700L))), fixed = TRUE)
  expect_gt(fit$moved, 0L)
  expect_true_to_definition(fit, x)

  warns <- portable(function(part) {
    warning("dusty disk")
    diag(2)
  })
  expect_identical(capture_warnings(swiftmeans(shards(cluster, warns, 1:3), 2L)), "dusty disk")
  huge <- shards(cluster, portable(\(n) data.frame(a = seq_len(n))), c(2e9, 2e9))
  expect_error(swiftmeans(huge, 2L), class = "swiftmeans_error_limit")
  expect_error(shards(2L, readRDS, "a"), class = "swiftmeans_error_argument")
})

test_that("a seed fixes the fit for any number of workers, and traffic does not grow with n", {
  cluster <- local_cluster("PSOCK", 2L)
  large <- rbind(overlapping(100000L, 3L, 6L), overlapping(5L, 3L, 1L) + 2000)
  large <- large[order(large[, 1L]), ]
  source <- shards_of(cluster, cut_rows(large, 21000L))
  fit <- withr::with_seed(1L, swiftmeans(source, 7L, threads = 1L))
  alone <- shards(cluster[1L], readRDS, source$parts)
  expect_identical(withr::with_seed(1L, swiftmeans(alone, 7L, threads = 2L)), fit)
  expect_lt(fit$tot.withinss / withr::with_seed(1L, swiftmeans(large, 7L))$tot.withinss, 1.005)
  expect_identical(fit$size[7L], 5L)
  expect_true_to_definition(fit, large)

  real <- exchange
  bytes <- NULL
  local_replacement("exchange", function(pool, message) {
    replies <- real(pool, message)
    size <- length(serialize(list(message, replies), NULL))
    if (message$step == "assign") bytes <<- c(bytes, size)
    replies
  })
  lloyd_from(source, fit$centers + 0.1)
  lloyd_from(shards_of(cluster, cut_rows(x[1:200, 1:3], 100L)), x[1:7, 1:3])
  expect_lt(diff(range(bytes)), 50L)
  expect_lt(max(bytes), 3000L)
})

test_that("a message that reaches one worker twice and another never is sent again", {
  cluster <- local_cluster("PSOCK", 2L)
  real <- exchange
  sent <- 0L
  local_replacement("exchange", function(pool, message) {
    sent <<- sent + 1L
    nodes <- pool$nodes
    on.exit(pool$nodes <- nodes)
    if (sent %% 2L == 1L) pool$nodes <- nodes[c(1L, 1L)]
    real(pool, message)
  })
  fit <- lloyd_from(shards_of(cluster, cut_rows(x, 700L)), start)
  expect_same_clusters(fit, lloyd_from(x, start))
  expect_clean(cluster)
})
