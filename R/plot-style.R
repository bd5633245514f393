# The look that all plots share.

# The first six are Okabe and Ito's. Each later one is the farthest from those before it, by the
# least CIEDE2000 distance under normal, deutan, protan and tritan vision.
base_colours <- c(
  "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#662222", "#333355",
  "#AACCAA", "#AA3311"
)
ink <- "grey15"

is_many <- function(k) {
  k > length(base_colours)
}

# Nobody can match fifty colours with a key. Beyond the base colours, numbers name the clusters and
# colour only parts neighbours, as on a map: each cluster takes the colour least like those near it.
# `positions` has a row per cluster.
cluster_colours <- function(positions) {
  k <- nrow(positions)
  if (!is_many(k)) {
    return(base_colours[seq_len(k)])
  }
  rgb <- t(grDevices::col2rgb(base_colours)) / 255
  likeness <- exp(-(as.matrix(stats::dist(grDevices::convertColor(rgb, "sRGB", "Lab"))) / 25)^2)
  positions <- t(positions) / max(abs(positions), .Machine$double.xmin)
  clash <- matrix(0, k, length(base_colours))
  picks <- integer(k)
  for (j in seq_len(k)) {
    picks[j] <- which.min(clash[j, ])
    nearness <- 1 / (colSums((positions - positions[, j])^2) + 1e-12)^2
    clash <- clash + outer(nearness, likeness[picks[j], ])
  }
  # Each reuse is a little lighter, which helps where two clusters of one hue do meet.
  tint <- 0.25 * stats::ave(picks, picks, FUN = \(same) (seq_along(same) - 1) / length(same))
  grDevices::rgb(rgb[picks, ] * (1 - tint) + tint)
}

cluster_factor <- function(cluster, k) {
  structure(replace(cluster, cluster == 0L, k + 1L), levels = c(1:k, "trimmed"), class = "factor")
}

# Fills are derived from the colour, so this one scale is all that a user need replace.
cluster_scale <- function(positions, labels = ggplot2::waiver(), names = seq_len(nrow(positions))) {
  names <- c(names, "trimmed")
  key <- ggplot2::guide_legend(override.aes = list(size = 2.5, alpha = 1, shape = 16))
  ggplot2::scale_colour_manual(
    values = stats::setNames(c(cluster_colours(positions), "grey45"), names),
    limits = \(seen) intersect(names, seen), labels = labels,
    guide = if (is_many(nrow(positions))) "none" else key
  )
}

# The mapping of a layer that is filled in its cluster's colour.
filled_aes <- function(...) {
  ggplot2::aes(..., colour = .data$cluster, fill = ggplot2::after_scale(.data$colour))
}

# Points shrink and fade as they crowd. Trimmed rows are crosses.
point_layers <- function(points, size = NULL, shrink = 1) {
  crowding <- min(1, max(0, log10(nrow(points) / 100) / 2.3))
  size <- size %||% ((1.9 - 1.4 * crowding) * shrink)
  mapping <- ggplot2::aes(colour = .data$cluster)
  if (!any(points$cluster == "trimmed")) {
    return(ggplot2::geom_point(mapping, shape = 16, size = size, alpha = 0.85 - 0.2 * crowding))
  }
  kept <- \(data) data[data$cluster != "trimmed", ]
  trimmed <- \(data) data[data$cluster == "trimmed", ]
  list(
    ggplot2::geom_point(mapping, kept, shape = 16, size = size, alpha = 0.85 - 0.2 * crowding),
    ggplot2::geom_point(mapping, trimmed, shape = 4, size = size)
  )
}

plot_theme <- function(...) {
  ggplot2::theme_bw() +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey94", linewidth = 0.3),
      panel.border = ggplot2::element_rect(colour = "grey70", fill = NA),
      axis.ticks = ggplot2::element_line(colour = "grey70"),
      strip.background = ggplot2::element_blank(),
      strip.text = ggplot2::element_text(colour = ink, size = ggplot2::rel(0.9)),
      plot.caption = ggplot2::element_text(colour = "grey35", hjust = 0)
    ) +
    ggplot2::theme(...)
}

# One note a line, since a caption is never wrapped.
as_caption <- function(...) {
  notes <- c(...)
  if (length(notes) > 0L) paste(notes, collapse = "\n")
}

short_number <- function(values, digits = 3L) {
  mark <- if (getOption("OutDec") == ".") "," else ""
  vapply(values, format, "", digits = digits, big.mark = mark)
}

whole_breaks <- function(limits) {
  breaks <- pretty(limits, n = 8L)
  breaks[breaks == round(breaks)]
}

check_share <- function(value, arg, call, open = FALSE) {
  if (!is_number(value) || value < 0 || value > 1 || (open && value %in% 0:1)) {
    reject(value, arg, if (open) "a number above 0 and below 1" else "a number from 0 to 1", call)
  }
  value
}

#' @importFrom rlang .data %||%
NULL
