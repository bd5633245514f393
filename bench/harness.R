# What every task shares: settings, timing, memory and Markdown.
#
# A task is a file in tasks/ that defines `title`, `cases` (text; the command line can pick some)
# and `run(cases)`, which prints tables and targets. tasks/lloyd.R is the pattern.

bench_threads <- 2L
`%||%` <- rlang::`%||%`

# `full`, or `small` under --smoke.
sized <- function(full, small = min(full, 2000L)) {
  if (smoke) small else full
}

setting <- function(name) {
  value <- Sys.getenv(name)
  if (value == "") stop("set ", name, " as bench/README.md describes", call. = FALSE)
  value
}

base_seed <- function() {
  as.integer(Sys.getenv("SWIFTMEANS_SEED", "1"))
}

# Gives a case a stream of its own, so that its data do not depend on which other cases run.
seed_case <- function(name) {
  set.seed(Reduce(\(hash, code) (257 * hash + code) %% (2^31 - 1), utf8ToInt(name), base_seed()))
}

# Timing ------------------------------------------------------------------------------------------

stopwatch <- function(run) {
  began <- Sys.time()
  value <- run()
  list(seconds = as.double(Sys.time() - began, units = "secs"), value = value)
}

# The least `seconds` of `run()`, and its `value`. As in peers.py, there are three runs unless they
# pass `budget` seconds in all. Each starts from the same seed.
timed <- function(run, runs = 3L, seed = 1L, budget = 4, collect = TRUE) {
  times <- NULL
  # A first run can wait for fresh memory.
  while (length(times) < runs && sum(times) < max(budget, if (length(times) == 1L) 2.5)) {
    if (collect) gc()
    set.seed(seed)
    result <- stopwatch(run)
    times <- c(times, result$seconds)
  }
  list(seconds = min(times), value = result$value)
}

# For tasks with many cases: a quick call runs often, a slow one seldom, and none waits for gc().
timed_briefly <- function(run, budget) {
  timed(run, sized(25L, 1L), budget = budget, collect = FALSE)
}

# Seconds per call, for calls too quick to time singly: the median over batches, which the
# functions in `...` take in turn so that a slow spell falls on all of them.
per_call <- function(..., calls = sized(500L, 5L), batches = 15L) {
  batch <- function(run) stopwatch(\() for (call in seq_len(calls)) run())$seconds / calls
  times <- lapply(seq_len(batches), \(number) vapply(list(...), batch, numeric(1L)))
  apply(do.call(rbind, times), 2L, stats::median)
}

geometric_mean <- function(values) {
  exp(mean(log(values)))
}

# Memory ------------------------------------------------------------------------------------------

# How far `run()` raises this process's resident memory at its peak, in MB.
peak_growth <- function(run) {
  status <- function(field) {
    line <- grep(paste0("^", field), readLines("/proc/self/status"), value = TRUE)
    as.double(gsub("[^0-9]", "", line)) / 1024
  }
  gc()
  get("trim_heap", globalenv())()
  # This resets the peak.
  cat("5", file = "/proc/self/clear_refs")
  before <- status("VmRSS")
  set.seed(1)
  run()
  status("VmHWM") - before
}

# A new process that has sourced run.R, for peak_growth(). It returns freed memory to the system at
# once, since a call that reused it would seem to need none.
memory_session <- function() {
  env <- c(callr::rcmd_safe_env(), MALLOC_MMAP_THRESHOLD_ = "65536")
  session <- callr::r_session$new(callr::r_session_options(env = env), wait_timeout = 30000)
  session$run(args = list(dirname(bench_folder), smoke), function(root, smoke) {
    setwd(root)
    source("bench/run.R")
    assign("smoke", smoke, globalenv())
    code <- "void trim_heap() { malloc_trim(0); }"
    Rcpp::cppFunction(code, includes = "#include <malloc.h>", env = globalenv())
    NULL
  })
  session
}

# Markdown ----------------------------------------------------------------------------------------

verdicts <- list2env(list(met = logical(), failed = character()))

# "met" or "missed", counted for the last line of the run.
verdict <- function(met) {
  met <- met & !is.na(met)
  verdicts$met <- c(verdicts$met, met)
  ifelse(met, "met", "**missed**")
}

figure <- function(values, digits = 3L) {
  rounded <- \(value) format(signif(value, digits), digits = digits, big.mark = ",")
  replace(vapply(values, rounded, ""), is.na(values), "")
}

shape <- function(work) {
  shape_text(c(dim(work$x), work$k))
}

shape_text <- function(counts) {
  counts <- formatC(counts, format = "d", big.mark = ",")
  paste0(counts[1L], " x ", counts[2L], ", ", counts[3L])
}

# One row of a table, or several. Names are kept as written.
table_row <- function(...) {
  data.frame(..., check.names = FALSE)
}

# The rows that `measure(case)` returns. They also go to stderr as they come. A case that breaks
# is left out, and fails the run at its end.
measure_each <- function(cases, measure) {
  headed <- FALSE
  do.call(rbind, lapply(cases, function(case) {
    rows <- try(measure(case))
    if (inherits(rows, "try-error")) {
      verdicts$failed <- c(verdicts$failed, toString(case))
      return(NULL)
    }
    lines <- if (!is.null(rows)) table_lines(rows)
    for (line in if (headed) lines[-(1:2)] else lines[-2L]) message("  ", line)
    headed <<- headed || !is.null(rows)
    rows
  }))
}

# Doubles get three digits; pass `figure(value, digits)` for more.
table_lines <- function(table) {
  cells <- lapply(table, \(column) if (is.double(column)) figure(column) else column)
  body <- do.call(paste, c(unname(cells), sep = " | "))
  header <- vapply(list(names(table), rep("---", ncol(table))), paste, "", collapse = " | ")
  paste0("| ", c(header, body), " |")
}

print_table <- function(table) {
  cat("\n", paste0(table_lines(table), "\n"), sep = "")
}

# One target on its own line, with either bound.
print_target <- function(what, value, at_least = NULL, at_most = NULL, unit = "") {
  met <- if (is.null(at_most)) value >= at_least else value <= at_most
  bound <- if (is.null(at_most)) paste("at least", at_least) else paste("at most", at_most)
  cat("\n", what, ": ", figure(value), unit, " (target ", bound, unit, "): ", sep = "")
  cat(verdict(met), ".\n", sep = "")
}

print_hardware <- function() {
  cpu <- grep("^model name", readLines("/proc/cpuinfo"), value = TRUE)
  sets <- swiftmeans:::cpp_instruction_sets()
  cap <- Sys.getenv("SWIFTMEANS_SIMD")
  cat("# Benchmarks\n")
  print_table(table_row(
    Processor = sub(".*: ", "", cpu[1L]), Cores = length(cpu), Threads = bench_threads,
    Instructions = if (cap %in% sets) cap else sets[length(sets)], R = format(getRversion()),
    swiftmeans = format(utils::packageVersion("swiftmeans")), Seed = base_seed()
  ))
}
