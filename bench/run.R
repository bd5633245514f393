# Runs the benchmarks, with the peers in the same run, and prints Markdown. See bench/README.md.
#
#   Rscript bench/run.R [--smoke] [task[:case,...] ...]
#
# source("bench/run.R"), from the repository's root, runs nothing and defines what tasks share.
sourced <- sys.nframe() > 0L
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
bench_folder <- normalizePath(if (sourced) "bench" else dirname(script))
arguments <- commandArgs(trailingOnly = TRUE)
smoke <- "--smoke" %in% arguments

# Lets processx and parallel both have children.
Sys.setenv(PROCESSX_NOTIFY_OLD_SIGCHLD = "true")
library(swiftmeans)
for (file in setdiff(list.files(bench_folder, "[.]R$"), "run.R")) {
  source(file.path(bench_folder, file))
}
options(swiftmeans.threads = bench_threads, warn = 1L)

run_task <- function(request) {
  on.exit(stop_python())
  parts <- strsplit(request, "[:,]")[[1L]]
  task <- new.env()
  sys.source(file.path(bench_folder, "tasks", paste0(parts[1L], ".R")), task)
  cat("\n## ", task$title, "\n\n`Rscript bench/run.R ", request, "`\n", sep = "")
  cases <- if (smoke) utils::head(task$cases, 2L) else task$cases
  set.seed(1)
  task$run(if (length(parts) > 1L) parts[-1L] else cases)
}

# One broken task must not cost the others their figures.
succeeds <- function(request) {
  !inherits(try(run_task(request)), "try-error")
}

run_tasks <- function(requests) {
  tasks <- sub("[.]R$", "", list.files(file.path(bench_folder, "tasks"), "[.]R$"))
  if (length(requests) == 0L) requests <- tasks
  unknown <- setdiff(sub(":.*", "", requests), tasks)
  if (length(unknown) > 0L) {
    stop("unknown task: ", toString(unknown), ". The tasks are ", toString(tasks), call. = FALSE)
  }
  print_hardware()
  if (smoke) cat("\nA smoke test on shrunken data: the figures mean nothing.\n")
  failed <- c(requests[!vapply(requests, succeeds, logical(1L))], verdicts$failed)
  cat("\nTargets: ", sum(verdicts$met), " met, ", sum(!verdicts$met), " missed.\n", sep = "")
  if (length(failed) > 0L) stop("failed to run: ", toString(failed), call. = FALSE)
}

if (!sourced) run_tasks(setdiff(arguments, "--smoke"))
