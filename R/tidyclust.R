#' The tidyclust engine
#'
#' Once both packages are loaded, `tidyclust::k_means()` has the engine `"swiftmeans"`, whose
#' engine arguments are those of [swiftmeans()]. tidyclust calls these two functions.
#'
#' As in tidyclust's other engines, clusters are numbered in order of their first row, and the fit
#' keeps its data for tidyclust's metrics.
#'
#' @param x,centers,... Passed to [swiftmeans()].
#' @param object A fit from `tidyclust_fit()`.
#' @param new_data Rows to label.
#' @param prefix,labels The start of each cluster's name, or else the names in full.
#' @return `tidyclust_fit()` returns a fit, and `tidyclust_predict()` a factor.
#' @examplesIf requireNamespace("tidyclust", quietly = TRUE)
#' spec <- tidyclust::set_engine(tidyclust::k_means(num_clusters = 3), "swiftmeans", scale = TRUE)
#' fit <- tidyclust::fit(spec, ~., data = USArrests)
#' tidyclust::extract_centroids(fit)
#' predict(fit, USArrests[1:3, ])
#' @keywords internal
#' @export
tidyclust_fit <- function(x, centers, ...) {
  if (missing(centers)) fail_absent("num_clusters", quote(fit()))
  fit <- with_call(swiftmeans(x, centers, ...), quote(fit()))
  fit <- renumber(fit, union(fit$cluster[!is.na(fit$cluster)], seq_along(fit$size)))
  attr(fit, "training_data") <- x
  fit
}

#' @rdname tidyclust_fit
#' @export
tidyclust_predict <- function(object, new_data, prefix = "Cluster_", labels = NULL) {
  call <- quote(predict())
  if (missing(object)) fail_absent("object", call)
  if (!inherits(object, "swiftmeans")) reject(object, "object", "a fit of this package", call)
  numbers <- seq_along(object$size)
  if (is.null(labels)) {
    if (!is.atomic(prefix) || length(prefix) > 1L) reject(prefix, "prefix", "one string", call)
    labels <- paste0(prefix, numbers)
  }
  if (!is.atomic(labels) || length(labels) < length(numbers) || anyDuplicated(labels[numbers])) {
    reject(labels, "labels", counted(length(numbers), "distinct name"), call)
  }
  cluster <- with_call(predict(object, new_data), call)
  named <- factor(numbers, numbers, labels[numbers])
  stats::setNames(named[match(cluster, numbers)], names(cluster))
}

# Loading tidyclust takes seconds, so the engine waits until something else does.
.onLoad <- function(libname, pkgname) {
  setHook(packageEvent("tidyclust", "onLoad"), register_engine)
  if (isNamespaceLoaded("tidyclust")) register_engine()
}

register_engine <- function(...) {
  if ("swiftmeans" %in% modelenv::get_from_env("k_means")$engine) {
    return()
  }
  declare <- function(setter, ...) {
    setter(model = "k_means", mode = "partition", eng = "swiftmeans", ...)
  }
  declare(modelenv::set_model_engine)
  declare(modelenv::set_dependency, pkg = "swiftmeans")
  declare(modelenv::set_dependency, pkg = "tidyclust")
  declare(modelenv::set_fit, value = list(
    interface = "matrix", protect = c("x", "centers"),
    func = c(pkg = "swiftmeans", fun = "tidyclust_fit"), defaults = list()
  ))
  declare(modelenv::set_encoding, options = list(
    predictor_indicators = "traditional", compute_intercept = TRUE, remove_intercept = TRUE,
    allow_sparse_x = FALSE
  ))
  declare(modelenv::set_pred, type = "cluster", value = list(
    pre = NULL, post = NULL, func = c(pkg = "swiftmeans", fun = "tidyclust_predict"),
    args = list(object = quote(object$fit), new_data = quote(new_data))
  ))
  modelenv::set_model_arg(
    model = "k_means", eng = "swiftmeans", exposed = "num_clusters", original = "centers",
    func = list(pkg = "dials", fun = "num_clusters"), has_submodel = FALSE
  )
}
