# Tags are the numbered badges of clusters and the names of rows. They are placed when the plot is
# drawn, since only then is the size of the panel known: no two ever overlap, at any size.

badges <- function(positions, size = if (nrow(positions) > 20L) 7 else 9) {
  k <- nrow(positions)
  data.frame(positions, cluster = cluster_factor(1:k, k), label = paste(1:k), size, badge = TRUE)
}

# `tags` has x, y, cluster, label, size (in points) and badge. Earlier ones choose first.
tag_layer <- function(tags) {
  geom <- ggplot2::ggproto("GeomTag", ggplot2::Geom,
    required_aes = c("x", "y", "label", "colour", "points", "badge"),
    draw_panel = function(data, panel_params, coord) {
      grid::gTree(tags = coord$transform(data, panel_params), cl = "swiftmeans_tags")
    }
  )
  mapping <- ggplot2::aes(
    .data$x, .data$y,
    label = .data$label, colour = .data$cluster, points = .data$size, badge = .data$badge
  )
  ggplot2::layer(
    geom, "identity", tags, mapping, "identity",
    show.legend = FALSE, inherit.aes = FALSE
  )
}

#' @rawNamespace S3method(grid::makeContent, swiftmeans_tags)
makeContent.swiftmeans_tags <- function(x) { # nolint: object_name_linter.
  panel <- c(
    grid::convertWidth(grid::unit(1, "npc"), "pt", TRUE),
    grid::convertHeight(grid::unit(1, "npc"), "pt", TRUE)
  )
  tags <- x$tags[which(pmin(x$tags$x, x$tags$y) >= 0 & pmax(x$tags$x, x$tags$y) <= 1), ]
  if (nrow(tags) == 0L) {
    return(x)
  }
  tags$x <- tags$x * panel[1L]
  tags$y <- tags$y * panel[2L]
  width <- grid::convertWidth(grid::stringWidth(tags$label), "pt", TRUE) *
    tags$points / grid::get.gpar("fontsize")$fontsize
  radius <- pmax(0.78 * tags$points, width / 2 + 2)
  tags$half_width <- ifelse(tags$badge, radius, width / 2 + 0.6)
  tags$half_height <- ifelse(tags$badge, radius, 0.48 * tags$points)
  grid::setChildren(x, tag_grobs(place_tags(tags, panel)))
}

# Adds `at_x` and `at_y`, the nearest free place inside the panel or NA, and `moved`. Names keep off
# the rows' points until there are too many to dodge. A few names may go farther afield, and cover
# a point rather than be left out.
place_tags <- function(tags, panel) {
  few <- sum(!tags$badge) <= 100L
  points <- cbind(tags$x, tags$y, 2, 2)[sum(!tags$badge) <= 500L & !tags$badge, , drop = FALSE]
  taken <- matrix(0, 0L, 4L)
  at <- matrix(NA_real_, nrow(tags), 3L, dimnames = list(NULL, c("at_x", "at_y", "moved")))
  for (i in seq_len(nrow(tags))) {
    half <- c(tags$half_width[i], tags$half_height[i])
    offsets <- tag_offsets(half, tags$badge[i], few)
    x <- tags$x[i] + offsets$x
    y <- tags$y[i] + offsets$y
    inside <- pmin(x, panel[1L] - x) >= half[1L] & pmin(y, panel[2L] - y) >= half[2L]
    free <- inside & !overlaps(x, y, half, taken)
    clear <- if (tags$badge[i]) free else free & !overlaps(x, y, half, points)
    best <- c(which(clear), if (few) which(free))[1L]
    if (is.na(best)) next
    at[i, ] <- c(x[best], y[best], offsets$far[best])
    taken <- rbind(taken, c(x[best], y[best], half))
  }
  cbind(tags, at)
}

# The places to try, best first: a badge prefers its own point, and a name sits beside it. A `far`
# place needs a line back to the point.
tag_offsets <- function(half, badge, few) {
  gaps <- if (badge) 1:5 * half[2L] else if (few) c(2.5, 8, 14, 20) else 2.5
  across <- rep(c(0, 0, 1, -1, 0.8, -0.8, 0.8, -0.8), length(gaps))
  up <- rep(c(1, -1, 0, 0, 1, 1, -1, -1), length(gaps))
  gaps <- rep(gaps, each = 8L)
  list(
    x = c(if (badge) 0, across * (half[1L] + gaps)), y = c(if (badge) 0, up * (half[2L] + gaps)),
    far = c(if (badge) FALSE, badge | gaps > 2.5)
  )
}

# Whether a box of `half` its width and height, at each of `x` and `y`, meets any of `boxes`, whose
# columns are the same four numbers.
overlaps <- function(x, y, half, boxes) {
  boxes <- boxes[abs(boxes[, 2L] - y[1L]) < diff(range(y)) + half[2L] + boxes[, 4L], , drop = FALSE]
  meets <- \(at, axis) abs(outer(boxes[, axis], at, "-")) < boxes[, axis + 2L] + half[axis]
  colSums(meets(x, 1L) & meets(y, 2L)) > 0
}

# The lines from moved tags' points to the nearest edge of a name, or to the middle of a badge.
leader_lines <- function(moved) {
  end <- function(from, to, half) {
    grid::unit(to + pmin(pmax(from - to, -half), half) * !moved$badge, "pt")
  }
  grid::segmentsGrob(
    grid::unit(moved$x, "pt"), grid::unit(moved$y, "pt"),
    end(moved$x, moved$at_x, moved$half_width), end(moved$y, moved$at_y, moved$half_height),
    gp = grid::gpar(col = ifelse(moved$badge, ink, "grey50"), lwd = 0.7)
  )
}

# A badge that had to move, or found no room, leaves a dot at its centre.
tag_grobs <- function(tags) {
  pt <- \(values) grid::unit(values, "pt")
  placed <- tags[!is.na(tags$at_x), ]
  discs <- placed[placed$badge, ]
  moved <- placed[placed$moved == 1, ]
  dots <- tags[tags$badge & !tags$moved %in% 0, ]
  grid::gList(
    if (nrow(moved) > 0L) leader_lines(moved),
    if (nrow(dots) > 0L) {
      grid::circleGrob(pt(dots$x), pt(dots$y), pt(1.8), gp = grid::gpar(col = "white", fill = ink))
    },
    if (nrow(discs) > 0L) {
      ring <- grid::gpar(col = discs$colour, fill = "white", lwd = discs$points / 5)
      grid::circleGrob(pt(discs$at_x), pt(discs$at_y), pt(discs$half_width - 0.5), gp = ring)
    },
    if (nrow(placed) > 0L) {
      font <- grid::gpar(col = ifelse(placed$badge, ink, "grey25"), fontsize = placed$points)
      grid::textGrob(placed$label, pt(placed$at_x), pt(placed$at_y), gp = font)
    }
  )
}
