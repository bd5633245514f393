#' Internal indices of a clustering
#'
#' Measures how compact the clusters are and how far apart, from the data alone. Sums of squares
#' and radii are about each cluster's mean.
#'
#' @inheritSection silhouette_widths Rows and distances
#' @inheritParams silhouette_widths
#' @param sample_size With more rows than this, whatever needs all pairs of rows (the silhouette,
#'   Dunn's index, diameters and separations) is that of a random sample of this many. A sample
#'   understates diameters and overstates separations. `Inf` never samples.
#' @return A list of class `swiftmeans_quality`. An index that needs two clusters is `NA` for one.
#' \describe{
#'   \item{`silhouette`}{The mean silhouette width, from -1 to 1. Higher is better.}
#'   \item{`calinski_harabasz`}{The variance between clusters over that within. Higher is better.}
#'   \item{`davies_bouldin`}{For each cluster, the worst ratio of its own and another's mean radius,
#'     added, to the distance between their means; averaged. Lower is better.}
#'   \item{`dunn`}{The least separation over the greatest diameter. Higher is better.}
#'   \item{`wss`, `explained`}{The within sum of squares, and the share of the total that is between
#'     clusters.}
#'   \item{`clusters`}{A data frame with each `cluster`'s `size`, `withinss`, mean `silhouette`,
#'     `diameter` (the greatest distance in it) and `separation` (the least to a row of another).}
#'   \item{`n`, `sample_size`}{The number of rows judged, and the size of the sample or `NA`.}
#'   \item{`format`}{The version of this layout.}
#' }
#' @references
#' Dunn, J. C. (1974). Well-separated clusters and optimal fuzzy partitions. *Journal of
#' Cybernetics*, 4, 95-104.
#' @seealso [choose_k()] and [silhouette_widths()], which cite the other indices;
#'   [cluster_stability()]
#' @examples
#' cluster_quality(swiftmeans(iris[1:4], 3), iris)
#'
#' # Any labels can be judged.
#' cluster_quality(iris$Species, iris[1:4])$silhouette
#' @export
cluster_quality <- function(fit, x, ..., weights = NULL, sample_size = 10000L, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  sample_size <- check_sample_size(sample_size, call)
  engine <- new_engine(threads, call)
  input <- clustered_rows(judged_input(fit, x, weights, engine, call), engine)
  warn_if_weights_forgotten(fit, weights, call)
  groups <- number_labels(input$labels)
  k <- length(groups$codes)
  indices <- cpp_indices(input, groups$labels, engine)
  pairs <- pairwise_quality(sample_input(input, sample_size, engine), groups$codes, engine)
  clusters <- data.frame(
    cluster = groups$codes, size = tabulate(groups$labels), withinss = indices$withinss
  )
  structure(class = "swiftmeans_quality", list(
    silhouette = pairs$silhouette,
    calinski_harabasz = calinski_harabasz(indices, k, count_observations(input)),
    davies_bouldin = if (k > 1L) indices$davies_bouldin else NA_real_,
    dunn = pairs$dunn, wss = sum(indices$withinss), explained = nan_as_na(indices$explained),
    clusters = cbind(clusters, pairs$clusters), n = input$n,
    sample_size = if (input$n > sample_size) as.integer(sample_size) else NA_integer_, format = 1L
  ))
}

# A cluster among `codes` that has no row in `input` gets NA.
pairwise_quality <- function(input, codes, engine) {
  groups <- number_labels(input$labels)
  found <- cpp_silhouette(input, groups$labels, TRUE, engine)
  if (length(groups$codes) == 1L) found$width[] <- found$nearest_outside[] <- NA
  weights <- relative_weights(input)
  cluster <- factor(input$labels, codes)
  by_cluster <- \(values, summary) as.vector(tapply(values, cluster, summary))
  list(
    silhouette = stats::weighted.mean(found$width, weights),
    dunn = nan_as_na(min(found$nearest_outside) / max(found$farthest_inside)),
    clusters = data.frame(
      silhouette = by_cluster(weights * found$width, sum) / by_cluster(weights, sum),
      diameter = by_cluster(found$farthest_inside, max),
      separation = by_cluster(found$nearest_outside, min)
    )
  )
}

#' @export
print.swiftmeans_quality <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  writeLines(paste("Quality of", counted(nrow(x$clusters), "cluster"), "of", counted(x$n, "row")))
  values <- c(
    "Mean silhouette width" = x$silhouette, "Calinski-Harabasz" = x$calinski_harabasz,
    "Davies-Bouldin" = x$davies_bouldin, "Dunn" = x$dunn, "Share between clusters" = x$explained
  )
  better <- sprintf("(%s is better)", c("higher", "higher", "lower", "higher"))
  print_values(values, digits, c(better, ""))
  cat("\n")
  print_rows(x$clusters, digits)
  if (!is.na(x$sample_size)) {
    cat("\nSilhouettes, Dunn, diameters and separations use a sample of", x$sample_size, "rows.\n")
  }
  invisible(x)
}
