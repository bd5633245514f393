#' Natural breaks
#'
#' Cuts one variable into k classes with the least sum of squares within them: the natural breaks
#' of Jenks, solved exactly. With `k = 2`, a histogram's values as `x` and its counts as `weights`,
#' the middle break is Otsu's threshold.
#'
#' @inheritParams seed_centers
#' @param x A numeric vector, or a table with one column.
#' @param k The number of classes.
#' @return `k + 1` numbers: the least value, the points halfway between neighbouring classes, and
#'   the greatest value. `cut(x, breaks, include.lowest = TRUE)` gives the classes.
#' @references
#' Fisher, W. D. (1958). On grouping for maximum homogeneity. *Journal of the American Statistical
#' Association*, 53, 789-798.
#' @examples
#' breaks <- natural_breaks(faithful$eruptions, 2)
#' breaks
#' table(cut(faithful$eruptions, breaks, include.lowest = TRUE))
#'
#' counts <- hist(faithful$waiting, plot = FALSE)
#' natural_breaks(counts$mids, 2, weights = counts$counts)[2]
#' @export
natural_breaks <- function(x, k, ..., data = NULL, weights = NULL, na.action = na.fail,
                           threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  k <- check_count(k, "k", call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, FALSE, na.action, engine, call)
  if (input$d != 1L) {
    fail("columns", "{.arg x} must have one column, not {input$d}.", call)
  }
  check_enough_rows(input, k, "k", engine, call)
  edges <- cpp_class_edges(input, k, engine)
  below <- edges[-k, 2L]
  above <- edges[-1L, 1L]
  halfway <- below / 2 + above / 2
  # Rows of weight zero belong in no class, yet the outer breaks should span them.
  span <- if (is.null(input$whole)) edges else table_column(input$whole, 1L)
  c(min(span, na.rm = TRUE), ifelse(halfway < above, halfway, below), max(span, na.rm = TRUE))
}
