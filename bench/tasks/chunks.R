title <- "Chunks: the sum of squares beside the default in memory, and 4 GB within 1 GB"
cases <- c("4GB", "rare", setdiff(workload_names, "fashion256"))

# Twenty common clusters, and five far ones of 20 rows each.
rare_clusters <- function() {
  far <- gaussian_blobs(100L, 10L, 5L, 300)
  list(x = rbind(gaussian_blobs(sized(1e6), 10L, 20L, 3), far), k = 25L)
}

# Blocks of these `sizes`, in turn.
chunks_of <- function(x, sizes) {
  ends <- c(0, pmin(cumsum(rep_len(as.double(sizes), nrow(x))), nrow(x)))
  row_chunks(\(i) if (ends[i] < nrow(x)) x[(ends[i] + 1):ends[i + 1L], , drop = FALSE])
}

measure_quality <- function(name) {
  work <- if (name == "rare") rare_clusters() else workload(name)
  set.seed(1)
  whole <- swiftmeans(work$x, work$k)
  sorted <- work$x[order(whole$cluster), ]
  n <- nrow(sorted)
  sources <- list(
    `20 blocks` = chunks_of(work$x, ceiling(n / 20)),
    `sorted by cluster` = chunks_of(sorted, ceiling(n / 20)),
    `sorted, 500 rows each` = chunks_of(sorted, 500L),
    `sorted, unequal` = chunks_of(sorted, ceiling(n * c(1e-6, 0.7, 1e-4, 0.02)))
  )
  fits <- lapply(sources, \(source) timed(\() swiftmeans(source, work$k), runs = 1L))
  excess <- vapply(fits, \(fit) 100 * (fit$value$tot.withinss / whole$tot.withinss - 1), 0)
  table_row(
    Workload = name, `n x d, k` = shape(work), Blocks = names(sources),
    Seconds = vapply(fits, `[[`, 0, "seconds"), Passes = vapply(fits, \(fit) fit$value$passes, 0L),
    `Excess SSE, %` = round(excess, 3L), `Within 0.5%` = verdict(excess <= 0.5)
  )
}

# Overlapping clusters, one after another, in blocks of 100,000 rows by 50 columns. Returns the sum
# of squares about the true centres.
write_blocks <- function(path, blocks, rows, k) {
  connection <- file(path, "wb")
  on.exit(close(connection))
  centers <- matrix(stats::rnorm(k * 50L), k)
  squares <- 0
  for (block in seq_len(blocks)) {
    cluster <- ceiling(((block - 1) * rows + seq_len(rows)) * k / (blocks * rows))
    noise <- stats::rnorm(rows * 50L)
    writeBin(noise + as.vector(centers[cluster, ]), connection)
    squares <- squares + sum(noise^2)
  }
  squares
}

# Runs in a new process.
fit_file <- function(path, rows, k, threads) {
  connection <- file(path, "rb")
  source <- swiftmeans::row_chunks(function(i) {
    if (i == 1L) seek(connection, 0)
    block <- readBin(connection, "double", rows * 50L)
    if (length(block) > 0L) `dim<-`(block, c(rows, 50L))
  })
  set.seed(1)
  seconds <- system.time(fit <- swiftmeans::swiftmeans(source, k, threads = threads))[["elapsed"]]
  megabytes <- function(field) {
    line <- grep(paste0("^", field), readLines("/proc/self/status"), value = TRUE)
    1024 * as.double(gsub("[^0-9]", "", line)) / 1e6
  }
  list(
    seconds = seconds, passes = fit$passes, squares = fit$tot.withinss,
    resident = megabytes("VmHWM"), mapped = megabytes("VmPeak"),
    enforced = inherits(try(raw(1e9), silent = TRUE), "try-error")
  )
}

# prlimit caps the address space of the process, so the kernel refuses any allocation beyond it.
under_limit <- function(bytes, run, arguments) {
  files <- tempfile(c("job", "result"))
  on.exit(unlink(files))
  environment(run) <- globalenv()
  saveRDS(c(run, arguments), files[1L])
  code <- "files <- commandArgs(TRUE); saveRDS(eval(as.call(readRDS(files[1]))), files[2])"
  command <- c(sprintf("--as=%.0f", bytes), file.path(R.home("bin"), "Rscript"), "-e", code, files)
  libraries <- paste0("R_LIBS=", shQuote(paste(.libPaths(), collapse = ":")))
  # OpenBLAS, which is not used, would reserve address space for each core.
  status <- system2("prlimit", shQuote(command), env = c(libraries, "OPENBLAS_NUM_THREADS=1"))
  if (status != 0L) stop("the fit failed under the limit", call. = FALSE)
  readRDS(files[2L])
}

measure_large <- function(blocks = sized(100L, 3L), rows = sized(100000L), k = 30L) {
  path <- tempfile("rows")
  on.exit(unlink(path))
  truth <- write_blocks(path, blocks, rows, k)
  found <- under_limit(1e9, fit_file, list(path, rows, k, bench_threads))
  cat("\nThe file is sorted by cluster. The fit runs in a process whose address space is capped at")
  cat(" 1 GB by `prlimit --as`, and which then checks that it cannot allocate 1 GB.\n")
  print_table(table_row(
    `File, GB` = file.size(path) / 1e9, `n x d, k` = sprintf("%d x 50, %d", blocks * rows, k),
    Seconds = found$seconds, `Peak resident, MB` = found$resident,
    `Peak address space, MB` = found$mapped,
    `SSE over that of the true centres` = figure(found$squares / truth, 6L),
    `Limit in force` = verdict(found$enforced)
  ))
  print_target("Passes", found$passes, at_most = 10)
}

run <- function(cases) {
  if ("4GB" %in% cases) measure_large()
  if (any(cases != "4GB")) print_table(measure_each(setdiff(cases, "4GB"), measure_quality))
}
