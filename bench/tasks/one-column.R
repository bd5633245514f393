title <- "One column of a million values, solved exactly, against Ckmeans.1d.dp"
cases <- c("normal", "weighted", "rounded", "many")

measure <- function(name) {
  set.seed(1)
  n <- sized(1e6)
  x <- if (name == "rounded") round(stats::rlnorm(n), 2L) else stats::rnorm(n)
  weights <- if (name == "weighted") stats::runif(n, 0.5, 2)
  k <- if (name == "many") 50L else 10L
  ours <- timed(\() swiftmeans(x, k, weights = weights))
  breaks <- timed(\() natural_breaks(x, k, weights = weights))
  peer <- timed(\() Ckmeans.1d.dp::Ckmeans.1d.dp(x, k, if (is.null(weights)) 1 else weights))
  table_row(
    Data = name, k = k, Seconds = ours$seconds, `natural_breaks()` = breaks$seconds,
    `Peer's seconds` = peer$seconds, Ratio = peer$seconds / ours$seconds,
    SSE = figure(ours$value$tot.withinss, 10L), `Peer's SSE` = figure(peer$value$tot.withinss, 10L),
    `No slower` = verdict(max(ours$seconds, breaks$seconds) <= peer$seconds)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
