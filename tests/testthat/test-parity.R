# stats::kmeans() is the oracle, as a black box.

# Half of these are hard for a screen in single precision.
continuous_rows <- function(n, d) {
  switch(sample.int(6L, 1L),
    normal_rows(n, d),
    blob_rows(n, d, 3L),
    blob_rows(n, d, 8L, spread = 1),
    blob_rows(n, d, 3L, spread = 1e6),
    matrix(stats::rcauchy(n * d), n),
    normal_rows(n, d) * rep(10^stats::runif(d, -6, 6), each = n)
  )
}

random_values <- list(
  continuous = continuous_rows,
  integers = \(n, d) matrix(sample(0:4, n * d, replace = TRUE), n),
  tenths = \(n, d) matrix(sample(0:9, n * d, replace = TRUE) / 10, n)
)

# n, d and k. The larger shapes cross the kernels' tiles, panels and blocks of rows.
random_shapes <- list(
  small = \() c(sample(5:400, 1L), sample.int(6L, 1L), sample.int(10L, 1L)),
  `many-centred` = \() c(sample(100:500, 1L), sample(2:12, 1L), sample(11:90, 1L)),
  long = \() c(sample(1000:4000, 1L), sample.int(8L, 1L), sample(2:90, 1L)),
  wide = \() c(sample(60:400, 1L), sample(c(13:64, 65:200), 1L), sample(2:50, 1L))
)
shape_counts <- c(small = 330L, `many-centred` = 40L, long = 10L, wide = 20L)

random_problem <- function(values, shape) {
  size <- random_shapes[[shape]]()
  x <- random_values[[values]](size[1L], size[2L])
  rows <- unique(x[sample.int(nrow(x), min(nrow(x), 3L * size[3L])), , drop = FALSE])
  start <- rows[seq_len(min(size[3L], nrow(rows), nrow(x) - 1L)), , drop = FALSE]
  # R reads a single number as k.
  if (length(start) == 1L) {
    return(random_problem(values, shape))
  }
  list(x = x, start = start, limit = if (stats::runif(1L) < 0.03) sample.int(4L, 1L) else 200L)
}

# NULL where R fails: it leaves a cluster empty, gives up, or cycles.
fit_in_r <- function(x, centers, limit, algorithm) {
  fit <- tryCatch(
    suppressWarnings(stats::kmeans(x, centers, limit, algorithm = algorithm)),
    error = \(error) if (!grepl("empty cluster", conditionMessage(error))) stop(error)
  )
  cycles <- limit >= 200L && identical(fit$ifault, 2L)
  if (!cycles && !identical(fit$ifault, 4L) && all(fit$size > 0L)) fit
}

agrees <- function(fit, oracle) {
  exact <- c("cluster", "size", "iter")
  sums <- c("centers", "totss", "withinss", "tot.withinss")
  near <- \(a, b) all(abs(a - b) <= 1e-11 * max(abs(b)) + 1e-14)
  identical(fit[exact], oracle[exact]) &&
    identical(fit$ifault, if (is.null(oracle$ifault)) 0L else oracle$ifault) &&
    identical(dimnames(fit$centers), dimnames(oracle$centers)) &&
    all(mapply(near, fit[sums], oracle[sums])) &&
    identical(fit$betweenss, fit$totss - fit$tot.withinss)
}

# The instruction sets under which a problem's fit is not R's, or NA if R has none.
departures <- function(problem, algorithm) {
  oracle <- fit_in_r(problem$x, problem$start, problem$limit, algorithm)
  if (is.null(oracle)) {
    return(NA_character_)
  }
  fits <- under_each_instruction_set(function() {
    suppressWarnings(swiftmeans(problem$x, problem$start, problem$limit, algorithm = algorithm))
  })
  names(fits)[!vapply(fits, agrees, logical(1L), oracle)]
}

for (algorithm in classical_algorithms) {
  for (values in names(random_values)) {
    test_that(paste(algorithm, "is R's from the same start, on", values, "data"), {
      if (values != "continuous") skip_unless_plain_arithmetic()
      shapes <- rep(names(shape_counts), case_count(shape_counts))
      found <- lapply(seq_along(shapes), function(seed) {
        departures(withr::with_seed(seed, random_problem(values, shapes[seed])), algorithm)
      })
      compared <- !vapply(found, anyNA, logical(1L))
      faults <- sprintf("seed %d, %s: %s", seq_along(shapes), shapes, lapply(found, toString))
      expect_identical(faults[compared & lengths(found) > 0L], character())
      expect_gt(mean(compared), 0.8)
    })
  }
}

test_that("forgy starts give R's fit and leave R's random state, with and without restarts", {
  skip_unless_plain_arithmetic()
  same <- vapply(seq_len(case_count(450L)), FUN.VALUE = NA, function(seed) {
    withr::local_seed(seed)
    # Few distinct rows make R draw again.
    x <- random_values[[sample(names(random_values), 1L)]](sample(30:120, 1L), sample(2:3, 1L))
    k <- sample.int(6L, 1L)
    nstart <- sample(c(1L, 1L, 2L, 7L), 1L)
    algorithm <- sample(classical_algorithms, 1L)
    with_state <- \(fit) withr::with_seed(seed, list(fit = fit, state = .Random.seed))
    oracle <- with_state(
      tryCatch(stats::kmeans(x, k, 200L, nstart, algorithm), condition = \(failure) NULL)
    )
    if (is.null(oracle$fit)) {
      return(NA)
    }
    ours <- with_state(swiftmeans(x, k, 200L, nstart, algorithm, init = "forgy"))
    agrees(ours$fit, oracle$fit) && identical(ours$state, oracle$state)
  })
  expect_identical(which(!same), integer())
  expect_gt(mean(!is.na(same)), 0.8)
})

test_that("iris gives R's fit from each seed, names included", {
  skip_unless_plain_arithmetic()
  x <- `rownames<-`(iris[1:4], paste0("flower", 1:150))
  for (algorithm in c(classical_algorithms, "Forgy")) {
    same <- vapply(seq_len(case_count(60L)), FUN.VALUE = NA, function(seed) {
      k <- 2L + seed %% 6L
      oracle <- withr::with_seed(seed, fit_in_r(x, k, 200L, algorithm))
      fit <- withr::with_seed(seed, swiftmeans(x, k, 200L, 1L, algorithm, init = "forgy"))
      if (is.null(oracle)) NA else agrees(fit, oracle)
    })
    expect_identical(which(!same), integer(), label = algorithm)
    expect_gt(mean(!is.na(same)), 0.8)
  }
})

test_that("data large enough for threads give R's fit", {
  skip_on_cran()
  withr::local_seed(1)
  x <- blob_rows(30011L, 5L, 20L)
  for (algorithm in classical_algorithms) {
    problem <- list(x = x, start = x[1:20, ], limit = 15L)
    expect_identical(departures(problem, algorithm), character(), label = algorithm)
  }
})

test_that("scaled quakes end at the known points", {
  x <- scale(quakes)
  fits <- lapply(classical_algorithms, \(algorithm) swiftmeans(x, x[1:8, ], algorithm = algorithm))
  expect_identical(vapply(fits, \(fit) fit$iter, 1L), c(4L, 25L, 13L))
  expect_equal(
    vapply(fits, \(fit) fit$tot.withinss, 1), c(1376.156096, 1358.650824, 1358.650824),
    tolerance = 1e-9
  )
})

test_that("a tie goes to the lowest-numbered centre", {
  for (algorithm in classical_algorithms) {
    expect_identical(swiftmeans(0:2, c(0, 2), algorithm = algorithm)$cluster, c(1L, 1L, 2L))
    expect_identical(swiftmeans(0:2, c(2, 0), algorithm = algorithm)$cluster, c(2L, 1L, 1L))
  }
})

test_that("the result starts with R's nine fields, in R's types", {
  x <- as.matrix(iris[1:4])
  oracle <- unclass(stats::kmeans(x, x[c(1, 51, 101), ]))
  for (algorithm in every_algorithm) {
    fit <- swiftmeans(x, x[c(1, 51, 101), ], algorithm = algorithm)
    expect_s3_class(fit, c("swiftmeans", "kmeans"), exact = TRUE)
    expect_identical(lapply(fit[1:9], typeof), lapply(oracle, typeof))
    expect_identical(lapply(fit[1:9], attributes), lapply(oracle, attributes))
  }
})

test_that("R's abbreviations work, and given centres draw no random numbers", {
  withr::local_seed(1)
  before <- .Random.seed
  x <- as.matrix(iris[1:4])
  short <- swiftmeans(x, c = x[1:3, ], i = 50, n = 1, a = "Mac", t = FALSE)
  expect_identical(short, swiftmeans(x, x[1:3, ], 50L, 1L, "MacQueen", FALSE))
  swiftmeans(x, x[1:3, ])
  expect_identical(.Random.seed, before)
})

test_that("Lloyd matches where sums are added in blocks, and where rows are long", {
  withr::local_seed(31)
  rounded <- \(n, d, draw = rnorm) matrix(round(draw(n * d), 1), n)
  problems <- list(
    list(x = rounded(20001, 2), k = 3),
    list(x = rounded(12003, 1, \(count) rt(count, 1)), k = 2),
    list(x = rounded(9001, 11), k = 7),
    list(x = rounded(701, 57), k = 5),
    list(x = matrix(runif(603 * 130), 603), k = 41),
    list(x = rounded(301, 333, \(count) rt(count, 2)), k = 14)
  )
  for (problem in problems) {
    start <- unique(problem$x)[seq_len(problem$k), , drop = FALSE]
    oracle <- suppressWarnings(stats::kmeans(problem$x, start, 25L, algorithm = "Lloyd"))
    for (set in cpp_instruction_sets()) {
      withr::local_envvar(SWIFTMEANS_SIMD = set)
      fit <- suppressWarnings(swiftmeans(problem$x, start, 25L, algorithm = "Lloyd"))
      same <- c("cluster", "centers", "iter")
      expect_identical(fit[same], oracle[same])
      expect_equal(fit[3:5], oracle[3:5], tolerance = 1e-10)
    }
  }
})
