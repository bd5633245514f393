people <- withr::with_seed(1, data.frame(
  id = sprintf("p%d", 1:60), age = runif(60, 20, 70), income = rlnorm(60, 10), w = rpois(60, 2) + 1
))
seeded <- \(fit) withr::with_seed(1, fit)

test_that("a formula gives the fit of the columns that it computes", {
  fit <- seeded(swiftmeans(~ age + log(income), 3, data = people, scale = TRUE))
  by_hand <- seeded(swiftmeans(cbind(people$age, log(people$income)), 3, scale = TRUE))
  expect_identical(fit$cluster, by_hand$cluster)
  expect_identical(colnames(fit$centers), c("age", "log(income)"))
  expect_identical(predict(fit, people[3:2]), fit$cluster)
  expect_identical(predict(fit, as.matrix(people[-1])), fit$cluster)
  expect_identical(predict(fit, as.list(people[7, ])), fit$cluster[7])
  expect_identical(predict(fit, unlist(people[7, -1])), fit$cluster[7])
})

test_that("new data need only the columns that stay, and nothing stands in for one", {
  fit <- swiftmeans(~ . - id - w, 3, data = people)
  expect_identical(predict(fit, people[2:3]), fit$cluster)
  income <- people$income
  expect_error(predict(fit, people["age"]), "income", class = "swiftmeans_error_columns")
})

test_that("a column that is not in the data is an error, whatever else has its name", {
  outside <- 1:60
  for (formula in c(~ . - id - ww, ~ . - id - c, ~ age + t, ~ age + outside, ~ log(outside))) {
    expect_error(swiftmeans(formula, 2, data = people), class = "swiftmeans_error_columns")
  }
})

test_that("responses, interactions and offsets are refused", {
  for (formula in c(w ~ age, ~ age * w, ~ age + offset(w))) {
    expect_error(swiftmeans(formula, 2, data = people), class = "swiftmeans_error_argument")
  }
  expect_error(swiftmeans(~age, people, 2), "data = ", class = "swiftmeans_error_data")
})

test_that("weights may name a column, which the dot then leaves out", {
  by_hand <- seeded(swiftmeans(people[2:3], 3, weights = people$w))
  for (data in list(people[-1], as.list(people[-1]), as.matrix(people[-1]))) {
    expect_identical(seeded(swiftmeans(~., 3, data = data, weights = w))$centers, by_hand$centers)
  }
  named <- swiftmeans(~ age + w, 3, data = people, weights = w)
  expect_identical(colnames(named$centers), c("age", "w"))
})

test_that("terms that learn from the data are applied as they were learnt", {
  expect_no_warning(fit <- swiftmeans(~ scale(age) + poly(income, 2), 3, data = people))
  expect_identical(unname(predict(fit, people[5:6, ])), fit$cluster[5:6])
})

test_that("terms that depend on other rows warn", {
  for (formula in c(~ rank(age), ~ I(age - mean(age)), ~ I(age / max(age)), ~ cumsum(age))) {
    expect_warning(swiftmeans(formula, 2, data = people), class = "swiftmeans_warning_formula")
  }
})

test_that("a fit keeps the constants of its formula, and not the data", {
  fit_on <- function(rows) {
    data <- people[rows, ]
    unit <- list(size = 1000)
    swiftmeans(~ age + I(income / unit$size), 2, data = data)
  }
  fit <- fit_on(1:60)
  expect_identical(predict(fit, people[1:60, ]), fit$cluster)
  bytes <- \(fit) length(serialize(fit$terms, NULL))
  expect_identical(bytes(fit_on(rep(1:60, 20))), bytes(fit))
})

test_that("only the columns of the formula can make a row incomplete", {
  fit <- swiftmeans(~ log(Ozone) + Wind, 2, data = airquality, na.action = na.exclude)
  expect_identical(is.na(fit$cluster), is.na(airquality$Ozone))
  expect_identical(predict(fit, airquality), fit$cluster)
})

test_that("a vector is the column of a formula with one, unless it names that column", {
  fit <- swiftmeans(~ log(income), 2, data = people)
  expect_identical(predict(fit, people$income), fit$cluster)
  expect_identical(predict(fit, unlist(people[7, -1])), fit$cluster[7])
})

test_that("the dot takes any number of columns, under any names", {
  wide <- withr::with_seed(1, as.data.frame(matrix(rnorm(6 * 2e4), 6)))
  names(wide)[1:3] <- c("", "a b", "log(V4)")
  fit <- seeded(swiftmeans(~ . - id, 2, data = cbind(wide, id = "a")[-1], effort = 0))
  expect_identical(fit$centers, seeded(swiftmeans(wide[-1], 2, effort = 0))$centers)
  expect_identical(predict(fit, wide), fit$cluster)
  few <- wide[1:3]
  expect_identical(colnames(swiftmeans(~ . - `a b`, 2, data = few)$centers), c("", "log(V4)"))
})

test_that("a formula picks what stats::terms() picks", {
  data <- people[-1]
  formulas <- c(~ w + ., ~ . + log(w) - w, ~ . - age + age, ~ (age + w) - age - 1, ~ w + w + age)
  for (formula in formulas) {
    picked <- colnames(swiftmeans(formula, 2, data = data)$centers)
    expect_setequal(picked, labels(terms(formula, data = data)))
  }
  expect_identical(colnames(swiftmeans(~ w + ., 2, data = data)$centers), c("w", "age", "income"))
})
