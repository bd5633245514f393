title <- "The default call against the peers' ten starts, and their single start"
cases <- workload_names

# Ten starts are slow, so each library runs them once, in the variant whose single start was faster.
faster_variants <- function(single) {
  single$peer[!duplicated(startsWith(single$peer, "onedal"))]
}

measure <- function(name) {
  work <- workload(name)
  ours <- timed(\() swiftmeans(work$x, work$k))
  single <- python_peers(work, "fit")
  ten <- python_peers(work, "fit10", faster_variants(single), runs = 1L)
  excess <- 100 * (ours$value$tot.withinss / min(ten$sse) - 1)
  ratio <- ten$seconds[1L] / ours$seconds
  table_row(
    Workload = name, `n x d, k` = shape(work), Seconds = ours$seconds,
    SSE = figure(ours$value$tot.withinss, 7L), Iterations = ours$value$iter,
    `Ten starts: best SSE` = figure(min(ten$sse), 7L), `Excess, %` = excess,
    `At most 0.02%` = verdict(excess <= 0.02), `Faster peer` = ten$peer[1L],
    `Its seconds` = ten$seconds[1L], Ratio = ratio, `At least 3x` = verdict(ratio >= 3),
    `One start: seconds` = single$seconds[1L], `Its SSE` = figure(single$sse[1L], 7L),
    `Ratio to one start` = single$seconds[1L] / ours$seconds
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
