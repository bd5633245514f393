#' Draw the steps of an algorithm
#'
#' Runs one of the classical algorithms and draws a panel for the start and for each of several
#' iterations, with its sum of squares and the paths that the centres have taken. Rings mark the
#' rows that have changed cluster since the panel before.
#'
#' The panel for iteration t shows the fit that [swiftmeans()] returns from the same start with
#' `iter.max = t`. In the first panel each row has the colour of its nearest starting centre. A
#' final pass that changes nothing is not counted.
#'
#' Given a number of clusters, the start is the one that [seed_centers()] would draw next, but the
#' random number generator is left as it was. For another start, call [set.seed()].
#'
#' @inheritParams swiftmeans
#' @inheritParams plot_clusters
#' @param algorithm The algorithm to run. `"Forgy"` is another name for `"Lloyd"`.
#' @param steps The iterations to draw, 0 being the start. Numbers past the last iteration stand
#'   for it. The default is up to six, from the start to the last.
#' @param init A `method` of [seed_centers()], or a `function(x, k)` that returns k centres.
#' @param max.points The most rows to draw in each panel, or `Inf`.
#' @return A ggplot. Its data have a row for each point of each panel, with the columns `x`, `y`,
#'   `cluster`, `row`, `step`, `moved` and `panel`.
#' @family plots
#' @examples
#' plot_iterations(iris[3:4], iris[c(1, 6, 51), 3:4], voronoi = TRUE)
#' plot_iterations(faithful, 3, "MacQueen", steps = c(0, 1, Inf), scale = TRUE)
#' @export
plot_iterations <- function(x, centers,
                            algorithm = c("Lloyd", "Hartigan-Wong", "MacQueen", "Forgy"), ...,
                            steps = NULL, init = "forgy", iter.max = 10000L, data = NULL,
                            weights = NULL, scale = FALSE, na.action = na.fail, threads = NULL,
                            choose.vars = NULL, voronoi = FALSE, max.points = 5000) {
  call <- sys.call()
  check_no_dots(call, ...)
  algorithm <- check_choice(algorithm, eval(formals(plot_iterations)$algorithm), "algorithm", call)
  check_steps(steps, call)
  iter_max <- check_count(iter.max, "iter.max", call)
  limit <- check_limit(max.points, "max.points", call)
  check_data_and_centers(missing(x) || missing(centers), call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  table <- prepare_input(x, data, weights, scale, na.action, engine, call)
  start <- first_centers(centers, init, table, engine, call)
  input <- list(table = table, centers = start, scale = table$scale, rows = seq_len(table$n))
  view <- new_view(input, choose.vars, c(1, 2), FALSE, call)
  cells <- can_draw_cells(check_flag(voronoi, "voronoi", call), view, call)
  history <- run_history(new_stepper(table, start, algorithm, engine), steps, iter_max)
  shown <- thin_rows(history$last$cluster, limit)
  scene <- history_scene(history, view, shown, if (!is.null(table$whole)) which(table$whole$fitted))
  left_out <- (table$whole$n %||% table$n) - table$n
  draw_history(scene, view, cells) + ggplot2::labs(
    x = view$labels[1L], y = if (!is_flat(view)) view$labels[2L], colour = "Cluster",
    caption = as_caption(
      paste0(algorithm, "'s algorithm. Triangles: starting centres. Rings: rows that moved."),
      row_notes(input, length(shown)),
      if (left_out > 0L) paste0("Rows left out of the fit: ", with_commas(left_out), ".")
    )
  )
}

check_steps <- function(steps, call) {
  whole <- is.numeric(steps) && isTRUE(all(steps >= 0 & steps == trunc(steps)))
  if (!is.null(steps) && (!whole || length(steps) == 0L)) {
    reject(steps, "steps", "whole numbers of at least 0", call)
  }
}

first_centers <- function(centers, init, input, engine, call) {
  if (!is.null(dim(centers)) || length(centers) > 1L) {
    warn_ignored(c(init = !identical(init, "forgy")), "when starting centres are given", call)
    start <- as_start(centers, input, "centers", engine, call)
    check_enough_rows(input, nrow(start), "centers", engine, call)
    return(start)
  }
  k <- check_count(centers, "centers", call)
  check_enough_rows(input, k, "centers", engine, call)
  method <- if (is.function(init)) "function" else check_choice(init, seed_methods, "init", call)
  withr::with_preserve_seed(switch(method,
    forgy = forgy_starts(input, k, 1L, engine)[[1L]],
    `function` = function_starts(init, input, k, 1L, engine, call)[[1L]],
    cpp_seed(input, k, method, 2, draw_seed(), engine)
  ))
}

# A function from t to the state after t iterations. Every run is from the start, because MacQueen
# and Hartigan-Wong carry more than the centres from one iteration to the next.
new_stepper <- function(input, start, algorithm, engine) {
  x <- if (is.list(input$values)) table_matrix(input) else input$values
  function(step) {
    if (step == 0) {
      found <- cpp_nearest(x, start, input$scale, "own", engine)
      squares <- sum(found$distance^2 * (input$weights %||% 1))
      return(list(cluster = found$cluster, centers = start, tot.withinss = squares))
    }
    suppressWarnings(classes = "swiftmeans_warning", swiftmeans(
      x, unname(start), step,
      algorithm = algorithm, weights = input$weights, scale = !is.null(input$scale),
      threads = engine$threads
    ))
  }
}

# The `states` at the iterations `visited`, of which `steps` get a panel.
run_history <- function(run, steps, iter_max) {
  last <- run(iter_max)
  end <- min(last$iter, iter_max)
  if (end > 1L && identical(run(end - 1L)$cluster, last$cluster)) end <- end - 1L
  steps <- sort(unique(pmin(steps %||% default_steps(end), end)))
  # Paths pass through every iteration unless the reruns, quadratic in number, would be slow.
  affordable <- max(steps)^2 * length(last$cluster) * length(last$centers) <= 1e9
  visited <- if (affordable) 0:max(steps) else union(0, steps)
  states <- lapply(visited, \(step) if (step == end) last else run(step))
  list(
    steps = steps, visited = visited, states = states, last = last,
    converged = steps == end & last$ifault == 0L
  )
}

# Most happens early, so the steps between the first and the last grow geometrically.
default_steps <- function(end) {
  if (end <= 5L) 0:end else c(0, pmax(1:5, round(end^(0:4 / 4))))
}

history_scene <- function(history, view, shown, row_numbers) {
  steps <- history$steps
  k <- nrow(history$last$centers)
  states <- history$states[match(steps, history$visited)]
  panels <- panel_titles(history, vapply(states, \(state) state$tot.withinss, numeric(1L)))
  labels <- lapply(states, \(state) unname(state$cluster[shown]))
  y <- if (is_flat(view)) golden_fractions(length(shown)) - 0.5 else view$y[shown]
  each <- \(values) rep(values, each = length(shown))
  points <- data.frame(
    x = view$x[shown], y, cluster = cluster_factor(unlist(labels), k),
    row = row_numbers[shown] %||% shown, step = each(steps),
    moved = unlist(labels) != unlist(c(labels[1L], labels[-length(labels)])), panel = each(panels)
  )
  track <- do.call(rbind, Map(
    \(state, step) cbind(badges(project_centers(view, state$centers), 7), step),
    history$states, history$visited
  ))
  by_panel <- function(keep) {
    do.call(rbind, lapply(seq_along(steps), \(i) {
      rows <- track[keep(track$step, steps[i]), ]
      cbind(rows, panel = rep(panels[i], nrow(rows)))
    }))
  }
  list(
    points = points, centers = by_panel(`==`), paths = by_panel(\(at, step) at <= step & step > 0),
    seeds = track[track$step == 0, c("x", "y")], box = view_box(points, track)
  )
}

# The sums of squares get as many digits as it takes to tell them apart.
panel_titles <- function(history, squares) {
  tells_apart <- \(digits) !anyDuplicated(short_number(unique(squares), digits))
  titles <- paste0(
    ifelse(history$steps == 0, "Start", sprintf("Iteration %d", as.integer(history$steps))),
    ifelse(history$converged, " (converged)", ""),
    "\nSum of squares ", short_number(squares, Find(tells_apart, 4:8) %||% 8L)
  )
  factor(titles, titles)
}

draw_history <- function(scene, view, cells) {
  centers <- split(scene$centers, scene$centers$panel)
  cells_of <- function(centers) {
    cbind(voronoi_polygons(centers, view, scene$box), panel = centers$panel[1L])
  }
  rows <- nrow(scene$points) / length(centers)
  ring <- if (rows > 1000) 0.7 else 1.7
  blank <- ggplot2::element_blank()
  ggplot2::ggplot(scene$points, ggplot2::aes(.data$x, .data$y)) + list(
    if (cells) cell_layers(do.call(rbind, lapply(centers, cells_of))),
    point_layers(scene$points[seq_len(rows), ], shrink = 0.7),
    ggplot2::geom_point(
      data = \(points) points[points$moved, ],
      shape = 1, size = ring, stroke = ring / 6, colour = ink
    ),
    ggplot2::geom_path(ggplot2::aes(group = .data$cluster), scene$paths, colour = ink),
    seed_layer(scene$seeds, 2.2),
    tag_layer(scene$centers[scene$centers$step > 0, ]),
    ggplot2::facet_wrap("panel", nrow = if (length(centers) == 4L) 2L),
    cluster_scale(on_page(centers[[length(centers)]], scene$box)),
    view_coord(view, scene$box, expand = !cells),
    ggplot2::scale_x_continuous(n.breaks = 4L, guide = ggplot2::guide_axis(check.overlap = TRUE)),
    plot_theme(
      legend.position = "none", panel.spacing.x = grid::unit(12, "pt"),
      strip.text = ggplot2::element_text(size = ggplot2::rel(0.8))
    ),
    if (is_flat(view)) ggplot2::theme(axis.text.y = blank, axis.ticks.y = blank)
  )
}
