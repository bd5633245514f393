title <- "Peak extra memory of one fit, in MB"
cases <- workload_names

# Runs in the memory session.
peak_of_fit <- function(file, algorithm) {
  iter_max <- if (algorithm == "auto") 10000L else 5L
  fit <- \(x, k) suppressWarnings(swiftmeans(x, k, iter_max, 1L, algorithm))
  # Loading and compiling the code is no part of a fit.
  replicate(3L, peak_growth(\() fit(datasets::quakes, 20L)))
  work <- readRDS(file)
  peak_growth(\() fit(work$x, work$k))
}

measure <- function(name, session) {
  work <- workload(name)
  peak <- \(algorithm) session$run(peak_of_fit, list(workload_file(name), algorithm))
  peaks <- vapply(c("Lloyd", "MacQueen", "Hartigan-Wong", "auto"), peak, numeric(1L))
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
  session <- memory_session()
  on.exit(session$close())
  print_table(measure_each(cases, \(name) measure(name, session)))
}
