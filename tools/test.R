# Installs the package and runs its tests, or those whose file names match a pattern:
#
#   Rscript tools/test.R [pattern]
#
# A test skips if it needs another suggested package, or the data that SWIFTMEANS_DATA points to.
source("tools/packages.R")

install_swiftmeans("testthat")
Sys.setenv(NOT_CRAN = "true")
pattern <- commandArgs(trailingOnly = TRUE)
testthat::test_dir(
  "tests/testthat",
  filter = if (length(pattern) > 0L) pattern[1L], reporter = "check",
  package = "swiftmeans", load_package = "installed"
)
