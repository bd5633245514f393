title <- "library(swiftmeans) in a new process: the median of five"
cases <- "library"

seconds_to_load <- function() {
  code <- "cat(system.time(library(swiftmeans), gcFirst = FALSE)[['elapsed']])"
  as.double(system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(code)), stdout = TRUE))
}

run <- function(cases) {
  seconds <- replicate(sized(5L, 1L), seconds_to_load())
  print_target("Loading", stats::median(seconds), at_most = 0.3, unit = " s")
}
