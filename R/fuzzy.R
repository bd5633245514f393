#' Fuzzy c-means
#'
#' Gives each row a membership of every cluster, from 0 to 1 and adding up to 1. It minimises the
#' sum, over rows and clusters, of `membership^m` times the squared distance to the centre.
#'
#' A row's memberships are in proportion to `distance^(-2 / (m - 1))`, and a row on a centre belongs
#' to it alone. Each iteration moves the centres to the means of all rows weighted by
#' `membership^m`. Every second step is extrapolated, and kept only if it lowers the objective. The
#' starts and the search are those of [kmedians()].
#'
#' With many columns or weak clusters, the best centres may coincide, and then a warning says so.
#' A lower `m` parts them.
#'
#' @inheritParams trimmed_kmeans
#' @param m The fuzziness: above 1 and at most 20. Near 1 the fit is that of k-means, and with a
#'   high `m` all memberships approach `1 / k`.
#' @param tolerance A descent ends when moving the centres, with the memberships held, would lower
#'   the objective by at most this share. The search ranks its trials more roughly.
#' @return A list of class `c("swiftmeans_fuzzy", "swiftmeans")`:
#' \describe{
#'   \item{`membership`}{A row for each row of the data and a column for each cluster.}
#'   \item{`cluster`}{The cluster of each row's greatest membership, which has its nearest centre.}
#'   \item{`size`, `weight`, `withinss`, `tot.withinss`}{As in [swiftmeans()], of those labels. A
#'     size may be 0.}
#'   \item{`objective`}{The fuzzy sum of squares. `e1071::cmeans()` reports it divided by the total
#'     weight.}
#'   \item{`history`}{The objective at each iteration of the last descent, beginning with that of
#'     its starting centres.}
#'   \item{`m`}{The fuzziness.}
#'   \item{`centers`, `iter`, `ifault`, `scale`, `terms`, `algorithm`, `format`}{As in
#'     [swiftmeans()].}
#' }
#' @references
#' Bezdek, J. C. (1981). *Pattern Recognition with Fuzzy Objective Function Algorithms*. Plenum
#' Press.
#'
#' Varadhan, R. and Roland, C. (2008). Simple and globally convergent methods for accelerating the
#' convergence of any EM algorithm. *Scandinavian Journal of Statistics*, 35, 335-353.
#' @seealso [predict.swiftmeans_fuzzy()], [gaussian_mixture()]
#' @examples
#' fit <- fuzzy_cmeans(iris[1:4], 3)
#' fit
#' round(fit$membership[c(1, 51, 101), ], 2)
#' @export
fuzzy_cmeans <- function(x, centers, m = 2, ..., iter.max = 10000L, nstart = 3L, effort = 1,
                         tolerance = 1e-10, data = NULL, weights = NULL, scale = FALSE,
                         na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  m <- check_exponent(m, 20, "m", call)
  tolerance <- check_non_negative(tolerance, "tolerance", call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  plan <- plan_model(centers, iter.max, nstart, effort, formals(), input, engine, call)
  result <- cpp_fuzzy(input, plan, m, tolerance, engine)
  name <- sprintf("fuzzy c-means (m = %s)", format(m))
  fit <- new_model(result, "fuzzy", name, "fuzzy sum of squares", list(m = m), input)
  fit$membership <- memberships(fit, input$whole %||% input, "x", threads, call)
  warn_if_coinciding(fit, root_mean_square(result$distance, input$weights), engine, call)
  finish_model(fit, input, plan, threads, call)
}

# Centres that merge only approach each other, so they count as one when far nearer than their rows.
warn_if_coinciding <- function(fit, spread, engine, call) {
  gaps <- cpp_nearest(fit$centers, fit$centers, fit$scale, "all", engine)$distance
  repeats <- sum(rowSums(gaps <= 1e-3 * spread & lower.tri(gaps)) > 0)
  if (repeats > 0L) {
    caution("collapse", call = call, c(
      "Of the {nrow(gaps)} centres, only {nrow(gaps) - repeats} {?is/are} distinct.",
      i = "Lower {.arg m} or {.arg centers}."
    ))
  }
}

#' Memberships of new rows
#'
#' Gives rows their memberships of the fitted clusters, or the cluster of the greatest, which has
#' the nearest centre.
#'
#' @inheritParams predict.swiftmeans
#' @param object A fit from [fuzzy_cmeans()].
#' @param type `"membership"`, or a type of [predict.swiftmeans()].
#' @inherit predict.swiftmeans return
#' @examples
#' fit <- fuzzy_cmeans(faithful, 2)
#' predict(fit, data.frame(eruptions = 2:4, waiting = c(55, 67, 80)), type = "membership")
#' @export
predict.swiftmeans_fuzzy <- function(object, newdata,
                                     type = c("cluster", "membership", "distance", "rbf"), ...,
                                     sigma = NULL, threads = NULL) {
  call <- generic_call("predict")
  check_no_dots(call, ...)
  type <- check_choice(type, c("cluster", "membership", "distance", "rbf"), "type", call)
  if (type != "membership") {
    return(NextMethod())
  }
  warn_if_sigma_ignored(sigma, type, call)
  if (missing(newdata)) {
    return(object$membership)
  }
  if (is_source(newdata)) {
    return(predict_source(object, newdata, type, NULL, threads, call))
  }
  memberships(object, new_rows(object, newdata, "newdata", call), "newdata", threads, call)
}

memberships <- function(fit, table, arg, threads, call) {
  measure <- function(fit, table, distances, engine) {
    cpp_measure(table$values, fit$centers, NULL, 2, fit$m, fit$scale, distances, engine)
  }
  nearest(fit, table, "all", arg, threads, call, measure)$distance
}
