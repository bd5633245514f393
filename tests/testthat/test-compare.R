test_that("the indices are those of clue and mclust", {
  skip_if_not_installed("clue")
  skip_if_not_installed("mclust")
  withr::local_seed(1L)
  for (changed in c(10L, 150L, 300L)) {
    a <- sample(4L, 300L, replace = TRUE)
    b <- replace(a, seq_len(changed), sample(7L, changed, replace = TRUE))
    partitions <- lapply(list(a, b), clue::as.cl_partition)
    peer <- \(method) c(clue::cl_agreement(partitions[[1L]], partitions[[2L]], method))
    found <- compare_clusterings(letters[a], b)
    expect_equal(found$rand, peer("Rand"))
    expect_equal(found$nmi, peer("NMI"))
    expect_equal(found$adjusted_rand, mclust::adjustedRandIndex(a, b))
  }
})

test_that("trivial partitions have defined indices", {
  indices <- \(a, b) unlist(compare_clusterings(a, b)[1:3], use.names = FALSE)
  expect_identical(indices(rep(1, 4L), rep(2, 4L)), c(1, 1, 1))
  expect_identical(indices(1:4, 4:1), c(1, 1, 1))
  expect_equal(indices(rep(1, 4L), 1:4), c(0, 0, 0))
  expect_equal(indices(c(1, 1, 2, 2, NA), c(1, 2, 1, 2, 1)), c(1 / 3, -1 / 2, 0))
  expect_identical(indices(c(1, NA), c(NA, 1)), rep(NA_real_, 3L))
})

test_that("many rows and many clusters overflow nothing", {
  n <- 1e5
  expect_equal(compare_clusterings(rep(1:2, n / 2), rep(1L, n))$rand, (n / 2 - 1) / (n - 1))
  expect_equal(compare_clusterings(1:n, (1:n + 1L) %/% 2L)$nmi, sqrt(log(n / 2) / log(n)))
})

test_that("the centroid index counts clusters that one fit misses", {
  x <- data.frame(u = rep(c(0, 10, 100, 200), each = 2L) + 0:1, v = 1:8 / 100)
  right <- swiftmeans(x, x[c(1, 3, 5, 7), ])
  wrong <- kmeans(x[2:1], x[c(1, 5, 6, 7), 2:1], algorithm = "Lloyd")
  expect_identical(compare_clusterings(right, wrong)$centroid_index, 1L)
  expect_identical(compare_clusterings(wrong, right)$centroid_index, 1L)
  expect_identical(compare_clusterings(right, swiftmeans(x, x[1L, ]))$centroid_index, 3L)
  expect_identical(compare_clusterings(right, right$cluster)$centroid_index, NA_integer_)
  expect_identical(compare_clusterings(right, kmeans(x["u"], 1L))$centroid_index, NA_integer_)

  fewer <- compare_clusterings(right, swiftmeans(x[-1L, ], right$centers))
  expect_identical(fewer[c("rand", "centroid_index")], list(rand = NA_real_, centroid_index = 0L))
  expect_output(print(fewer), "^Agreement of two clusterings\n  Centroid index  0$")
})

test_that("bad input gets a classed error", {
  expect_error(compare_clusterings(1:3, 1:4), "3 and 4", class = "swiftmeans_error_data")
  expect_error(compare_clusterings(1:3), class = "swiftmeans_error_argument")
  expect_error(compare_clusterings(iris, 1:150), class = "swiftmeans_error_argument")
})
