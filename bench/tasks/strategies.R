title <- "Mini-batch and bisecting k-means against scikit-learn's"
cases <- workload_names

# A strategy and scikit-learn's `task`, each with its defaults and five seeds, as a row of a table.
# The seed changes both the time and the sum of squares, so their medians and means are compared.
against_sklearn <- function(name, strategy, task) {
  work <- workload(name)
  ours <- lapply(1:5, \(seed) timed(\() strategy(work$x, work$k)$tot.withinss, 1L, seed))
  seconds <- stats::median(vapply(ours, \(run) run$seconds, numeric(1L)))
  sse <- mean(vapply(ours, \(run) run$value, numeric(1L)))
  peer <- do.call(rbind, lapply(1:5, \(seed) python_peers(work, task, runs = 1L, seed = seed)))
  ratio <- stats::median(peer$seconds) / seconds
  table_row(
    Workload = name, `n x d, k` = shape(work), Seconds = seconds,
    `Peer's seconds` = stats::median(peer$seconds), Ratio = ratio, `Mean SSE` = figure(sse, 6L),
    `Peer's mean SSE` = figure(mean(peer$sse), 6L),
    `2x, no worse` = verdict(ratio >= 2 && sse <= mean(peer$sse))
  )
}

run <- function(cases) {
  cat("\n`minibatch_kmeans()` and `MiniBatchKMeans`:\n")
  print_table(measure_each(cases, \(name) against_sklearn(name, minibatch_kmeans, "minibatch")))
  cat("\n`bisecting_kmeans()` and `BisectingKMeans`:\n")
  print_table(measure_each(cases, \(name) against_sklearn(name, bisecting_kmeans, "bisecting")))
}
