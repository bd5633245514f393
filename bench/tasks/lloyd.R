title <- "Lloyd: at most 50 iterations from the same start, against the fastest peer"
cases <- workload_names

measure <- function(name) {
  work <- workload(name)
  ours <- timed(\() run_lloyd(work, 50L), sized(15L, 1L))
  peer <- python_peers(work, "lloyd", runs = sized(15L, 1L), race = TRUE)[1L, ]
  ratio <- peer$seconds / ours$seconds
  table_row(
    Workload = name, `n x d, k` = shape(work), Seconds = ours$seconds, Peer = peer$peer,
    `Peer's seconds` = peer$seconds, Ratio = ratio,
    # The peers report the sum after one more assignment.
    SSE = figure(potential(work$x, ours$value$centers), 7L), `Peer's SSE` = figure(peer$sse, 7L),
    Iterations = min(ours$value$iter, 50L), `Peer's iterations` = peer$iterations,
    `At least 3x` = verdict(ratio >= 3)
  )
}

run <- function(cases) {
  table <- measure_each(cases, measure)
  print_table(table)
  print_target("Geometric mean", geometric_mean(table$Ratio), at_least = 6, unit = "x")
}
