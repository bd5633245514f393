#' K-means with limits on the sizes
#'
#' Finds clusters with the least sum of squares among those that have from `min_size` to `max_size`
#' rows. By default the sizes are as equal as they can be.
#'
#' Each iteration assigns the rows to the centres at the least total cost that the limits allow, and
#' moves each centre to the mean of its rows. The assignment is exact: a minimum-cost flow, which
#' needs no n by n matrix. Starts and the search are as in [trimmed_kmeans()], with fewer swaps.
#' The time grows at least as the square of k, so many hundreds of clusters are slow.
#'
#' The limits count rows, whatever their `weights`, which multiply the rows' costs. Rows of weight 0
#' and incomplete rows are outside the limits.
#'
#' The limits bind the fitted rows together, so a row's `cluster` need not be its nearest centre.
#' [predict()][predict.swiftmeans] takes each new row alone and gives the nearest, and so can differ
#' from `cluster`.
#'
#' @inheritParams trimmed_kmeans
#' @param min_size,max_size The fewest and the most rows in a cluster: one number, or one for each
#'   cluster, which then keep that order. If only one of the two is given, the other sets no limit.
#'   No cluster is ever empty. Limits that cannot be met are an error.
#' @param weights One non-negative number per row. A row of weight 0 affects no centre and is
#'   labelled with the nearest.
#' @return A list of class `c("swiftmeans_balanced", "swiftmeans")`:
#' \describe{
#'   \item{`objective`}{The sum of squares within the clusters.}
#'   \item{`history`}{The objective at each iteration of the last descent, beginning with that of
#'     its starting centres.}
#'   \item{`min_size`, `max_size`}{The limits of each cluster.}
#'   \item{`cluster`, `centers`, `size`, `weight`, `withinss`, `tot.withinss`, `iter`, `ifault`,
#'     `scale`, `terms`, `algorithm`, `format`}{As in [swiftmeans()].}
#' }
#' @references
#' Bradley, P. S., Bennett, K. P. and Demiriz, A. (2000). *Constrained k-means clustering*.
#' Technical report MSR-TR-2000-65, Microsoft Research.
#' @examples
#' swiftmeans(faithful, 4)$size
#' balanced_kmeans(faithful, 4)$size
#' balanced_kmeans(faithful, 4, min_size = 60)$size
#' @export
balanced_kmeans <- function(x, centers, min_size = NULL, max_size = NULL, ..., iter.max = 10000L,
                            nstart = 10L, effort = 1, data = NULL, weights = NULL, scale = FALSE,
                            na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  plan <- plan_model(centers, iter.max, nstart, effort, formals(), input, engine, call)
  limits <- size_limits(min_size, max_size, input$n, plan$k, call)
  result <- cpp_balanced(input, plan, limits$min_size, limits$max_size, engine)
  fit <- new_model(result, "balanced", "balanced k-means", "within sum of squares", limits, input)
  finish_model(fit, input, plan, threads, call)
}

size_limits <- function(min_size, max_size, n, k, call) {
  if (is.null(min_size) && is.null(max_size)) {
    min_size <- floor(n / k)
    max_size <- ceiling(n / k)
  }
  least <- pmax(1, check_sizes(min_size %||% 1, "min_size", k, call))
  most <- check_sizes(max_size %||% n, "max_size", k, call)
  fault <- if (sum(least) > n) {
    "{.arg min_size} needs {sum(least)} rows, but there are only {n}."
  } else if (sum(most) < n) {
    "{.arg max_size} has room for {sum(most)} row{?s}, but there are {n}."
  } else if (any(least > most)) {
    "Cluster {which.max(least > most)} must have more rows than {.arg max_size} allows."
  }
  if (!is.null(fault)) {
    fail("sizes", c("The limits on the sizes of {k} cluster{?s} cannot be met.", x = fault), call)
  }
  list(min_size = as.integer(least), max_size = as.integer(pmin(most, n)))
}

check_sizes <- function(sizes, arg, k, call) {
  whole <- is.numeric(sizes) && !anyNA(sizes) && all(sizes >= 0 & sizes == trunc(sizes))
  if (!whole || !length(sizes) %in% c(1L, k)) {
    reject(sizes, arg, "a whole number of rows, or one for each cluster", call)
  }
  rep_len(as.double(sizes), k)
}
