# Whatever the input, a call ends in a valid result or in an error of this package.

test_that("the sweep tells faults from sound endings", {
  expect_identical(fault_of(list(list(0 / 0))), "NaN")
  expect_identical(fault_of(stop("raw")), "raw")
  expect_identical(fault_of(warning("raw")), "raw")
  expect_null(fault_of(swiftmeans(1:3, 4)))
})

test_that("the checks of a fit notice what is wrong with it", {
  given <- list(x = three_groups(30L, 2L), centers = 3L)
  fit <- withr::with_seed(1L, do.call(swiftmeans, given))
  fault <- \(...) fault_of(utils::modifyList(fit, list(...)), \(fit) valid_fit(fit, given))
  expect_null(fault())
  expect_match(fault(cluster = replace(fit$cluster, 1L, NA)), "complete.cases")
  expect_match(fault(cluster = rev(fit$cluster)), "tot.withinss")
  expect_match(fault(size = fit$size + 1L), "tabulate")
  expect_match(fault(weight = fit$weight / 2), "weight")
  expect_match(fault(centers = fit$centers + 1e-7), "offsets")
  expect_match(fault_of(swiftmeans(1:3, 4), may_fail = FALSE), "refused")
})

test_that("every export is swept", {
  swept <- names(c(sweep_targets(), source_targets()))
  expect_identical(setdiff(getNamespaceExports("swiftmeans"), swept), character())
})

test_that("random odd data, arguments and fits give valid results or our errors", {
  for (name in names(sweep_targets())) expect_null(drawn_faults(name))
})

test_that("so do odd chunks", {
  expect_null(drawn_faults("row_chunks", target = source_targets()$row_chunks))
})

test_that("so do odd queries", {
  skip_if_not_installed("RSQLite")
  connection <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  target <- source_targets(connection = connection)$query_chunks
  expect_null(drawn_faults("query_chunks", target = target))
})

test_that("so do odd shards", {
  cluster <- local_cluster("PSOCK", 2L)
  expect_null(drawn_faults("shards", target = source_targets(cluster)$shards))
})

test_that("every fit of odd inputs is sound", {
  expect_null(sweep_faults(odd_inputs(), c(every_fitter, uses_of_input), list()))
})

test_that("every use of those fits is sound", {
  extremes <- odd_inputs()[c("one_row", "na_exclude", "huge")]
  expect_null(sweep_faults(odd_inputs(), every_fitter["swiftmeans"], uses_of_fit))
  expect_null(sweep_faults(head(extremes, case_count(3L)), every_fitter[-1L], uses_of_fit))
})

test_that("absent, empty and narrow data are handled", {
  fitters <- every_fitter[c("swiftmeans", "bisecting", "mixture")]
  expect_null(sweep_faults(odd_inputs()["plain"], fitters, misuses_of_fit))
})

test_that("odd fits can be drawn", {
  inputs <- odd_inputs()[c("one_row", "braces")]
  expect_null(sweep_faults(inputs, every_fitter["swiftmeans"], plots_of_fit))
})

test_that("every export names an argument that is absent", {
  exports <- setdiff(getNamespaceExports("swiftmeans"), c("tidy", "augment", "glance"))
  expect_null(unlist(sapply(exports, \(name) fault_of(do.call(name, list())))))
})

test_that("a summary's shares do not depend on the units", {
  x <- as.matrix(iris[1:4])
  shares <- function(unit) {
    start <- x[c(1, 51, 101), ] * unit
    fit <- suppressWarnings(swiftmeans(x * unit, start), classes = "swiftmeans_warning_precision")
    sort(summary(fit)$variables$share)
  }
  expect_equal(shares(1e200), shares(1))
  expect_equal(shares(1e-200), shares(1))
})

test_that("a cluster with no rows has no spread", {
  fit <- partial_fit(swiftmeans(c(0, 1, 10, 11), 2), 0.5)
  expect_identical(summary(fit)$clusters$spread, c(0, NA))
})

test_that("a dist and a table with no rows cannot be judged", {
  gaps <- dist(iris[1:4])
  fit <- withr::with_seed(1L, kmedoids(gaps, 3))
  for (judge in list(silhouette_widths, cluster_quality)) {
    expect_error(judge(fit, gaps), "cluster::silhouette", class = "swiftmeans_error_data")
    expect_error(judge(swiftmeans(1:9, 2), numeric()), "no rows", class = "swiftmeans_error_data")
  }
})

test_that("a weighted fit gives its own labels to its own rows alone", {
  withr::local_seed(1L)
  x <- three_groups(60L, 2L)
  for (name in names(every_fitter)) {
    fit <- suppressWarnings(every_fitter[[name]](x, 4, weights = rep(c(0, 0.5, 3), 20L)))
    labels <- \(rows) as.character(augment(fit, rows)$.cluster)
    expect_identical(labels(x), as.character(fit$cluster), info = name)
    predicted <- predict(fit, x[60:1, ], "cluster")
    expect_identical(labels(x[60:1, ]), as.character(predicted), info = name)
    # Its residuals are those of the directions.
    if (name == "spherical") next
    expect_identical(residuals(fit, x), x - fitted(fit), ignore_attr = TRUE, info = name)
  }
})
