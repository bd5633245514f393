title <- "Gaussian mixtures against mclust, from the same start and each with its own tolerance"
cases <- c("full", "spherical", "tied", "diagonal")

models <- c(full = "VVV", tied = "EEE", diagonal = "VVI", spherical = "VII")

# Overlapping groups, each with its own covariance, and their k-means centres.
mixture_workload <- function(n = sized(1e5), d = 10L, k = 10L) {
  set.seed(1)
  group <- function(number) {
    mixing <- diag(d) + stats::rnorm(d * d, sd = 0.3)
    t(mixing %*% matrix(stats::rnorm(n / k * d), d) + stats::rnorm(d, sd = 1.5))
  }
  x <- do.call(rbind, lapply(seq_len(k), group))[sample.int(n), ]
  fit <- swiftmeans(x, k)
  list(x = x, k = k, start = fit$centers, z = mclust::unmap(fit$cluster))
}

measure <- function(covariance, work) {
  em <- getExportedValue("mclust", paste0("me", models[[covariance]]))
  ours <- timed(\() gaussian_mixture(work$x, work$start, covariance))
  peer <- timed(\() em(work$x, work$z))
  ratio <- peer$seconds / ours$seconds
  reached <- ours$value$objective >= peer$value$loglik - 1e-9 * abs(peer$value$loglik)
  table_row(
    Covariance = covariance, `n x d, k` = shape(work), Seconds = ours$seconds,
    `mclust's seconds` = peer$seconds, Ratio = ratio,
    `Log-likelihood` = figure(unname(ours$value$objective), 9L),
    `mclust's` = figure(peer$value$loglik, 9L), Iterations = ours$value$iter,
    `mclust's iterations` = as.integer(attr(peer$value, "info")[["iterations"]]),
    `2x, no worse` = verdict(ratio >= 2 && reached)
  )
}

run <- function(cases) {
  work <- mixture_workload()
  print_table(measure_each(cases, \(covariance) measure(covariance, work)))
}
