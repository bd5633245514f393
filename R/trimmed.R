#' Trimmed k-means
#'
#' K-means that leaves out the share `trim` of the rows that lie farthest from their centres. Which
#' rows those are is part of the fit, so outliers neither drag a centre nor take one for themselves.
#'
#' Each iteration labels the rows with their nearest centres, trims the farthest, and moves each
#' centre to the mean of the rows that it keeps. Starting centres are drawn as in greedy k-means++,
#' but with the distances capped at that of the farthest row kept, so a row is no likelier a seed
#' for lying far out. From the best of `nstart` starts, a search moves single centres to badly
#' fitted rows, then shakes all centres a little, and keeps what is better. Large data are searched
#' on samples, and converged on all rows.
#'
#' Of n rows, `floor(trim * n)` are trimmed. With `weights`, `trim` is a share of the total weight,
#' rounded down if all weights are whole. The row on the boundary may then lose a part of its
#' weight, and keeps its label. Of equally far rows, the later ones are trimmed first.
#'
#' `scale = TRUE` uses the standard deviations of all rows, outliers included.
#'
#' @inheritParams swiftmeans
#' @param centers The number of clusters, which are then numbered by ascending centre; or starting
#'   centres, one per row and in the data's units, which are refined in their order with no search.
#' @param trim The share of the rows to leave out, from 0 up to but not including 1.
#' @param iter.max The most iterations of one descent.
#' @param nstart How many starts to run. The best is searched from.
#' @param effort Multiplies the budget of the search; 0 turns it off.
#' @param weights One non-negative number per row. A whole weight counts as that many copies of the
#'   row. A row of weight 0 affects no centre and is labelled as by `predict()`.
#' @return A list of class `c("swiftmeans_trimmed", "swiftmeans")`:
#' \describe{
#'   \item{`cluster`}{Each row's cluster, and 0 for a trimmed row.}
#'   \item{`centers`, `size`, `weight`, `withinss`, `tot.withinss`}{As in [swiftmeans()], of the
#'     rows kept.}
#'   \item{`objective`}{The trimmed sum of squares.}
#'   \item{`history`}{The objective at each iteration of the last descent, beginning with that of
#'     its starting centres. It never rises by more than rounding.}
#'   \item{`trim`}{The share asked for.}
#'   \item{`radius`}{The distance from the farthest row kept to its centre, in standardised units
#'     if the fit was scaled; `Inf` if `trim` is 0.}
#'   \item{`iter`, `ifault`, `scale`, `terms`, `algorithm`, `format`}{As in [swiftmeans()].}
#' }
#' @references
#' Cuesta-Albertos, J. A., Gordaliza, A. and Matran, C. (1997). Trimmed k-means: An attempt to
#' robustify quantizers. *The Annals of Statistics*, 25, 553-576.
#' @seealso [predict.swiftmeans_trimmed()], [kphi_means()]
#' @examples
#' dirty <- rbind(faithful, data.frame(eruptions = c(3, 30, 40), waiting = c(500, 70, 600)))
#' swiftmeans(dirty, 2)$centers
#' fit <- trimmed_kmeans(dirty, 2, trim = 0.02)
#' fit
#' dirty[fit$cluster == 0, ]
#' @export
trimmed_kmeans <- function(x, centers, trim = 0.05, ..., iter.max = 10000L, nstart = 20L,
                           effort = 1, data = NULL, weights = NULL, scale = FALSE,
                           na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  if (!is_number(trim) || trim < 0 || trim >= 1) {
    reject(trim, "trim", "a share of at least 0 and below 1", call)
  }
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  plan <- plan_model(centers, iter.max, nstart, effort, formals(), input, engine, call)
  result <- cpp_trimmed(input, plan, trimmed_share(trim, input$weights), engine)
  if (result$converged && any(result$weight == 0)) {
    fail("too_few_rows", call = call, distinct = sum(result$weight > 0), c(
      "{.arg centers} asks for {plan$k} clusters, but trimming leaves fewer distinct rows.",
      i = "Lower {.arg trim} or {.arg centers}."
    ))
  }
  fields <- list(trim = as.double(trim), radius = Inf)
  if (trim > 0) {
    # Measured as predict() measures it.
    distances <- cpp_nearest(input$values, result$centers, input$scale, "own", engine)$distance
    fields$radius <- max(distances[result$cluster > 0L])
  }
  fit <- new_model(result, "trimmed", "trimmed k-means", "trimmed sum of squares", fields, input)
  finish_model(fit, input, plan, threads, call, \(table) trimmed_labels(fit, table, threads, call))
}

# Whole weights are copies, and only whole copies are trimmed. The factor makes up for rounding in
# products such as 0.29 * 100.
trimmed_share <- function(trim, weights) {
  total <- sum(weights)
  if (is.null(weights) || total > 2^53 || any(weights != trunc(weights))) {
    return(trim)
  }
  min(floor(trim * total * (1 + 1e-14)), total - 1) / total
}

#' Assign new rows to trimmed clusters
#'
#' Gives each row its nearest centre, or 0 if it is farther from it than the fit's `radius`. This
#' agrees with the fit's `cluster` on the fitted rows, except that a row which was trimmed in a tie
#' at the radius is given its nearest centre.
#'
#' @inheritParams predict.swiftmeans
#' @param object A fit from [trimmed_kmeans()].
#' @inherit predict.swiftmeans return
#' @examples
#' fit <- trimmed_kmeans(faithful, 2, trim = 0.05)
#' predict(fit, data.frame(eruptions = c(2, 4, 4), waiting = c(55, 80, 120)))
#' @export
predict.swiftmeans_trimmed <- function(object, newdata, type = c("cluster", "distance", "rbf"), ...,
                                       sigma = NULL, threads = NULL) {
  call <- generic_call("predict")
  check_no_dots(call, ...)
  type <- check_choice(type, c("cluster", "distance", "rbf"), "type", call)
  if (missing(newdata) || type != "cluster") {
    return(NextMethod())
  }
  warn_if_sigma_ignored(sigma, type, call)
  if (is_source(newdata)) {
    return(predict_source(object, newdata, type, NULL, threads, call))
  }
  trimmed_labels(object, new_rows(object, newdata, "newdata", call), threads, call)
}

# The margin keeps the row that set the radius inside it, in whatever order its terms are added.
trimmed_labels <- function(fit, table, threads, call) {
  found <- nearest(fit, table, "own", "newdata", threads, call)
  replace(found$cluster, which(found$distance > fit$radius * (1 + 1e-13)), 0L)
}
