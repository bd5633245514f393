#' Draw the centres
#'
#' Shows what sets each cluster apart, as a heat map or as a profile across the variables. It needs
#' no data.
#'
#' Standardised, a centre's value is its distance from the overall mean in standard deviations of
#' that variable. Only k-means fits from this package record those. For other fits the unit is the
#' standard deviation of the centres, weighted by the clusters' sizes, and the plot says so. The
#' numbers in a heat map's cells are always in the data's units; they are left out above 25
#' clusters or 12 variables.
#'
#' @inheritParams plot_clusters
#' @param type `"heatmap"`, or `"profile"` for a line per cluster. More than ten profiles get a
#'   panel each.
#' @param stand Whether to standardise each variable. `FALSE` suits variables that share a unit,
#'   such as the points of a curve.
#' @return A ggplot. Its data have a row for each cluster and variable, with the columns `cluster`,
#'   `variable`, `position` (on the axis), `center` (in the data's units) and `value` (as drawn).
#' @family plots
#' @examples
#' fit <- swiftmeans(USArrests, 4, scale = TRUE)
#' plot_centers(fit)
#' plot_centers(fit, "profile")
#' @export
plot_centers <- function(fit, type = c("heatmap", "profile"), ..., choose.vars = NULL,
                         stand = TRUE) {
  call <- sys.call()
  check_no_dots(call, ...)
  fit <- plottable_fit(fit, call)
  type <- check_choice(type, c("heatmap", "profile"), "type", call)
  centers <- fit$centers
  k <- nrow(centers)
  d <- ncol(centers)
  columns <- chosen_columns(choose.vars %||% 1:d, colnames(centers), d, call)
  values <- centers
  unit <- "Centre"
  if (check_flag(stand, "stand", call)) {
    spread <- column_spread(fit)
    values <- center_scores(centers, fit$weight, spread)
    unit <- if (is.null(spread)) "SDs of the centres from their mean" else "SDs from the mean"
  }
  names <- variable_labels(colnames(centers), columns)
  cells <- data.frame(
    cluster = cluster_factor(rep(1:k, length(columns)), k), variable = rep(names, each = k),
    position = rep(seq_along(columns), each = k), center = c(centers[, columns]),
    value = c(values[, columns])
  )
  titles <- sprintf("%d (n = %s)", 1:k, with_commas(fit$size))
  ggplot2::ggplot(cells) + switch(type,
    heatmap = heatmap_layers(cells, names, titles, unit, stand),
    profile = profile_layers(cells, names, titles, unit, stand)
  )
}

# The standard deviations of the fitted columns, in the data's units, if the fit tells them. Weights
# count as copies of a row, but may be too small to spare a degree of freedom.
column_spread <- function(fit) {
  if (is.null(fit$column_totss) || !all(is.finite(fit$column_totss))) {
    return(NULL)
  }
  total <- sum(fit$weight)
  sqrt(fit$column_totss / if (total >= 2) total - 1 else total) * (fit$scale %||% 1)
}

# The centres less their weighted mean, over `spread` or else their own standard deviation.
center_scores <- function(centers, weight = rep(1, nrow(centers)), spread = NULL) {
  share <- weight / sum(weight)
  offsets <- t(centers) - colSums(centers * share)
  spread <- spread %||% sqrt(drop(offsets^2 %*% share))
  # Centres that differ by rounding alone would otherwise be blown up to look distinct.
  constant <- spread <= 1e-14 * apply(abs(centers), 2L, max)
  t(offsets / replace(spread, constant, Inf))
}

variable_axis <- function(names, expand, most = 40L) {
  at <- seq(1L, length(names), by = ceiling(length(names) / most))
  crowded <- max(nchar(names[at], "width")) * length(at) > 60L * most / 40L
  guide <- ggplot2::guide_axis(check.overlap = TRUE, angle = if (crowded) 90 else 0)
  if (crowded && length(at) <= 15L && most > 15L) guide <- ggplot2::guide_axis(angle = 40)
  ggplot2::scale_x_continuous(NULL, breaks = at, labels = names[at], expand = expand, guide = guide)
}

heatmap_layers <- function(cells, names, titles, unit, stand) {
  k <- length(titles)
  numbered <- k <= 25L && length(names) <= 12L
  reach <- max(abs(cells$value), 1e-9)
  # The legend is narrow, so its title breaks.
  unit <- paste(strwrap(unit, 14L), collapse = "\n")
  dark <- if (stand) abs(cells$value) > 0.7 * reach else unit_range(cells$value) > 0.6
  list(
    ggplot2::aes(.data$position, as.integer(.data$cluster)),
    ggplot2::geom_tile(
      ggplot2::aes(fill = .data$value),
      colour = if (max(k, length(names)) <= 50L) "white" else NA, linewidth = 0.3
    ),
    if (numbered) {
      ggplot2::geom_text(
        ggplot2::aes(label = short_number(.data$center)),
        colour = ifelse(dark, "white", ink), size = if (length(names) > 8L || k > 15L) 2.5 else 3.3
      )
    },
    if (stand) {
      colours <- c("#2166AC", "#92C5DE", "#F7F7F7", "#F4A582", "#B2182B")
      ggplot2::scale_fill_gradientn(colours = colours, limits = c(-reach, reach))
    } else {
      ggplot2::scale_fill_gradient(low = "#F1F6FB", high = "#08519C")
    },
    variable_axis(names, c(0, 0)),
    ggplot2::scale_y_reverse(
      breaks = 1:k, labels = titles, expand = c(0, 0),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ),
    ggplot2::labs(
      y = "Cluster", fill = unit,
      caption = if (numbered && stand) "The numbers are the centres in the data's own units."
    ),
    plot_theme(
      panel.border = ggplot2::element_blank(), panel.grid.major = ggplot2::element_blank(),
      axis.text.y = ggplot2::element_text(size = ggplot2::rel(if (k > 25L) 0.65 else 1))
    )
  )
}

profile_layers <- function(cells, names, titles, unit, stand) {
  list(
    ggplot2::aes(.data$position, .data$value),
    ggplot2::labs(y = unit),
    plot_theme(),
    if (stand) ggplot2::geom_hline(yintercept = 0, colour = "grey60", linewidth = 0.3),
    if (is_many(length(titles))) separate_profiles(names) else joint_profiles(cells, names, titles)
  )
}

joint_profiles <- function(cells, names, titles) {
  d <- length(names)
  ends <- data.frame(x = d, y = cells$value[cells$position == d])
  list(
    ggplot2::aes(colour = .data$cluster),
    if (d > 1L) ggplot2::geom_line(linewidth = 0.8),
    if (d <= 30L) ggplot2::geom_point(size = 1.8),
    tag_layer(badges(ends)),
    variable_axis(names, ggplot2::expansion(0.04, 0.1)),
    cluster_scale(ends, stats::setNames(titles, seq_along(titles))),
    ggplot2::labs(colour = "Cluster")
  )
}

separate_profiles <- function(names) {
  geom <- if (length(names) > 1L) ggplot2::geom_line else ggplot2::geom_point
  list(
    geom(colour = base_colours[1L]),
    ggplot2::facet_wrap("cluster"),
    variable_axis(names, ggplot2::expansion(0.08), 5L),
    ggplot2::scale_y_continuous(n.breaks = 4L, guide = ggplot2::guide_axis(check.overlap = TRUE)),
    ggplot2::theme(
      strip.text = ggplot2::element_text(size = 8, margin = ggplot2::margin(0, 0, 1, 0)),
      panel.spacing = grid::unit(3, "pt")
    )
  )
}
