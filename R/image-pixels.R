# From the forms that an image takes to a table of pixels, and back.

# Returns `colors`, with a row per pixel in R's order (down each column of the image); `alpha`,
# which is NULL if the image has none; and the image's height and width as `dim`.
image_pixels <- function(image, arg, engine, call) {
  values <- channel_array(image, arg, call)
  shape <- dim(values)[1:2]
  n <- prod(shape)
  if (n == 0) fail("data", "{.arg {arg}} has no pixels.", call)
  attributes(values) <- list(dim = c(n, length(values) / n))
  check_unit_range(values, arg, engine, call)
  alpha <- if (ncol(values) %% 2L == 0L) values[, ncol(values)]
  if (anyNA(alpha)) fail("missing", "The alpha of {.arg {arg}} must not be missing.", call)
  if (!is.null(alpha)) values <- values[, -ncol(values), drop = FALSE]
  colnames(values) <- if (ncol(values) == 1L) "grey" else c("red", "green", "blue")
  list(colors = values, alpha = alpha, dim = shape)
}

is_raster <- function(image) {
  inherits(image, c("raster", "nativeRaster")) || (is.character(image) && is.matrix(image))
}

channel_array <- function(image, arg, call) {
  if (is_raster(image)) {
    return(raster_channels(image, arg, call))
  }
  shape <- dim(image)
  shaped <- length(shape) == 2L || (length(shape) == 3L && shape[3L] %in% 1:4)
  if (!shaped || !(is.numeric(image) || is.logical(image) || is.raw(image))) {
    reject(image, arg, "a raster, a matrix, or an array of 1 to 4 channels", call)
  }
  if (is.raw(image)) array(as.integer(image) / 255, shape) else as_doubles(image, arg, call)
}

# Both classes of raster are stored by row. A native one packs red, green, blue and alpha into an
# integer, from the lowest byte up.
raster_channels <- function(image, arg, call) {
  bytes <- if (inherits(image, "nativeRaster")) {
    as.integer(writeBin(as.vector(unclass(image)), raw(), endian = "little"))
  } else {
    names <- as.vector(unclass(grDevices::as.raster(image)))
    distinct <- unique(names)
    known <- tryCatch(grDevices::col2rgb(distinct, alpha = TRUE), error = function(error) {
      fail("data", "{.arg {arg}} must hold colours.", call, parent = error)
    })
    known[, match(names, distinct)]
  }
  aperm(array(bytes / 255, c(4L, ncol(image), nrow(image))))
}

check_unit_range <- function(values, arg, engine, call) {
  ranges <- cpp_ranges(values, engine)
  span <- c(ranges$low, ranges$high)
  if (!all(ranges$finite)) span <- values[!is.na(values)]
  if (any(span < 0 | span > 1)) {
    fail("data", call = call, c(
      "The values of {.arg {arg}} must lie between 0 and 1.",
      x = "They run from {min(span)} to {max(span)}.",
      i = if (min(span) >= 0 && max(span) <= 255) "Divide 8-bit values by 255."
    ))
  }
}

# An image in the form of `like`, whose pixels have the colours `centers[index, ]`.
rebuild_image <- function(like, centers, index, alpha) {
  if (is_raster(like)) {
    return(rebuild_raster(like, centers, index, alpha))
  }
  if (is.raw(like)) centers[] <- as_byte(centers)
  image <- unname(centers)[index, ]
  if (!is.null(alpha)) image <- c(image, if (is.raw(like)) as_byte(alpha) else alpha)
  if (is.raw(like)) image <- as.raw(image)
  attributes(image) <- list(dim = dim(like), dimnames = dimnames(like))
  image
}

rebuild_raster <- function(like, centers, index, alpha) {
  if (!inherits(like, "nativeRaster")) {
    colors <- color_matrix(color_names(centers), index, alpha)
    return(if (inherits(like, "raster")) grDevices::as.raster(colors) else colors)
  }
  by_row <- \(values) c(t(matrix(values, nrow(like))))
  bytes <- rbind(t(as_byte(centers))[, by_row(index), drop = FALSE], as_byte(by_row(alpha)))
  packed <- readBin(as.raw(bytes), "integer", length(index), endian = "little")
  attributes(packed) <- attributes(like)
  packed
}

as_byte <- function(values) {
  floor(255 * values + 0.5)
}

color_names <- function(centers) {
  grDevices::rgb(as_byte(centers)[, rep_len(seq_len(ncol(centers)), 3L), drop = FALSE],
    maxColorValue = 255
  )
}

color_matrix <- function(palette, index, alpha) {
  colors <- palette[index]
  clear <- which(alpha < 1 & !is.na(colors))
  colors[clear] <- sprintf("%s%02X", colors[clear], as.integer(as_byte(alpha[clear])))
  array(colors, dim(index))
}
