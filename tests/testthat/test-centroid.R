test_that("one centre a class is its mean, and the nearest mean decides", {
  x <- three_groups()
  y <- rep_len(c("b", "c", "a"), nrow(x))
  fit <- nearest_centroid(x, y)
  means <- rowsum(x, y) / c(table(y))
  expect_equal(unname(fit$centers), unname(means))
  expect_identical(fit$cluster, as.integer(factor(y)))
  new <- 2 * three_groups(seed = 2L) - 4
  distances <- plain_distances(new, means)
  expect_identical(predict(fit, new), factor(letters[max.col(-distances, "first")]))
  expect_identical(predict(fit, new, "cluster"), max.col(-distances, "first"))
  expect_equal(unname(predict(fit, new, "distance")), distances)
  expect_identical(predict(fit, rbind(NA, new[1L, ])), predict(fit, new)[c(NA, 1L)])
})

test_that("several centres are the k-means of each class", {
  withr::local_seed(1)
  corners <- rep(1:4, 25L)
  x <- rbind(c(0, 0), c(9, 9), c(0, 9), c(9, 0))[corners, ] + rnorm(200L)
  y <- factor(corners > 2L, labels = c("even", "odd"))
  fit <- nearest_centroid(x, y, c(odd = 3, even = 2))
  expect_identical(predict(fit, x), y)
  expect_identical(fit$class[fit$cluster], y)
  expect_identical(as.character(fit$class), rep(c("even", "odd"), 2:3))
  parts <- list(swiftmeans(x[y == "even", ], 2), swiftmeans(x[y == "odd", ], 3))
  expect_equal(unname(fit$centers), unname(rbind(parts[[1L]]$centers, parts[[2L]]$centers)))
  expect_equal(fit$withinss, c(parts[[1L]]$withinss, parts[[2L]]$withinss))
})

test_that("formulas, weights and scaling act as elsewhere", {
  flowers <- cbind(iris, w = rep_len(c(1, 0, 3), 150L))
  fit <- nearest_centroid(Species ~ ., data = flowers, weights = w, scale = TRUE)
  copies <- iris[rep(1:150, flowers$w), ]
  spread <- vapply(copies[1:4], sd, numeric(1L))
  oracle <- nearest_centroid(scale(copies[1:4], FALSE, spread), copies$Species)
  expect_equal(t(fit$centers) / spread, t(oracle$centers))
  expect_equal(fit$objective, oracle$objective)
  expect_identical(predict(fit, iris[4:1]), predict(oracle, scale(iris[1:4], FALSE, spread)))
  petals <- nearest_centroid(Species == "setosa" ~ log(Petal.Width), data = iris)
  expect_identical(predict(petals, list(Petal.Width = c(0.2, 2))), factor(c(TRUE, FALSE)))
})

test_that("missing classes and unused levels are left out", {
  y <- replace(iris$Species, c(3L, 51:100), NA)
  expect_error(nearest_centroid(iris[1:4], y), "row 3", class = "swiftmeans_error_missing")
  fit <- nearest_centroid(iris[1:4], y, na.action = na.exclude)
  expect_identical(is.na(fit$cluster), is.na(y))
  expect_identical(fit$class, iris$Species[c(1L, 101L)])
  expect_equal(fit$centers[1L, ], colMeans(iris[c(1:2, 4:50), 1:4]))
})

test_that("the methods of a fit work, and show the classes", {
  fit <- nearest_centroid(Species ~ ., data = iris)
  expect_output(print(fit), "2 versicolor")
  expect_output(print(summary(fit)), "Petal.Length")
  expect_identical(tidy(fit)$class, unique(iris$Species))
  rows <- augment(fit, iris)
  expect_identical(rows$.class, predict(fit, iris))
  expect_equal(sum(rows$.distance^2), glance(fit)$objective)
  expect_equal(sum(residuals(fit, iris)^2), fit$tot.withinss)
  new <- augment(fit, newdata = iris)
  expect_identical(as.integer(new$.cluster), as.integer(new$.class))
  expect_identical(plot_input(fit, iris, NULL)$cluster, fit$cluster)
  expect_identical(plot_input(fit, iris[c(101L, 1L), ], NULL)$cluster, c(3L, 1L))
  expect_identical(unname(silhouette_widths(fit, iris[c(1:2, 101L), ])[, 1L]), c(1, 1, 3))
})

test_that("bad classes and counts are refused", {
  x <- iris[1:4]
  y <- iris$Species
  expect_error(nearest_centroid(x), class = "swiftmeans_error_argument")
  expect_error(nearest_centroid(Species ~ ., iris), class = "swiftmeans_error_argument")
  expect_error(nearest_centroid(x, y[-1L]), "150, not 149", class = "swiftmeans_error_data")
  for (bad in list(1:2, 0, c(setosa = 2), "2")) {
    expect_error(nearest_centroid(x, y, bad), class = "swiftmeans_error_argument")
  }
  expect_error(nearest_centroid(x, y, 50), "virginica", class = "swiftmeans_error_too_few_rows")
  expect_error(predict(nearest_centroid(x, y)), class = "swiftmeans_error_argument")
})
