title <- "Balanced k-means: 100,000 rows in 20 equal clusters, with the defaults"
cases <- c("blobs", "birch1", "skewed", "uniform")

measure <- function(name) {
  set.seed(1)
  n <- sized(1e5)
  x <- switch(name,
    blobs = gaussian_blobs(n, 10L, 12L, 2),
    birch1 = read_shared("birch1")[sample.int(1e5, n), ],
    skewed = matrix(stats::rexp(3 * n)^2, n),
    uniform = matrix(stats::runif(10 * n), n)
  )
  ours <- timed(\() balanced_kmeans(x, 20L))
  fit <- ours$value
  table_row(
    Data = name, `n x d, k` = shape(list(x = x, k = 20L)), Seconds = ours$seconds,
    Iterations = fit$iter, SSE = figure(fit$tot.withinss, 7L),
    `SSE with no limits` = figure(swiftmeans(x, 20L)$tot.withinss, 7L),
    `Equal sizes, under 10 s` = verdict(all(fit$size == n / 20) && ours$seconds < 10)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
