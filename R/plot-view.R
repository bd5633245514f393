# A view maps rows onto the page. It has:
#   columns           the variables that it reads
#   origin, scale, loadings
#                     of the principal components, or NULL if the variables are drawn as they are
#   labels            a title for each of its one or two axes
#   units             the length on each axis of one unit of the fit's distance
#   whole             whether it shows every direction in which the centres differ
#   x, y              the positions of the labelled rows
new_view <- function(input, chosen, axes, stand, call) {
  table <- input$table
  columns <- viewed_columns(input, chosen, call)
  scale <- input$scale %||% rep(1, table$d)
  hidden <- input$centers[, -columns, drop = FALSE]
  if (length(columns) > 2L) {
    return(component_view(input, columns, axes, if (!stand) scale[columns], call))
  }
  changed <- c(axes = !identical(as.double(axes), c(1, 2)), stand = stand)
  warn_ignored(changed, "when the variables are drawn in their own units", call)
  view <- list(
    columns = columns, labels = variable_labels(table$names, columns), units = scale[columns],
    whole = all(abs(t(hidden) - hidden[1L, ]) <= 1e-12 * abs(hidden[1L, ]))
  )
  c(view, project(view, \(j) input_column(input, j)))
}

# Those `chosen`, or else those in which the rows or the centres vary.
viewed_columns <- function(input, chosen, call) {
  if (!is.null(chosen)) {
    return(chosen_columns(chosen, input$table$names, input$table$d, call))
  }
  varies <- function(j) {
    values <- input_column(input, j)
    any(values != values[1L]) || any(abs(input$centers[, j] - values[1L]) > 1e-9 * abs(values[1L]))
  }
  columns <- Filter(varies, seq_len(input$table$d))
  if (length(columns) == 0L) 1L else columns
}

# `scale` NULL standardises. The axes may come from a sample, but the shares of variance in their
# titles are those of all rows.
component_view <- function(input, columns, axes, scale, call) {
  d <- length(columns)
  if (!is.numeric(axes) || length(unique(axes)) != 2L || !identical(axes %in% 1:d, c(TRUE, TRUE))) {
    reject(axes, "axes", paste("two different numbers from 1 to", d), call)
  }
  spread <- vapply(columns, \(j) deviation(input_column(input, j)), numeric(1L))
  scale <- scale %||% replace(spread, spread == 0, 1)
  size <- min(1e5, max(1000, 1e9 / d^2))
  rows <- input$rows[spread_sample(length(input$rows), floor(size))]
  x <- scale(table_matrix(input$table, rows)[, columns, drop = FALSE], scale = scale)
  view <- list(
    columns = columns, origin = attr(x, "scaled:center"), scale = scale,
    loadings = principal_axes(x, axes)
  )
  scores <- project(view, \(j) input_column(input, j))
  unit <- max(spread / scale, .Machine$double.xmin)
  total <- max(1, sum((spread / scale / unit)^2))
  shares <- (vapply(scores, deviation, numeric(1L)) / unit)^2 / total
  labels <- sprintf("PC%d (%.1f%% of variance)", as.integer(axes), 100 * shares)
  c(view, list(labels = labels, units = c(1, 1), whole = FALSE), scores)
}

# The standard deviation, without overflow, and 0 for one value.
deviation <- function(values) {
  unit <- max(abs(range(values)))
  if (length(values) < 2L || unit == 0) 0 else stats::sd(values / unit) * unit
}

# From the products along the shorter side of the centred `x`. Each axis points the way of its
# largest loading, so the picture does not depend on LAPACK's choice of sign.
principal_axes <- function(x, axes) {
  x <- x / max(abs(x), .Machine$double.xmin)
  vectors <- if (nrow(x) >= ncol(x) || nrow(x) <= max(axes)) {
    eigen(crossprod(x), symmetric = TRUE)$vectors[, axes]
  } else {
    crossprod(x, eigen(tcrossprod(x), symmetric = TRUE)$vectors[, axes])
  }
  apply(vectors, 2L, function(v) {
    if (all(v == 0)) v else v / sqrt(sum(v^2)) * sign(v[which.max(abs(v))])
  })
}

# `column(j)` gives the values of variable j. One column at a time spares a copy of the data.
project <- function(view, column) {
  if (is.null(view$loadings)) {
    x <- column(view$columns[1L])
    return(list(x = x, y = if (is_flat(view)) numeric(length(x)) else column(view$columns[2L])))
  }
  x <- y <- 0
  for (at in seq_along(view$columns)) {
    values <- (column(view$columns[at]) - view$origin[[at]]) / view$scale[[at]]
    x <- x + values * view$loadings[at, 1L]
    y <- y + values * view$loadings[at, 2L]
  }
  list(x = x, y = y)
}

project_centers <- function(view, centers) {
  data.frame(project(view, \(j) unname(centers[, j])))
}

is_flat <- function(view) {
  length(view$columns) == 1L
}

# The box around everything drawn, with a margin: `x` and `y` are its limits.
view_box <- function(...) {
  limits <- function(axis) {
    ends <- range(unlist(lapply(list(...), \(part) if (NROW(part) > 0L) range(part[[axis]]))))
    width <- if (ends[1L] < ends[2L]) diff(ends) else max(abs(ends), 1)
    ends + c(-0.05, 0.05) * width
  }
  list(x = limits("x"), y = limits("y"))
}

# Distances on the page are true to the fit's, unless the panel would be a sliver. As a default,
# the result gives way in silence to coordinates that the user adds.
view_coord <- function(view, box, expand) {
  shape <- diff(box$x) / view$units[1L] / (diff(box$y) / view$units[2L])
  limits <- if (!expand) list(xlim = box$x, ylim = box$y, expand = FALSE)
  coord <- if (!is_flat(view) && isTRUE(shape > 1 / 2 && shape < 2)) {
    do.call(ggplot2::coord_fixed, c(list(ratio = view$units[[1L]] / view$units[[2L]]), limits))
  } else {
    do.call(ggplot2::coord_cartesian, as.list(limits))
  }
  coord$default <- TRUE
  coord
}
