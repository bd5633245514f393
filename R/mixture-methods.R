#' Assign new rows to the components of a mixture
#'
#' Gives each row its likeliest component, which need not have the nearest centre, or its
#' probability of belonging to each.
#'
#' @inheritParams predict.swiftmeans
#' @param object A fit from [gaussian_mixture()].
#' @param type `"cluster"` for the likeliest component; `"posterior"` for the probabilities, of
#'   which any below about 1e-217 is given as 0; `"distance"` and `"rbf"` as in
#'   [predict.swiftmeans()], from plain distances to the means.
#' @inherit predict.swiftmeans return
#' @examples
#' fit <- gaussian_mixture(faithful, 2)
#' new <- data.frame(eruptions = c(2, 2.9, 4), waiting = c(55, 68, 80))
#' predict(fit, new)
#' round(predict(fit, new, type = "posterior"), 3)
#' @export
predict.swiftmeans_mixture <- function(object, newdata,
                                       type = c("cluster", "posterior", "distance", "rbf"), ...,
                                       sigma = NULL, threads = NULL) {
  call <- generic_call("predict")
  check_no_dots(call, ...)
  type <- check_choice(type, c("cluster", "posterior", "distance", "rbf"), "type", call)
  if (type %in% c("distance", "rbf")) {
    return(NextMethod())
  }
  warn_if_sigma_ignored(sigma, type, call)
  if (missing(newdata)) {
    return(if (type == "cluster") object$cluster else fail_without_data("newdata", call))
  }
  if (is_source(newdata)) {
    return(predict_source(object, newdata, type, NULL, threads, call))
  }
  table <- new_rows(object, newdata, "newdata", call)
  classify(object, table, type == "posterior", threads, call)[[type]]
}

# The likeliest components and, if asked, the posterior probabilities, named by row.
classify <- function(fit, table, posteriors, threads, call) {
  engine <- new_engine(threads, call)
  suspects <- which(!cpp_ranges(table$values, engine)$finite)
  incomplete <- if (length(suspects) > 0L) check_values(table, suspects, "newdata", call, TRUE)
  factors <- if (is.null(fit$cholesky)) {
    sqrt(fit$variances)
  } else {
    matrix(fit$cholesky, nrow(fit$centers), byrow = TRUE)
  }
  found <- cpp_classify(table$values, fit$proportions, fit$centers, factors, posteriors, engine)
  found$cluster[incomplete] <- NA
  names(found$cluster) <- table$row_names
  if (posteriors) {
    found$posterior[incomplete, ] <- NA
    dimnames(found$posterior) <- list(table$row_names, rownames(fit$centers))
  }
  found
}

#' The log-likelihood of a mixture
#'
#' Gives the log-likelihood with its degrees of freedom, so that [stats::BIC()] and [stats::AIC()]
#' work on the fit. For those, lower is better; mclust reports the BIC with the opposite sign.
#' Weights count as copies, so the number of observations is the total weight.
#'
#' @param object A fit from [gaussian_mixture()].
#' @param ... Must be empty.
#' @return A number of class `"logLik"`, with attributes `df` and `nobs`.
#' @references
#' Schwarz, G. (1978). Estimating the dimension of a model. *The Annals of Statistics*, 6, 461-464.
#' @examples
#' fits <- lapply(1:3, function(k) gaussian_mixture(faithful, k))
#' logLik(fits[[2]])
#' sapply(fits, BIC)
#' @importFrom stats logLik
#' @export
logLik.swiftmeans_mixture <- function(object, ...) {
  check_no_dots(generic_call("logLik"), ...)
  k <- nrow(object$centers)
  d <- as.double(ncol(object$centers))
  spread <- switch(object$covariance,
    full = k * d * (d + 1) / 2,
    tied = d * (d + 1) / 2,
    diagonal = k * d,
    spherical = k
  )
  df <- k - 1 + k * d + spread
  structure(unname(object$objective), df = df, nobs = sum(object$weight), class = "logLik")
}
