# A fit can be stopped, runs in a forked child, and leaves its inputs alone.

# Each runs for many minutes, so an engine that ignores the limit cannot pass by finishing.
endless_fits <- list(
  search = \(x) swiftmeans(x, 50, effort = 1e5),
  Lloyd = \(x) swiftmeans(x, 50, nstart = 1e5, algorithm = "Lloyd"),
  MacQueen = \(x) swiftmeans(x, 50, nstart = 1e5, algorithm = "MacQueen", threads = 1L),
  `Hartigan-Wong` = \(x) swiftmeans(x, 50, nstart = 1e5, algorithm = "Hartigan-Wong")
)

# R looks at its time limit where it looks for Ctrl-C.
stopped_by_time_limit <- function(run) {
  on.exit(setTimeLimit())
  setTimeLimit(elapsed = 0.2, transient = TRUE)
  tryCatch(is.null(run()), interrupt = \(condition) TRUE, error = function(error) {
    grepl("time limit", conditionMessage(error))
  })
}

test_that("a long fit can be stopped, and the next is unharmed", {
  skip_on_cran()
  withr::local_seed(1)
  x <- normal_rows(20000L, 10L)
  before <- swiftmeans(x, x[1:3, ], algorithm = "Lloyd")
  for (name in names(endless_fits)) {
    utils::capture.output(
      stopped <- stopped_by_time_limit(\() endless_fits[[name]](x)),
      type = "message"
    )
    expect_true(stopped, label = name)
  }
  expect_identical(swiftmeans(x, x[1:3, ], algorithm = "Lloyd"), before)
})

test_that("forked children fit, with threads too, after the parent has used its own", {
  skip_on_cran()
  skip_on_os("windows")
  withr::local_options(swiftmeans.threads = NULL)
  x <- withr::with_seed(1, blob_rows(30000L, 8L, 10L))
  fit <- \(threads) withr::with_seed(2, swiftmeans(x, 10, effort = 0, threads = threads))
  parent <- fit(2L)
  expect_identical(parallel::mclapply(list(NULL, 2L), fit, mc.cores = 2L), list(parent, parent))
  threads <- parallel::mclapply(1:2, \(i) swiftmeans:::default_threads(NULL), mc.cores = 2L)
  expect_equal(threads, list(1L, 1L))
})

test_that("the default number of threads follows the option, then OMP_THREAD_LIMIT", {
  withr::local_envvar(OMP_THREAD_LIMIT = "1")
  withr::local_options(swiftmeans.threads = 3)
  expect_identical(swiftmeans:::default_threads(NULL), 3L)
  withr::local_options(swiftmeans.threads = NULL)
  expect_equal(swiftmeans:::default_threads(NULL), 1L)
})

test_that("no input is altered", {
  withr::local_seed(1)
  x <- blob_rows(500L, 3L, 4L) * 1e3 + 1e15
  inputs <- list(
    x = x, frame = as.data.frame(x), column = x[, 1L], start = x[1:4, ], weights = stats::rexp(500L)
  )
  before <- serialize(inputs, NULL)
  for (algorithm in every_algorithm) {
    swiftmeans(inputs$x, inputs$start, algorithm = algorithm, weights = inputs$weights)
    swiftmeans(inputs$frame, 4, algorithm = algorithm, scale = TRUE)
    swiftmeans(inputs$column, 4, algorithm = algorithm, weights = inputs$weights)
  }
  for (method in swiftmeans:::seed_methods) {
    seed_centers(inputs$x, 4, method, weights = inputs$weights, scale = TRUE)
  }
  potential(inputs$x, inputs$start, weights = inputs$weights, scale = TRUE)
  natural_breaks(inputs$column, 4, weights = inputs$weights)
  expect_identical(serialize(inputs, NULL), before)
})
