#' Tidy a fit
#'
#' `tidy()` gives a row per cluster, `augment()` a row per row of the data, and `glance()` one row
#' for the fit. They work with or without broom.
#'
#' @param x A fit from [swiftmeans()] or another model of this package.
#' @param col.names Names for the variables. By default they keep their own, or are `x1`, `x2`, ...
#' @param data The data that were fitted, with any spare columns. Other rows, or these in another
#'   order, are labelled as `newdata` is.
#' @param newdata Other rows, to label as by [predict()][predict.swiftmeans]. Give either this or
#'   `data`.
#' @param ... Not used.
#' @inheritParams swiftmeans
#' @return A tibble, or a plain data frame if the tibble package is not installed.
#'
#' * `tidy()`: the centres in the data's units, `size`, `withinss` if the fit has it, and `cluster`.
#'   A variable with one of these three names gets the suffix `_center`.
#' * `augment()`: the data, `.cluster` (a factor), and `.distance` to that cluster's centre in the
#'   space of the fit. Both are `NA` for an incomplete row. A trimmed row has the level `"0"` and
#'   the distance to its nearest centre. Row names become `.rownames`. A column that already has one
#'   of these names gets the suffix `_old`.
#' * `glance()`: `totss`, `tot.withinss`, `betweenss` and `iter` for a fit of the sum of squares.
#'   For other fits, the `objective`, the name of that `measure`, and `iter`.
#' @examples
#' fit <- swiftmeans(~ . - Species, 3, data = iris)
#' tidy(fit)
#' augment(fit, iris)
#' augment(fit, newdata = iris[c(1, 51, 101), ])
#' glance(fit)
#' @export
tidy.swiftmeans <- function(x, col.names = NULL, ...) {
  call <- generic_call("tidy")
  names <- variable_names(x)
  if (!is.null(col.names)) {
    if (!is.character(col.names) || length(col.names) != length(names) || anyNA(col.names)) {
      reject(col.names, "col.names", counted(length(names), "name"), call)
    }
    names <- col.names
  }
  centers <- lapply(seq_along(names), \(j) unname(x$centers[, j]))
  names(centers) <- avoid_names(names, c("size", "withinss", "cluster"), "_center")
  k <- length(x$size)
  counts <- list(size = x$size, withinss = x[["withinss"]], cluster = factor(seq_len(k)))
  tidy_frame(c(centers, Filter(Negate(is.null), counts)), k)
}

#' @rdname tidy.swiftmeans
#' @export
augment.swiftmeans <- function(x, data = NULL, newdata = NULL, ..., threads = NULL) {
  call <- generic_call("augment")
  check_no_dots(call, ...)
  if (is.null(data) && is.null(newdata)) fail_without_data("data", call)
  warn_ignored(c(data = !is.null(data) && !is.null(newdata)), "when `newdata` is given", call)
  arg <- if (is.null(newdata)) "data" else "newdata"
  rows <- if (is.null(newdata)) data else newdata
  found <- place_rows(x, rows, arg, threads, call)
  n <- length(found$cluster)
  trims <- any(x$cluster == 0L, found$cluster == 0L, na.rm = TRUE)
  added <- list(
    .cluster = label_factor(found$cluster, length(x$size), trims),
    .distance = unname(found$distance)
  )
  frame <- as_frame(rows, n, x)
  row_names <- if (is.character(.row_names_info(frame, 0L))) list(.rownames = rownames(frame))
  columns <- .subset(frame, seq_along(frame))
  names(columns) <- avoid_names(names(frame), c(names(row_names), names(added)), "_old")
  tidy_frame(c(row_names, columns, added), n)
}

#' @rdname tidy.swiftmeans
#' @export
glance.swiftmeans <- function(x, ...) {
  columns <- if (inherits(x, "kmeans")) {
    .subset(x, c("totss", "tot.withinss", "betweenss", "iter"))
  } else {
    list(objective = unname(x$objective), measure = names(x$objective), iter = x$iter)
  }
  tidy_frame(columns, 1L)
}

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom generics glance
#' @export
generics::glance

# factor() would first turn every label into text.
label_factor <- function(cluster, k, with_zero) {
  levels <- as.character((1L - with_zero):k)
  structure(unname(cluster) + with_zero, levels = levels, class = "factor")
}

# The `n` rows that were labelled, with all their columns.
as_frame <- function(rows, n, fit) {
  if (is.list(rows)) {
    return(if (is.data.frame(rows)) rows else list_frame(rows, "data", NULL))
  }
  if (length(dim(rows)) < 2L) {
    rows <- if (length(rows) == n) as.matrix(rows) else t(rows)
  }
  frame <- as.data.frame(unclass(rows))
  if (is.null(colnames(rows)) && ncol(rows) == NCOL(fit$centers)) {
    names(frame) <- variable_names(fit)
  }
  frame
}

# Only the names in `taken` change, each to one that no other column has.
avoid_names <- function(names, taken, suffix) {
  for (j in which(names %in% taken)) {
    name <- names[j]
    while (name %in% c(taken, names)) name <- paste0(name, suffix)
    names[j] <- name
  }
  names
}

tidy_frame <- function(columns, n) {
  class <- c(if (requireNamespace("tibble", quietly = TRUE)) c("tbl_df", "tbl"), "data.frame")
  structure(columns, class = class, row.names = .set_row_names(n))
}
