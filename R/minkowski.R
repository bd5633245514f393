#' Minkowski weighted k-means
#'
#' Clusters by a Minkowski distance in which each cluster learns its own weights for the columns.
#' A column in which a cluster is compact gets a high weight there, and a column of noise a low one.
#'
#' With p for `power`, the distance from a row x to a centre c with feature weights w is
#' `sum((w * abs(x - c))^p)^(1 / p)`. [predict()][predict.swiftmeans] and
#' [augment()][tidy.swiftmeans] use it too. A cluster's dispersion D in a column is the sum of
#' `abs(x - c)^p` over its rows. The fit minimises the sum of `w^p * (D + floor)` over clusters and
#' columns, where each cluster's weights add up to 1. It alternates between the nearest centres, the
#' centres of least dispersion, and weights in proportion to `(D + floor)^(-1 / (p - 1))`. Every
#' descent starts from equal weights. The starts and the search are those of [kmedians()].
#'
#' The floor is `smoothing^p / k` times the mean, over the columns, of the least dispersion of all
#' rows about one point. Without it, a column that is constant within a cluster would take all of
#' that cluster's weight. A column that is constant in all the data has weight 0, and is left out of
#' the mean.
#'
#' A column in small units looks compact, so use `scale = TRUE` unless the units are comparable.
#' With a power near 1, nearly all the weight goes to a cluster's most compact column.
#'
#' @inheritParams trimmed_kmeans
#' @param power The Minkowski exponent: above 1 and at most 20. A power of 2 is the fastest.
#' @param smoothing From 0 to 1: the share of the data's spread below which a column gains little
#'   more weight. 0 gives the criterion as published.
#' @return A list of class `c("swiftmeans_minkowski", "swiftmeans")`, with the fields of
#'   [kmedians()] and:
#' \describe{
#'   \item{`objective`}{The weighted dispersion, with its floor.}
#'   \item{`feature_weights`}{A row for each cluster and a column for each variable.}
#'   \item{`power`, `smoothing`}{As given.}
#' }
#' @references
#' de Amorim, R. C. and Mirkin, B. (2012). Minkowski metric, feature weighting and anomalous cluster
#' initializing in K-Means clustering. *Pattern Recognition*, 45, 1061-1075.
#' @examples
#' noisy <- cbind(iris[1:4], noise = rnorm(150))
#' fit <- minkowski_kmeans(noisy, 3, scale = TRUE)
#' round(fit$feature_weights, 2)
#' table(fit$cluster, iris$Species)
#' @export
minkowski_kmeans <- function(x, centers, power = 2, ..., smoothing = 0.1, iter.max = 10000L,
                             nstart = 10L, effort = 1, data = NULL, weights = NULL, scale = FALSE,
                             na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  power <- check_exponent(power, 20, "power", call)
  if (!is_number(smoothing) || smoothing < 0 || smoothing > 1) {
    reject(smoothing, "smoothing", "a number from 0 to 1", call)
  }
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  plan <- plan_model(centers, iter.max, nstart, effort, formals(), input, engine, call)
  result <- cpp_minkowski(input, plan, power, smoothing, engine)
  dimnames(result$factors) <- list(seq_len(plan$k), input$names)
  fields <- list(feature_weights = result$factors, power = power, smoothing = as.double(smoothing))
  name <- sprintf("Minkowski weighted k-means (power %s)", format(power))
  metric_model(result, "minkowski", name, "weighted dispersion", fields, input, plan, threads, call)
}
