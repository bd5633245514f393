title <- "predict() on a million rows against the fastest peer, and on one row"
# A million rows of 784 columns would need 6 GB for each copy.
cases <- c("letter", "pixels", "birch1", "blobs", "uniform")

measure <- function(name) {
  work <- workload(name)
  work$x <- work$x[rep_len(seq_len(nrow(work$x)), sized(1e6)), ]
  fit <- suppressWarnings(swiftmeans(work$x, work$start, 1L, algorithm = "Lloyd"))
  ours <- timed(\() predict(fit, work$x))
  peer <- python_peers(work, "predict")[1L, ]
  ratio <- peer$seconds / ours$seconds
  row <- work$x[1L, , drop = FALSE]
  one <- 1e6 * per_call(\() predict(fit, row))
  table_row(
    Workload = name, `n x d, k` = shape(work), Seconds = ours$seconds, Peer = peer$peer,
    `Peer's seconds` = peer$seconds, Ratio = ratio, `At least 2x` = verdict(ratio >= 2),
    `One row, microseconds` = one, `Under 100` = verdict(one < 100)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
