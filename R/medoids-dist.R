# K-medoids of a `dist`, where the rows have no coordinates.

dist_size <- function(x, call) {
  n <- attr(x, "Size")
  if (!is.numeric(unclass(x)) || !is_number(n) || n < 1 || length(x) != n * (n - 1) / 2) {
    fail("data", "{.arg x} is not a valid {.cls dist} of one or more rows.", call)
  }
  n
}

dist_input <- function(x, weights, engine, call) {
  n <- dist_size(x, call)
  values <- as_doubles(x, "x", call)
  range <- if (n > 1) cpp_ranges(list(values), engine) else list(low = 0, high = 0, finite = TRUE)
  if (!range$finite || range$low < 0) fail_dissimilarity(values, n, call)
  labels <- attr(x, "Labels")
  list(
    values = values, n = n, largest = range$high,
    weights = check_weights(weights, n, call) %||% rep(1, n),
    row_names = if (length(labels) == n) as.character(labels)
  )
}

fail_dissimilarity <- function(values, n, call) {
  at <- which(!is.finite(values) | values < 0)[1L]
  value <- values[[at]]
  ends <- cumsum(as.double((n - 1):1))
  first <- findInterval(at - 1, ends) + 1L
  rows <- as.integer(c(first, n - ends[first] + at))
  kind <- if (is.na(value)) "missing" else if (is.finite(value)) "data" else "infinite"
  fail(kind, call = call, rows = rows, c(
    "The dissimilarities in {.arg x} must be finite and not negative.",
    x = "That of rows {rows} is {value}."
  ))
}

plan_dist <- function(centers, iter_max, nstart, n, call) {
  plan <- list(
    iter_max = check_count(iter_max, "iter.max", call), nstart = check_count(nstart, "nstart", call)
  )
  if (length(centers) <= 1L) {
    k <- check_count(centers, "centers", call)
    if (k > n) fail_too_alike(k, n, call)
    return(c(plan, list(k = k, start = integer(), seed = draw_seed())))
  }
  if (!is_vector(centers) || !all(centers %in% seq_len(n)) || anyDuplicated(centers) > 0L) {
    reject(centers, "centers", paste("a count, or different row numbers from 1 to", n), call)
  }
  changed <- c(nstart = !nstart %in% c(1L, formals(kmedoids)$nstart))
  warn_ignored(changed, "when starting centres are given", call)
  plan$nstart <- 1L
  c(plan, list(k = length(centers), start = as.integer(centers), seed = NULL))
}

dist_medoids <- function(input, plan, engine, call) {
  result <- cpp_dist_medoids(input, plan, engine)
  result$centers <- matrix(0, plan$k, 0L)
  fit <- finish_model(new_medoids(result, "dist", FALSE, input, call), input, plan, 1L, call)
  fit["centers"] <- list(NULL)
  fit
}

check_coordinates <- function(fit, call) {
  if (is.null(.subset2(fit, "centers"))) {
    fail("coordinates", call = call, c(
      "This needs coordinates, but the fit was made from a {.cls dist}.",
      i = "The fit's {.field cluster} has the labels, and {.field medoids} the central rows."
    ))
  }
}

#' Assign new rows to medoids
#'
#' Gives each row its nearest medoid in the metric of the fit, the lower-numbered on a tie.
#'
#' @inheritParams predict.swiftmeans
#' @param object A fit from [kmedoids()].
#' @param newdata As in [predict.swiftmeans()]. For a fit of a `dist`: a matrix of dissimilarities
#'   with a row for each new item, and a column for each fitted row or else for each medoid, in
#'   order; or a `dist` of the fitted rows.
#' @inherit predict.swiftmeans return
#' @examples
#' fit <- kmedoids(as.dist(adist(month.name)), 3)
#' month.name[fit$medoids]
#' predict(fit, adist(c("Oktober", "Januar"), month.name[fit$medoids]))
#' @export
predict.swiftmeans_medoids <- function(object, newdata, type = c("cluster", "distance", "rbf"), ...,
                                       sigma = NULL, threads = NULL) {
  if (object$metric != "dist" || missing(newdata)) {
    return(NextMethod())
  }
  call <- generic_call("predict")
  check_no_dots(call, ...)
  type <- check_choice(type, c("cluster", "distance", "rbf"), "type", call)
  warn_if_sigma_ignored(sigma, type, call)
  distances <- medoid_columns(object, newdata, call)
  switch(type,
    cluster = stats::setNames(max.col(-distances, "first"), rownames(distances)),
    distance = distances,
    rbf = radial_basis(distances, object, sigma, call)
  )
}

medoid_columns <- function(fit, x, call) {
  n <- length(fit$cluster)
  k <- length(fit$medoids)
  if (inherits(x, "dist") && identical(as.integer(attr(x, "Size")), n)) {
    x <- dist_columns(x, fit$medoids)
  } else {
    if (is_vector(x)) x <- t(x)
    if (!is.matrix(x) || !is.numeric(x) || !ncol(x) %in% c(n, k)) {
      fail("columns", call = call, c(
        "{.arg newdata} must be a matrix of dissimilarities, since the fit is of a {.cls dist}.",
        i = "Give a column for each of the {n} fitted row{?s}, or of the {k} medoid{?s}."
      ))
    }
    if (ncol(x) == n) x <- x[, fit$medoids, drop = FALSE]
  }
  if (any(x < 0 | x == Inf, na.rm = TRUE)) {
    fail("data", "The dissimilarities in {.arg newdata} must be finite and not negative.", call)
  }
  array(as.double(x), dim(x), list(rownames(x), seq_len(k)))
}

# `as.matrix(x)[, columns]`, without the whole matrix.
dist_columns <- function(x, columns) {
  n <- as.double(attr(x, "Size"))
  low <- outer(seq_len(n), columns, pmin)
  high <- outer(seq_len(n), columns, pmax)
  at <- replace((low - 1) * (n - low / 2) + high - low, low == high, NA)
  values <- replace(.subset(x, c(at)), low == high, 0)
  matrix(values, n, dimnames = list(attr(x, "Labels"), NULL))
}
