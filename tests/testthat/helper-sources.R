# `x` cut into blocks of these `sizes`, which are used in turn.
cut_rows <- function(x, sizes) {
  ends <- pmin(cumsum(rep_len(as.double(sizes), nrow(x) + length(sizes))), nrow(x))
  ends <- ends[seq_len(match(nrow(x), ends))]
  Map(\(from, to) x[from + seq_len(to - from), , drop = FALSE], c(0, ends[-length(ends)]), ends)
}

listed_chunks <- function(blocks) {
  row_chunks(\(i) if (i <= length(blocks)) blocks[[i]])
}

chunks_of <- function(x, sizes) {
  listed_chunks(cut_rows(x, sizes))
}

overlapping <- function(n, d, k, seed = 1L, spread = 2) {
  withr::with_seed(seed, blob_rows(n, d, k, spread))
}

expect_same_clusters <- function(fit, oracle, tolerance = 1e-9) {
  testthat::expect_identical(fit$cluster, oracle$cluster)
  testthat::expect_identical(fit$size, oracle$size)
  for (field in c("centers", "withinss", "totss", "column_totss", "weight", "scale", "iter")) {
    testthat::expect_equal(fit[[field]], oracle[[field]], tolerance = tolerance, label = field)
  }
}

expect_true_to_definition <- function(fit, x) {
  means <- rowsum(x, fit$cluster) / fit$size
  squares <- rowSums((x - means[fit$cluster, ])^2)
  testthat::expect_equal(unname(fit$centers), unname(means))
  testthat::expect_equal(fit$withinss, as.vector(rowsum(squares, fit$cluster)))
  testthat::expect_equal(fit$totss, sum(scale(x, scale = FALSE)^2))
}

# Workers on this machine, which are stopped with `env`.
local_cluster <- function(kind, count, env = parent.frame()) {
  testthat::skip_on_cran()
  testthat::skip_if_not_installed(if (kind == "mirai") "mirai" else "parallel")
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = NA)
  withr::local_options(socketOptions = "no-delay")
  if (kind == "mirai") {
    cluster <- mirai::make_cluster(count)
    withr::defer(mirai::stop_cluster(cluster), env)
  } else {
    cluster <- parallelly::makeClusterPSOCK(count)
    stop_node <- function(i) {
      tryCatch(parallel::stopCluster(cluster[i]), error = \(error) close(cluster[[i]]$con))
    }
    withr::defer(lapply(seq_len(count), stop_node), env)
  }
  cluster
}

# Each block goes to a file, which lasts as long as `env`.
shards_of <- function(cluster, blocks, env = parent.frame()) {
  paths <- file.path(withr::local_tempdir(.local_envir = env), seq_along(blocks))
  Map(saveRDS, blocks, paths, compress = FALSE)
  shards(cluster, readRDS, paths)
}

# Replaces one of the package's functions in this process, for as long as `env` lasts.
local_replacement <- function(name, replacement, env = parent.frame()) {
  original <- get(name, asNamespace("swiftmeans"))
  utils::assignInNamespace(name, replacement, "swiftmeans")
  withr::defer(utils::assignInNamespace(name, original, "swiftmeans"), env)
}
