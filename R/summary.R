#' Print and summarise a fit
#'
#' `print()` shows the objective, the sizes and the first centres. `summary()` adds each cluster's
#' spread and ranks the variables by how well they separate the clusters.
#'
#' @param object,x A fit from [swiftmeans()] or another model of this package; for `print()`, also
#'   its summary.
#' @param digits The number of significant digits to print.
#' @param ... Not used.
#' @return `print()` returns `x` invisibly. `summary()` returns a list of class
#'   `summary.swiftmeans`:
#' \describe{
#'   \item{`clusters`}{A data frame with a row per cluster: `cluster`, `size`, `share` of the total
#'     weight and, if the fit has sums of squares, `withinss` and `spread`. The spread is the root
#'     mean square distance to the centre, in standardised units if the fit was scaled, and `NA`
#'     for a cluster with no rows.}
#'   \item{`centers`}{The centres, in the data's units.}
#'   \item{`variables`}{A data frame with a row per `variable`, the most separating first. `share`
#'     is its part of the sum of squares between the centres, which shows what drove the fit.
#'     `r_squared`, for fits of the sum of squares, is the part of its own variance that lies
#'     between clusters, and then decides the order.}
#'   \item{`algorithm`, `k`, `scaled`, `converged`, `objective`}{What was fitted, and how it ended.}
#'   \item{`n`, `trimmed`, `incomplete`}{How many rows were used, trimmed and left out.}
#'   \item{`explained`}{`betweenss / totss`, or `NA` for other objectives.}
#' }
#' @examples
#' fit <- swiftmeans(USArrests, 3, scale = TRUE)
#' fit
#' summary(fit)
#' summary(fit)$variables
#' @export
summary.swiftmeans <- function(object, ...) {
  check_no_dots(generic_call("summary"), ...)
  tables <- list(
    clusters = cluster_table(object), centers = object$centers, variables = variable_table(object)
  )
  structure(c(tables, overview(object)), class = "summary.swiftmeans")
}

#' @rdname summary.swiftmeans
#' @export
print.summary.swiftmeans <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  print_heading(x, digits)
  cat("\nClusters:\n")
  print(x$clusters, digits = digits, row.names = FALSE)
  d <- nrow(x$variables)
  if (d == 0L) {
    return(invisible(x))
  }
  top <- x$variables[seq_len(min(d, 10L)), ]
  cat("\nCentres:\n")
  print(x$centers[, sort(match(top$variable, variable_names(x))), drop = FALSE], digits = digits)
  cat("\nVariables, the most separating first:\n")
  print(top, digits = digits, row.names = FALSE)
  print_omitted(c(variable = d - 10L))
  invisible(x)
}

cluster_table <- function(fit) {
  table <- data.frame(
    cluster = seq_along(fit$size), size = fit$size, share = fit$weight / sum(fit$weight),
    row.names = NULL
  )
  if (!is.null(fit[["withinss"]])) {
    table$withinss <- fit$withinss
    table$spread <- nan_as_na(sqrt(fit$withinss / fit$weight))
  }
  table
}

variable_table <- function(fit) {
  between <- between_squares(fit, relative = TRUE)
  table <- data.frame(variable = variable_names(fit), share = part_of(between, sum(between)))
  rank <- table$share
  if (inherits(fit, "kmeans") && !is.null(fit[["column_totss"]])) {
    totals <- fit$column_totss
    table$r_squared <- pmin(1, part_of(between_squares(fit), totals))
    # These sums of squares overflowed or underflowed.
    table$r_squared[between > 0 & totals %in% c(0, Inf)] <- NA
    if (!anyNA(table$r_squared)) rank <- table$r_squared
  }
  table <- table[order(rank, decreasing = TRUE), ]
  rownames(table) <- NULL
  table
}

# Each column's sum of squares between the centres, in the units of the fit. Measuring from the
# first centre keeps a constant column at exactly zero. `relative` sums cannot overflow.
between_squares <- function(fit, relative = FALSE) {
  if (length(fit$centers) == 0L) {
    return(numeric())
  }
  # Halves, whose differences cannot overflow.
  offsets <- unname(t(fit$centers) / 2 - fit$centers[1L, ] / 2)
  if (!is.null(fit[["scale"]])) offsets <- offsets / fit$scale
  shares <- fit$weight / sum(fit$weight)
  offsets <- (offsets - drop(offsets %*% shares))[, shares > 0, drop = FALSE]
  offsets <- if (relative) offsets / max(abs(offsets), .Machine$double.xmin) else 2 * offsets
  drop(offsets^2 %*% (if (relative) shares else fit$weight)[shares > 0])
}

part_of <- function(part, whole) {
  share <- nan_as_na(unname(part / whole))
  share[part == 0] <- 0
  share
}

# A distinct name for each column of the centres; unnamed ones are x1, x2, ... as in broom.
variable_names <- function(fit) {
  names <- sprintf("x%d", seq_len(length(fit$centers) / max(1L, NROW(fit$centers))))
  given <- colnames(fit$centers)
  named <- which(!is.na(given) & nzchar(given))
  names[named] <- given[named]
  make.unique(names)
}
