#' Silhouette widths
#'
#' A row's width is (b - a) / max(a, b), where a is its mean distance to the rest of its cluster
#' and b its least mean distance to another cluster. It is near 1 for a row that clearly belongs,
#' negative for one that is nearer another cluster, and 0 for a row alone in its cluster.
#'
#' The widths are exact and equal those of `cluster::silhouette(fit$cluster, dist(x))`, but no
#' distance matrix is stored. Time grows with the square of the number of rows, less the clusters
#' that are provably too far from a row to be its neighbour.
#'
#' @section Rows and distances:
#' Distances are Euclidean, after the formula and the scaling of the fit, whatever objective it had.
#' Rows that are incomplete, have weight 0, are labelled `NA` or were trimmed by the fit are left
#' out. In a plain vector of labels, 0 is a cluster like any other.
#'
#' A fit of this package may also be judged on other rows, which take their labels from
#' [predict()]. Only a converged [swiftmeans()] fit can tell its own rows from as many others; give
#' any other fit its rows in their original order.
#'
#' @param fit A fit of this package or of [stats::kmeans()], or a vector with one label per row.
#' @param x The data, of which a fit keeps no copy. Columns are matched as by [predict()].
#' @param weights One non-negative number per row. A whole weight counts as that many copies of the
#'   row. A fit does not keep its weights.
#' @inheritParams swiftmeans
#' @return A matrix of class `silhouette` with the columns `cluster`, `neighbor` and `sil_width`,
#'   in the order of `x`. Its row names are those of `x` or, if it has none and some rows were left
#'   out, their numbers. The cluster package has `summary()` and `plot()` methods for it.
#' @references
#' Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the interpretation and validation of
#' cluster analysis. *Journal of Computational and Applied Mathematics*, 20, 53-65.
#' @seealso [cluster_quality()], [choose_k()]
#' @examples
#' fit <- swiftmeans(iris[1:4], 3)
#' widths <- silhouette_widths(fit, iris)
#' head(widths)
#' tapply(widths[, "sil_width"], widths[, "cluster"], mean)
#' @export
silhouette_widths <- function(fit, x, ..., weights = NULL, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  engine <- new_engine(threads, call)
  input <- clustered_rows(judged_input(fit, x, weights, engine, call), engine)
  groups <- number_labels(input$labels)
  if (length(groups$codes) < 2L) {
    fail("argument", "A silhouette needs at least two clusters, but there is only one.", call)
  }
  found <- cpp_silhouette(input, groups$labels, FALSE, engine)
  widths <- cbind(
    cluster = input$labels, neighbor = groups$codes[found$neighbor], sil_width = found$width
  )
  if (!is.null(input$row_names)) {
    rownames(widths) <- input$row_names[input$rows]
  } else if (input$n < input$given) {
    rownames(widths) <- input$rows
  }
  # The class's methods are registered when that package loads.
  requireNamespace("cluster", quietly = TRUE)
  codes <- if (!identical(groups$codes, seq_along(groups$codes))) groups$codes
  structure(widths, codes = codes, Ordered = FALSE, call = call, class = "silhouette")
}
