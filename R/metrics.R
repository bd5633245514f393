# What the fits with a metric of their own share.

# As new_model() and finish_model() together, for a `result` with each row's own `distance`.
metric_model <- function(result, model, algorithm, measure, fields, input, plan, threads, call) {
  if (result$converged && any(result$weight == 0)) {
    fail("too_few_rows", call = call, k = plan$k, distinct = sum(result$weight > 0), paste(
      "{.arg centers} asks for {plan$k} clusters, but this metric tells only",
      "{sum(result$weight > 0)} group{?s} of rows apart."
    ))
  }
  fields$rms_distance <- root_mean_square(result$distance, input$weights)
  fit <- new_model(result, model, algorithm, measure, fields, input)
  finish_model(fit, input, plan, threads, call)
}

# Scaled so that no square or sum overflows.
root_mean_square <- function(values, weights) {
  peak <- max(values)
  if (peak == 0 || peak == Inf) {
    return(peak)
  }
  squares <- (values / peak)^2
  if (is.null(weights)) {
    return(peak * sqrt(mean(squares)))
  }
  peak * sqrt(stats::weighted.mean(squares, weights / max(weights)))
}

check_exponent <- function(value, most, arg, call) {
  if (!is_number(value) || value <= 1 || value > most) {
    reject(value, arg, paste("a number above 1 and at most", most), call)
  }
  as.double(value)
}

# A model with a metric of its own has a method.
measure_rows <- function(fit, table, distances, engine) {
  UseMethod("measure_rows")
}

#' @export
measure_rows.default <- function(fit, table, distances, engine) {
  fit <- unclass(fit)
  cpp_nearest(table$values, fit$centers, fit$scale, distances, engine)
}

#' @export
measure_rows.swiftmeans_medians <- function(fit, table, distances, engine) {
  cpp_measure(table$values, fit$centers, NULL, 1, 0, fit$scale, distances, engine)
}

#' @export
measure_rows.swiftmeans_medoids <- function(fit, table, distances, engine) {
  if (fit$metric != "manhattan") {
    return(NextMethod())
  }
  cpp_measure(table$values, fit$centers, NULL, 1, 0, fit$scale, distances, engine)
}

#' @export
measure_rows.swiftmeans_minkowski <- function(fit, table, distances, engine) {
  factors <- fit$feature_weights
  cpp_measure(table$values, fit$centers, factors, fit$power, 0, fit$scale, distances, engine)
}

#' @export
measure_rows.swiftmeans_spherical <- function(fit, table, distances, engine) {
  found <- NextMethod()
  found$distance <- cosine_distance(found$distance)
  found
}
