#' Draw the silhouette
#'
#' Draws each row's silhouette width, cluster by cluster and from the widest down. A width near 1
#' means that the row lies well inside its cluster, and one below 0 that it is on average nearer to
#' another. A cluster's badge stands at its mean width, and the dashed line is the mean of all rows.
#' The widths are those of [silhouette_widths()], with every row counting equally.
#'
#' @inheritParams plot_clusters
#' @param fit Any fit from this package or from [stats::kmeans()]; or a `silhouette` object, as from
#'   [silhouette_widths()], which needs no `x`.
#' @param max.points The most rows to measure, or `Inf`. The time taken grows as its square, so
#'   larger data are thinned evenly within each cluster, and the caption says so.
#' @return A ggplot. Its data have a row for each row measured, with the columns `cluster`, `width`
#'   and `position` (on the axis).
#' @references
#' Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the interpretation and validation of
#' cluster analysis. *Journal of Computational and Applied Mathematics*, 20, 53-65.
#' @family plots
#' @examples
#' plot_silhouette(swiftmeans(iris[1:4], 3), iris)
#' @export
plot_silhouette <- function(fit, x, ..., max.points = 20000) {
  call <- sys.call()
  check_no_dots(call, ...)
  limit <- check_limit(max.points, "max.points", call)
  if (!missing(fit) && inherits(fit, "silhouette")) {
    warn_ignored(c(x = !missing(x)), "when `fit` is a silhouette", call)
    cluster <- factor(fit[, "cluster"])
    return(draw_silhouette(cluster, fit[, "sil_width"], tabulate(cluster), NULL))
  }
  input <- plot_input(fit, x, call)
  inside <- which(input$cluster > 0L)
  if (length(unique(input$cluster[inside])) < 2L) {
    fail("data", "A silhouette needs rows in at least two clusters.", call)
  }
  kept <- inside[thin_rows(input$cluster[inside], limit, reserved = 0)]
  cluster <- factor(input$cluster[kept])
  sizes <- tabulate(input$cluster)[as.integer(levels(cluster))]
  trimmed <- length(input$cluster) - length(inside)
  notes <- c(
    row_notes(input, length(kept) + trimmed, "used"),
    if (trimmed > 0L) paste0("Trimmed rows, which have no width: ", with_commas(trimmed), ".")
  )
  draw_silhouette(cluster, measure_widths(input, kept), sizes, notes)
}

measure_widths <- function(input, kept) {
  x <- table_matrix(input$table, input$rows[kept])
  silhouette_widths(input$cluster[kept], scale(x, FALSE, input$scale %||% FALSE))[, "sil_width"]
}

# `sizes` are those of the levels of `cluster` before any thinning.
draw_silhouette <- function(cluster, width, sizes, notes) {
  names <- levels(cluster)
  sorted <- lapply(split(unname(width), cluster), sort, decreasing = TRUE)
  counts <- lengths(sorted, use.names = FALSE)
  means <- vapply(sorted, mean, numeric(1L), USE.NAMES = FALSE)
  overall <- stats::weighted.mean(means, sizes)
  gap <- length(width) * min(0.02, 0.15 / length(counts))
  starts <- cumsum(c(0, counts + gap))[seq_along(counts)]
  rows <- data.frame(
    cluster = sort(cluster), width = unlist(sorted, use.names = FALSE),
    position = rep(starts, counts) + sequence(counts) - 0.5
  )
  blades <- do.call(rbind, Map(silhouette_blade, sorted, starts, factor(names, names)))
  tags <- badges(data.frame(x = starts + counts / 2, y = means))
  tags[c("cluster", "label")] <- list(factor(names, names), names)
  keys <- sprintf("%s: %.2f (n = %s)", names, means, with_commas(sizes))
  ggplot2::ggplot(rows, ggplot2::aes(.data$position, .data$width)) + list(
    ggplot2::geom_polygon(
      filled_aes(.data$x, .data$y), blades,
      alpha = 0.75, linewidth = 0.2, key_glyph = "point"
    ),
    ggplot2::geom_hline(yintercept = 0, colour = "grey45", linewidth = 0.3),
    ggplot2::geom_hline(yintercept = overall, colour = ink, linetype = 2, linewidth = 0.4),
    tag_layer(tags),
    ggplot2::scale_x_continuous(breaks = NULL, expand = ggplot2::expansion(0.025)),
    ggplot2::expand_limits(y = 1),
    silhouette_scale(names, stats::setNames(keys, names)),
    ggplot2::labs(
      x = "Rows, by cluster and width", y = "Silhouette width", colour = "Cluster: mean width",
      subtitle = sprintf("Mean width %.2f (dashed line)", overall), caption = as_caption(notes)
    ),
    plot_theme()
  )
}

# One polygon for a cluster: a step per row, up to more steps than a page can show. Abutting bars
# would leave moire stripes.
silhouette_blade <- function(widths, start, cluster) {
  n <- length(widths)
  steps <- min(n, 500L)
  edges <- start + seq(0, n, length.out = steps + 1L)
  heights <- widths[round(seq(1, n, length.out = steps))]
  data.frame(x = rep(edges, each = 2L), y = c(0, rep(heights, each = 2L), 0), cluster)
}

# A numbered cluster keeps the colour that it has in the other plots, even if others are absent.
silhouette_scale <- function(names, keys) {
  numbers <- paste(seq_along(base_colours))
  levels <- if (all(names %in% numbers)) numbers else names
  cluster_scale(cbind(seq_along(levels)), keys, levels)
}
