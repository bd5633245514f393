#' Draw the clusters
#'
#' Draws the rows in the colours of their clusters, with each centre as a numbered badge. Two
#' variables are drawn in their own units, more on principal components, and one as a histogram
#' above a strip of the rows. Constant variables are passed over.
#'
#' Up to ten clusters have colours that colour-blind readers can tell apart, and a legend. With
#' more, the badges name the clusters, and the colours are chosen so that neighbours differ.
#' Badges and row labels never overlap: a badge moves aside and points to its centre, and a label
#' with no room is left out. Trimmed rows are grey crosses. The caption counts any rows that are
#' not drawn. No plot changes the state of the random number generator.
#'
#' Rows are labelled by [predict()], so `x` may be new data. The fitted rows keep the fit's own
#' labels. An unweighted k-means fit of `scale(x)` may be drawn with the raw `x`.
#'
#' @param fit Any fit from this package, or from [stats::kmeans()].
#' @param x The data, of which a fit keeps no copy. Columns are matched by name, and spare ones are
#'   ignored.
#' @param ... Must be empty. The arguments after it must be named in full.
#' @param choose.vars The names or numbers of the fit's variables to draw.
#' @param axes The two principal components to draw.
#' @param stand Whether to standardise the variables before finding the components. By default they
#'   are scaled as in the fit, so that distances on the page are those that it saw.
#' @param geom `"point"`, `"text"` for the rows' names or numbers, or both.
#' @param show.clust.cent Whether to draw the centres.
#' @param ellipse Whether to outline the clusters. One of fewer than three rows has no outline.
#' @param ellipse.type `"convex"` for convex hulls, or `"norm"` for the ellipses that hold
#'   `ellipse.level` of a normal distribution with the cluster's mean and covariance.
#' @param ellipse.level The share of the distribution inside an ellipse.
#' @param ellipse.alpha The opacity of an outline's fill.
#' @param voronoi Whether to draw the cells of points nearest to each centre, by Euclidean distance
#'   in the space of the fit. This needs a fit of one or two variables, and not one by Manhattan or
#'   Minkowski distance.
#' @param seeds Starting centres, as from [seed_centers()], to draw as black triangles.
#' @param pointsize The size of the points. By default they shrink as their number grows.
#' @param labelsize The size of the rows' labels, in points.
#' @param max.points The most rows to draw, or `Inf`. Larger data are thinned evenly, except that
#'   small clusters keep more of their rows. Outlines and histograms count every row.
#' @param main,xlab,ylab The title, and the titles of the axes.
#' @return A ggplot. Its data have a row for each point, with the columns `x`, `y`, `cluster` and
#'   `row`, the row's number in `x`. One colour scale governs points, outlines and badges.
#' @references
#' Okabe, M. and Ito, K. (2008). *Color Universal Design (CUD): how to make figures and
#' presentations that are friendly to colorblind people.*
#' @family plots
#' @examples
#' plot_clusters(swiftmeans(iris[1:4], 3), iris)
#'
#' fit <- swiftmeans(USArrests, 4, scale = TRUE)
#' plot_clusters(fit, USArrests, geom = c("point", "text")) + ggplot2::theme_classic()
#'
#' seeds <- seed_centers(iris[3:4], 3)
#' plot_clusters(swiftmeans(iris[3:4], seeds), iris, voronoi = TRUE, seeds = seeds)
#' @export
plot_clusters <- function(fit, x, ..., choose.vars = NULL, axes = c(1, 2), stand = FALSE,
                          geom = "point", show.clust.cent = TRUE, ellipse = !voronoi,
                          ellipse.type = c("convex", "norm"), ellipse.level = 0.95,
                          ellipse.alpha = 0.12, voronoi = FALSE, seeds = NULL, pointsize = NULL,
                          labelsize = 8, max.points = 20000, main = NULL, xlab = NULL,
                          ylab = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  style <- list(
    geom = check_geom(geom, call),
    centers = check_flag(show.clust.cent, "show.clust.cent", call),
    voronoi = check_flag(voronoi, "voronoi", call),
    outline = check_flag(ellipse, "ellipse", call),
    shape = check_choice(ellipse.type, c("convex", "norm"), "ellipse.type", call),
    level = check_share(ellipse.level, "ellipse.level", call, open = TRUE),
    alpha = check_share(ellipse.alpha, "ellipse.alpha", call),
    pointsize = if (!is.null(pointsize)) check_non_negative(pointsize, "pointsize", call),
    labelsize = check_non_negative(labelsize, "labelsize", call),
    limit = check_limit(max.points, "max.points", call)
  )
  input <- plot_input(fit, x, call)
  view <- new_view(input, choose.vars, axes, check_flag(stand, "stand", call), call)
  style$voronoi <- style$voronoi && has_euclidean_cells(fit, call)
  style$voronoi <- can_draw_cells(style$voronoi, view, call)
  if (!is.null(seeds)) seeds <- project_centers(view, as_centers(seeds, input$table, "seeds", call))
  scene <- cluster_scene(input, view, seeds, style)
  draw_scene(scene, input, view, style) + ggplot2::labs(
    title = main, x = xlab %||% view$labels[1L], colour = "Cluster",
    y = ylab %||% if (is_flat(view)) "Rows" else view$labels[2L],
    caption = as_caption(
      row_notes(input, nrow(scene$points)),
      if (nrow(scene$points) < length(input$rows) && NROW(scene$outlines %||% scene$bars) > 0L) {
        paste("The", if (is_flat(view)) "bars" else "outlines", "are those of all rows.")
      },
      if (!is.null(seeds)) "Triangles mark the starting centres."
    )
  )
}

check_geom <- function(geom, call) {
  if (!is.character(geom) || length(geom) == 0L || !all(geom %in% c("point", "text"))) {
    reject(geom, "geom", "\"point\", \"text\" or both", call)
  }
  geom
}

# The data frames of the layers.
cluster_scene <- function(input, view, seeds, style) {
  cluster <- cluster_factor(input$cluster, nrow(input$centers))
  shown <- thin_rows(input$cluster, style$limit)
  scene <- list(
    points = data.frame(
      x = view$x[shown], y = view$y[shown], cluster = cluster[shown], row = input$rows[shown]
    ),
    centers = project_centers(view, input$centers), seeds = seeds
  )
  if (is_flat(view)) {
    return(add_histogram(scene, histogram_bars(view$x, cluster)))
  }
  if (style$outline) {
    members <- utils::head(split(seq_along(cluster), cluster), -1L)
    members <- members[lengths(members) > 0L]
    scene$outlines <- switch(style$shape,
      convex = hull_polygons(view, hull_corners(view, members), cluster),
      norm = ellipse_polygons(view, members, cluster, style$level)
    )
  }
  scene$box <- view_box(view, scene$centers, seeds, scene$outlines)
  scene
}

# The rows and centres move to a strip below the axis. Many centres take turns in five lanes.
add_histogram <- function(scene, bars) {
  many <- is_many(nrow(scene$centers))
  depth <- -max(bars$ymax) * if (many) 0.45 else 0.2
  scene$points$y <- depth * (0.1 + 0.9 * golden_fractions(nrow(scene$points)))
  lane <- if (many) (rank(scene$centers$x) - 1) %% 5 else 2
  scene$centers$y <- depth * (0.19 + 0.18 * lane)
  if (!is.null(scene$seeds)) scene$seeds$y <- depth * 0.1
  corners <- list(x = c(bars$xmin, bars$xmax), y = c(depth, bars$ymax))
  c(scene, list(bars = bars, box = view_box(corners, scene$centers, scene$seeds)))
}

draw_scene <- function(scene, input, view, style) {
  tags <- rbind(
    if (style$centers) badges(scene$centers),
    if ("text" %in% style$geom) row_tags(scene$points, input$table$row_names, style$labelsize)
  )
  count_breaks <- \(limits) whole_breaks(pmax(limits, 0))
  ggplot2::ggplot(scene$points, ggplot2::aes(.data$x, .data$y)) + list(
    if (style$voronoi) cell_layers(voronoi_polygons(scene$centers, view, scene$box)),
    outline_layer(scene$outlines, style$alpha),
    if (is_flat(view)) {
      list(bar_layer(scene$bars), ggplot2::scale_y_continuous(breaks = count_breaks))
    },
    if ("point" %in% style$geom) point_layers(scene$points, style$pointsize),
    if (!"point" %in% style$geom) ggplot2::geom_blank(),
    if (!is.null(tags)) tag_layer(tags),
    if (!is.null(scene$seeds)) seed_layer(scene$seeds),
    cluster_scale(on_page(scene$centers, scene$box)),
    view_coord(view, scene$box, expand = !style$voronoi),
    plot_theme()
  )
}

row_tags <- function(points, names, size) {
  label <- paste(if (is.null(names)) points$row else names[points$row])
  data.frame(points[c("x", "y", "cluster")], label, size, badge = FALSE)
}

seed_layer <- function(seeds, size = 2.4) {
  ggplot2::geom_point(data = seeds, shape = 24, size = size, fill = "black", colour = "white")
}

on_page <- function(points, box) {
  cbind((points$x - box$x[1L]) / diff(box$x), (points$y - box$y[1L]) / diff(box$y))
}
