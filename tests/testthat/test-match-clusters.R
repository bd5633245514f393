permutations <- function(values) {
  if (length(values) == 1L) {
    return(matrix(values))
  }
  do.call(rbind, lapply(seq_along(values), \(i) cbind(values[i], permutations(values[-i]))))
}

paired_cost <- \(cost, partner) sum(cost[cbind(seq_len(nrow(cost)), partner)], na.rm = TRUE)

test_that("the pairing is the best of all, with ties and either side larger", {
  withr::local_seed(1)
  orders <- permutations(1:5)
  for (run in 1:100) {
    shape <- sample(c(5L, sample(5L, 1L)))
    cost <- matrix(round(rnorm(prod(shape)), run %% 3L), shape[1])
    wide <- if (shape[1] > shape[2]) t(cost) else cost
    least <- min(apply(orders[, seq_len(nrow(wide)), drop = FALSE], 1L, paired_cost, cost = wide))
    partner <- best_partners(cost)
    expect_equal(paired_cost(cost, partner), least)
    expect_length(unique(na.omit(partner)), min(shape))
  }
})

test_that("a large pairing is that of clue", {
  skip_if_not_installed("clue")
  cost <- withr::with_seed(1, matrix(runif(80 * 100), 80))
  expect_identical(best_partners(cost), as.integer(clue::solve_LSAP(cost)))
})

test_that("a fit from shuffled centres is renumbered in every field", {
  x <- airquality[1:4]
  fit_from <- \(rows) swiftmeans(x, x[rows, ], algorithm = "Lloyd", na.action = na.omit)
  reference <- fit_from(c(1, 30, 62, 100))
  shuffled <- fit_from(c(62, 1, 100, 30))
  forms <- list(
    reference, reference$centers[, 4:1], as.data.frame(reference$centers), reference$cluster,
    factor(reference$cluster, labels = letters[1:4])
  )
  for (form in forms) expect_equal(match_clusters(shuffled, form), reference)
})

test_that("the pairing is optimal where the nearest pair is not, at any magnitude", {
  for (unit in c(1e-200, 1, 1e200)) {
    fit <- suppressWarnings(swiftmeans(c(0, 3) * unit, c(3, 0) * unit))
    expect_identical(match_clusters(fit, cbind(c(2, 6) * unit))$cluster, 1:2)
  }
})

test_that("centres are compared in the reference's standardised units", {
  reference <- swiftmeans(cbind(a = 0:1, b = c(0, 1000)), 2, scale = TRUE)
  fit <- swiftmeans(cbind(b = c(600, 400), a = 0:1), 2)
  expect_identical(match_clusters(fit, reference)$cluster, 1:2)
  expect_identical(match_clusters(fit, reference$centers)$cluster, 2:1)
})

test_that("spare clusters come last, and numbers beyond k warn", {
  fit <- swiftmeans(c(0, 10, 20), 3)
  expect_identical(match_clusters(fit, cbind(c(21, 9)))$cluster, 3:1)
  expect_identical(match_clusters(fit, cbind(c(21, 9, 1, 99)))$cluster, 3:1)
  expect_warning(
    found <- match_clusters(fit, cbind(c(21, 99, 1, 9))), "4 to 2",
    class = "swiftmeans_warning_unmatched"
  )
  expect_identical(found$cluster, 3:1)
})

test_that("a reference that does not fit is refused", {
  fit <- swiftmeans(faithful, 2)
  expect_error(match_clusters(fit, swiftmeans(cars, 2)), class = "swiftmeans_error_columns")
  for (reference in list(NULL, list(), fit$cluster + 0.5, -fit$cluster, fit$cluster[-1])) {
    expect_error(match_clusters(fit, reference), class = "swiftmeans_error_argument")
  }
})

test_that("scaled fits of the tiniest numbers are matched", {
  fit <- swiftmeans(c(0, 1, 10, 11) * 1e-320, 2, scale = TRUE)
  matched <- match_clusters(fit, fit$centers[2:1, , drop = FALSE])
  expect_identical(matched$cluster, c(2L, 2L, 1L, 1L))
})
