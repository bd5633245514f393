#' K-means under another loss
#'
#' Finds k centres with the least potential: the weighted sum, over the rows, of `phi(distance to
#' the nearest centre)`. With `phi(d) = d^power`, a power of 2 is k-means, 1 gives geometric
#' medians, which resist outliers, and a high power approaches the smallest covering balls.
#'
#' Each iteration labels the rows with their nearest centres, and moves each centre by one step of
#' reweighted least squares, shortened until the cluster's loss falls. So the potential never rises.
#' A centre may land exactly on a row, and leaves it again if that is better. The descent ends when
#' no label changes and no step gains more than rounding.
#'
#' Starting centres are drawn by D^`power` sampling or, greedily, in proportion to `phi(D)`. From
#' the best of `nstart` starts, it searches as [trimmed_kmeans()] does. A loss that is not convex,
#' such as a bounded one, has local minima even for one cluster.
#'
#' @inheritParams trimmed_kmeans
#' @param power A finite number of at least 1.
#' @param phi In place of `power`, a continuous function that never decreases. It takes a vector of
#'   distances, in standardised units if `scale` is set, and returns one finite number for each. Its
#'   slope is found by differences. It is called often and on one thread, so `power` is faster.
#' @return A list of class `c("swiftmeans_kphi", "swiftmeans")`, on which [predict.swiftmeans()]
#'   gives the nearest centres:
#' \describe{
#'   \item{`objective`}{The potential.}
#'   \item{`history`}{The potential at each iteration of the last descent, beginning with that of
#'     its starting centres.}
#'   \item{`power`}{The power, or `NULL` if `phi` was given. The function is not kept.}
#'   \item{`withinss`, `tot.withinss`}{Weighted sums of squared distances to the centres.}
#'   \item{`cluster`, `centers`, `size`, `weight`, `iter`, `ifault`, `scale`, `terms`, `algorithm`,
#'     `format`}{As in [swiftmeans()].}
#' }
#' @references
#' Cuesta, J. A. and Matran, C. (1988). The strong law of large numbers for k-means and best
#' possible nets of Banach valued random variables. *Probability Theory and Related Fields*, 78,
#' 523-534.
#'
#' Vardi, Y. and Zhang, C.-H. (2000). The multivariate L1-median and associated data depth.
#' *Proceedings of the National Academy of Sciences*, 97, 1423-1426.
#' @seealso [potential()], [trimmed_kmeans()]
#' @examples
#' kphi_means(iris[1:4], 3, power = 1)
#'
#' # One centre for five numbers: the mean, the median, and Huber's compromise.
#' x <- c(1, 2, 4, 7, 100)
#' huber <- function(d) ifelse(d < 5, d^2 / 2, 5 * (d - 5 / 2))
#' kphi_means(x, 1, power = 2)$centers
#' kphi_means(x, 1, power = 1)$centers
#' kphi_means(x, 1, phi = huber)$centers
#' @export
kphi_means <- function(x, centers, power = 2, phi = NULL, ..., iter.max = 10000L, nstart = 10L,
                       effort = 1, data = NULL, weights = NULL, scale = FALSE, na.action = na.fail,
                       threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  check_loss(power, phi, !missing(power), call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  plan <- plan_model(centers, iter.max, nstart, effort, formals(), input, engine, call)
  if (is.null(phi)) {
    result <- cpp_power_means(input, plan, power, engine)
    name <- sprintf("k-phi-means (power %s)", format(power))
  } else {
    result <- fit_phi(phi, input, plan, engine, call)
    name <- "k-phi-means"
  }
  fields <- list(power = if (is.null(phi)) as.double(power))
  fit <- new_model(result, "kphi", name, "potential", fields, input)
  finish_model(fit, input, plan, threads, call)
}

check_loss <- function(power, phi, power_given, call) {
  if (is.null(phi)) {
    if (!is_number(power) || !is.finite(power) || power < 1) {
      reject(power, "power", "a finite number of at least 1", call)
    }
  } else if (!is.function(phi)) {
    reject(phi, "phi", "a function", call)
  } else if (power_given) {
    fail("argument", "Only one of {.arg power} and {.arg phi} may be given.", call)
  }
}

# The engine takes a loss that is 0 at 0.
fit_phi <- function(phi, input, plan, engine, call) {
  at_zero <- probe_phi(phi, input, call)
  loss <- \(distances) check_losses(phi(distances), distances, call) - at_zero
  result <- cpp_phi_means(input, plan, loss, engine)
  result$history <- result$history + at_zero * sum(result$weight)
  result
}

# Tries `phi` on distances up to the diameter of the data, and returns its value at 0.
probe_phi <- function(phi, input, call) {
  spans <- (input$ranges$high - input$ranges$low) / if (is.null(input$scale)) 1 else input$scale
  diameter <- norm(as.matrix(spans), "F")
  distances <- diameter * c(0, 2^seq(-40, -7), seq_len(64L) / 64)
  losses <- tryCatch(phi(distances), error = function(error) {
    fail("phi", "{.arg phi} must take a vector of distances.", call, parent = error)
  })
  losses <- check_losses(losses, distances, call)
  falls <- which(diff(losses) < -1e-12 * max(abs(losses)))
  if (length(falls) > 0L) {
    fail("phi", call = call, c(
      "{.arg phi} must not decrease.",
      x = "It falls between {signif(distances[falls[1L] + 0:1], 3L)}."
    ))
  }
  if (diameter > 0 && all(losses == losses[1L])) {
    fail("phi", "{.arg phi} must increase, but is constant over the distances in the data.", call)
  }
  losses[1L]
}

check_losses <- function(losses, distances, call) {
  if (!is.numeric(losses) || length(losses) != length(distances)) {
    fail("phi", call = call, c(
      "{.arg phi} must return one number for each distance.",
      x = "For {length(distances)} distance{?s} it returned {describe(losses)}."
    ))
  }
  if (!all(is.finite(losses))) {
    at <- which(!is.finite(losses))[1L]
    fail("phi", call = call, at = distances[at], c(
      "{.arg phi} must return finite numbers.",
      x = "At {signif(distances[at], 3L)} it is {losses[at]}."
    ))
  }
  as.double(losses)
}
