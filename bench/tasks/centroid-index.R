title <- "Runs that find every true cluster (centroid index 0), against kmeans(nstart = 25)"
cases <- c(
  "r15", "dim032", "d31", "s1", "s2", "s3", "s4", "a1", "a2", "a3", "unbalance", "birch1", "birch2"
)

# How many centres of `b` are the nearest to no centre of `a`.
orphans <- function(a, b) {
  nrow(b) - length(unique(apply(a, 1L, \(center) which.min(colSums((t(b) - center)^2)))))
}

measure <- function(name) {
  x <- read_shared(name)
  label <- read_shared_frame(name)$label
  truth <- rowsum(x, label) / as.vector(table(label))
  k <- nrow(truth)
  index <- \(fit) max(orphans(fit$centers, truth), orphans(truth, fit$centers))
  runs <- sized(100L, 2L)
  peer_runs <- if (nrow(x) > 1e4) 1L else sized(5L, 1L)
  ours <- over_seeds(seq_len(runs), \() swiftmeans(x, k), index)
  peer <- over_seeds(seq_len(peer_runs), \() restarted_kmeans(x, k), index)
  found <- \(result) paste(sum(result$value == 0), "of", length(result$value))
  table_row(
    Data = name, `n x d, k` = shape(list(x = x, k = k)), Found = found(ours), `R's` = found(peer),
    `ms a fit` = 1e3 * ours$seconds / runs, `R's ms` = 1e3 * peer$seconds / peer_runs,
    `At least 99%` = verdict(mean(ours$value == 0) >= 0.99)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
