#' K-medians
#'
#' Finds k centres with the least sum of Manhattan distances from the rows to their nearest centres.
#' Each centre is the median of its cluster in every column, so a few wild values hardly move it.
#'
#' Each iteration labels the rows with their nearest centres, the lowest number on a tie, and moves
#' each centre to its medians. Where two values share the middle, the median is midway between them,
#' as in [median()]. Starting centres are drawn by greedy k-means++. From the best of `nstart`
#' starts, a search moves single centres to badly fitted rows and keeps what is better. Large data
#' are searched on a sample, and converged on all rows.
#'
#' [predict()][predict.swiftmeans] and [augment()][tidy.swiftmeans] use Manhattan distances.
#'
#' @inheritParams trimmed_kmeans
#' @return A list of class `c("swiftmeans_medians", "swiftmeans")`:
#' \describe{
#'   \item{`objective`}{The weighted sum of Manhattan distances, in standardised units if the fit
#'     was scaled.}
#'   \item{`history`}{The objective at each iteration of the last descent, beginning with that of
#'     its starting centres.}
#'   \item{`rms_distance`}{The root mean square of the rows' distances to their centres, which is
#'     the default `sigma` of `predict()`.}
#'   \item{`withinss`, `tot.withinss`}{Weighted sums of squared Euclidean distances to the centres.}
#'   \item{`cluster`, `centers`, `size`, `weight`, `iter`, `ifault`, `scale`, `terms`, `algorithm`,
#'     `format`}{As in [swiftmeans()].}
#' }
#' @references
#' Bradley, P. S., Mangasarian, O. L. and Street, W. N. (1997). Clustering via concave minimization.
#' *Advances in Neural Information Processing Systems*, 9, 368-374.
#' @seealso [kphi_means()] with `power = 1` for geometric medians, [minkowski_kmeans()]
#' @examples
#' fit <- kmedians(iris[1:4], 3)
#' fit
#' predict(fit, iris[c(1, 51, 101), ], type = "distance")
#' @export
kmedians <- function(x, centers, ..., iter.max = 10000L, nstart = 3L, effort = 1, data = NULL,
                     weights = NULL, scale = FALSE, na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  plan <- plan_model(centers, iter.max, nstart, effort, formals(), input, engine, call)
  result <- cpp_medians(input, plan, engine)
  measure <- "sum of Manhattan distances"
  metric_model(result, "medians", "k-medians", measure, list(), input, plan, threads, call)
}
