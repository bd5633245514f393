# Groups of unequal sizes whose centres have standard deviation `apart`, with their `label`.
scattered_groups <- function(n, d, k, apart, seed = 1L) {
  withr::local_seed(seed)
  label <- c(seq_len(k), sample(k, n - k, replace = TRUE, prob = seq_len(k)))
  centers <- matrix(stats::rnorm(k * d, sd = apart), k)
  list(x = centers[label, , drop = FALSE] + stats::rnorm(n * d), label = label)
}

peer_widths <- function(label, x) {
  cluster::silhouette(label, stats::dist(x))[, "sil_width"]
}

davies_bouldin_by_definition <- function(label, x) {
  x <- as.matrix(x)
  centers <- rowsum(x, label) / tabulate(label)
  radii <- tapply(sqrt(rowSums((x - centers[label, ])^2)), label, mean)
  ratios <- outer(radii, radii, "+") / as.matrix(stats::dist(centers))
  diag(ratios) <- 0
  mean(apply(ratios, 1L, max))
}

# `run(threads)` gives the same bits, and leaves the same random stream, on every engine.
expect_same_on_every_engine <- function(run) {
  result <- function(set, threads) {
    withr::local_envvar(SWIFTMEANS_SIMD = set)
    withr::with_seed(1L, list(run(threads), stats::runif(1L)))
  }
  expected <- result("baseline", 1L)
  for (set in cpp_instruction_sets()) testthat::expect_identical(result(set, 2L), expected)
}
