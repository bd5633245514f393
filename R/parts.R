# The work on one part of a source, and how its results add up.

# The units in which all parts work. They follow from the profile as they would from the rows, so
# the parts find the labels that the whole would.
shared_units <- function(profile, scale) {
  ranges <- profile[c("low", "high")]
  weight <- 2^max(-1000, floor(log2(profile$heaviest)))
  c(list(ranges = ranges, scale = scale, weight = weight), cpp_frame(ranges, scale))
}

to_working <- function(points, units) {
  (points - rep(units$shift, each = nrow(points))) * rep(units$factor, each = nrow(points))
}

from_working <- function(points, units) {
  points / rep(units$factor, each = nrow(points)) + rep(units$shift, each = nrow(points))
}

unscale_squares <- function(squares, units) {
  squares * 2^-units$exponent * units$weight * 2^-units$exponent
}

# `labels` are those of all its rows in the last pass. A part with no row to fit has no `pointer`.
open_part <- function(input, units, labels, resident, engine) {
  input[c("ranges", "scale")] <- units[c("ranges", "scale")]
  if (!is.null(input$weights)) input$weights <- pmax(input$weights / units$weight, 2^-400)
  if (!is.null(input$whole)) labels <- labels[input$whole$fitted]
  pointer <- if (input$n > 0L) cpp_part_open(input, labels, engine)
  list(input = input, pointer = pointer, resident = resident)
}

close_part <- function(part) {
  if (!is.null(part$pointer)) cpp_part_close(part$pointer)
}

# Centres and distances are in working units.
run_job <- function(part, job, args, engine) {
  pointer <- part$pointer
  if (is.null(pointer)) {
    return(NULL)
  }
  switch(job,
    # A part that is not resident cannot be measured later, and any pass may be the last.
    assign = {
      measure <- args$measure || !part$resident
      cpp_part_assign(pointer, args$centers, part$resident, measure, engine)
    },
    farthest = cpp_part_farthest(pointer, args$centers, engine),
    give = {
      cpp_part_give(pointer, args$values, args$from, args$to)
      cpp_part_recount(pointer, args$k, engine)
    }
  )
}

# `results` are in the order of the rows, and may themselves be sums.
add_results <- function(job, results) {
  results <- results[lengths(results) > 0L]
  if (length(results) < 2L) {
    return(if (length(results) == 1L) results[[1L]])
  }
  if (job != "farthest") {
    return(cpp_add_totals(results))
  }
  distances <- vapply(results, `[[`, numeric(1L), "distance")
  results[[order(-distances, vapply(results, `[[`, integer(1L), "cluster"))[1L]]]
}

# Rows of weight zero take the nearest of `centers`, which are in the data's units.
part_labels <- function(part, centers, engine) {
  input <- part$input
  cluster <- if (input$n > 0L) cpp_part_labels(part$pointer) else integer()
  label <- \(table) cpp_nearest(table$values, centers, input$scale, "none", engine)$cluster
  label_every_row(list(cluster = cluster, centers = centers), input, label)$cluster
}

# A piece is some rows, as a dense or sparse matrix of `values`, with their `weights`.
new_piece <- function(input, rows = seq_len(input$n), weights = input$weights) {
  list(values = table_rows(input, rows)$values, weights = weights %||% rep(1, length(rows)))
}

bind_pieces <- function(pieces) {
  list(
    values = bind_rows(lapply(pieces, `[[`, "values")),
    weights = unlist(lapply(pieces, `[[`, "weights"))
  )
}

# rbind() joins sparse matrices one at a time, in quadratic time.
bind_rows <- function(matrices) {
  if (length(matrices) == 1L) {
    return(matrices[[1L]])
  }
  if (!any(vapply(matrices, isS4, logical(1L)))) {
    return(do.call(rbind, matrices))
  }
  half <- seq_len(length(matrices) %/% 2L)
  rbind(bind_rows(matrices[half]), bind_rows(matrices[-half]))
}

piece_input <- function(piece, scale, engine) {
  table <- as_table(piece$values, "x", NULL, sparse = TRUE)
  weights <- if (any(piece$weights != 1)) piece$weights
  c(table, list(weights = weights, ranges = cpp_ranges(table$values, engine), scale = scale))
}

# Four times the sample that the search takes of data in memory, or 64 MB if that is less, but
# never under 64 rows a cluster.
summary_size <- function(k, profile) {
  wanted <- min(max(65536, 1536 * k), 2^23 / max(1, profile$cells / profile$n))
  as.integer(min(max(wanted, 64 * k), 2^28))
}
