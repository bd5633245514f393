#' Fitted values and residuals
#'
#' `fitted()` gives each row's centre and `residuals()` each row less its centre, both in the
#' data's units, with `NA` for rows that were left out or trimmed. `nobs()` counts the rows that
#' have a label.
#'
#' @param object A fit from [swiftmeans()] or another model of this package.
#' @param method `"centers"` for the centres, or `"classes"` for the labels.
#' @param data The data that were fitted, of which a fit keeps no copy. Other rows are measured from
#'   the centre that [predict()][predict.swiftmeans] gives them.
#' @param ... Not used.
#' @return A matrix with one row per row of the data; for `"classes"` the labels; for `nobs()` a
#'   number.
#' @examples
#' fit <- swiftmeans(faithful, 2)
#' head(fitted(fit))
#' c(sum(residuals(fit, faithful)^2), fit$tot.withinss)
#' nobs(fit)
#' @importFrom stats fitted nobs residuals
#' @export
fitted.swiftmeans <- function(object, method = c("centers", "classes"), ...) {
  call <- generic_call("fitted")
  method <- check_choice(method, c("centers", "classes"), "method", call)
  if (method == "centers") check_coordinates(object, call)
  if (method == "classes") object$cluster else centers_of(object, object$cluster)
}

#' @rdname fitted.swiftmeans
#' @export
residuals.swiftmeans <- function(object, data, ...) {
  call <- generic_call("residuals")
  check_no_dots(call, ...)
  table <- new_rows(object, data, "data", call)
  offsets_from_centers(object, table, place_rows(object, data, "data", NULL, call)$cluster)
}

#' @rdname fitted.swiftmeans
#' @export
nobs.swiftmeans <- function(object, ...) {
  sum(object$size) + sum(object$cluster == 0L, na.rm = TRUE)
}

# Each row's `cluster`, and its `distance` to that centre (the nearest, for a trimmed row), for any
# model. With `arg = "newdata"` the rows are never taken for the fitted ones.
place_rows <- function(fit, x, arg, threads, call) {
  table <- new_rows(fit, x, arg, call)
  if (labels_nearest(fit)) {
    return(nearest(fit, table, "own", arg, threads, call))
  }
  distances <- with_call(predict(fit, x, type = "distance", threads = threads), call)
  own <- arg != "newdata" && keeps_own_labels(fit, table)
  cluster <- if (own) fit$cluster else predict(fit, x, type = "cluster", threads = threads)
  to <- cluster
  trimmed <- which(cluster == 0L)
  to[trimmed] <- max.col(-distances[trimmed, , drop = FALSE], "first")
  list(cluster = cluster, distance = distances[cbind(seq_along(to), to)])
}

# A converged k-means fit labels every row with its nearest centre, so predicting is right for its
# own rows in any order, and for any others.
labels_nearest <- function(fit) {
  class(fit)[1L] == "swiftmeans" && fit$ifault == 0L
}

# Whether `table` takes the fit's labels rather than predicted ones. Its sum of squares under them
# shows whether it holds the fitted rows in their order. A fit of a `dist` can only count them.
keeps_own_labels <- function(fit, table) {
  if (labels_nearest(fit) || table$n != length(fit$cluster)) {
    return(FALSE)
  }
  if (is.null(fit$centers)) {
    return(TRUE)
  }
  expected <- if (withinss_is_unweighted(fit)) sum(fit$withinss) else fit[["unweighted_ss"]]
  isTRUE(abs(unweighted_ss(fit, table) / expected - 1) < 1e-8)
}

withinss_is_unweighted <- function(fit) {
  !is.null(fit[["withinss"]]) && all(fit$weight == fit$size)
}

unweighted_ss <- function(fit, table) {
  squares <- colSums(offsets_from_centers(fit, table, fit$cluster)^2, na.rm = TRUE)
  sum(squares / (fit[["scale"]] %||% 1)^2)
}

# A fit keeps no weights, so it needs this to recognise its rows. A fit may go without it if
# predict() gives those rows their own labels.
with_unweighted_ss <- function(fit, input) {
  if (!withinss_is_unweighted(fit) && length(fit$centers) > 0L) {
    fit$unweighted_ss <- unweighted_ss(fit, input$whole %||% input)
  }
  fit
}

centers_of <- function(fit, cluster) {
  fit$centers[replace(cluster, which(cluster == 0L), NA), , drop = FALSE]
}

offsets_from_centers <- function(fit, table, cluster) {
  offsets <- table_matrix(table) - centers_of(fit, cluster)
  dimnames(offsets) <- list(table$row_names, colnames(fit$centers))
  offsets
}
