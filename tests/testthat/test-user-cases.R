# Inputs on which other k-means tools fail or mislead.

test_that("a value that is not finite is named by column and row", {
  x <- data.frame(age = c(1, 2, 3, 11, 12, 13), spend = c(2, 1, 3, NA, 11, 13))
  for_each_algorithm(function(fit) {
    for (value in c(NA, NaN)) {
      x$spend[4] <- value
      error <- expect_error(fit(x, 2), "spend.*row 4", class = "swiftmeans_error_missing")
      expect_match(conditionMessage(error), "na.action")
    }
    for (value in c(Inf, -Inf)) {
      x$spend[4] <- value
      for (action in list(na.fail, na.omit, na.exclude)) {
        expect_error(
          fit(x, 2, na.action = action), "spend.*row 4", class = "swiftmeans_error_infinite"
        )
      }
      expect_error(predict(fit(x[-4, ], 2), x), "spend.*row 4", class = "swiftmeans_error_infinite")
    }
  })
})

test_that("labels stay with their rows when incomplete rows are left out", {
  x <- data.frame(v = c(1, NA, 2, NA, 11, NA, 12, NA))
  for_each_algorithm(function(fit) {
    for (action in list(na.exclude, na.omit, "na.omit")) {
      found <- fit(x, 2, na.action = action)
      expect_groups(augment(found, x)$.cluster, c(1, NA, 1, NA, 2, NA, 2, NA))
      expect_identical(predict(found, x), found$cluster)
      expect_equal(ascending_centers(found), cbind(c(1.5, 11.5)))
      expect_identical(found$size, c(2L, 2L))
      expect_equal(found$tot.withinss, 1)
      expect_equal(unname(fitted(found)[, 1]), c(1.5, NA, 1.5, NA, 11.5, NA, 11.5, NA))
      expect_equal(residuals(found, x)[, 1], c(-0.5, NA, 0.5, NA, -0.5, NA, 0.5, NA))
      expect_identical(nobs(found), 4L)
    }
  })
})

test_that("text, date and factor columns are listed with their types", {
  x <- data.frame(
    v = c(1, 2, 11, 12), id = letters[1:4], day = as.Date("2024-01-01") + 0:3,
    zip = factor(c("10001", "94105"))
  )
  for_each_algorithm(function(fit) {
    error <- expect_error(fit(x, 2), class = "swiftmeans_error_column_type")
    expect_identical(error$columns, c("id", "day", "zip"))
    listed <- "id (character), day (Date), and zip (factor)"
    expect_match(conditionMessage(error), listed, fixed = TRUE)
    expect_error(fit(x[c("v", "zip")], 2), "zip", class = "swiftmeans_error_column_type")
    found <- fit(data.frame(v = x$v, zip = c(TRUE, TRUE, TRUE, FALSE)), 2)
    expect_equal(ascending_centers(found), cbind(c(1.5, 11.5), c(1, 0.5)))
    expect_error(predict(found, x), "zip", class = "swiftmeans_error_column_type")
  })
})

test_that("integer64 is read by value in every container", {
  for (package in c("bit64", "data.table", "tibble")) skip_if_not_installed(package)
  v <- bit64::as.integer64(c(3e9, 4e9, 5e9, 90e9, 91e9, 92e9))
  table <- data.table::data.table(v = v, u = c(0, 1, 0, 1, 0, 1))
  for_each_algorithm(function(fit) {
    for (x in list(table, tibble::as_tibble(table), as.data.frame(table))) {
      before <- data.table::copy(x)
      for (found in list(fit(x, 2), fit(~ v + u, 2, data = x))) {
        expect_groups(found$cluster, c(1, 1, 1, 2, 2, 2))
        expect_equal(ascending_centers(found)[, 1], c(4e9, 91e9))
        expect_identical(predict(found, x), found$cluster)
        expect_identical(augment(found, x)$v, v)
      }
      expect_identical(x, before)
    }
  })
})

test_that("a constant column does not spoil scaling", {
  x <- as.matrix(cbind(iris[1:4], flag = 1))
  before <- x + 0
  for_each_algorithm(function(fit) {
    expect_warning(
      found <- fit(x, 3, scale = TRUE, nstart = 50), "flag", class = "swiftmeans_warning_constant"
    )
    expect_identical(sort(found$size), c(47L, 50L, 53L))
    expect_equal(found$tot.withinss, 138.8884, tolerance = 1e-6)
    expect_false(anyNA(unlist(found)) || anyNA(summary(found)$variables))
    expect_identical(predict(found, x), found$cluster)
  })
  expect_identical(x, before)
})

test_that("k runs from 1 to the number of rows", {
  x <- c(1, 2, 3, 11, 12, 13)
  for_each_algorithm(function(fit) {
    fits <- lapply(c(1, 2, 6), \(k) fit(x, k))
    expect_equal(vapply(fits, `[[`, 0, "tot.withinss"), c(154, 4, 0))
    expect_identical(lapply(fits, \(found) dim(found$centers)), list(c(1L, 1L), 2:1, c(6L, 1L)))
    for (found in fits) expect_identical(predict(found, x), found$cluster)
    expect_error(fit(x, 7), "7 clusters.*6 distinct", class = "swiftmeans_error_too_few_rows")
  })
})

test_that("there are no more clusters than distinct rows", {
  x <- rep(c(1, 5), 10)
  for_each_algorithm(function(fit) {
    for (init in seed_methods) {
      fits <- replicate(5L, fit(x, 2, init = init), simplify = FALSE)
      expect_identical(unique(lapply(fits, ascending_centers)), list(cbind(c(1, 5))))
      expect_identical(vapply(fits, `[[`, 0, "tot.withinss"), numeric(5L))
    }
    for (centers in list(3, c(1, 2, 5))) {
      expect_error(
        fit(x, centers), "3 clusters.*2 distinct", class = "swiftmeans_error_too_few_rows"
      )
    }
  })
})

test_that("a starting centre that wins no rows is moved", {
  x <- cbind(c(1, 2, 3, 11, 12, 13), c(2, 1, 3, 12, 11, 13))
  for_each_algorithm(function(fit) {
    found <- fit(x, rbind(c(2, 2), c(12, 12), c(99, 99)))
    expect_identical(sort(found$size), 1:3)
    expect_equal(found$tot.withinss, 5)
    expect_identical(predict(found, x), found$cluster)
  })
})

test_that("values one rounding step apart are told apart", {
  values <- c(0.3, 0.1 + 0.2, 1)
  x <- rep(values, each = 20)
  for_each_algorithm(function(fit) {
    for (centers in list(3, values)) {
      expect_no_warning(found <- fit(x, centers))
      expect_identical(found$ifault, 0L)
      expect_identical(found$size, rep(20L, 3))
      expect_lt(found$tot.withinss, 1e-28)
      expect_identical(predict(found, x), found$cluster)
    }
  })
})

test_that("the defaults converge, and a short run warns once", {
  x <- withr::with_seed(1, matrix(runif(5e4), ncol = 10))
  for_each_algorithm(function(fit) {
    expect_no_warning(found <- fit(x, 25))
    expect_identical(found$ifault, 0L)
    expect_identical(predict(found, x), found$cluster)
    expect_equal(found$centers, rowsum(x, found$cluster) / found$size)
    warnings <- capture_warnings(short <- fit(x, 25, iter.max = 2, nstart = 5))
    expect_length(warnings, 1L)
    expect_match(warnings, "iter.max")
    expect_identical(short$ifault, 2L)
  })
})

test_that("obvious clusters are found by default", {
  withr::local_seed(1)
  x <- 10 * as.matrix(expand.grid(1:5, 1:5))[rep(1:25, each = 20), ] + rnorm(1000, sd = 0.5)
  sums <- vapply(1:40, \(seed) withr::with_seed(seed, swiftmeans(x, 25))$tot.withinss, 0)
  expect_gte(sum(abs(sums - 257.0996) < 1e-4), 38L)
})

test_that("timestamps keep their precision beside zeros", {
  times <- c(0, 0, 0, 1.7e9 + c(0, 0.125, 1, 1.125))
  for_each_algorithm(function(fit) {
    # A second column that varies takes the default off its exact path for one column.
    for (x in list(times, cbind(times, c(1e-9, 0, 0, 0, 0, 0, 0)))) {
      found <- fit(x, 3, nstart = 10)
      expect_groups(found$cluster, c(1, 1, 1, 2, 2, 3, 3))
      expect_identical(predict(found, x), found$cluster)
      expect_equal(found$tot.withinss, 0.015625)
    }
  })
})

test_that("zero and huge weights count as they should", {
  for_each_algorithm(function(fit) {
    for (run in 1:5) {
      found <- fit(c(0, 2, 10, 12, 1000), 2, weights = c(1, 1, 1, 1, 0))
      expect_equal(unname(fitted(found)[, 1]), c(1, 1, 11, 11, 11))
      expect_equal(found$tot.withinss, 4)
      found <- fit(c(0, 4, 300), 2, weights = c(1e12, 1e12, 1e-6))
      expect_equal(ascending_centers(found), cbind(c(0, 4)))
      expect_equal(found$tot.withinss, 0.087616)
    }
  })
})

test_that("invalid weights are refused by name", {
  x <- c(0, 2, 10, 12)
  invalid <- list(c(1, -1, 1, 1), c(1, NA, 1, 1), c(1, Inf, 1, 1), numeric(4), 1:3, letters[1:4])
  for_each_algorithm(function(fit) {
    expect_error(
      fit(x, 3, weights = c(1, 0, 0, 1)), "2 distinct rows with\\spositive\\sweight",
      class = "swiftmeans_error_too_few_rows"
    )
    for (weights in invalid) {
      expect_error(fit(x, 2, weights = weights), "weights", class = "swiftmeans_error_weights")
    }
  })
})

test_that("predict() finds columns by name", {
  x <- data.frame(a = c(0, 1, 10, 11), b = c(10, 11, 0, 1))
  for_each_algorithm(function(fit) {
    found <- fit(x, 2)
    expect_groups(found$cluster, c(1, 1, 2, 2))
    expect_identical(predict(found, x[2:1]), found$cluster)
    expect_identical(predict(found, as.matrix(x[2:1])), found$cluster)
    expect_identical(predict(found, cbind(id = letters[1:4], x)), found$cluster)
    gappy <- data.frame(a = c(NA, 1), b = c(1, 10))
    expect_identical(predict(found, gappy), c(NA, found$cluster[1]))
    expect_error(predict(found, x["a"]), "column b", class = "swiftmeans_error_columns")
    expect_identical(predict(found, c(a = 5.5, b = 5.5)), 1L)
  })
})

test_that("new rows arrive in the data's own units", {
  x <- data.frame(age = c(20, 22, 60, 62), income = c(20e3, 22e3, 80e3, 82e3))
  for_each_algorithm(function(fit) {
    found <- fit(x, 2, scale = TRUE)
    expect_groups(found$cluster, c(1, 1, 2, 2))
    for (rows in list(1:4, 1:2, 4L)) {
      expect_identical(unname(predict(found, x[rows, ])), found$cluster[rows])
    }
    expect_equal(ascending_centers(found), rbind(c(21, 21000), c(61, 81000)))
  })
})

test_that("the seed fixes a fit whatever the threads, and is never reset", {
  x <- withr::with_seed(1, matrix(rnorm(1e5), ncol = 5))
  for_each_algorithm(function(fit) {
    run <- function(seed, threads) {
      withr::with_seed(seed, list(fit(x, 8, nstart = 3, threads = threads), runif(1)))
    }
    first <- run(1, 1)
    expect_identical(run(1, 2), first)
    expect_false(run(2, 2)[[2]] == first[[2]])
  })
})

test_that("one partition has one numbering, and given centres keep theirs", {
  line <- c(1, 2, 11, 12, 21, 22)
  for (x in list(line, cbind(line, rev(line), deparse.level = 0))) {
    fits <- lapply(1:60, \(seed) withr::with_seed(seed, swiftmeans(x, 3, nstart = 10)))
    views <- lapply(fits, \(fit) list(fit$cluster, predict(fit, x), tidy(fit)$x1))
    numbers <- rep(1:3, each = 2)
    expect_identical(unique(views), list(list(numbers, numbers, c(1.5, 11.5, 21.5))))
  }
  for_each_algorithm(function(fit) {
    expect_identical(fit(line, c(21, 1, 11))$cluster, c(2L, 2L, 3L, 3L, 1L, 1L))
  })
})

test_that("a variable does not lose its name to a column of tidy()", {
  x <- data.frame(size = c(50, 52, 54, 200, 202), price = c(1, 2, 3, 9, 11))
  for (name in c("size", "cluster", "withinss")) {
    names(x)[1] <- name
    table <- tidy(swiftmeans(x, 2))
    expect_named(table, c(paste0(name, "_center"), "price", "size", "withinss", "cluster"))
    expect_equal(table[[1]], c(52, 201))
    expect_identical(table$size, 3:2)
  }
  names(x) <- c("size", "size_center")
  expect_named(tidy(swiftmeans(x, 2))[1:2], c("size_center_center", "size_center"))
})

test_that("a sparse matrix is never made dense", {
  skip_if_not_installed("Matrix")
  m <- withr::with_seed(1, Matrix::rsparsematrix(4000, 2000, 0.002))
  megabytes <- function(usage) usage["Vcells", "max used"] * 8 / 2^20
  before <- megabytes(gc(reset = TRUE))
  fit <- withr::with_seed(1, swiftmeans(m, 3))
  expect_lt(megabytes(gc()) - before, 16)
  skip_on_cran()
  expect_equal(fit, withr::with_seed(1, swiftmeans(as.matrix(m), 3)))
})
