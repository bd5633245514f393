#' Use swiftmeans with other packages
#'
#' `swiftmeans_cbi()` is the `clustermethod` that `fpc::clusterboot()` needs. Other packages take
#' [swiftmeans()] or its fit as they are:
#'
#' | Package | Call |
#' | --- | --- |
#' | broom | `tidy(fit)`, `augment(fit, x)`, `glance(fit)` |
#' | clue | `cl_predict(fit, newdata)`, which applies the fit's formula and scaling |
#' | cluster | `clusGap(x, swiftmeans, K.max)`, `silhouette(fit$cluster, dist(x))` |
#' | factoextra | `fviz_cluster(fit, data = x)`, `fviz_nbclust(x, swiftmeans)` |
#' | tidyclust | `set_engine(k_means(num_clusters = 3), "swiftmeans")`; see [tidyclust_fit()] |
#'
#' @param data The rows to cluster.
#' @param k The number of clusters.
#' @param ... Passed to [swiftmeans()].
#' @return A list of the fit as `result`, the number of clusters `nc`, a logical vector per cluster
#'   in `clusterlist`, the labels as `partition`, and the name `clustermethod`.
#' @examplesIf requireNamespace("fpc", quietly = TRUE)
#' boot <- fpc::clusterboot(faithful, B = 20, clustermethod = swiftmeans_cbi, k = 2, count = FALSE)
#' boot$bootmean
#' @export
swiftmeans_cbi <- function(data, k, ...) {
  call <- sys.call()
  k <- check_count(k, "k", call)
  fit <- with_call(swiftmeans(data, k, ...), call)
  list(
    result = fit, nc = k, clusterlist = lapply(seq_len(k), \(j) fit$cluster %in% j),
    partition = fit$cluster, clustermethod = "swiftmeans"
  )
}

#' @exportS3Method clue::cl_predict
cl_predict.swiftmeans <- function(object, newdata = NULL, # nolint: object_name_linter.
                                  type = c("class_ids", "memberships"), ...) {
  call <- generic_call("cl_predict")
  type <- check_choice(type, c("class_ids", "memberships"), "type", call)
  if (type == "memberships" && inherits(object, "swiftmeans_mixture")) {
    if (is.null(newdata)) fail_without_data("newdata", call)
    return(clue::as.cl_membership(with_call(predict(object, newdata, "posterior", ...), call)))
  }
  ids <- object$cluster
  if (!is.null(newdata)) ids <- with_call(predict(object, newdata, "cluster", ...), call)
  # clue has no class 0.
  ids[which(ids == 0L)] <- NA
  if (type == "class_ids") {
    return(clue::as.cl_class_ids(ids))
  }
  # clue drops the clusters that no row reaches, so the columns need their names.
  memberships <- diag(length(object$size))[ids, , drop = FALSE]
  dimnames(memberships) <- list(names(ids), seq_along(object$size))
  clue::as.cl_membership(memberships)
}
