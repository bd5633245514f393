title <- "The gap statistic against clusGap(x, kmeans, nstart = 10): 50 reference sets, k up to 10"
cases <- c("blobs-2", "blobs-4", "blobs-10", "noise-4")

# Our time is the whole of choose_k(), with its other criteria. The ratio takes the peer's quicker
# power; the gaps are compared under d.power = 2.
measure <- function(case) {
  n <- sized(2000L, 100L)
  sets <- sized(50L, 5L)
  d <- as.integer(sub(".*-", "", case))
  x <- matrix(stats::rnorm(n * d), n)
  centers <- matrix(stats::rnorm(4L * d, sd = 5), 4L)
  if (startsWith(case, "blobs")) x <- x + centers[sample(4L, n, TRUE), ]
  clus_gap <- function(...) {
    suppressWarnings(cluster::clusGap(x, stats::kmeans, 10L, sets, nstart = 10L, ...))$Tab
  }
  ours <- timed(\() choose_k(x, 1:10, "gap", nboot = sets))
  peer <- timed(clus_gap)
  squared <- timed(\() clus_gap(d.power = 2), runs = 1L)
  gaps <- squared$value
  ratio <- min(peer$seconds, squared$seconds) / ours$seconds
  table_row(
    Data = case, Seconds = ours$seconds, `clusGap's seconds` = peer$seconds,
    `With d.power = 2` = squared$seconds, Ratio = ratio, Pick = ours$value$k,
    `clusGap's pick` = cluster::maxSE(gaps[, "gap"], gaps[, "SE.sim"], "Tibs2001SEmax"),
    `Largest difference` = max(abs(ours$value$table$gap - gaps[, "gap"])),
    `At least 20` = verdict(ratio >= 20)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
