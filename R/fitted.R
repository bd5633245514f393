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
  if (method == "classes") object$cluster else centers_of(object$centers, object$cluster)
}

#' @rdname fitted.swiftmeans
#' @export
residuals.swiftmeans <- function(object, data, ...) {
  call <- generic_call("residuals")
  check_no_dots(call, ...)
  table <- new_rows(object, data, "data", call)
  cluster <- place_rows(object, data, "data", NULL, call)$cluster
  offsets <- cpp_offsets(table$values, cluster, object$centers, new_engine(NULL, call))
  dimnames(offsets) <- list(table$row_names, colnames(object$centers))
  offsets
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
  found <- nearest(fit, table, "own", arg, threads, call)
  own <- arg != "newdata" && keeps_own_labels(fit, table, new_engine(threads, call))
  cluster <- if (own) fit$cluster else predict(fit, x, type = "cluster", threads = threads)
  # The rows that are not with their nearest centre, few enough at a time to hold all distances.
  apart <- which(cluster != found$cluster & cluster > 0L)
  step <- max(1L, 4194304L %/% max(dim(fit$centers)))
  for (first in seq(1L, by = step, length.out = ceiling(length(apart) / step))) {
    rows <- apart[first:min(length(apart), first + step - 1)]
    part <- new_table(table_matrix(table, rows), length(rows), table$d, NULL, NULL)
    distances <- nearest(fit, part, "all", arg, threads, call)$distance
    found$distance[rows] <- distances[cbind(seq_along(rows), cluster[rows])]
  }
  list(cluster = cluster, distance = replace(found$distance, is.na(cluster), NA))
}

# A converged k-means fit labels every row with its nearest centre, so predicting is right for its
# own rows in any order, and for any others. One that `tol` stopped still had rows on the move.
labels_nearest <- function(fit) {
  class(fit)[1L] == "swiftmeans" && fit$ifault == 0L && !isTRUE(fit[["moved"]] > 0L)
}

# Whether `table` takes the fit's labels rather than predicted ones. Its sum of squares under them
# shows whether it holds the fitted rows in their order. A fit of a `dist` can only count them.
keeps_own_labels <- function(fit, table, engine) {
  if (labels_nearest(fit) || table$n != length(fit$cluster)) {
    return(FALSE)
  }
  if (is.null(fit$centers)) {
    return(TRUE)
  }
  expected <- if (withinss_is_unweighted(fit)) sum(fit$withinss) else fit[["unweighted_ss"]]
  isTRUE(abs(unweighted_ss(fit, table, engine) / expected - 1) < 1e-8)
}

withinss_is_unweighted <- function(fit) {
  !is.null(fit[["withinss"]]) && all(fit$weight == fit$size)
}

unweighted_ss <- function(fit, table, engine) {
  squares <- cpp_column_squares(table$values, fit$cluster, fit$centers, engine)
  nan_as_na(sum(squares / (fit[["scale"]] %||% 1)^2))
}

# A fit keeps no weights, so it needs this to recognise its rows. A fit may go without it if
# predict() gives those rows their own labels.
with_unweighted_ss <- function(fit, input, engine, of_fitted = NULL) {
  if (!withinss_is_unweighted(fit) && length(fit$centers) > 0L) {
    known <- if (is.null(input$whole)) of_fitted
    fit$unweighted_ss <- known %||% unweighted_ss(fit, input$whole %||% input, engine)
  }
  fit
}

centers_of <- function(centers, cluster) {
  centers[replace(cluster, which(cluster == 0L), NA), , drop = FALSE]
}
