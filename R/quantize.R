#' Reduce an image to k colours
#'
#' Chooses the palette with the least sum of squared errors in red, green and blue, and redraws the
#' image with it. With a few colours, `index` is a segmentation of the image by colour.
#'
#' Pixels of one colour (at 16 bits a channel) are merged into one weighted row. The search of
#' [swiftmeans()] runs on a coarse histogram of those rows, and its palette is then converged on all
#' of them: each pixel has its nearest colour, and each colour is the mean of its pixels. An image
#' with `k` colours or fewer keeps them all.
#'
#' Alpha is kept as it is. A pixel counts in proportion to its opacity, so the hidden colours of
#' transparent pixels take no place in the palette.
#'
#' @inheritParams swiftmeans
#' @param image An array of height by width by channel, with values from 0 to 1 or raw bytes, as
#'   from `png::readPNG()` or `jpeg::readJPEG()`. The channels are grey; grey and alpha; red, green
#'   and blue; or those and alpha. Also a matrix of greys or of colour names, a
#'   [raster][grDevices::as.raster], or a `nativeRaster`.
#' @param k The most colours to use.
#' @param iter.max The most iterations of one descent.
#' @param nstart How many starts to run. The best is searched from.
#' @param weights One non-negative number per pixel, such as a matrix of the image's height and
#'   width. Heavier pixels are matched more closely.
#' @param na.action `na.fail` stops at a missing value; `na.omit` and `na.exclude` leave such pixels
#'   missing. In a raster, `NA` is transparent.
#' @return A list of class `c("swiftmeans_image", "swiftmeans", "kmeans")`. It is a fit as from
#'   [swiftmeans()] with a row per pixel, whose `centers` are the colours from 0 to 1, and adds:
#' \describe{
#'   \item{`palette`}{The colours, as `"#RRGGBB"`.}
#'   \item{`index`}{A matrix of height by width: each pixel's place in the palette.}
#'   \item{`image`}{The redrawn image, in the form in which it was given.}
#' }
#' `as.raster()` gives the redrawn image as a raster, which `plot()` draws.
#' @references
#' Celebi, M. E. (2011). Improving the performance of k-means for color quantization. *Image and
#' Vision Computing*, 29, 260-271.
#' @seealso [predict.swiftmeans_image()]
#' @examples
#' shade <- (volcano - min(volcano)) / diff(range(volcano))
#' image <- array(c(shade, row(shade) / nrow(shade), 1 - shade), c(dim(shade), 3))
#' fit <- quantize_image(image, 8)
#' fit$palette
#' plot(as.raster(fit), interpolate = FALSE)
#' @export
quantize_image <- function(image, k, ..., iter.max = 10000L, nstart = 1L, effort = 1,
                           weights = NULL, na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  if (missing(image)) fail_absent("image", call)
  k <- check_count(k, "k", call)
  plan <- plan_squares(iter.max, nstart, effort, call)
  engine <- new_engine(threads, call)
  pixels <- image_pixels(image, "image", engine, call)
  if (!check_na_action(na.action, call) && anyNA(pixels$colors)) fail_missing_pixel(pixels, call)
  weights <- pixel_weights(check_weights(weights, nrow(pixels$colors), call), pixels$alpha)
  input <- prepare_input(pixels$colors, NULL, weights, FALSE, na.action, engine, call)
  fit <- new_swiftmeans(fit_palette(input, k, plan, engine, call), input, "auto", engine)
  warn_about_fit(fit, plan$iter_max, call)
  fit$algorithm <- "colour quantisation"
  fit$palette <- color_names(fit$centers)
  fit$index <- array(fit$cluster, pixels$dim)
  fit$image <- rebuild_image(image, fit$centers, fit$index, pixels$alpha)
  class(fit) <- c("swiftmeans_image", class(fit))
  fit
}

fail_missing_pixel <- function(pixels, call) {
  at <- arrayInd(which(!stats::complete.cases(pixels$colors))[1L], pixels$dim)
  fail("missing", call = call, row = at[1L], column = at[2L], c(
    "{.arg image} must not have missing values.",
    x = "The pixel in row {at[1L]} and column {at[2L]} has one.",
    i = "To leave such pixels out, set {.code na.action = na.exclude}."
  ))
}

# Where nothing that has weight can be seen, opacity cannot rank the pixels.
pixel_weights <- function(weights, alpha) {
  seen <- if (is.null(weights)) alpha else if (is.null(alpha)) weights else weights * alpha
  if (any(seen > 0)) seen else weights
}

# The engine's result for the pixels of `input`.
fit_palette <- function(input, k, plan, engine, call) {
  colors <- merged_colors(input, 65535L, engine, call)
  k <- min(k, colors$n)
  coarse <- coarse_colors(colors, max(2000, 40 * k), engine, call)
  # A palette has many nearly equal optima, so a short search gains most of what a long one would.
  plan$effort <- if (k < colors$n) plan$effort / 10 else 0
  result <- fit_squares(coarse, k, plan, engine, call)
  if (coarse$n < colors$n) result <- refine_squares(colors, result$centers, plan, engine)
  result$centers[] <- pmin(1, pmax(0, result$centers))
  result$cluster <- result$cluster[colors$cells]
  result$size <- tabulate(result$cluster, k)
  result
}

# The engine's input for the occupied cells of a grid, with the `cells` of the rows of `input`.
merged_colors <- function(input, steps, engine, call) {
  merged <- cpp_merge_colors(input, steps, engine)
  cells <- prepare_input(merged$colors, NULL, merged$weights, FALSE, na.fail, engine, call)
  c(cells, merged["cells"])
}

# The coarsest histogram that has `least` cells.
coarse_colors <- function(colors, least, engine, call) {
  for (steps in if (colors$n > 2 * least) as.integer(2^seq(4.5, 16, by = 0.5))) {
    coarse <- merged_colors(colors, steps, engine, call)
    if (coarse$n >= least) {
      return(coarse)
    }
  }
  colors
}

#' @rdname quantize_image
#' @param x A result of `quantize_image()`.
#' @importFrom grDevices as.raster
#' @export
as.raster.swiftmeans_image <- function(x, ...) {
  call <- generic_call("as.raster")
  check_no_dots(call, ...)
  alpha <- image_pixels(x$image, "x", new_engine(1L, call), call)$alpha
  as.raster(color_matrix(x$palette, x$index, alpha))
}

#' Apply a palette to another image
#'
#' `predict()` gives each pixel the nearest colour of the palette. `augment()` gives a row per
#' pixel, with its `row`, `column` and channels.
#'
#' @inheritParams predict.swiftmeans
#' @param object,x A result of [quantize_image()].
#' @param newdata,data An image with the fit's colour channels, with or without alpha. Or a table of
#'   pixels, with the columns `red`, `green` and `blue`, or `grey`, as the plots take.
#' @param type `"image"` for the redrawn image, or as in [predict.swiftmeans()].
#' @return For an image, `"cluster"` gives a matrix like the fit's `index`, and `"image"` an image
#'   in the form of `newdata`. The rest is as in [predict.swiftmeans()], with a row per pixel.
#' @examples
#' fit <- quantize_image(volcano / 200, 4)
#' predict(fit, matrix(c(0.5, 0.6, 0.7, 0.9), 2), type = "image")
#' @export
predict.swiftmeans_image <- function(object, newdata,
                                     type = c("cluster", "distance", "rbf", "image"), ...,
                                     sigma = NULL, threads = NULL) {
  call <- generic_call("predict")
  check_no_dots(call, ...)
  type <- check_choice(type, c("cluster", "distance", "rbf", "image"), "type", call)
  if (missing(newdata) && type == "image") {
    return(object$image)
  }
  if (missing(newdata) || (type != "image" && !is_image(newdata, object))) {
    return(NextMethod())
  }
  pixels <- image_pixels(newdata, "newdata", new_engine(threads, call), call)
  asked <- if (type == "image") "cluster" else type
  found <- with_call(
    predict.swiftmeans(object, pixels$colors, asked, sigma = sigma, threads = threads), call
  )
  switch(type,
    cluster = array(found, pixels$dim),
    image = rebuild_image(newdata, object$centers, array(found, pixels$dim), pixels$alpha),
    found
  )
}

#' @rdname predict.swiftmeans_image
#' @export
augment.swiftmeans_image <- function(x, data = NULL, newdata = NULL, ..., threads = NULL) {
  call <- generic_call("augment")
  as_pixels <- function(image, arg) {
    if (!is_image(image, x)) {
      return(image)
    }
    pixels <- image_pixels(image, arg, new_engine(threads, call), call)
    places <- list(row = c(.row(pixels$dim)), column = c(.col(pixels$dim)))
    data.frame(places, cbind(pixels$colors, alpha = pixels$alpha))
  }
  rows <- list(as_pixels(data, "data"), as_pixels(newdata, "newdata"))
  with_call(augment.swiftmeans(x, rows[[1L]], rows[[2L]], ..., threads = threads), call)
}

# A matrix of numbers is an image only for a fit of greys, and not if it is their one column.
is_image <- function(x, fit) {
  greys <- ncol(fit$centers) == 1L && is.matrix(x) && ncol(x) > 1L && !"grey" %in% colnames(x)
  greys || is_raster(x) || length(dim(x)) == 3L
}
