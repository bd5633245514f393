x <- overlapping(1500L, 5L, 6L)
start <- x[1:6, ]
lloyd_from <- \(...) swiftmeans(..., algorithm = "Lloyd")

test_that("Lloyd on chunks is stats::kmeans, however the rows are cut", {
  oracle <- stats::kmeans(x, start, 100L, algorithm = "Lloyd")
  for (sizes in list(1500L, 400L, c(0L, 1L, 700L, 0L, 0L, 2L))) {
    fit <- lloyd_from(chunks_of(x, sizes), start)
    expect_s3_class(fit, c("swiftmeans", "kmeans"), exact = TRUE)
    expect_equal(unclass(fit)[1:8], unclass(oracle)[1:8])
    expect_identical(fit[c("ifault", "moved")], list(ifault = 0L, moved = 0L))
    expect_identical(fit$passes, oracle$iter + 1L)
  }
})

test_that("`passes` counts the reads, and `tol` stops at the first small gain", {
  reads <- 0L
  blocks <- cut_rows(x, 500L)
  source <- row_chunks(function(i) {
    reads <<- reads + (i == 1L)
    if (i <= 3L) blocks[[i]]
  })
  after <- \(iter) suppressWarnings(stats::kmeans(x, start, iter, algorithm = "Lloyd"))
  squares <- vapply(1:12, \(iter) after(iter)$tot.withinss, numeric(1L))
  last <- which(-diff(squares) < 0.01 * squares[-1L])[1L] + 1L
  fit <- swiftmeans(source, start, tol = 0.01)
  expect_identical(c(fit$iter, fit$passes, fit$ifault), c(last, reads, 0L))
  expect_identical(fit$cluster, after(last)$cluster)
  expect_identical(fit$moved, sum(fit$cluster != after(last - 1L)$cluster))
  expect_true_to_definition(fit, x)
})

test_that("a fit that stops at `iter.max` says so, and is still consistent", {
  far <- start * 1e-3 + 1e-3
  expect_warning(
    fit <- swiftmeans(chunks_of(x, 400L), far, iter.max = 1L),
    class = "swiftmeans_warning_convergence"
  )
  expect_identical(c(fit$iter, fit$ifault), c(2L, 2L))
  expect_true_to_definition(fit, x)
})

test_that("data that fit in the summary get the default fit", {
  oracle <- withr::with_seed(2L, swiftmeans(x, 6L, nstart = 2L))
  fit <- withr::with_seed(2L, swiftmeans(chunks_of(x, 400L), 6L, nstart = 2L))
  expect_identical(fit$cluster, oracle$cluster)
  expect_identical(fit$passes, 2L)
  expect_identical(swiftmeans(chunks_of(x, 400L), 1L)$size, 1500L)
})

test_that("the summary keeps rare far clusters in sorted data", {
  common <- overlapping(300000L, 2L, 5L, spread = 6)
  rare <- overlapping(12L, 2L, 1L) + rep(c(3000, -3000, 9000), each = 4L)
  sorted <- rbind(rare[1:4, ], c(1e12, 0), common[order(common[, 1L]), ], rare[5:12, ])
  oracle <- withr::with_seed(1L, swiftmeans(sorted, 9L))
  source <- chunks_of(sorted, c(3L, 140000L, 50L, 30000L))
  fit <- withr::with_seed(1L, swiftmeans(source, 9L))
  expect_lt(fit$tot.withinss / oracle$tot.withinss, 1.005)
  expect_identical(sort(fit$size)[1:4], c(1L, 4L, 4L, 4L))
  expect_lte(fit$passes, 4L)
  expect_false(is.unsorted(fit$centers[, 1L]))
  expect_true_to_definition(fit, sorted)
  expect_identical(withr::with_seed(1L, swiftmeans(source, 9L, threads = 1L)), fit)
})

test_that("huge, tiny and offset values lose no precision", {
  offset <- x + rep(c(1e13, 0, -1e9, 0, 0), each = nrow(x))
  mixed <- x * rep(c(1e200, 1e-200, 1, 1, 1), each = nrow(x))
  cases <- list(list(offset, FALSE), list(x * 1e150, FALSE), list(x * 1e-150, FALSE))
  for (case in c(cases, list(list(offset, TRUE), list(mixed, TRUE)))) {
    data <- case[[1L]]
    fit <- lloyd_from(chunks_of(data, c(1L, 600L)), data[1:6, ], scale = case[[2L]])
    oracle <- lloyd_from(data, data[1:6, ], scale = case[[2L]])
    expect_identical(fit$cluster, oracle$cluster)
    ratios <- unlist(Map(`/`, fit[c(2:5, 11L)], oracle[c(2:5, 11L)]), use.names = FALSE)
    expect_equal(ratios, rep(1, length(ratios)), tolerance = 1e-9)
  }
})

test_that("empty clusters are refilled as in memory", {
  twice <- rbind(x, x)
  far <- rbind(start[1:3, ], 100, 200, -300)
  expect_same_clusters(lloyd_from(chunks_of(twice, 700L), far), lloyd_from(twice, far))

  few <- matrix(rep(c(0.1, 0.7, 1.3), 30L))
  fit <- swiftmeans(chunks_of(few, 7L), matrix(c(0, 50, 60)))
  expect_identical(sort(unname(fit$centers[, 1L])), c(0.1, 0.7, 1.3))
  expect_identical(fit$tot.withinss, 0)
  for (centers in list(4L, matrix(1:4))) {
    error <- expect_error(swiftmeans(chunks_of(few, 7L), centers), class = "swiftmeans_error")
    expect_identical(error[c("k", "distinct")], list(k = 4L, distinct = 3L))
  }
})

test_that("weighted whole numbers, with their ties and copies, are labelled as in memory", {
  withr::local_seed(1L)
  for (case in 1:12) {
    d <- sample(c(2L, 20L), 1L)
    frame <- data.frame(matrix(sample(0:4, 90L * d, TRUE), 90L), w = sample(0:3, 90L, TRUE))
    centers <- 3 * normal_rows(sample(2:8, 1L), d)
    fit_to <- \(data) lloyd_from(~., centers, data = data, weights = w)
    expect_same_clusters(fit_to(chunks_of(frame, sample(20:60, 3L))), fit_to(frame))
  }
})

test_that("formulas, weights, scaling and incomplete rows work as in memory", {
  frame <- data.frame(id = as.character(1:1500), a = exp(x[, 1L]), b = x[, 2L], w = rep(0:4, 300L))
  frame$b[c(7L, 101:200)] <- NA
  frame$w[201:300] <- 0L
  rownames(frame) <- paste0("row", frame$id)
  source <- chunks_of(frame, 100L)
  centers <- cbind(`log(a)` = x[1:4, 1L], b = x[1:4, 2L])
  fit_to <- function(data, ...) {
    lloyd_from(~ log(a) + b, centers, data = data, scale = TRUE, na.action = na.omit, ...)
  }
  oracle <- fit_to(frame, weights = w)
  fit <- fit_to(source, weights = w)
  expect_same_clusters(fit, oracle)
  expect_identical(predict(fit, frame), oracle$cluster)
  vector <- frame$w * 1e200
  expect_same_clusters(fit_to(source, weights = vector), fit_to(frame, weights = vector))

  dot <- swiftmeans(~ . - id, 2L, data = source, weights = w, na.action = na.omit)
  expect_identical(colnames(dot$centers), c("a", "b"))
  for (wrong in list(1:10, 1:1501)) {
    expect_error(fit_to(source, weights = wrong), class = "swiftmeans_error_weights")
  }
  expect_warning(swiftmeans(~ scale(a), 2L, data = source), "first rows alone")
})

test_that("blocks may differ in form, in type and in the order of their columns", {
  skip_if_not_installed("bit64")
  whole <- cbind(a = round(10 * x[, 1L]), b = x[, 2L] > 0)
  blocks <- cut_rows(whole, c(300L, 300L, 300L, 599L, 1L))
  a <- \(i) blocks[[i]][, "a"]
  b <- \(i) blocks[[i]][, "b"]
  mixed <- list(
    data.frame(a = character()), data.frame(a = as.integer(a(1L)), b = b(1L) == 1),
    data.frame(b = b(2L), a = bit64::as.integer64(a(2L))), blocks[[3L]][, 2:1],
    list(a = a(4L), b = b(4L)), blocks[[5L]][1L, ]
  )
  centers <- cbind(b = 0, a = c(-20.3, 0.1, 20.2))
  expect_same_clusters(lloyd_from(listed_chunks(mixed), centers), lloyd_from(whole, centers))
})

test_that("blocks may be sparse", {
  skip_if_not_installed("Matrix")
  dense <- pmax(x, 0)
  blocks <- lapply(cut_rows(dense, 400L), Matrix::Matrix, sparse = TRUE)
  blocks[[2L]] <- as.matrix(blocks[[2L]])
  source <- listed_chunks(blocks)
  oracle <- lloyd_from(dense, start, scale = TRUE)
  expect_same_clusters(lloyd_from(source, start, scale = TRUE), oracle)
  expect_identical(predict(oracle, source), oracle$cluster)
  expect_true_to_definition(swiftmeans(source, 4L), dense)
})

test_that("options act, warn or are refused", {
  source <- chunks_of(x, 800L)
  ignored <- "swiftmeans_warning_ignored"
  expect_warning(swiftmeans(x, 2L, tol = 0), class = ignored)
  expect_warning(swiftmeans(source, start, nstart = 3L), class = ignored)
  expect_warning(swiftmeans(chunks_of(cbind(x, 1), 800L), 2L, scale = TRUE), "constant")
  expect_error(swiftmeans(source, 2L, algorithm = "MacQueen"), class = "swiftmeans_error_argument")
  expect_error(swiftmeans(source, 2L, tol = -1), class = "swiftmeans_error_argument")
  expect_error(row_chunks(x), class = "swiftmeans_error_argument")
  expect_error(swiftmeans(listed_chunks(list()), 2L), class = "swiftmeans_error_data")
  expect_output(swiftmeans(source, 2L, trace = TRUE), "Summary: 1500 of 1500 rows\nLloyd 1: ")
  seeded <- swiftmeans(source, 6L, algorithm = "Lloyd", init = \(x, k) start)
  expect_identical(seeded$cluster, lloyd_from(x, start)$cluster)
})

test_that("a bad block is named", {
  with_third <- function(block) {
    swiftmeans(listed_chunks(list(faithful, faithful, block)), faithful[1:2, ])
  }
  faults <- list(
    columns = faithful[1L], columns = cbind(faithful, more = 1), columns = matrix(1:9, 3L),
    missing = faithful[c(1L, NA), ], infinite = faithful / 0, data = "text",
    column_type = transform(faithful, waiting = "long")
  )
  for (i in seq_along(faults)) {
    class <- paste0("swiftmeans_error_", names(faults)[i])
    error <- expect_error(with_third(faults[[i]]), "In block 3", class = class)
    expect_identical(error$block, 3L)
    expect_identical(error$call[[1L]], quote(swiftmeans))
    expect_equal(error$centers, as.matrix(faithful[1:2, ]))
  }
})

# Its fourth pass, which is the third iteration, reads `changed(blocks)`.
changing <- function(changed, close = NULL) {
  pass <- 0L
  blocks <- cut_rows(x, 500L)
  read <- function(i) {
    pass <<- pass + (i == 1L)
    if (pass == 4L && i > 1L) changed(blocks)[i][[1L]] else blocks[i][[1L]]
  }
  row_chunks(read, close)
}

test_that("a fit goes on from the centres of a failed one", {
  closed <- 0L
  source <- changing(\(blocks) stop("the {disk} is gone"), \() closed <<- closed + 1L)
  error <- expect_error(lloyd_from(source, start), "In block 2", class = "swiftmeans_error_read")
  expect_match(conditionMessage(error), "the {disk} is gone", fixed = TRUE)
  expect_identical(closed, 1L)
  expect_equal(error$centers, suppressWarnings(lloyd_from(x, start, iter.max = 2L))$centers)
  expect_identical(lloyd_from(source, error$centers)$cluster, lloyd_from(x, start)$cluster)
})

test_that("a source that changes between passes is an error", {
  changes <- list(
    `2` = \(blocks) replace(blocks, 2L, list(blocks[[2L]][c(2L, 1L, 3:500), ])),
    `2` = \(blocks) replace(blocks, 2L, list(x[0L, ])),
    `3` = \(blocks) blocks[1:2],
    `4` = \(blocks) c(blocks, blocks)
  )
  for (i in seq_along(changes)) {
    source <- changing(changes[[i]])
    error <- expect_error(lloyd_from(source, start), class = "swiftmeans_error_changed")
    expect_identical(error$block, as.integer(names(changes)[i]))
  }
})

test_that("a reader that never ends, or gives too many rows, is stopped", {
  nothing <- x[0L, ]
  expect_error(swiftmeans(row_chunks(\(i) nothing), 2L), "after the last block")
  huge <- listed_chunks(list(1:5, seq_len(.Machine$integer.max)))
  expect_error(swiftmeans(huge, 2L), "2,147,483,647", class = "swiftmeans_error_limit")
  expect_error(swiftmeans(chunks_of(x, 9L), 1e9), class = "swiftmeans_error_limit")
})

test_that("a warning that every block repeats is given once", {
  source <- row_chunks(function(i) {
    warning("dusty disk")
    if (i < 3L) x
  })
  expect_identical(capture_warnings(swiftmeans(source, 2L)), "dusty disk")
})

test_that("predict() reads a source", {
  fit <- swiftmeans(iris[1:4], 3L, scale = TRUE)
  flowers <- iris
  flowers[60L, 2L] <- NA
  for (type in c("cluster", "distance", "rbf")) {
    expected <- predict(fit, flowers, type)
    expect_identical(predict(fit, chunks_of(flowers, c(0L, 40L)), type), expected)
  }
  medians <- kmedians(iris[1:4], 3L)
  expect_identical(predict(medians, chunks_of(iris, 40L)), predict(medians, iris))
  expect_identical(predict(fit, listed_chunks(list())), integer())
  expect_error(predict(fit, listed_chunks(list(iris, iris[-1L]))), "In block 2")
})

test_that("a query on an SQLite file is a source, and its result is always cleared", {
  skip_if_not_installed("RSQLite")
  db <- DBI::dbConnect(RSQLite::SQLite(), withr::local_tempfile())
  withr::defer(DBI::dbDisconnect(db))
  # A column of no declared type comes back as logical, integer or double, block by block.
  frame <- data.frame(a = c(rep(NA, 100L), round(x[101:300, 1L]), x[301:600, 1L]), b = x[1:600, 2L])
  DBI::dbExecute(db, "CREATE TABLE t (a NUMERIC, b REAL)")
  DBI::dbAppendTable(db, "t", frame)
  query <- "SELECT a + 0 AS a, b FROM t WHERE rowid > ? ORDER BY rowid"
  source <- query_chunks(db, query, list(0L), rows = 100L)
  oracle <- lloyd_from(frame, frame[401:403, ], na.action = na.omit)
  expect_same_clusters(lloyd_from(source, frame[401:403, ], na.action = na.omit), oracle)
  expect_identical(predict(oracle, source), oracle$cluster)

  # RSQLite warns when a query finds an earlier result open.
  expect_cleared <- \() expect_silent(DBI::dbGetQuery(db, "SELECT 1"))
  expect_cleared()
  expect_error(swiftmeans(source, 3L), class = "swiftmeans_error_missing")
  expect_cleared()
  interrupted <- function(a) {
    signalCondition(structure(list(), class = c("interrupt", "condition")))
  }
  caught <- tryCatch(swiftmeans(~ interrupted(a), 3L, data = source), interrupt = \(signal) TRUE)
  expect_true(caught)
  expect_cleared()
  expect_error(swiftmeans(query_chunks(db, "SELECT * FROM nowhere"), 2L), "nowhere")
})

test_that("an HDF5 file is a source", {
  skip_if_not_installed("HDF5Array")
  named <- `dimnames<-`(x, list(paste0("cell", 1:1500), letters[1:5]))
  path <- withr::local_tempfile(fileext = ".h5")
  HDF5Array::writeHDF5Array(named, path, "x", chunkdim = c(250L, 5L), with.dimnames = TRUE)
  stored <- HDF5Array::HDF5Array(path, "x")
  size <- DelayedArray::getAutoBlockSize()
  suppressMessages(DelayedArray::setAutoBlockSize(8 * 5 * 1100))
  withr::defer(suppressMessages(DelayedArray::setAutoBlockSize(size)))
  expect_identical(nrow(delayed_chunks(stored)$read(1L)), 1000L)

  oracle <- withr::with_seed(1L, swiftmeans(named, 6L))
  fit <- withr::with_seed(1L, swiftmeans(stored, 6L))
  expect_identical(fit$cluster, oracle$cluster)
  expect_equal(fit$centers, oracle$centers)
  expect_identical(predict(fit, stored), oracle$cluster)
})
