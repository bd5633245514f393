title <- "Peak extra memory of one fit, in MB"
cases <- workload_names

# Runs in a new process, whose peak so far is the workload itself.
peak_growth <- function(file, algorithm, threads) {
  status <- function(field) {
    line <- grep(paste0("^", field), readLines("/proc/self/status"), value = TRUE)
    1024 * as.double(gsub("[^0-9]", "", line))
  }
  fit <- function(x, k) {
    iter_max <- if (algorithm == "auto") 10000L else 5L
    suppressWarnings(swiftmeans::swiftmeans(x, k, iter_max, 1L, algorithm, threads = threads))
  }
  # Loading the code, and that of the warning, is no part of a fit.
  fit(datasets::quakes, 20L)
  work <- readRDS(file)
  before <- status("VmRSS")
  set.seed(1)
  fit(work$x, work$k)
  status("VmHWM") - before
}

measure <- function(name) {
  work <- workload(name)
  peak <- \(algorithm) callr::r(peak_growth, list(workload_file(name), algorithm, bench_threads))
  peaks <- vapply(c("Lloyd", "MacQueen", "Hartigan-Wong", "auto"), peak, numeric(1L)) / 2^20
  input <- 8 * length(work$x) / 2^20
  rows <- 64 * nrow(work$x) / 2^20
  # A table of bounds has at most one float for each row and centre.
  allowed <- input + rows + min(512, 4 * nrow(work$x) * work$k / 2^20)
  table_row(
    Workload = name, `n x d, k` = shape(work), Input = input, as.list(peaks),
    `Input + 64 bytes a row` = input + rows, `With bounds` = allowed,
    `Within that` = verdict(max(peaks) <= allowed)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
