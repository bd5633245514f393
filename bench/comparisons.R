# Comparisons with the peers that several tasks make.

# The total of each row's least cost.
least_sum <- function(costs) {
  sum(costs[cbind(seq_len(nrow(costs)), max.col(-costs, "first"))])
}

# A classical algorithm and its namesake in stats, from the same start, as a row of a table.
against_stats <- function(name, algorithm) {
  work <- workload(name)
  fit_with <- function(kmeans) {
    timed(\() suppressWarnings(kmeans(work$x, work$start, 50L, algorithm = algorithm)))
  }
  ours <- fit_with(swiftmeans)
  peer <- fit_with(stats::kmeans)
  abandoned <- identical(peer$value$ifault, 4L)
  same <- identical(ours$value$cluster, peer$value$cluster)
  table_row(
    Workload = name, `n x d, k` = shape(work), Seconds = ours$seconds,
    `R's seconds` = peer$seconds, Ratio = if (abandoned) NA_real_ else peer$seconds / ours$seconds,
    SSE = figure(ours$value$tot.withinss, 7L), `R's SSE` = figure(peer$value$tot.withinss, 7L),
    Iterations = min(ours$value$iter, 50L), `R's iterations` = min(peer$value$iter, 50L),
    Labels = if (abandoned) "R gives up" else if (same) "the same" else "**differ**"
  )
}

# One fit for each seed, on a clock: the total `seconds`, and `summarise(fit)` as `value`.
over_seeds <- function(seeds, fit, summarise = \(result) result$tot.withinss) {
  runs <- lapply(seeds, function(seed) {
    set.seed(seed)
    stopwatch(fit)
  })
  list(
    seconds = sum(vapply(runs, \(run) run$seconds, numeric(1L))),
    value = vapply(runs, \(run) summarise(run$value), numeric(1L))
  )
}

# What a careful user of stats runs.
restarted_kmeans <- function(x, k, nstart = 25L) {
  suppressWarnings(stats::kmeans(x, k, iter.max = 100L, nstart = nstart))
}

# The default call and restarts against the published sums of squares of one `status`. One row for
# each data set and k, with the runs' excess over the published value in per cent.
against_published <- function(datasets, status, seeds, peer_seeds = seeds) {
  known <- utils::read.csv(file.path(setting("SWIFTMEANS_DATA"), "best_known.csv"))
  known <- known[known$status == status & known$dataset %in% datasets, ]
  known <- utils::head(known, sized(nrow(known), 2L))
  data <- sapply(datasets, read_shared, simplify = FALSE)
  measure <- function(fit, seeds) {
    runs <- Map(\(x, k) over_seeds(seeds, \() fit(x, k)), data[known$dataset], known$k)
    list(
      seconds = vapply(runs, \(run) run$seconds / length(seeds), numeric(1L), USE.NAMES = FALSE),
      excess = 100 * (do.call(rbind, lapply(runs, \(run) run$value)) / known$sse - 1)
    )
  }
  ours <- measure(swiftmeans, seeds)
  list(known = known, ours = ours, peer = measure(restarted_kmeans, peer_seeds))
}

# Lloyd from `work$start`, by swiftmeans() or by stats::kmeans(), which takes no further arguments.
run_lloyd <- function(work, limit = work$limit, kmeans = swiftmeans) {
  fit <- \(...) kmeans(work$table %||% work$x, work$start, limit, algorithm = "Lloyd", ...)
  if (!identical(kmeans, swiftmeans)) {
    return(suppressWarnings(fit()))
  }
  suppressWarnings(fit(weights = work$weights, threads = work$threads))
}

# Our Lloyd against the peers that `time_peers(limit)` times, as columns of a table. Neither side
# gains by stopping sooner: the peers' limit is our count of iterations, and we run again with the
# count of a peer that stops before it. `sse(centers)` follows one more assignment, as theirs does.
lloyd_against <- function(work, time_peers, sse, budget) {
  time_ours <- function(limit) {
    run <- timed_briefly(\() run_lloyd(work, limit), budget)
    c(run, iterations = min(run$value$iter, limit))
  }
  full <- time_ours(work$limit)
  peers <- time_peers(full$iterations)
  counts <- unique(peers$iterations)
  ours <- lapply(counts, \(count) if (count < full$iterations) time_ours(count) else full)
  ours <- ours[match(peers$iterations, counts)]
  ratios <- peers$seconds / vapply(ours, \(run) run$seconds, numeric(1L))
  peer <- peers[which.min(ratios), ]
  ours <- ours[[which.min(ratios)]]
  against_peer(ours$seconds, sse(ours$value$centers), ours$iterations, peer)
}

against_peer <- function(seconds, sse, iterations, peer) {
  table_row(
    Seconds = seconds, Peer = peer$peer, `Its seconds` = peer$seconds,
    Ratio = peer$seconds / seconds, SSE = figure(sse, 7L), `Its SSE` = figure(peer$sse, 7L),
    Iterations = iterations, `Its iterations` = peer$iterations
  )
}
