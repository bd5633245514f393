#' Assign new rows to clusters
#'
#' Finds each row's nearest centre, after the formula and the scaling of the fit. A row equally
#' near two centres takes the lower number. Fits from [kmedians()], [spherical_kmeans()] and
#' [minkowski_kmeans()] measure nearness and distance by their own metrics.
#'
#' `newdata` may also be a `DelayedMatrix`, or a source from [row_chunks()], [query_chunks()] or
#' [shards()]. It is read once, and the result for all its rows is returned in memory. Fits from
#' [swiftmeans()], [spherical_kmeans()] and [minibatch_kmeans()] take a sparse matrix too.
#'
#' @param object A fit from [swiftmeans()].
#' @param newdata Rows in the data's own units. Columns are matched by name and spare ones are
#'   ignored; they go by position only if `newdata` or the fitted data had no names. A vector is one
#'   row, unless the fit has one column; a named list holds columns. Without `newdata`, the labels
#'   of the fitted rows.
#' @param type `"cluster"` for the nearest centre; `"distance"` for the plain distance to every
#'   centre, in standardised units if the fit was scaled; `"rbf"` for
#'   `exp(-distance^2 / (2 * sigma^2))`.
#' @param sigma The width for `"rbf"`. The default is the fit's root mean square distance from a
#'   row to its centre.
#' @inheritParams swiftmeans
#' @return An integer vector for `"cluster"`, and otherwise a matrix with a column per cluster.
#'   A row with a missing value gives `NA`; an infinite value is an error.
#' @examples
#' fit <- swiftmeans(iris[1:4], 3, scale = TRUE)
#' predict(fit, iris[c(1, 51, 101), ])
#' predict(fit, iris[c(1, 51, 101), ], type = "distance")
#' @importFrom stats predict
#' @export
predict.swiftmeans <- function(object, newdata, type = c("cluster", "distance", "rbf"), ...,
                               sigma = NULL, threads = NULL) {
  call <- generic_call("predict")
  check_no_dots(call, ...)
  type <- check_choice(type, c("cluster", "distance", "rbf"), "type", call)
  warn_if_sigma_ignored(sigma, type, call)
  if (missing(newdata)) {
    return(if (type == "cluster") object$cluster else fail_without_data("newdata", call))
  }
  if (is_source(newdata)) {
    return(predict_source(object, newdata, type, sigma, threads, call))
  }
  table <- new_rows(object, newdata, "newdata", call, takes_sparse(object))
  distances <- if (type == "cluster") "none" else "all"
  found <- nearest(object, table, distances, "newdata", threads, call)
  switch(type,
    cluster = found$cluster,
    distance = found$distance,
    rbf = radial_basis(found$distance, object, sigma, call)
  )
}

# The nearest centres, named by row, with "none", their "own" or "all" distances.
nearest <- function(fit, table, distances, arg, threads, call, measure = measure_rows) {
  engine <- new_engine(threads, call)
  found <- measure(fit, table, distances, engine)
  if (anyNA(found$cluster)) {
    suspects <- which(!cpp_ranges(table$values, engine)$finite)
    incomplete <- check_values(table, suspects, arg, call, omit = TRUE)
    if (distances != "none") found$distance[incomplete] <- NA
  }
  if (!is.null(table$row_names)) names(found$cluster) <- table$row_names
  if (distances == "all") dimnames(found$distance) <- list(table$row_names, rownames(fit$centers))
  found
}

warn_if_sigma_ignored <- function(sigma, type, call) {
  warn_ignored(c(sigma = !is.null(sigma) && type != "rbf"), "unless `type` is \"rbf\"", call)
}

radial_basis <- function(distance, fit, sigma, call) {
  if (is.null(sigma)) {
    sigma <- fit[["rms_distance"]] %||% sqrt(fit$tot.withinss / sum(fit$weight))
  } else if (!is_number(sigma) || !is.finite(sigma) || sigma <= 0) {
    reject(sigma, "sigma", "a positive number", call)
  }
  # A perfect fit has no width, and takes the limit.
  if (sigma == 0) (distance == 0) + 0 else exp(-(distance / sigma)^2 / 2)
}

fail_without_data <- function(arg, call) {
  fail("argument", "{.arg {arg}} must be given, because a fit keeps no copy of its data.", call)
}
