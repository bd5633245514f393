title <- "Greedy k-means++ seeding, against scikit-learn"
cases <- workload_names

measure <- function(name) {
  work <- workload(name)
  ours <- timed(\() seed_centers(work$x, work$k))
  peer <- python_peers(work, "seed")
  ratio <- peer$seconds / ours$seconds
  table_row(
    Workload = name, `n x d, k` = shape(work), Seconds = ours$seconds,
    `Peer's seconds` = peer$seconds, Ratio = ratio, SSE = figure(potential(work$x, ours$value), 4L),
    `Peer's SSE` = figure(peer$sse, 4L), `At least 3x` = verdict(ratio >= 3)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
