# Needs tclust from CRAN, and with it newer versions of Rcpp and RcppArmadillo than Debian 12 has.
title <- "Trimmed k-means against tclust and trimcluster, each with its defaults"
cases <- c("iris", "r15", "s4", "pendigits", "contaminated")

# The sizes are multiples of ten, so every package keeps the same number of rows.
trim <- 0.1

trimmed_workload <- function(name) {
  k <- c(iris = 3L, r15 = 15L, s4 = 15L, pendigits = 10L, contaminated = 10L)[[name]]
  x <- if (name == "contaminated") {
    set.seed(1)
    rbind(gaussian_blobs(45000L, 10L, k, 3), matrix(stats::runif(5e4, -50, 50), ncol = 10L))
  } else {
    read_shared(name)
  }
  list(x = x[sample.int(nrow(x), sized(nrow(x) %/% 10L * 10L, 150L)), ], k = k)
}

trimmed_squares <- function(x, centers) {
  squares <- do.call(pmin, lapply(asplit(centers, 1L), \(center) colSums((t(x) - c(center))^2)))
  sum(sort(squares)[seq_len(round(nrow(x) * (1 - trim)))])
}

measure <- function(name) {
  work <- trimmed_workload(name)
  x <- work$x
  ours <- timed(\() trimmed_kmeans(x, work$k, trim)$centers)
  peers <- list(tclust = timed(\() t(tclust::tkmeans(x, work$k, trim)$centers)))
  # trimcluster loops over the rows in R, and would take many minutes on the larger sets.
  if (nrow(x) <= 1000L) {
    runs <- sized(100L, 2L)
    peers$trimcluster <- timed(\() trimcluster::trimkmeans(x, work$k, trim, runs = runs)$means)
  }
  seconds <- vapply(peers, \(peer) peer$seconds, numeric(1L))
  least <- min(vapply(peers, \(peer) trimmed_squares(x, peer$value), numeric(1L)))
  objective <- trimmed_squares(x, ours$value)
  ratio <- min(seconds) / ours$seconds
  table_row(
    Data = name, `n x d, k` = shape(work), Seconds = ours$seconds,
    `Faster peer` = names(which.min(seconds)), `Its seconds` = min(seconds), Ratio = ratio,
    Objective = figure(objective, 8L), `Peers' best` = figure(least, 8L),
    `5x, no worse` = verdict(ratio >= 5 && objective <= least * (1 + 1e-9))
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
