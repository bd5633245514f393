# The geometry of outlines, cells and histograms. Polygons are data frames of x, y and cluster.

# The positions of the corners of each cluster's convex hull, in order round it.
hull_corners <- function(view, members) {
  lapply(members, function(rows) {
    rows[grDevices::chull(unit_range(view$x[rows]), unit_range(view$y[rows]))]
  })
}

unit_range <- function(values) {
  (values - min(values)) / max(max(values) - min(values), .Machine$double.xmin)
}

hull_polygons <- function(view, corners, cluster) {
  rows <- unlist(corners[lengths(corners) >= 3L], use.names = FALSE)
  data.frame(x = view$x[rows], y = view$y[rows], cluster = cluster[rows])
}

# The contours that hold `level` of a normal distribution with each cluster's mean and covariance.
ellipse_polygons <- function(view, members, cluster, level) {
  angles <- seq(0, 2 * pi, length.out = 73L)
  radius <- sqrt(stats::qchisq(level, 2))
  ellipse <- function(rows) {
    x <- view$x[rows]
    y <- view$y[rows]
    spread <- c(deviation(x), deviation(y))
    phase <- if (all(spread > 0)) acos(stats::cor(unit_range(x), unit_range(y))) else 0
    data.frame(
      x = mean(x) + radius * spread[1L] * cos(angles),
      y = mean(y) + radius * spread[2L] * cos(angles + phase), cluster = cluster[rows[1L]]
    )
  }
  do.call(rbind, lapply(members[lengths(members) >= 3L], ellipse))
}

# The part of `box` that is nearest to each centre, by the fit's distance.
voronoi_polygons <- function(centers, view, box) {
  k <- nrow(centers)
  origin <- c(box$x[1L], box$y[1L])
  units <- rep_len(view$units, 2L)
  units <- units * diff(box$x) / units[1L]
  if (is_flat(view)) units[2L] <- diff(box$y)
  sites <- (rbind(centers$x, centers$y) - origin) / units
  corners <- (rbind(box$x[c(1L, 2L, 2L, 1L)], box$y[c(1L, 1L, 2L, 2L)]) - origin) / units
  cells <- lapply(1:k, \(j) (voronoi_cell(corners - sites[, j], sites - sites[, j]) + sites[, j]))
  points <- do.call(cbind, cells) * units + origin
  cluster <- cluster_factor(rep(1:k, lengths(cells) / 2L), k)
  data.frame(x = points[1L, ], y = points[2L, ], cluster)
}

# The cell of the site at the origin. Points are columns. A site more than twice as far as the
# cell's farthest corner cannot cut it, and neither can any beyond that one.
voronoi_cell <- function(cell, sites) {
  squares <- colSums(sites^2)
  for (j in order(squares)) {
    if (ncol(cell) == 0L || squares[j] > 4 * max(colSums(cell^2))) break
    cell <- clip_polygon(cell, colSums(cell * sites[, j]) - squares[j] / 2)
  }
  cell
}

# The part of a convex polygon where a linear function, of `heights` at its corners, is at most 0.
clip_polygon <- function(corners, heights) {
  following <- c(seq_along(heights)[-1L], 1L)
  share <- rep(heights / (heights - heights[following]), each = 2L)
  crossings <- corners + share * (corners[, following] - corners)
  kept <- rbind(heights <= 0, sign(heights) * sign(heights[following]) < 0)
  matrix(rbind(corners, crossings), 2L)[, kept, drop = FALSE]
}

# A histogram stacked by cluster, as rectangles.
histogram_bars <- function(values, cluster, most_bins = 80) {
  breaks <- pretty(range(values), n = min(most_bins, max(15, 5 * length(values)^(1 / 3))))
  if (length(breaks) < 2L) breaks <- breaks + c(-0.5, 0.5) * max(1, abs(breaks) / 100)
  # Rounded data fall on the breaks, where the last bit must not choose the bin.
  bin <- findInterval(values, breaks - 1e-7 * diff(breaks[1:2]), all.inside = TRUE)
  k <- nlevels(cluster)
  counts <- matrix(tabulate((bin - 1L) * k + as.integer(cluster), k * (length(breaks) - 1L)), k)
  tops <- apply(counts, 2L, cumsum)
  at <- which(counts > 0L, arr.ind = TRUE)
  data.frame(
    xmin = breaks[at[, 2L]], xmax = breaks[at[, 2L] + 1L], ymin = (tops - counts)[at],
    ymax = tops[at], cluster = factor(levels(cluster)[at[, 1L]], levels(cluster))
  )
}

bar_layer <- function(bars) {
  mapping <- filled_aes(xmin = .data$xmin, xmax = .data$xmax, ymin = .data$ymin, ymax = .data$ymax)
  ggplot2::geom_rect(
    mapping, bars,
    alpha = 0.6, linewidth = 0.2, inherit.aes = FALSE, show.legend = FALSE
  )
}

outline_layer <- function(polygons, alpha) {
  if (NROW(polygons) > 0L) {
    ggplot2::geom_polygon(
      filled_aes(), polygons,
      alpha = alpha, linewidth = 0.35, show.legend = FALSE
    )
  }
}

cell_layers <- function(cells) {
  list(
    ggplot2::geom_polygon(filled_aes(), cells, alpha = 0.1, linetype = 0, show.legend = FALSE),
    ggplot2::geom_polygon(
      ggplot2::aes(group = .data$cluster), cells,
      fill = NA, colour = "grey45", linewidth = 0.25
    )
  )
}

# Cells of projected centres would not hold their own rows.
can_draw_cells <- function(voronoi, view, call) {
  warn_ignored(c(voronoi = voronoi && !view$whole), "unless the plot shows every variable", call)
  voronoi && view$whole
}

# Nor would Euclidean cells hold the rows of a fit by another distance.
has_euclidean_cells <- function(fit, call) {
  other <- inherits(fit, c("swiftmeans_medians", "swiftmeans_minkowski")) ||
    identical(fit[["metric"]], "manhattan")
  warn_ignored(c(voronoi = other), "on a fit whose distance is not Euclidean", call)
  !other
}
