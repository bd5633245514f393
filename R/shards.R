#' Rows that are spread over workers
#'
#' Describes data that the workers of a cluster hold between them, for [swiftmeans()] (as `x`, or as
#' `data` beside a formula) and for [predict()][predict.swiftmeans]. Each worker reads its parts
#' once in a fit, and keeps their rows and bounds until the fit ends.
#'
#' @section What travels:
#' Each iteration sends the centres to every worker, and gets one table of sums back from each. That
#' is about `16 * k * d` bytes a worker, however many rows there are. The labels travel once, at the
#' end.
#'
#' Seeding brings some rows to this session. Five rounds of k-means|| draw about `10 * k`
#' candidates, and these guide a last draw of a weighted summary, on which the search runs. It has
#' at most about `max(65536, 1536 * k)` rows, and so is all of a small data set. With a formula, the
#' first 100 rows travel too.
#'
#' Lloyd's algorithm then runs on all rows, and stops by `tol`, as for [row_chunks()]. From given
#' centres, `algorithm = "Lloyd"` gives the labels that it gives in memory. [set.seed()] fixes a fit
#' of the same `parts` for any number of workers. Both hold unless a row is as near to two centres
#' as rounding can tell.
#'
#' @section Clusters:
#' Any cluster of the parallel package will do, if this version of swiftmeans is installed on its
#' workers. `mirai::make_cluster()` starts them here, or on other hosts over SSH or Slurm.
#'
#' The sockets of `parallel::makeCluster()` hold back messages of over 4 KB, which adds about 80 ms
#' to each iteration on Linux. Turn that off at both ends:
#'
#' ```r
#' options(socketOptions = "no-delay")
#' cluster <- parallelly::makeClusterPSOCK(2)
#' ```
#'
#' `threads` is the number for each worker. By default, the workers on a host share its cores.
#'
#' @section Faults:
#' An error that arises in a part names it, and has its number as `$part`. If a worker dies, the
#' error has the numbers of its parts as `$parts`, and comes once the others have finished their
#' step. Either has the latest centres, if there are any, as `$centers`, from which a new fit can go
#' on. However a fit ends, the workers let go of its rows, and those that live can be used again.
#'
#' A host that vanishes without closing its connection is noticed only when the cluster's own
#' time limit passes.
#'
#' @param cluster A cluster, as from `mirai::make_cluster()` or [parallel::makeCluster()].
#' @param read A function that runs on a worker, and returns the rows of one element of `parts` as a
#'   block (see [row_chunks()]). It is sent with its environment, but without global variables.
#' @param parts A vector or list that names the parts, such as paths or keys. It is sent whole to
#'   every worker, so it should not hold the data. The workers take equally long runs of it, and the
#'   labels follow its order. `weights` must come from the parts' columns.
#' @return A source, of class `swiftmeans_shards`. Nothing is read until it is used.
#' @references
#' Bahmani, B., Moseley, B., Vattani, A., Kumar, R. and Vassilvitskii, S. (2012). Scalable
#' k-means++. *Proceedings of the VLDB Endowment*, 5, 622-633.
#' @seealso [row_chunks()], `vignette("large-data", "swiftmeans")`
#' @examplesIf requireNamespace("mirai", quietly = TRUE)
#' paths <- tempfile(levels(iris$Species), fileext = ".rds")
#' invisible(Map(saveRDS, split(iris[1:4], iris$Species), paths))
#'
#' cluster <- mirai::make_cluster(2)
#' flowers <- shards(cluster, readRDS, paths)
#' fit <- swiftmeans(flowers, 3, threads = 1)
#' table(predict(fit, flowers, threads = 1), iris$Species)
#'
#' mirai::stop_cluster(cluster)
#' unlink(paths)
#' @export
shards <- function(cluster, read, parts) {
  call <- sys.call()
  if (missing(cluster)) fail_absent("cluster", call)
  if (missing(parts)) fail_absent("parts", call)
  if (!inherits(cluster, "cluster") || length(cluster) == 0L) {
    reject(cluster, "cluster", "a cluster of the parallel package", call)
  }
  check_function(read, "read", call)
  check_parts(parts, call)
  structure(list(cluster = cluster, read = read, parts = parts), class = "swiftmeans_shards")
}

check_parts <- function(parts, call) {
  if (!rlang::is_vector(parts) || !is.null(dim(parts)) || length(parts) == 0L) {
    reject(parts, "parts", "a vector or list with an element for each part", call)
  }
}

#' @export
print.swiftmeans_shards <- function(x, ...) {
  parts <- counted(length(x$parts), "part")
  cat("A source of rows in ", parts, ", for ", counted(length(x$cluster), "worker"), "\n", sep = "")
  invisible(x)
}
