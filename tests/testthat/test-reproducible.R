# A seed fixes every bit of a fit, whatever the threads and the instruction set.

expect_one_result <- function(...) {
  arguments <- list(...)
  fit <- \(threads) withr::with_seed(7, do.call(swiftmeans, c(arguments, threads = threads)))
  reference <- fit(1L)
  same <- vapply(under_each_instruction_set(\() fit(2L)), identical, NA, reference)
  testthat::expect_identical(names(same)[!same], character())
}

for (algorithm in every_algorithm) {
  test_that(paste(algorithm, "gives one result on small data of every width"), {
    withr::local_seed(1)
    for (d in c(1L, 2L, 7L, 33L, 70L)) {
      x <- blob_rows(301L, d, 5L, spread = 1)
      expect_one_result(x, sample(2:20, 1L), algorithm = algorithm)
      expect_one_result(round(x, 1L), 17L, algorithm = algorithm, nstart = 3L)
    }
    expect_one_result(x, 6L, algorithm = algorithm, weights = stats::rexp(301L), scale = TRUE)
  })

  test_that(paste(algorithm, "gives one result on data large enough for threads"), {
    skip_on_cran()
    withr::local_seed(1)
    effort <- if (algorithm == "auto") 0.2 else 1
    expect_one_result(blob_rows(20011L, 8L, 20L), 20L, algorithm = algorithm, effort = effort)
    x <- blob_rows(3001L, 130L, 40L)
    w <- stats::rexp(3001L)
    expect_one_result(x, 40L, algorithm = algorithm, nstart = 2L, effort = effort, weights = w)
  })
}

test_that("the default gives one result on data large enough to be sampled", {
  skip_on_cran()
  withr::local_seed(1)
  expect_one_result(blob_rows(150001L, 3L, 8L), 8L, effort = 0.2)
  expect_one_result(stats::rnorm(100001L), 5L)
})

test_that("seeds differ, and a fit moves the random stream on", {
  withr::local_seed(1)
  x <- normal_rows(200L, 2L)
  fits <- replicate(3L, swiftmeans(x, 20, algorithm = "Lloyd")$centers, simplify = FALSE)
  expect_length(unique(fits), 3L)
})

test_that("SWIFTMEANS_SIMD takes the name of any instruction set, and nothing else", {
  expect_identical(swiftmeans:::cpp_instruction_sets()[1L], "baseline")
  withr::local_envvar(SWIFTMEANS_SIMD = "avx512")
  expect_identical(swiftmeans(c(1, 2, 9), c(1, 9))$size, c(2L, 1L))
  withr::local_envvar(SWIFTMEANS_SIMD = "mmx")
  expect_error(swiftmeans(1:3, 2), "SWIFTMEANS_SIMD", class = "swiftmeans_error_argument")
})
