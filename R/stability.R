#' Bootstrap stability of each cluster
#'
#' Clusters bootstrap samples of the rows afresh, and finds for each of the fit's clusters the most
#' similar new one. Similarity is Jaccard's: the sampled rows in both, over those in either. As in
#' `fpc::clusterboot()`, a row that is drawn more than once is used once, and a cluster with no row
#' in a sample scores 0 there.
#'
#' A mean of 0.5 or less marks a cluster that has dissolved, and one above 0.75 a stable one. A
#' stable cluster need not be well separated; see [cluster_quality()].
#'
#' @inheritSection silhouette_widths Rows and distances
#' @inheritParams silhouette_widths
#' @param nboot The number of bootstrap samples.
#' @param refit A `function(x, k)` that is given sampled rows as a matrix, in the data's units, and
#'   returns a fit or labels. `NULL` refits as [swiftmeans()] does, with the fit's scaling, and is
#'   allowed only for a fit of class `kmeans`. Trimmed rows are sampled like any others.
#' @param weights One non-negative number per row, used in the similarities and, unless `refit` is
#'   given, in the fits. A fit does not keep its weights.
#' @param effort Multiplies the budget of the search on each sample; 0 turns it off.
#' @return A list of class `swiftmeans_stability`:
#' \describe{
#'   \item{`clusters`}{A data frame with each `cluster`'s `size`, its mean `jaccard` similarity, and
#'     the shares of the samples in which it `dissolved` (0.5 or less) and was `recovered` (above
#'     0.75).}
#'   \item{`jaccard`}{The similarities, with a row for each cluster and a column for each sample.}
#'   \item{`format`}{The version of this layout.}
#' }
#' @references
#' Hennig, C. (2007). Cluster-wise assessment of cluster stability. *Computational Statistics and
#' Data Analysis*, 52, 258-271.
#' @examples
#' cluster_stability(swiftmeans(iris[1:4], 5), iris, nboot = 25)
#'
#' # Any method can be judged.
#' ward <- function(x, k) cutree(hclust(dist(x), "ward.D2"), k)
#' cluster_stability(ward(iris[1:4], 3), iris[1:4], nboot = 25, refit = ward)
#' @export
cluster_stability <- function(fit, x, nboot = 100L, ..., refit = NULL, effort = 1, weights = NULL,
                              threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  nboot <- check_count(nboot, "nboot", call)
  effort <- check_non_negative(effort, "effort", call)
  engine <- new_engine(threads, call)
  input <- judged_input(fit, x, weights, engine, call)
  check_refit(refit, fit, effort, call)
  warn_if_weights_forgotten(fit, weights, call)
  codes <- sort(unique(input$labels))
  k <- if (is_fit(fit)) length(fit$size) else length(codes)
  by_engine <- is.null(refit)
  relabel <- if (by_engine) engine_refit(input, k, effort) else user_refit(refit, input, k, call)
  own <- match(input$labels, codes)
  weights <- if (!is.null(input$weights)) relative_weights(input)
  # A user's function may draw random numbers, so its batches must not depend on the threads.
  batch <- if (by_engine) 4L * engine$threads else 1L
  scores <- in_batches(nboot, batch, "Bootstrap samples", engine, function(numbers, engine) {
    samples <- lapply(numbers, \(number) which(tabulate(sample.int(input$n, replace = TRUE)) > 0L))
    score <- \(rows, labels) best_jaccard(own[rows], labels, weights[rows], length(codes))
    Map(score, samples, relabel(samples, numbers, engine))
  })
  new_stability(matrix(unlist(scores), length(codes)), codes, tabulate(own))
}

new_stability <- function(jaccard, codes, sizes) {
  rownames(jaccard) <- codes
  clusters <- data.frame(
    cluster = codes, size = sizes, jaccard = rowMeans(jaccard),
    dissolved = rowMeans(jaccard <= 0.5), recovered = rowMeans(jaccard > 0.75), row.names = NULL
  )
  result <- list(clusters = clusters, jaccard = jaccard, format = 1L)
  structure(result, class = "swiftmeans_stability")
}

check_refit <- function(refit, fit, effort, call) {
  if (!is.null(refit)) {
    if (!is.function(refit)) reject(refit, "refit", "a function or NULL", call)
    warn_ignored(c(effort = effort != 1), "when `refit` is given", call)
  } else if (!inherits(fit, "kmeans")) {
    fail("argument", call = call, c(
      "{.arg refit} must be given, because {.arg fit} is not a k-means fit.",
      i = "Pass a {.code function(x, k)} that clusters rows as {.arg fit} was made."
    ))
  }
}

# Each of these two returns a function that labels the rows of some samples.
engine_refit <- function(input, k, effort) {
  seed <- draw_seed()
  function(samples, numbers, engine) {
    # The first few rows nearly always hold k distinct ones, which spares a copy of the rest.
    most_clusters <- function(rows, size = 2 * k) {
      found <- length(cpp_distinct_rows(table_matrix(input, utils::head(rows, size)), k, engine))
      if (found == k || size >= length(rows)) found else most_clusters(rows, 8 * size)
    }
    cpp_refit(input, samples, vapply(samples, most_clusters, 0L), numbers, effort, seed, engine)
  }
}

user_refit <- function(refit, input, k, call) {
  label <- function(rows) {
    fit <- refit(table_matrix(input, rows), k)
    labels <- without_trimmed(labels_of(fit, "refit(x, k)", call), fit)
    if (length(labels) != length(rows)) {
      message <- "{.arg refit} must return one label per row: {length(rows)}, not {length(labels)}."
      fail("argument", message, call)
    }
    number_labels(labels)$labels
  }
  \(samples, numbers, engine) lapply(samples, label)
}

# For each of the `k` clusters in `own`, the greatest similarity to a cluster in `other`. Labels
# count from 1, and NA is in no cluster.
best_jaccard <- function(own, other, weights, k) {
  own[is.na(own)] <- 0L
  other[is.na(other)] <- 0L
  cells <- cross_cells(own, other, weights)
  similarity <- cells$both / (cells$in_a + cells$in_b - cells$both)
  similarity[cells$b == 0L] <- 0
  as.vector(tapply(similarity, factor(cells$a, seq_len(k)), max, default = 0))
}

#' @export
print.swiftmeans_stability <- function(x, digits = max(3L, getOption("digits") - 4L), ...) {
  samples <- counted(ncol(x$jaccard), "bootstrap sample")
  cat("Stability of ", counted(nrow(x$jaccard), "cluster"), " in ", samples, "\n\n", sep = "")
  verdict <- cut(x$clusters$jaccard, c(-Inf, 0.5, 0.75, Inf), c("dissolved", "doubtful", "stable"))
  print_rows(cbind(x$clusters, verdict), digits)
  invisible(x)
}
