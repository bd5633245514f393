title <- "Seconds from Ctrl-C to the prompt: the worst of three moments in a fit"
cases <- c("blobs", "uniform", "fashion256")

# A child sends this process the signal of Ctrl-C, `delay` seconds into `run()`.
latency <- function(delay, run) {
  session <- Sys.getpid()
  child <- parallel::mcparallel({
    Sys.sleep(delay)
    sent <- Sys.time()
    tools::pskill(session, tools::SIGINT)
    sent
  })
  stopped <- tryCatch(repeat run(), interrupt = \(condition) Sys.time())
  as.double(stopped - parallel::mccollect(child)[[1L]], units = "secs")
}

measure <- function(name) {
  work <- workload(name)
  fit <- function(centers, ...) \() swiftmeans(work$x, centers, ...)
  runs <- list(
    Lloyd = fit(work$start, algorithm = "Lloyd"),
    MacQueen = fit(work$start, algorithm = "MacQueen"),
    `Hartigan-Wong` = fit(work$start, algorithm = "Hartigan-Wong"),
    `Default, effort 100` = fit(work$k, effort = 100),
    `100 starts` = fit(work$k, nstart = 100L),
    `One column` = \() swiftmeans(work$x[, ncol(work$x) %/% 2L], 100L)
  )
  delays <- sized(c(0.05, 0.4, 1.5), 0.05)
  worst <- vapply(runs, \(run) max(vapply(delays, latency, numeric(1L), run)), numeric(1L))
  table_row(Workload = name, as.list(worst), `Within a second` = verdict(max(worst) <= 1))
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
