title <- "Ten times the rows, and two threads against one"
calls <- Filter(\(entry) !any(c("quadratic", "constant") %in% entry$traits), every_call())
cases <- names(calls)

# Memory comes in huge pages, so less than one cannot be told from one.
least_megabytes <- 2

seconds_per_step <- function(entry, scope, threads = bench_threads) {
  previous <- options(swiftmeans.threads = threads)
  on.exit(options(previous))
  run <- timed_briefly(runner(entry, scope), 0.25)
  run$seconds / if ("iterates" %in% entry$traits) min(run$value$iter, 10L) else 1
}

# Runs in the memory session.
peaks_of_call <- function(entry) {
  if (!exists("works")) assign("works", new.env(), globalenv())
  runs <- lapply(scaling_scopes(entry, get("works")), \(scope) runner(entry, scope))
  # A first call may load code.
  peak_growth(runs$small)
  vapply(runs, peak_growth, numeric(1L))
}

measure <- function(case, works, session) {
  entry <- calls[[case]]
  scopes <- scaling_scopes(entry, works)
  # A first call may load code.
  runner(entry, scopes$small)()
  seconds <- vapply(scopes, \(scope) seconds_per_step(entry, scope), numeric(1L))
  threaded <- !"serial" %in% entry$traits
  gain <- if (threaded) seconds_per_step(entry, scopes$large, 1L) / seconds[["large"]] else NA_real_
  peaks <- pmax(session$run(peaks_of_call, list(entry)), least_megabytes)
  growth <- c(time = seconds[[2L]] / seconds[[1L]], memory = peaks[[2L]] / peaks[[1L]])
  # A search runs an unknown number of iterations, so its twin from given centres answers for it.
  judged <- if (paste0(case, "/given") %in% names(calls)) "memory" else c("time", "memory")
  # Amdahl's law.
  serial <- min(max(bench_threads / gain - 1, 0) / (bench_threads - 1), 1)
  table_row(
    Case = case, `10 n x d, k` = shape(scopes$large),
    Per = if ("iterates" %in% entry$traits) "iteration" else "call",
    Seconds = seconds[["large"]], `Time, x` = growth[["time"]], MB = peaks[["large"]],
    `Memory, x` = growth[["memory"]], `At most 12x` = verdict(all(growth[judged] <= 12)),
    `Two threads, x` = gain, `Serial, %` = 100 * serial,
    `At least 1.7x` = if (threaded) verdict(gain >= 1.7) else ""
  )
}

run <- function(cases) {
  works <- new.env()
  session <- memory_session()
  on.exit(session$close())
  table <- measure_each(known_cases(cases, calls), \(case) measure(case, works, session))
  print_table(table[order(table$`Two threads, x`, -table$`Time, x`), ])
}
