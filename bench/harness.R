# What every task shares: timing, the Python peers, and Markdown.
#
# A task is a file in tasks/ that defines `title`, `cases` (text; the command line can pick some)
# and `run(cases)`, which prints tables and targets. tasks/lloyd.R is the pattern.

bench_threads <- 2L

# `full`, or `small` under --smoke.
sized <- function(full, small = min(full, 2000L)) {
  if (smoke) small else full
}

# Timing ------------------------------------------------------------------------------------------

stopwatch <- function(run) {
  began <- Sys.time()
  value <- run()
  list(seconds = as.double(Sys.time() - began, units = "secs"), value = value)
}

# The least `seconds` of `run()`, and its `value`. As in peers.py, there are three runs unless they
# pass four seconds in all. Each starts from the same seed.
timed <- function(run, runs = 3L, seed = 1L) {
  times <- NULL
  while (length(times) < runs && sum(times) < 4) {
    gc()
    set.seed(seed)
    result <- stopwatch(run)
    times <- c(times, result$seconds)
  }
  list(seconds = min(times), value = result$value)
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

# Peers -------------------------------------------------------------------------------------------

setting <- function(name) {
  value <- Sys.getenv(name)
  if (value == "") stop("set ", name, " as bench/README.md describes", call. = FALSE)
  value
}

# The layout that peers.py reads: two int32 dimensions, then doubles by column.
write_matrix <- function(x, path) {
  connection <- file(path, "wb")
  on.exit(close(connection))
  writeBin(dim(x), connection, endian = "little")
  writeBin(as.double(x), connection, endian = "little")
}

# Runs a Python `script` of bench/ as `script X START ...` on `work$x` and `work$start`. Returns its
# lines as a data frame of `peer`, `seconds`, `sse` and `iterations`, the fastest first.
python_peers <- function(work, ..., script = "peers.py") {
  files <- tempfile(c("x", "start"))
  on.exit(unlink(files))
  write_matrix(work$x, files[1L])
  write_matrix(work$start, files[2L])
  python <- file.path(setting("SWIFTMEANS_PEERS"), "bin", "python")
  arguments <- shQuote(c(file.path(bench_folder, script), files, ...))
  # R's library path would put the system's libraries ahead of the environment's own.
  lines <- system2(python, arguments, stdout = TRUE, env = "LD_LIBRARY_PATH=")
  if (!is.null(attr(lines, "status"))) stop(script, " failed", call. = FALSE)
  peers <- utils::read.table(text = lines, col.names = c("peer", "seconds", "sse", "iterations"))
  peers[order(peers$seconds), ]
}

# Markdown ----------------------------------------------------------------------------------------

verdicts <- new.env()

# "met" or "missed", counted for the last line of the run.
verdict <- function(met) {
  met <- met & !is.na(met)
  verdicts$met <- c(verdicts$met, met)
  ifelse(met, "met", "**missed**")
}

figure <- function(values, digits = 3L) {
  vapply(values, \(value) format(signif(value, digits), digits = digits, big.mark = ","), "")
}

shape <- function(work) {
  paste0(formatC(nrow(work$x), format = "d", big.mark = ","), " x ", ncol(work$x), ", ", work$k)
}

# One row of a table, or several. Names are kept as written.
table_row <- function(...) {
  data.frame(..., check.names = FALSE)
}

# The rows that `measure(case)` returns.
measure_each <- function(cases, measure) {
  do.call(rbind, lapply(cases, measure))
}

# Doubles get three digits; pass `figure(value, digits)` for more.
print_table <- function(table) {
  cells <- lapply(table, \(column) if (is.double(column)) figure(column) else column)
  body <- do.call(paste, c(unname(cells), sep = " | "))
  header <- vapply(list(names(table), rep("---", ncol(table))), paste, "", collapse = " | ")
  cat("\n", paste0("| ", c(header, body), " |\n"), sep = "")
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
    swiftmeans = format(utils::packageVersion("swiftmeans"))
  ))
}
