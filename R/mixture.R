#' Gaussian mixtures
#'
#' Fits a mixture of k normal distributions by the EM algorithm. Unlike k-means it allows clusters
#' that are long, tilted, or unequal in size and spread, and it gives each row a probability of
#' belonging to each.
#'
#' The first start is the k-means partition, and the others divide the rows among k-means++ seeds.
#' Each start runs for 20 iterations, and the best goes on to convergence. Given `centers`, EM
#' starts from the partition of the rows by their nearest centre.
#'
#' The likelihood is always that of the data in their own units, so fits with and without `scale`
#' can be compared. `scale` changes the starts, and the units in which `"spherical"` is round.
#'
#' @section Collapse:
#' The likelihood grows without bound as a component closes in on a point, a line or a plane. So in
#' no direction may a standard deviation fall below 1e-4, with each column measured in its standard
#' deviation within the clusters of the first start. Starts that reach this bound rank behind those
#' that do not. If the result is held at it, the likelihood and the BIC reflect the bound and not
#' the data, and there is a warning. The usual causes are repeated values, constant or collinear
#' columns, and outliers.
#'
#' @inheritParams trimmed_kmeans
#' @param centers The number of components, which are then numbered by ascending mean; or starting
#'   centres, one per row and in the data's units, which keep their order.
#' @param covariance `"full"` for any covariance matrices; `"tied"` for one that all components
#'   share; `"diagonal"` for uncorrelated columns; `"spherical"` for one variance per component. In
#'   mclust these are the models VVV, EEE, VVI and VII.
#' @param iter.max The most iterations of EM.
#' @param nstart How many starts to try.
#' @param tolerance EM stops when an iteration raises the log-likelihood by at most this much per
#'   row, or per unit of weight.
#' @return A list of class `c("swiftmeans_mixture", "swiftmeans")`, with all parameters in the
#'   data's units:
#' \describe{
#'   \item{`cluster`}{Each row's likeliest component.}
#'   \item{`proportions`, `centers`, `variances`}{The components' shares, and k by d matrices of
#'     their means and variances.}
#'   \item{`covariances`, `cholesky`}{For `"full"` and `"tied"`, d by d by k arrays of the
#'     covariance matrices and their upper triangular factors; otherwise `NULL`.}
#'   \item{`covariance`}{The kind of covariance.}
#'   \item{`collapsed`}{Whether each component is held at the least variance.}
#'   \item{`objective`}{The log-likelihood.}
#'   \item{`history`}{The log-likelihood at each iteration, beginning with that of the start. It
#'     never falls by more than rounding.}
#'   \item{`size`, `weight`, `withinss`, `tot.withinss`}{As in [swiftmeans()], for the rows that
#'     `cluster` gives each component, which may be none.}
#'   \item{`iter`, `ifault`, `scale`, `terms`, `algorithm`, `format`}{As in [swiftmeans()].}
#' }
#' @references
#' Biernacki, C., Celeux, G. and Govaert, G. (2003). Choosing starting values for the EM algorithm
#' for getting the highest likelihood in multivariate Gaussian mixture models. *Computational
#' Statistics and Data Analysis*, 41, 561-575.
#'
#' Dempster, A. P., Laird, N. M. and Rubin, D. B. (1977). Maximum likelihood from incomplete data
#' via the EM algorithm. *Journal of the Royal Statistical Society, Series B*, 39, 1-38.
#' @seealso [predict.swiftmeans_mixture()], [logLik.swiftmeans_mixture()]
#' @examples
#' fit <- gaussian_mixture(iris[1:4], 3)
#' fit
#' table(fit$cluster, iris$Species)
#' round(predict(fit, iris[c(1, 78, 134), ], type = "posterior"), 3)
#' @export
gaussian_mixture <- function(x, centers, covariance = c("full", "tied", "diagonal", "spherical"),
                             ..., iter.max = 10000L, nstart = 10L, tolerance = 1e-6, data = NULL,
                             weights = NULL, scale = FALSE, na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  covariance <- check_choice(covariance, eval(formals()$covariance), "covariance", call)
  tolerance <- check_non_negative(tolerance, "tolerance", call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  check_variances_fit(input, call)
  plan <- plan_model(centers, iter.max, nstart, 1, formals(), input, engine, call)
  result <- cpp_mixture(input, c(plan, covariance = covariance, tolerance = tolerance), engine)
  fields <- mixture_fields(result, covariance, input$names)
  name <- sprintf("Gaussian mixture (%s)", covariance)
  fit <- new_model(result, "mixture", name, "log-likelihood", fields, input)
  warn_about_collapse(fit$collapsed, call)
  label <- \(table) classify(fit, table, FALSE, threads, call)$cluster
  finish_model(fit, input, plan, threads, call, label)
}

# Variances are in the data's own units, so their squares must stay well inside a double.
check_variances_fit <- function(input, call) {
  spans <- input$ranges$high - input$ranges$low
  columns <- column_label(input, which(spans > 1e100 | (spans > 0 & spans < 1e-100)))
  if (length(columns) > 0L) {
    fail("data", call = call, columns = columns, c(
      "The range of each column must be between 1e-100 and 1e100.",
      i = "Change the units of {.field {columns}}."
    ))
  }
}

mixture_fields <- function(result, covariance, names) {
  k <- nrow(result$centers)
  d <- ncol(result$centers)
  cholesky <- covariances <- NULL
  variances <- result$factors^2
  if (covariance %in% c("full", "tied")) {
    cholesky <- array(t(result$factors), c(d, d, k), list(names, names, seq_len(k)))
    covariances <- array(apply(cholesky, 3L, crossprod), dim(cholesky), dimnames(cholesky))
    variances <- t(colSums(cholesky^2))
  }
  dimnames(variances) <- list(seq_len(k), names)
  list(
    proportions = result$proportions, variances = variances, covariances = covariances,
    cholesky = cholesky, covariance = covariance, collapsed = result$collapsed
  )
}

warn_about_collapse <- function(collapsed, call) {
  if (any(collapsed)) {
    caution("collapse", call = call, c(
      "Component{?s} {as.character(which(collapsed))} collapsed onto a point, line or plane.",
      x = "The likelihood and the BIC reflect the least variance allowed, and not the data.",
      i = paste(
        "Look for repeated values, constant or collinear columns and outliers, or try fewer",
        "components or a simpler {.arg covariance}."
      )
    ))
  }
}
