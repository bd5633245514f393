#' Compare two clusterings
#'
#' Measures how far two labellings of the same rows agree, whatever their clusters are called.
#'
#' @param a,b Fits of this package or of [stats::kmeans()], or vectors of labels. Rows that are `NA`
#'   in either are left out, and trimmed rows count as one more cluster. Two fits may be of
#'   different numbers of rows, and then only their centres are compared.
#' @return A list of class `swiftmeans_comparison`:
#' \describe{
#'   \item{`rand`}{The share of the pairs of rows that both put together or both put apart.}
#'   \item{`adjusted_rand`}{The same, corrected for chance: about 0 for unrelated labels.}
#'   \item{`nmi`}{The mutual information over the geometric mean of the two entropies.}
#'   \item{`centroid_index`}{How many centres of one fit are the nearest to no centre of the other,
#'     in the direction where that is more. At 0 the fits have found the same clusters, though their
#'     borders may differ. `NA` unless both are fits of the same columns.}
#'   \item{`n`}{The number of rows compared.}
#'   \item{`format`}{The version of this layout.}
#' }
#' The first three are 1 for equal partitions.
#' @references
#' Fr&auml;nti, P., Rezaei, M. and Zhao, Q. (2014).
#' Centroid index: cluster level similarity measure. *Pattern Recognition*, 47, 3034-3045.
#'
#' Hubert, L. and Arabie, P. (1985). Comparing partitions. *Journal of Classification*, 2, 193-218.
#'
#' Strehl, A. and Ghosh, J. (2002). Cluster ensembles: a knowledge reuse framework for combining
#' multiple partitions. *Journal of Machine Learning Research*, 3, 583-617.
#' @examples
#' fit <- swiftmeans(iris[1:4], 3)
#' compare_clusterings(fit, iris$Species)
#' compare_clusterings(fit, swiftmeans(iris[1:4], 4))
#' @export
compare_clusterings <- function(a, b) {
  call <- sys.call()
  if (missing(a) || missing(b)) {
    fail("argument", "Both {.arg a} and {.arg b} must be given.", call)
  }
  first <- labels_of(a, "a", call)
  second <- labels_of(b, "b", call)
  index <- centroid_index(a, b, call)
  same_rows <- length(first) == length(second)
  if (!same_rows && is.na(index)) {
    fail("data", call = call, c(
      "{.arg a} and {.arg b} must label the same rows.",
      x = "They have {length(first)} and {length(second)} labels."
    ))
  }
  rows <- if (same_rows) which(!is.na(first) & !is.na(second))
  result <- c(
    agreement(first[rows], second[rows]),
    list(centroid_index = index, n = length(rows), format = 1L)
  )
  structure(result, class = "swiftmeans_comparison")
}

# The cells of the cross table that hold a row, so that many clusters cost no more than few. Each
# has its labels `a` and `b`, its weight `both`, and the weights `in_a` and `in_b` of its margins.
# NULL `weights` are all 1.
cross_cells <- function(a, b, weights = NULL) {
  if (is.null(weights)) {
    low <- c(min(a), min(b))
    spans <- c(max(a), max(b)) - as.double(low) + 1
    # Where the whole table is small, counting is far quicker than sorting the rows.
    if (prod(spans) < length(a)) {
      counts <- tabulate((a - low[1L]) * as.integer(spans[2L]) + (b - low[2L]) + 1L)
      at <- which(counts > 0L) - 1L
      a <- low[1L] + at %/% as.integer(spans[2L])
      b <- low[2L] + at %% as.integer(spans[2L])
      weights <- as.double(counts[at + 1L])
    } else {
      weights <- rep(1, length(a))
    }
  }
  order <- order(a, b, method = "radix")
  a <- a[order]
  b <- b[order]
  n <- length(a)
  opens <- c(TRUE, a[-1L] != a[-n] | b[-1L] != b[-n])
  both <- as.vector(rowsum(weights[order], cumsum(opens), reorder = FALSE))
  margin <- \(labels) rowsum(both, labels, reorder = FALSE)[match(labels, unique(labels))]
  list(a = a[opens], b = b[opens], both = both, in_a = margin(a[opens]), in_b = margin(b[opens]))
}

agreement <- function(a, b) {
  n <- as.double(length(a))
  if (n == 0) {
    return(list(rand = NA_real_, adjusted_rand = NA_real_, nmi = NA_real_))
  }
  cells <- cross_cells(a, b)
  # This covers one cluster against one, where two of the ratios below are 0 / 0.
  if (all(cells$in_a == cells$both & cells$in_b == cells$both)) {
    return(list(rand = 1, adjusted_rand = 1, nmi = 1))
  }
  # Sums over the rows, each of which lies in a group of `size`.
  pairs <- \(size) sum(cells$both * (size - 1)) / (n * (n - 1))
  entropy <- \(size) sum(cells$both * log(n / size)) / n
  apart <- pairs(cells$in_a - cells$both + 1) + pairs(cells$in_b - cells$both + 1)
  by_chance <- pairs(cells$in_a) + pairs(cells$in_b) - 2 * pairs(cells$in_a) * pairs(cells$in_b)
  information <- entropy(cells$in_a * cells$in_b / cells$both)
  scale <- sqrt(entropy(cells$in_a) * entropy(cells$in_b))
  list(
    rand = 1 - apart, adjusted_rand = 1 - apart / by_chance,
    nmi = if (scale > 0) max(0, information / scale) else 0
  )
}

centroid_index <- function(a, b, call) {
  if (!is_fit(a) || !is_fit(b) || !have_same_columns(a$centers, b$centers)) {
    return(NA_integer_)
  }
  orphans <- function(from, to) {
    table <- matching_table(from$centers, colnames(to$centers), ncol(to$centers), "a", call)
    found <- cpp_nearest(table$values, to$centers, to[["scale"]], "none", new_engine(1L, call))
    nrow(to$centers) - length(unique(found$cluster))
  }
  max(orphans(a, b), orphans(b, a))
}

# An empty cluster of stats::kmeans() has no centre.
have_same_columns <- function(a, b) {
  is.matrix(a) && is.matrix(b) && all(is.finite(a), is.finite(b)) && ncol(a) == ncol(b) &&
    (is.null(colnames(a)) || is.null(colnames(b)) || setequal(colnames(a), colnames(b)))
}

#' @export
print.swiftmeans_comparison <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  cat("Agreement of two clusterings", if (x$n > 0L) c(" on ", counted(x$n, "row")), "\n", sep = "")
  values <- c(
    "Rand index" = x$rand, "Adjusted Rand index" = x$adjusted_rand,
    "Normalised mutual information" = x$nmi, "Centroid index" = x$centroid_index
  )
  print_values(values[!is.na(values)], digits)
  invisible(x)
}
