title <- "Data of other kinds: the default call against stats::kmeans with restarts"

noise <- function(n, d, draw, ...) {
  matrix(draw(sized(n) * d, ...), ncol = d)
}

# Twenty clusters, each 0.6 times the size of the one before.
unequal_blobs <- function(n) {
  cluster <- c(1:20, sample.int(20L, n - 20L, replace = TRUE, prob = 0.6^(1:20)))
  matrix(stats::rnorm(20 * 5, sd = 30), 20L)[cluster, ] + stats::rnorm(n * 5)
}

kinds <- list(
  cauchy = \() list(x = noise(2e4, 4L, stats::rcauchy), k = 20L),
  lognormal = \() list(x = noise(1e5, 6L, stats::rlnorm, sdlog = 1.5), k = 12L),
  duplicates = \() list(x = noise(1e5, 3L, stats::rpois, lambda = 1.5) + 0, k = 15L),
  binary = \() list(x = noise(2e4, 20L, stats::rbinom, size = 1L, prob = 0.1) + 0, k = 10L),
  unequal = \() list(x = unequal_blobs(sized(5e4)), k = 20L),
  k2 = \() list(x = gaussian_blobs(sized(1e5), 10L, 12L, 2), k = 2L),
  k1000 = \() list(x = gaussian_blobs(sized(3e4), 4L, 1000L, 20), k = sized(1000L, 100L)),
  wide = \() list(x = gaussian_blobs(300L, sized(2000L, 100L), 8L, 0.25), k = 8L)
)
cases <- names(kinds)

measure <- function(name) {
  set.seed(1)
  work <- kinds[[name]]()
  nstart <- if (work$k > 100L) 5L else 25L
  ours <- over_seeds(1:3, \() swiftmeans(work$x, work$k))
  peer <- timed(\() restarted_kmeans(work$x, work$k, nstart), runs = 1L)
  excess <- 100 * (ours$value / peer$value$tot.withinss - 1)
  seconds <- ours$seconds / length(excess)
  table_row(
    Data = name, `n x d, k` = shape(work), Seconds = seconds, `R's starts` = nstart,
    `R's seconds` = peer$seconds, Ratio = peer$seconds / seconds,
    `R's SSE` = figure(peer$value$tot.withinss, 7L), `Mean excess, %` = mean(excess),
    `Worst of three, %` = max(excess),
    `At most 0.02%, and no slower` = verdict(mean(excess) <= 0.02 && seconds <= peer$seconds)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
