#' Plot a fit
#'
#' `autoplot()` returns one of the plots of a fit, and `plot()` draws it.
#'
#' @param x,object A fit from this package.
#' @param y,data The data, by position or by name.
#' @param which The plot: [plot_clusters()], [plot_pairs()], [plot_centers()] or
#'   [plot_silhouette()]. The default is the clusters if there are data, and otherwise the centres.
#' @param ... Passed to that function.
#' @return A ggplot; from `plot()`, invisibly.
#' @family plots
#' @examples
#' fit <- swiftmeans(iris[1:4], 3)
#' plot(fit, iris)
#' ggplot2::autoplot(fit) + ggplot2::ggtitle("Three kinds of iris")
#' @export
plot.swiftmeans <- function(x, y = NULL, ..., data = y, which = NULL) {
  call <- generic_call("plot")
  draw(fit_plot(x, data, which, call, ...))
}

#' @rdname plot.swiftmeans
#' @method autoplot swiftmeans
#' @rawNamespace S3method(ggplot2::autoplot, swiftmeans)
autoplot.swiftmeans <- function(object, data = NULL, ..., which = NULL) {
  call <- generic_call("autoplot")
  fit_plot(object, data, which, call, ...)
}

# The leading dots keep the user's arguments from matching these.
fit_plot <- function(.fit, .rows, .which, .call, ...) {
  which <- .which %||% if (is.null(.rows)) "centers" else "clusters"
  which <- check_choice(which, c("clusters", "pairs", "centers", "silhouette"), "which", .call)
  if (is.null(.rows) && which != "centers") fail_without_data("data", .call)
  with_call(call = .call, switch(which,
    clusters = plot_clusters(.fit, .rows, ...),
    pairs = plot_pairs(.fit, .rows, ...),
    centers = plot_centers(.fit, ...),
    silhouette = plot_silhouette(.fit, .rows, ...)
  ))
}

draw <- function(plot) {
  print(plot)
  invisible(plot)
}
