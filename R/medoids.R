#' K-medoids
#'
#' Chooses k of the rows as centres, so that the sum of the distances from each row to its nearest
#' medoid is least. It resists outliers, and needs only dissimilarities, so it also clusters
#' categories, texts or anything else that has a `dist`.
#'
#' Each start draws medoids in proportion to distance, and swaps a medoid for another row until no
#' single swap lowers the sum (FasterPAM). A pass over all swaps takes time in proportion to the
#' square of the number of rows, whatever k is.
#'
#' @section Many rows:
#' Up to 4,000 rows, and for any `dist`, every row is tried. Above that, the swaps run on a sample
#' of `sqrt(n * k) / 2` rows, kept between 250 and 4,000, or of `10 * k` if that is more. Then, on
#' all rows, each medoid gives way to a better one among the rows nearest the middle of its cluster,
#' until a round gains less than 0.1%. A larger `sample_size` is slower, and tends to give a lower
#' sum. Distances are stored only for a problem or sample of up to 4,000 rows, so even
#' `sample_size = Inf` needs no n by n matrix, only one of k columns.
#'
#' @inheritParams trimmed_kmeans
#' @param x As in [swiftmeans()], or a [dist][stats::dist] object, such as one from
#'   `cluster::daisy()`.
#' @param centers The number of clusters, which are then numbered by ascending centre; or starting
#'   centres, one per row and in the data's units, whose nearest rows start as medoids in that
#'   order. For a `dist`, clusters are numbered by their medoids' row numbers, and two or more such
#'   numbers give the start.
#' @param metric The distance between rows.
#' @param iter.max The most passes of one start, and the most rounds after a sample.
#' @param nstart How many starts to run. The best is kept.
#' @param sample_size How many rows the swaps run on. `NULL` chooses as described below.
#' @return A list of class `c("swiftmeans_medoids", "swiftmeans")`:
#' \describe{
#'   \item{`medoids`}{The medoids' row numbers in `x`.}
#'   \item{`centers`}{Those rows, or `NULL` for a `dist`. What needs coordinates, such as the plots
#'     and `augment()`, is then an error.}
#'   \item{`objective`}{The weighted sum of distances. `cluster::pam()` reports their mean.}
#'   \item{`history`}{The objective at the start and after each pass of the best start or, after a
#'     sample, each round on all rows.}
#'   \item{`withinss`, `tot.withinss`}{Weighted sums of the squares of those distances.}
#'   \item{`metric`}{`"euclidean"`, `"manhattan"` or `"dist"`.}
#'   \item{`sampled`}{Whether the swaps ran on a sample.}
#'   \item{`cluster`, `size`, `weight`, `iter`, `ifault`, `scale`, `terms`, `algorithm`,
#'     `format`}{As in [swiftmeans()].}
#' }
#' @references
#' Kaufman, L. and Rousseeuw, P. J. (1990). *Finding Groups in Data*. Wiley.
#'
#' Schubert, E. and Rousseeuw, P. J. (2021). Fast and eager k-medoids clustering: O(k) runtime
#' improvement of the PAM, CLARA, and CLARANS algorithms. *Information Systems*, 101, 101804.
#' @seealso [predict.swiftmeans_medoids()], [kmedians()]
#' @examples
#' fit <- kmedoids(USArrests, 4, "manhattan", scale = TRUE)
#' USArrests[fit$medoids, ]
#'
#' # Road distances, with no coordinates.
#' roads <- kmedoids(eurodist, 3)
#' split(names(roads$cluster), labels(eurodist)[roads$medoids][roads$cluster])
#' @export
kmedoids <- function(x, centers, metric = c("euclidean", "manhattan"), ..., iter.max = 10000L,
                     nstart = 4L, sample_size = NULL, data = NULL, weights = NULL, scale = FALSE,
                     na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  engine <- new_engine(threads, call)
  if (inherits(x, "dist")) {
    changed <- c(
      metric = !missing(metric), sample_size = !is.null(sample_size), data = !is.null(data),
      scale = check_flag(scale, "scale", call), na.action = check_na_action(na.action, call)
    )
    warn_ignored(changed, "on a `dist`", call)
    input <- dist_input(x, weights, engine, call)
    return(dist_medoids(input, plan_dist(centers, iter.max, nstart, input$n, call), engine, call))
  }
  metric <- check_choice(metric, c("euclidean", "manhattan"), "metric", call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  plan <- plan_model(centers, iter.max, nstart, 1, formals(), input, engine, call)
  size <- medoid_sample_size(sample_size, input$n, plan$k, call)
  if (size < input$n && is.null(plan$seed)) plan$seed <- draw_seed()
  result <- cpp_medoids(input, plan, if (metric == "manhattan") 1 else 2, size, engine)
  result$centers <- table_matrix(input, result$medoids)
  if (!is.null(input$whole)) result$medoids <- which(input$whole$fitted)[result$medoids]
  fit <- new_medoids(result, metric, size < input$n, input, call)
  finish_model(fit, input, plan, threads, call)
}

# The swaps on a sample of sqrt(n * k) rows cost about as much as the rounds on all rows.
medoid_sample_size <- function(size, n, k, call) {
  usual <- max(250, 10 * k, min(4000, ceiling(sqrt(n / 4 * k))))
  if (is.null(size)) size <- if (n <= 4000L) n else usual
  as.integer(min(n, check_limit(size, "sample_size", call)))
}

new_medoids <- function(result, metric, sampled, input, call) {
  apart <- sum(result$weight > 0)
  k <- length(result$medoids)
  if (result$converged && apart < k) fail_too_alike(k, apart, call)
  fields <- list(medoids = unname(result$medoids), metric = metric, sampled = sampled)
  notes <- c(if (metric == "manhattan") "Manhattan", if (sampled) "from a sample")
  name <- paste0("k-medoids", if (length(notes) > 0L) sprintf(" (%s)", toString(notes)))
  new_model(result, "medoids", name, "sum of distances", fields, input)
}

fail_too_alike <- function(k, distinct, call) {
  message <- "{.arg centers} asks for {k} clusters, but only {distinct} row{?s} can be told apart."
  fail("too_few_rows", message, call, k = k, distinct = distinct)
}
