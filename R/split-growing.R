#' K-means that finds its own k
#'
#' `xmeans()` and `gmeans()` add clusters until each looks like one normal group. X-means judges
#' that by the Bayesian information criterion (BIC), and G-means by a test of normality.
#'
#' Both start from `min_k` clusters. Of those that fail the test, they split the one whose split
#' lowers the sum of squares most, and converge all centres. Two neighbours that pass the test as
#' one are merged, which repairs a split through the middle of a group. Both tests look at a
#' cluster along a line, so a group may be elongated in any direction.
#'
#' * **X-means** splits the cluster by 2-means and projects it on the line through the two centres.
#'   It compares the BIC of one normal with that of a normal for each side, which costs d + 2 more
#'   parameters. Beyond eight columns it also tries the principal axis, at the cost of ten. It looks
#'   four levels of splits ahead, because one split gains nothing on many evenly spread groups. It
#'   needs a dip between groups, and tolerates groups that are not normal.
#' * **G-means** applies the Anderson-Darling test along the cluster's first principal axis, and
#'   along the next two if they have over half its variance. A neighbour cuts off a group's tail,
#'   so where a cluster has neighbours and would pass with 200 rows, X-means must agree to split
#'   it. Groups must be about normal: given enough rows, one that is skewed or flat is split.
#'
#' These differ from the published methods, in which X-means takes all groups to be round, and
#' G-means tests along the axis of the split, where chance alone leaves a gap if there are many
#' columns.
#'
#' Copies of a row are not taken as new evidence. The tests count the distinct values under their
#' total weights, as an effective sample size, and never split a cluster for which that is below
#' eight. So only the ratios of weights matter. Nor are the bands that rounding leaves taken for
#' groups: a column with five values or more is blurred by the least gap between them.
#'
#' The clusters are still those of k-means. For groups that no such boundary separates, such as
#' long ones side by side, use [gaussian_mixture()].
#'
#' @inheritParams swiftmeans
#' @param min_k,max_k The fewest and the most clusters. It is a warning if a cluster still fails the
#'   test at `max_k`.
#' @param iter.max The most iterations of one descent.
#' @return A fit as from [swiftmeans()], in which no single row can change cluster and lower the sum
#'   of squares. The k that was found is `nrow(fit$centers)`.
#' @references
#' D'Agostino, R. B. and Stephens, M. A., eds (1986). *Goodness-of-Fit Techniques*. Marcel Dekker.
#'
#' Hamerly, G. and Elkan, C. (2003). Learning the k in k-means. *Advances in Neural Information
#' Processing Systems*, 16.
#'
#' Pelleg, D. and Moore, A. (2000). X-means: Extending k-means with efficient estimation of the
#' number of clusters. *Proceedings of the 17th International Conference on Machine Learning*,
#' 727-734.
#' @seealso [choose_k()], which compares the fits for a range of k.
#' @examples
#' x <- simulate_blobs(600, rbind(c(0, 0), c(12, 0), c(0, 12), c(12, 12)), sd = c(1.5, 0.5))[1:2]
#' xmeans(x)
#' gmeans(x)$size
#' @export
xmeans <- function(x, min_k = 1L, max_k = 50L, ..., iter.max = 10000L, data = NULL, weights = NULL,
                   scale = FALSE, na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  plan <- plan_growth(missing(x), min_k, max_k, iter.max, call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  grow_clusters(input, plan, NULL, "X-means", engine, call)
}

#' @rdname xmeans
#' @param alpha The level of each test, from 1e-20 to 0.1. A lower one gives fewer clusters.
#' @export
gmeans <- function(x, min_k = 1L, max_k = 50L, alpha = 1e-4, ..., iter.max = 10000L, data = NULL,
                   weights = NULL, scale = FALSE, na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  plan <- plan_growth(missing(x), min_k, max_k, iter.max, call)
  if (!is_number(alpha) || alpha < 1e-20 || alpha > 0.1) {
    reject(alpha, "alpha", "a level from 1e-20 to 0.1", call)
  }
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  grow_clusters(input, plan, critical_statistic(alpha), "G-means", engine, call)
}

# Inverts log(p) = 1.2937 - 5.709 A + 0.0186 A^2, which holds for A above 0.6 (D'Agostino and
# Stephens 1986).
critical_statistic <- function(alpha) {
  (5.709 - sqrt(5.709^2 - 4 * 0.0186 * (1.2937 - log(alpha)))) / (2 * 0.0186)
}

plan_growth <- function(absent, min_k, max_k, iter_max, call) {
  if (absent) fail_absent("x", call)
  plan <- list(
    min_k = check_count(min_k, "min_k", call), max_k = check_count(max_k, "max_k", call),
    iter_max = check_count(iter_max, "iter.max", call)
  )
  if (max_k < min_k) reject(max_k, "max_k", paste("at least `min_k`, which is", min_k), call)
  plan
}

grow_clusters <- function(input, plan, critical, algorithm, engine, call) {
  check_enough_rows(input, plan$min_k, "min_k", engine, call)
  result <- cpp_grow(input, c(plan, list(seed = draw_seed())), critical, engine)
  fit <- new_swiftmeans(result$fit, input, algorithm, engine)
  warn_about_fit(fit, plan$iter_max, call)
  if (result$capped) {
    caution("max_k", call = call, c(
      "{algorithm} stopped at {plan$max_k} cluster{?s}, and would have split more.",
      i = "Raise {.arg max_k}. If that does not help, the groups are not normal."
    ))
  }
  fit
}
