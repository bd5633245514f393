#' Choose the number of clusters
#'
#' Fits each k once and scores those fits by several criteria. Each fit starts from its neighbours
#' and is then searched as by [swiftmeans()], so the sum of squares never rises with k. No distance
#' matrix is stored.
#'
#' @section Criteria:
#' \describe{
#'   \item{`elbow`}{The k at which the logarithm of the sum of squares lies farthest below the
#'     straight line between its first and last values. It moves with the range of `k`.}
#'   \item{`silhouette`}{The greatest mean width; see [silhouette_widths()].}
#'   \item{`calinski_harabasz`}{The greatest ratio of variance between clusters to that within.}
#'   \item{`davies_bouldin`}{The least overlap of each cluster with its most similar one.}
#'   \item{`gap`}{The smallest k whose gap is at least the next one's, less that one's standard
#'     error. Only this criterion can pick k = 1.}
#' }
#'
#' Under `"vote"` the pick is the k that most of the first four choose. A tie goes to
#' Calinski-Harabasz, then to the silhouette, then to Davies-Bouldin.
#'
#' @section The gap statistic:
#' The gap is the mean logarithm of the sum of squares in `nboot` uniform reference sets, less its
#' logarithm in the data. This is the definition of Tibshirani and others, and agrees with
#' `cluster::clusGap(x, swiftmeans, max(k), B = nboot, d.power = 2)`, read by
#' `cluster::maxSE(method = "Tibs2001SEmax")`. Those functions have other defaults. Reference sets
#' have no deep optimum to find, so they get the starts from both neighbours but no search.
#'
#' @section Notes:
#' The result's `notes` are printed with it. Their names are:
#' \describe{
#'   \item{`no_clusters`}{At none of the picks are the clusters clearly tighter than those cut from
#'     ten uniform data sets with the same covariance. The pick is then a way to divide the data,
#'     not a finding about them. Clusters that overlap much, in few rows, can earn this note too. It
#'     is not checked on data too wide to rotate quickly (beyond 1,000 columns at 10,000 rows).}
#'   \item{`disagreement`}{The criteria pick different k.}
#'   \item{`largest`}{The pick is the largest k tried.}
#'   \item{`sampled`}{There are more than `sample_size` rows.}
#' }
#'
#' @inheritParams swiftmeans
#' @param k The numbers of clusters to try. Those above the number of distinct rows are dropped,
#'   with a message of class `swiftmeans_message_dropped`.
#' @param method What makes the pick: a vote, or one criterion. The first four criteria are always
#'   computed, and `"gap"` adds the gap statistic.
#' @param nboot The number of reference sets for the gap.
#' @param box Whether the reference sets fill the data's bounding box on its principal axes
#'   (`"pca"`) or on its own (`"original"`).
#' @param sample_size With more rows than this, the silhouette is that of a random sample of this
#'   many, and reference sets have this many. The fits and the other criteria use every row.
#'   `Inf` never samples.
#' @param effort Multiplies the budget of the search at each k; 0 turns it off.
#' @return A list of class `swiftmeans_choice`:
#' \describe{
#'   \item{`k`}{The pick.}
#'   \item{`fit`}{The [swiftmeans()] fit at that k.}
#'   \item{`table`}{A data frame of `k`, `wss` (the within sum of squares), `silhouette`,
#'     `calinski_harabasz` and `davies_bouldin`, and with the gap also `gap` and `gap_se`.}
#'   \item{`picks`}{Each criterion's k, or `NA` where too few were tried for it to choose.}
#'   \item{`method`, `notes`}{As above.}
#'   \item{`centers`}{The centres at every k, named by it. [swiftmeans()] turns them into a fit.}
#'   \item{`n`, `sample_size`}{The number of rows fitted, and the size of the sample or `NA`.}
#'   \item{`format`}{The version of this layout.}
#' }
#' @references
#' Calinski, T. and Harabasz, J. (1974). A dendrite method for cluster analysis. *Communications in
#' Statistics*, 3, 1-27.
#'
#' Davies, D. L. and Bouldin, D. W. (1979). A cluster separation measure. *IEEE Transactions on
#' Pattern Analysis and Machine Intelligence*, 1, 224-227.
#'
#' Tibshirani, R., Walther, G. and Hastie, T. (2001). Estimating the number of clusters in a data
#' set via the gap statistic. *Journal of the Royal Statistical Society B*, 63, 411-423.
#' @seealso [cluster_quality()], [cluster_stability()]
#' @examples
#' choice <- choose_k(faithful, k = 1:6, scale = TRUE)
#' choice
#' choice$fit
#'
#' # The fit at another k.
#' swiftmeans(faithful, choice$centers[["3"]], scale = TRUE)
#'
#' choose_k(iris[3:4], k = 1:6, method = "gap", nboot = 25)
#' @export
choose_k <- function(x, k = 1:10,
                     method = c(
                       "vote", "elbow", "silhouette", "calinski_harabasz", "davies_bouldin", "gap"
                     ), ..., nboot = 100L, box = c("pca", "original"), sample_size = 10000L,
                     effort = 1, data = NULL, weights = NULL, scale = FALSE, na.action = na.fail,
                     threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  if (missing(x)) fail_absent("x", call)
  k <- check_ks(k, call)
  method <- check_choice(method, eval(formals(choose_k)$method), "method", call)
  unused <- method != "gap" & c(nboot = !missing(nboot), box = !missing(box))
  warn_ignored(unused, "unless `method` is \"gap\"", call)
  nboot <- check_count(nboot, "nboot", call)
  if (nboot < 2L) reject(1, "nboot", "at least 2", call)
  box <- check_choice(box, c("pca", "original"), "box", call)
  effort <- check_non_negative(effort, "effort", call)
  sample_size <- check_sample_size(sample_size, call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  k <- feasible_ks(k, input, engine, call)
  if (sample_size < max(k)) reject(sample_size, "sample_size", "at least the largest k", call)

  sweep <- sweep_fits(input, k, effort, sample_size, engine)
  # This comes first, so that asking for the gap changes nothing else.
  structureless <- shows_no_clusters(sweep, engine)
  if (method == "gap") {
    sweep$table <- cbind(sweep$table, gap_statistic(sweep, input, nboot, box, engine))
  }
  new_choice(sweep, input, method, structureless, engine, call)
}

check_ks <- function(k, call) {
  if (!is.numeric(k) || length(k) == 0L || !all(is.finite(k) & k >= 1 & k == trunc(k))) {
    reject(k, "k", "whole numbers of at least 1", call)
  }
  k <- sort(unique(as.integer(pmin(k, .Machine$integer.max))))
  if (length(k) == 1L) {
    fail("argument", call = call, c(
      "{.arg k} must give at least two numbers to choose from.",
      i = if (k > 1L) "For every k up to {k}, write {.code k = 1:{k}}."
    ))
  }
  k
}

feasible_ks <- function(k, input, engine, call) {
  check_enough_rows(input, k[1L], "k", engine, call)
  distinct <- length(cpp_distinct_rows(input$values, max(k), engine))
  if (distinct < max(k)) {
    cli::cli_inform(
      "The data have only {distinct} distinct row{?s}, so no k above {distinct} is tried.",
      class = c("swiftmeans_message_dropped", "swiftmeans_message")
    )
  }
  k[k <= distinct]
}

# The fits' `centers`, their `table`, the `unexplained` share of the total sum of squares, the
# `sample` for the silhouette, and the number of rows for a reference set.
sweep_fits <- function(input, k, effort, sample_size, engine) {
  found <- cpp_sweep(input, k, effort, draw_seed(), engine)
  sample <- sample_input(input, sample_size, engine)
  label <- \(centers) cpp_nearest(sample$values, centers, sample$scale, "none", engine)$cluster
  observations <- count_observations(input)
  table <- data.frame(
    k = k,
    wss = vapply(found$indices, \(indices) sum(indices$withinss), 0),
    silhouette = cpp_mean_silhouettes(sample, lapply(found$centers, label), engine),
    calinski_harabasz = mapply(calinski_harabasz, found$indices, k, observations),
    davies_bouldin = vapply(found$indices, `[[`, 0, "davies_bouldin")
  )
  # Neither one cluster nor a cluster for each observation has a score.
  table[k == 1L | k >= observations, -(1:2)] <- NA_real_
  table$silhouette <- nan_as_na(table$silhouette)
  name <- \(centers) `dimnames<-`(centers, list(seq_len(nrow(centers)), input$names))
  list(
    table = table, centers = stats::setNames(lapply(found$centers, name), k),
    unexplained = vapply(found$indices, `[[`, 0, "unexplained"), sample = sample,
    sample_size = if (input$n > sample_size) as.integer(sample_size) else NA_integer_,
    # Heavy weights alone must not make reference sets that no memory holds.
    reference_size = as.integer(min(round(observations), sample_size, max(input$n, 1e5)))
  )
}

new_choice <- function(sweep, input, method, structureless, engine, call) {
  picks <- criterion_picks(sweep)
  k <- overall_pick(picks, method, sweep$table$k, call)
  choice <- list(
    k = k, fit = fit_from_centers(sweep$centers[[as.character(k)]], input, engine, call),
    table = sweep$table, picks = picks, method = method, notes = NULL, centers = sweep$centers,
    n = input$n, sample_size = sweep$sample_size, format = 1L
  )
  choice$notes <- choice_notes(choice, structureless)
  structure(choice, class = "swiftmeans_choice")
}

# The centres have converged, so this only labels the rows.
fit_from_centers <- function(centers, input, engine, call) {
  plan <- plan_squares(10000L, 1L, 0, call)
  fit <- new_swiftmeans(refine_squares(input, centers, plan, engine), input, plan$algorithm, engine)
  warn_about_fit(fit, plan$iter_max, call)
  fit
}
