title <- "silhouette_widths() against cluster::silhouette() with dist(), on 20,000 rows"
cases <- c("noise-2", "blobs-2", "noise-10", "blobs-10", "noise-50")

# Noise in three clusters is the worst case, since no cluster is too far to be a neighbour.
measure <- function(case) {
  n <- sized(20000L)
  d <- as.integer(sub(".*-", "", case))
  k <- if (startsWith(case, "blobs")) 10L else 3L
  x <- matrix(stats::rnorm(n * d), n)
  centers <- matrix(stats::rnorm(k * d, sd = 5), k)
  if (startsWith(case, "blobs")) x <- x + centers[sample(k, n, TRUE), ]
  fit <- swiftmeans(x, k, effort = 0)
  ours <- timed(\() silhouette_widths(fit, x))
  peer <- timed(\() cluster::silhouette(fit$cluster, stats::dist(x)))
  ratio <- peer$seconds / ours$seconds
  table_row(
    Data = case, `n x d, k` = shape(list(x = x, k = k)), Seconds = ours$seconds,
    `cluster's seconds` = peer$seconds, Ratio = ratio,
    `Largest difference` = max(abs(ours$value[, 3L] - peer$value[, 3L])),
    `At least 10` = verdict(ratio >= 10)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
