# Runs `check(fit)` for each algorithm, where `fit` is swiftmeans() with that algorithm.
for_each_algorithm <- function(check) {
  for (algorithm in every_algorithm) {
    withr::with_seed(1L, check(\(...) swiftmeans(..., algorithm = algorithm)))
  }
}

# The same partition under any numbering.
expect_groups <- function(labels, groups) {
  by_first_row <- \(values) match(values, unique(values[!is.na(values)]))
  testthat::expect_identical(by_first_row(labels), by_first_row(groups))
}

ascending_centers <- function(fit) {
  unname(fit$centers[order(fit$centers[, 1L]), , drop = FALSE])
}

# The definition, for checking the engine.
plain_distances <- function(x, centers, scale = 1) {
  unname(apply(centers, 1L, \(center) sqrt(colSums(((t(x) - center) / scale)^2))))
}

# Runs `code` in a new R process, which loads the installed package.
in_new_process <- function(code, ...) {
  testthat::skip_if_not_installed("callr")
  home <- getNamespaceInfo("swiftmeans", "path")
  testthat::skip_if_not(dir.exists(file.path(home, "Meta")), "swiftmeans is not installed")
  callr::r(code, list(...), libpath = c(dirname(home), .libPaths()))
}
