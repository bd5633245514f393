traced_sums <- \(lines) as.numeric(sub(".*sum of squares ", "", lines))

test_that("trace prints the falling sum of squares, and changes nothing", {
  x <- as.matrix(quakes)
  for_each_algorithm(function(fit) {
    for (scale in c(FALSE, TRUE)) {
      lines <- capture.output(traced <- fit(x, x[1:6, ], trace = TRUE, scale = scale))
      expect_identical(expect_silent(fit(x, x[1:6, ], scale = scale)), traced)
      sums <- traced_sums(lines)
      expect_gte(length(sums), traced$iter)
      expect_false(is.unsorted(rev(sums)))
      expect_equal(sums[length(sums)], traced$tot.withinss)
    }
  })
})

test_that("each line of Lloyd's trace is the fit of that many iterations", {
  x <- as.matrix(quakes)
  lines <- capture.output(fit <- swiftmeans(x, x[1:6, ], algorithm = "Lloyd", trace = 1))
  after <- \(steps) suppressWarnings(stats::kmeans(x, x[1:6, ], steps, algorithm = "Lloyd"))
  expect_equal(traced_sums(lines), vapply(seq_len(fit$iter), \(t) after(t)$tot.withinss, 0))
})

test_that("tracing a search with several starts and threads changes nothing", {
  run <- \(...) withr::with_seed(1, swiftmeans(quakes, 9, nstart = 3, threads = 2, ...))
  lines <- capture.output(traced <- run(trace = TRUE))
  expect_identical(traced, run())
  expect_equal(min(traced_sums(lines)), traced$tot.withinss)
})

test_that("a long fit shows a bar only in interactive use, and only after cli's delay", {
  skip_on_cran()
  # cli reads the pace of its clock when it loads.
  withr::local_envvar(CLI_TICK_TIME = "20")
  shown <- in_new_process(function() {
    set.seed(1)
    x <- matrix(runif(5e4), ncol = 10)
    # Runs until the bar is drawn or `seconds` have passed.
    watch <- function(interactive, delay, seconds) {
      options(rlang_interactive = interactive, cli.progress_show_after = delay)
      drawn <- ""
      note <- function(message) {
        if (drawn == "") {
          drawn <<- conditionMessage(message)
          stop("seen")
        }
      }
      setTimeLimit(elapsed = seconds)
      on.exit(setTimeLimit())
      fit <- \() swiftmeans::swiftmeans(x, 50, nstart = 1e5, threads = 2)
      ended <- tryCatch(withCallingHandlers(fit(), message = note), error = conditionMessage)
      list(drawn = drawn, ended = ended, bars = cli::cli_progress_num())
    }
    list(watch(TRUE, 0, 60), watch(FALSE, 0, 0.5), watch(TRUE, 3600, 0.5))
  })
  expect_match(shown[[1]]$drawn, "Clustering: [0-9]+ pass")
  for (silent in shown[-1]) {
    expect_identical(silent$drawn, "")
    expect_match(silent$ended, "time limit")
  }
  expect_identical(vapply(shown, `[[`, 0L, "bars"), integer(3))
})
