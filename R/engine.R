# The settings that every call into C++ takes. A progress bar closes when `env` exits.
new_engine <- function(threads, call, env = parent.frame()) {
  simd <- Sys.getenv("SWIFTMEANS_SIMD")
  if (nzchar(simd)) {
    simd <- check_choice(simd, c("baseline", "avx2", "avx512"), "SWIFTMEANS_SIMD", call)
  }
  threads <- if (is.null(threads)) default_threads(call) else check_count(threads, "threads", call)
  list(threads = min(threads, 256L), simd = simd, progress = new_progress(env))
}

machine <- new.env(parent = emptyenv())

default_threads <- function(call) {
  option <- getOption("swiftmeans.threads")
  if (!is.null(option)) {
    return(check_count(option, "swiftmeans.threads", call))
  }
  # A forked child inherits the cache, so it is kept by process.
  if (!identical(machine$pid, Sys.getpid())) {
    machine$cores <- if (parallelly::isForkedChild()) 1L else unname(parallelly::availableCores())
    machine$pid <- Sys.getpid()
  }
  limit <- strtoi(Sys.getenv("OMP_THREAD_LIMIT"), 10L)
  max(1L, min(machine$cores, limit, na.rm = TRUE))
}

# The engine first calls this after a tenth of a second, so a quick fit never touches cli, which
# itself waits two seconds before it draws.
new_progress <- function(env) {
  force(env)
  bar <- NULL
  function(passes) {
    if (!rlang::is_interactive()) {
      return()
    }
    if (is.null(bar)) {
      format <- "{cli::pb_spin} Clustering: {cli::pb_current} passes in {cli::pb_elapsed}"
      bar <<- cli::cli_progress_bar(format = format, current = FALSE, .envir = env)
    }
    cli::cli_progress_update(id = bar, set = passes, .envir = env)
  }
}

# What seeds the engine's random streams.
draw_seed <- function() {
  stats::runif(2L)
}
