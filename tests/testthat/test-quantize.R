# An 8-bit picture of smooth shades with noise.
picture <- function(height = 23L, width = 31L, channels = 3L) {
  shape <- c(height, width)
  smooth <- c(.row(shape) / height, .col(shape) / width, abs(sin(.row(shape) * .col(shape) / 900)))
  n <- height * width * channels
  noisy <- withr::with_seed(1, 0.8 * rep_len(smooth, n) + stats::runif(n, 0.01, 0.2))
  array(round(noisy * 255) / 255, c(shape, channels))
}

test_that("the palette is a fixed point of k-means on the pixels, and a good one", {
  withr::local_seed(1)
  # The second has enough colours to be searched on a histogram.
  for (image in list(picture(), picture(101L, 93L))) {
    pixels <- matrix(image, ncol = 3L)
    fit <- quantize_image(image, 7)
    oracle <- stats::kmeans(pixels, fit$centers, algorithm = "Lloyd")
    same <- c("cluster", "size", "withinss", "totss", "betweenss")
    expect_equal(unclass(fit)[same], unclass(oracle)[same])
    expect_equal(unname(fit$centers), unname(oracle$centers))
    expect_lt(fit$tot.withinss, 1.005 * swiftmeans(pixels, 7)$tot.withinss)
    expect_identical(fit$index, matrix(fit$cluster, nrow(image)))
    expect_identical(fit$image, array(fit$centers[fit$index, ], dim(image)))
    expect_identical(fit$palette, rgb(fit$centers))
    expect_false(is.unsorted(fit$centers[, "red"]))
  }
})

test_that("an image with few colours keeps them exactly", {
  image <- array(rep(c(0.1, 0.7, 0.7, 0.3), 15L), c(5L, 4L, 3L))
  fit <- expect_silent(quantize_image(image, 16))
  expect_identical(fit$image, image)
  expect_identical(c(length(fit$palette), fit$tot.withinss), c(3, 0))
  expect_identical(quantize_image(matrix(0.5), 2)$image, matrix(0.5))
})

test_that("alpha is kept, and weighs the pixels", {
  withr::local_seed(1)
  for (channels in c(2L, 4L)) {
    image <- picture(channels = channels)
    image[1:9, , channels] <- 0
    fit <- quantize_image(image, 3)
    expect_identical(fit$image[, , channels], image[, , channels])
    pixels <- matrix(image, ncol = channels)
    alpha <- pixels[, channels]
    means <- rowsum(pixels[, -channels] * alpha, fit$cluster) / c(rowsum(alpha, fit$cluster))
    expect_equal(unname(fit$centers), unname(means))
    expect_identical(predict(fit, image), fit$index)
    image[, , channels] <- 0
    expect_length(quantize_image(image, 3)$palette, 3L)
  }
})

test_that("every form of an image gives one fit, and comes back in its form", {
  image <- picture(channels = 4L)
  fit_of <- \(form) withr::with_seed(1, quantize_image(form, 5))
  fit <- fit_of(image)
  bytes <- \(form) col2rgb(as.matrix(as.raster(form)), alpha = TRUE)
  raster <- as.raster(image)
  forms <- list(raster, as.matrix(raster), array(as.raw(image * 255), dim(image)))
  for (form in forms) {
    other <- fit_of(form)
    expect_identical(other$index, fit$index)
    expect_identical(attributes(other$image), attributes(form))
    expect_identical(bytes(other$image), bytes(fit$image))
    expect_identical(bytes(other), bytes(fit$image))
    expect_identical(predict(fit, form, type = "image"), other$image)
  }
  skip_if_not_installed("png")
  native <- fit_of(png::readPNG(png::writePNG(image), native = TRUE))
  expect_identical(native$index, fit$index)
  expect_identical(bytes(png::readPNG(png::writePNG(native$image))), bytes(fit$image))
})

test_that("greys are divided optimally", {
  image <- picture()[, , 1L]
  fit <- quantize_image(image, 4)
  expect_equal(fit$tot.withinss, swiftmeans(c(image), 4)$tot.withinss)
  expect_identical(predict(fit, image, type = "image"), fit$image)
  expect_identical(dim(fit$image), dim(image))
})

test_that("weights, missing pixels and threads act as elsewhere", {
  image <- picture(101L, 93L)
  fit_with <- \(...) withr::with_seed(1, quantize_image(image, 4, ...))
  expect_identical(fit_with(threads = 1), fit_with(threads = 2))
  top <- fit_with(weights = .row(dim(image)[1:2]) <= 50L)
  expect_equal(top$centers, withr::with_seed(1, quantize_image(image[1:50, , ], 4))$centers)
  image[2L, 3L, 1L] <- NA
  expect_error(fit_with(), "row 2 and column 3", class = "swiftmeans_error_missing")
  fit <- fit_with(na.action = na.exclude)
  expect_identical(which(is.na(fit$index)), 204L)
  expect_identical(predict(fit, image), fit$index)
})

test_that("the methods of a fit work on pixels", {
  image <- picture()
  fit <- withr::with_seed(1, quantize_image(image, 4))
  pixels <- augment(fit, image)
  expect_identical(as.integer(pixels$.cluster), fit$index[cbind(pixels$row, pixels$column)])
  expect_equal(sum(pixels$.distance^2), glance(fit)$tot.withinss)
  expect_identical(predict(fit, pixels), fit$cluster)
  expect_equal(unname(predict(fit, image, "dist")), plain_distances(pixels[3:5], fit$centers))
  expect_identical(tidy(fit)$size, fit$size)
  expect_output(print(summary(fit)), "Colour quantisation: 713 rows in 4 clusters")
  expect_s3_class(ggplot2::ggplot_build(plot_clusters(fit, pixels))$data[[1L]], "data.frame")
  expect_error(predict(fit, image[, , 1L, drop = FALSE]), class = "swiftmeans_error_columns")
})

test_that("what is not an image is refused", {
  expect_error(quantize_image(picture() * 255, 4), "Divide", class = "swiftmeans_error_data")
  expect_error(quantize_image(matrix(c(0, Inf)), 1), class = "swiftmeans_error_data")
  expect_error(quantize_image(matrix("no such colour"), 1), class = "swiftmeans_error_data")
  expect_error(quantize_image(array(0, c(0L, 2L, 3L)), 1), class = "swiftmeans_error_data")
  for (bad in list("photo.png", iris, array(0, c(2L, 2L, 5L)))) {
    expect_error(quantize_image(bad, 2), class = "swiftmeans_error_argument")
  }
  expect_error(quantize_image(picture()), class = "swiftmeans_error_argument")
})
