#' Draw the clusters on each pair of variables
#'
#' A matrix of scatter plots in the data's own units, with the centres as numbered badges. The
#' diagonal has each variable's histogram, stacked by cluster, whose heights have no axis. One
#' variable is drawn as by [plot_clusters()].
#'
#' @inheritParams plot_clusters
#' @param choose.vars The names or numbers of the fit's variables to draw. The default is those that
#'   vary or, of more than six, the six with the largest share of their variance between clusters.
#' @param show.clust.cent Whether to draw the centres. By default they are drawn up to ten.
#' @param max.points The most rows to draw in each panel, or `Inf`. Histograms count every row.
#' @return A ggplot. Its data have a row for each point of each panel, with the columns `x`, `y`,
#'   `cluster`, `row`, and the panel's place, `across` and `down`.
#' @family plots
#' @examples
#' plot_pairs(swiftmeans(iris[1:4], 3), iris, choose.vars = 2:4)
#' @export
plot_pairs <- function(fit, x, ..., choose.vars = NULL, show.clust.cent = NULL, pointsize = NULL,
                       max.points = 2000) {
  call <- sys.call()
  check_no_dots(call, ...)
  if (!is.null(pointsize)) check_non_negative(pointsize, "pointsize", call)
  limit <- check_limit(max.points, "max.points", call)
  input <- plot_input(fit, x, call)
  centers <- check_flag(show.clust.cent %||% !is_many(nrow(input$centers)), "show.clust.cent", call)
  candidates <- viewed_columns(input, choose.vars, call)
  columns <- if (is.null(choose.vars)) most_telling(input, candidates, 6L) else candidates
  if (length(columns) == 1L) {
    return(plot_clusters(fit, x,
      choose.vars = columns, show.clust.cent = centers, pointsize = pointsize, max.points = limit
    ))
  }
  shown <- thin_rows(input$cluster, limit)
  scene <- pairs_scene(input, columns, shown)
  titles <- stats::setNames(variable_labels(input$table$names, columns), seq_along(columns))
  shrink <- 2.4 / (length(columns) + 0.5)
  few_breaks <- \(limits) pretty(limits, n = 3L)
  guide <- ggplot2::guide_axis(check.overlap = TRUE)
  ggplot2::ggplot(scene$points, ggplot2::aes(.data$x, .data$y)) + list(
    bar_layer(scene$bars),
    point_layers(scene$points[seq_along(shown), ], pointsize, shrink),
    if (centers) tag_layer(scene$centers),
    ggplot2::facet_grid(
      down ~ across,
      scales = "free", switch = "both", labeller = ggplot2::as_labeller(titles)
    ),
    ggplot2::scale_x_continuous(breaks = few_breaks, guide = guide),
    ggplot2::scale_y_continuous(breaks = few_breaks, guide = guide),
    cluster_scale(center_scores(input$centers)),
    pairs_theme(titles),
    ggplot2::labs(x = NULL, y = NULL, colour = "Cluster", caption = as_caption(
      if (length(columns) < length(candidates)) {
        sprintf("The 6 of %d variables that differ most between clusters.", length(candidates))
      },
      row_notes(input, length(shown))
    ))
  )
}

# Titles turn across their strips when they would be longer than a panel.
pairs_theme <- function(titles) {
  length <- max(nchar(titles, "width")) * length(titles)
  plot_theme(
    strip.placement = "outside",
    strip.text.y.left = ggplot2::element_text(angle = if (length > 50L) 0 else 90),
    strip.text.x = ggplot2::element_text(
      angle = if (length > 80L) 90 else 0, size = if (length > 50L) 8
    )
  )
}

# The `most` columns with the largest share of their variance between clusters, in their order.
most_telling <- function(input, columns, most) {
  if (length(columns) <= most) {
    return(columns)
  }
  rows <- spread_sample(length(input$rows), 20000L)
  x <- table_matrix(input$table, input$rows[rows])[, columns, drop = FALSE]
  x <- scale(apply(x, 2L, unit_range))
  cluster <- input$cluster[rows]
  between <- colSums(rowsum(x, cluster)^2 / as.vector(table(cluster)))
  columns[sort(order(-between)[seq_len(most)])]
}

pairs_scene <- function(input, columns, shown) {
  k <- nrow(input$centers)
  cluster <- cluster_factor(input$cluster, k)
  x <- table_matrix(input$table, input$rows[shown])
  places <- factor(seq_along(columns))
  panels <- expand.grid(across = places, down = places)
  panels <- panels[panels$across != panels$down, ]
  # The parts that `make(across, down)` gives for two columns, stacked over the panels.
  each_panel <- function(make) {
    parts <- Map(make, columns[panels$across], columns[panels$down])
    size <- length(parts[[1L]][[1L]])
    list2DF(c(do.call(Map, c(f = c, parts)), lapply(panels, rep, each = size)))
  }
  centers <- unname(input$centers)
  diagonal <- function(place) {
    bars <- diagonal_bars(input_column(input, columns[place]), cluster)
    cbind(bars, across = places[place], down = places[place])
  }
  list(
    points = each_panel(\(i, j) {
      list(x = x[, i], y = x[, j], cluster = cluster[shown], row = input$rows[shown])
    }),
    centers = each_panel(\(i, j) badges(data.frame(x = centers[, i], y = centers[, j]), 6)),
    bars = do.call(rbind, lapply(seq_along(columns), diagonal))
  )
}

# A panel shares its vertical scale with its row, so the bars are stretched over that variable.
diagonal_bars <- function(values, cluster) {
  bars <- histogram_bars(values, cluster, 20)
  ends <- range(bars$xmin, bars$xmax)
  stretch <- diff(ends) / max(bars$ymax)
  bars$ymin <- ends[1L] + bars$ymin * stretch
  bars$ymax <- ends[1L] + bars$ymax * stretch
  bars
}
