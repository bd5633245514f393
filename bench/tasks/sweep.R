title <- "Lloyd on fresh data of many shapes, against the fastest peer with its conversion timed"
cases <- sweep_shapes()$name

sse <- function(work, centers) {
  potential(work$x, centers, weights = work$weights)
}

# stats::kmeans() takes no weights, and over 0.3 ns for each column of each row and centre.
time_stats <- function(work, limit, to_beat) {
  if (!is.null(work$weights) || 0.3e-9 * length(work$x) * work$k * limit > to_beat) {
    return(NULL)
  }
  run <- timed_briefly(\() run_lloyd(work, limit, stats::kmeans), 0.3)
  # An empty cluster has no centre.
  centers <- stats::na.omit(run$value$centers)
  data.frame(
    peer = "stats", seconds = run$seconds, sse = sse(work, unname(centers[, , drop = FALSE])),
    iterations = min(run$value$iter, limit)
  )
}

time_peers <- function(work, limit) {
  peers <- python_peers(work, "lloyd",
    iterations = limit, convert = TRUE, race = TRUE, runs = sized(25L, 1L), budget = 1
  )
  rbind(peers, time_stats(work, limit, peers$seconds[1L]))
}

measure <- function(name) {
  work <- sweep_workload(name)
  weighted <- !is.null(work$weights)
  gc()
  row <- lloyd_against(work, \(limit) time_peers(work, limit), \(centers) sse(work, centers), 1)
  table_row(
    Case = name, `n x d, k` = shape(work), Data = work$kind,
    Input = toString(c(if (is.null(work$table)) "matrix" else "frame", if (weighted) "weights")),
    Threads = work$threads, Limit = work$limit, row
  )
}

run <- function(cases) {
  table <- measure_each(cases, measure)
  print_table(table[order(table$Ratio), ])
  print_target("Geometric mean", geometric_mean(table$Ratio), at_least = 4, unit = "x")
  print_target("Least ratio", min(table$Ratio), at_least = 1, unit = "x")
}
