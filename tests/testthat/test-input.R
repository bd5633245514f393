v <- c(1, 2, 11, 12)
pair <- data.frame(a = v, b = c(0, 1, 0, 1))
pair_centers <- cbind(c(1.5, 11.5), 0.5)

test_that("every container of the same numbers gives the same centres", {
  forms <- list(
    pair, as.matrix(pair), unname(as.matrix(pair)), I(as.matrix(pair)), ts(pair),
    as.table(as.matrix(pair)), data.frame(a = as.integer(v), b = pair$b == 1),
    cbind(as.integer(v), 0:1), data.frame(m = I(as.matrix(pair))), setNames(pair, c("", "{b}")),
    setNames(pair, c("a", "a"))
  )
  for (x in forms) {
    fit <- swiftmeans(x, 2)
    expect_equal(unname(fit$centers), pair_centers)
    expect_identical(predict(fit, x), fit$cluster)
  }
})

test_that("names are kept as stats::kmeans keeps them", {
  with_matrix <- USArrests[1:2]
  with_matrix$m <- as.matrix(USArrests[3:4])
  for (x in list(USArrests, iris[1:4], iris[-1, 1:4], precip, with_matrix)) {
    start <- as.matrix(x)[c(1, 20, 45), , drop = FALSE]
    fit <- swiftmeans(x, start, algorithm = "Lloyd")
    oracle <- stats::kmeans(x, start, 100, algorithm = "Lloyd")
    expect_identical(fit$cluster, oracle$cluster)
    expect_identical(dimnames(fit$centers), dimnames(oracle$centers))
  }
  fit <- swiftmeans(with_matrix, 3)
  expect_identical(predict(fit, cbind(id = "a", with_matrix[3:1])), fit$cluster)
})

test_that("doubles are not copied", {
  skip_if_not(capabilities("profmem"))
  matrix <- withr::with_seed(1, matrix(runif(8e4), ncol = 4))
  for (x in list(matrix, as.data.frame(matrix))) {
    use <- \() predict(swiftmeans(x, 2, scale = TRUE, effort = 0), x)
    use()
    log <- withr::local_tempfile()
    # Labels take half the bytes of a column.
    utils::Rprofmem(log, threshold = 6 * nrow(x))
    use()
    utils::Rprofmem(NULL)
    expect_identical(grep("^[0-9]", readLines(log), value = TRUE), character())
  }
})

test_that("codes that SPSS calls missing are missing", {
  skip_if_not_installed("haven")
  x <- data.frame(
    a = haven::labelled_spss(c(v, 99, 1), na_values = 99),
    b = haven::labelled_spss(c(pair$b, 1, -8), na_range = c(-9, -1))
  )
  expect_error(swiftmeans(x, 2), class = "swiftmeans_error_missing")
  fits <- list(
    swiftmeans(x, 2, na.action = na.omit), swiftmeans(~ a + b, 2, data = x, na.action = na.omit)
  )
  for (fit in fits) {
    expect_equal(unname(fit$centers), pair_centers)
    expect_identical(predict(fit, x), c(1L, 1L, 2L, 2L, NA, NA))
  }
})

test_that("a period of time is read as its length", {
  skip_if_not_installed("lubridate")
  withr::local_timezone("UTC")
  expect_equal(c(swiftmeans(data.frame(p = lubridate::days(v)), 2)$centers), c(1.5, 11.5) * 86400)
})

test_that("integer64 serves as a vector, a row and weights, and warns when it is rounded", {
  skip_if_not_installed("bit64")
  long <- bit64::as.integer64
  expect_equal(c(swiftmeans(long(v), 2, weights = long(c(1, 3, 1, 1)))$centers), c(1.75, 11.5))
  expect_identical(predict(swiftmeans(pair, 2), long(c(12, 1))), 2L)
  expect_warning(swiftmeans(long(2)^60 * 1:4, 2), class = "swiftmeans_warning_precision")
})

test_that("what is not a table of numbers gets advice", {
  advice <- list(
    "dist.*medoids" = dist(v), "3 dimensions" = array(1:8, c(2, 2, 2)),
    "text.*model.matrix" = as.character(v), "factor.*Gower" = factor(v),
    "Date.*as.numeric" = as.Date("2024-01-01") + v, "complex" = v + 1i, "list" = list(v),
    "NULL" = NULL, "0 rows" = pair[0, ], "0 columns" = pair[0], "0 rows and 1" = numeric()
  )
  for (pattern in names(advice)) {
    expect_error(swiftmeans(advice[[pattern]], 2), pattern, class = "swiftmeans_error_data")
  }
})

test_that("the formula in the advice works", {
  x <- cbind(pair, id = "a", `first day` = as.Date("2024-01-01"))
  error <- expect_error(swiftmeans(x, 2), class = "swiftmeans_error_column_type")
  expect_match(conditionMessage(error), "~ . - id - `first day`", fixed = TRUE)
  expect_equal(unname(swiftmeans(~ . - id - `first day`, 2, data = x)$centers), pair_centers)
})

test_that("a long list of offenders is cut short", {
  x <- cbind(pair, matrix("a", 4, 500))
  error <- expect_error(swiftmeans(x, 2), "Filter", class = "swiftmeans_error_column_type")
  expect_length(error$columns, 500L)
  expect_lt(nchar(conditionMessage(error)), 1000L)
})

test_that("tables from spreadsheets fail with their cause", {
  commas <- read.csv(text = "a;b\n1,5;0\n2,5;1\n11;0", sep = ";")
  expect_error(swiftmeans(commas, 2), "a seems to hold numbers as text")
  spare <- read.csv(text = "a,b,\n1,0,\n2,1,\n11,0,")
  expect_error(swiftmeans(spare, 2, na.action = na.omit), "Column X has no values")
  expect_error(swiftmeans(unname(cbind(pair, "a")), 2), "3 (character)", fixed = TRUE)
})

test_that("column names are never read as markup", {
  x <- setNames(data.frame(v, "a"), c("a", "{stop('read')}"))
  expect_error(swiftmeans(x, 2), "{stop('read')}", fixed = TRUE, class = "swiftmeans_error")
})

test_that("a vector of counts is not taken for one centre", {
  expect_error(swiftmeans(iris[1:4], 2:5), "choose_k", class = "swiftmeans_error_columns")
  expect_equal(potential(pair, colMeans(pair)), swiftmeans(pair, 1)$totss)
})

test_that("seed_centers(), potential() and natural_breaks() share the bridge", {
  x <- data.frame(id = letters[1:6], a = c(v, NA, 500), w = c(1, 1, 1, 1, 1, 0))
  use <- \(f, ...) f(~ . - id, ..., data = x, weights = w, na.action = na.omit)
  expect_identical(sort(use(seed_centers, 4)[, "a"]), v)
  expect_equal(use(potential, c(1.5, 11.5)), 1)
  expect_equal(use(natural_breaks, 2), c(1, 6.5, 500))
  for (f in list(seed_centers, potential, natural_breaks)) {
    expect_error(f(x, 2), class = "swiftmeans_error_column_type")
    expect_error(f(x$a, 2), class = "swiftmeans_error_missing")
    expect_error(f(v), "must be given", class = "swiftmeans_error_argument")
  }
})

test_that("conditions have a class and show the user's call", {
  fit <- swiftmeans(pair, 2)
  errors <- alist(
    swiftmeans(pair), swiftmeans(pair, 2.5), swiftmeans(pair, 5), swiftmeans(pair, 2, sacle = TRUE),
    swiftmeans(pair, 2, iter.max = 0), swiftmeans(pair, 2, algorithm = "lloyd"),
    swiftmeans(pair, 2, na.action = na.pass), swiftmeans(pair, pair[c(1, 1), ]),
    swiftmeans(~a, 2, data = pair, weights = absent), swiftmeans(~ log(absent), 2, data = pair),
    swiftmeans(pair, 2, init = \(x, k) x), seed_centers(pair, 0), potential(pair, pair["a"]),
    natural_breaks(pair, 2), predict(fit, iris), predict(fit, pair, call = 1),
    predict(fit, type = "distance"), residuals(fit), fitted(fit, "rows"), augment(fit),
    augment(fit, iris), tidy(fit, col.names = "a"), summary(fit, 1), match_clusters(fit, 1:3),
    swiftmeans_cbi(pair, 5)
  )
  for (call in errors) {
    error <- expect_error(eval(call), class = "swiftmeans_error")
    expect_identical(error$call, call, ignore_attr = TRUE)
  }
  warnings <- alist(
    swiftmeans(pair, pair[c(1, 3), ], nstart = 2), swiftmeans(pair, 2, data = pair),
    swiftmeans(cbind(v, 1), 2, scale = TRUE), swiftmeans(~ rank(a), 2, data = pair),
    predict(fit, pair, sigma = 1), augment(fit, pair, pair),
    swiftmeans_cbi(pair, 2, power = 1, init = "forgy")
  )
  for (call in warnings) {
    warning <- expect_warning(eval(call), class = "swiftmeans_warning")
    expect_identical(warning$call, call, ignore_attr = TRUE)
  }
})
