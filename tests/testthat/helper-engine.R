classical_algorithms <- c("Hartigan-Wong", "Lloyd", "MacQueen")
every_algorithm <- c("auto", classical_algorithms)

# How many random cases to run.
case_count <- function(full, on_cran = ceiling(full / 10)) {
  if (identical(Sys.getenv("NOT_CRAN"), "true")) full else on_cran
}

# Elsewhere R may fuse multiply-adds, and so settle the ties of rounded data differently.
skip_unless_plain_arithmetic <- function() {
  testthat::skip_if_not(R.version$arch == "x86_64", "R's own rounding is known on x86-64 only")
}

# What `run()` returns under each instruction set of this machine.
under_each_instruction_set <- function(run) {
  sapply(swiftmeans:::cpp_instruction_sets(), simplify = FALSE, function(set) {
    withr::with_envvar(c(SWIFTMEANS_SIMD = set), run())
  })
}

normal_rows <- function(n, d) {
  matrix(stats::rnorm(n * d), n)
}

blob_rows <- function(n, d, k, spread = 3) {
  spread * normal_rows(k, d)[sample.int(k, n, replace = TRUE), , drop = FALSE] + normal_rows(n, d)
}

# The n by k matrix, from the definition.
squared_distances <- function(x, centers) {
  columns <- t(as.matrix(x))
  matrix(apply(centers, 1L, \(center) colSums((columns - center)^2)), ncol(columns))
}

weighted_means <- function(x, cluster, weights = rep(1, NROW(x))) {
  rowsum(as.matrix(x) * weights, cluster) / as.vector(rowsum(weights, cluster))
}

sum_of_squares <- function(x, cluster, weights = rep(1, NROW(x))) {
  means <- weighted_means(x, cluster, weights)[as.character(cluster), , drop = FALSE]
  sum(weights * (as.matrix(x) - means)^2)
}

# The most that moving one row to another cluster would save, as a share of the sum of squares.
best_single_move <- function(x, cluster, weights = rep(1, nrow(x))) {
  mass <- as.vector(rowsum(weights, cluster))
  distances <- squared_distances(x, weighted_means(x, cluster, weights))
  own <- cbind(seq_along(cluster), cluster)
  saving <- distances[own] * weights * mass[cluster] / (mass[cluster] - weights)
  cost <- distances * outer(weights, mass, \(w, m) w * m / (m + w))
  cost[own] <- Inf
  movable <- tabulate(cluster)[cluster] > 1L
  max(-Inf, (saving - cost)[movable, ]) / sum(weights * distances[own])
}
