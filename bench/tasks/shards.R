title <- "Shards: Lloyd on blobs in 8 parts, on one and on two one-thread workers"
cases <- c("mirai", "PSOCK", "mirai-held", "PSOCK-held", "PSOCK-delayed")

# "PSOCK" has the socket option that ?shards advises, and "PSOCK-delayed" has R's default. Under
# "held" the workers have read the files before, which leaves the reader's own time out.
start_cluster <- function(kind, workers) {
  kind <- sub("-held", "", kind)
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = ":"))
  withr::local_options(socketOptions = if (kind == "PSOCK") "no-delay")
  switch(kind,
    mirai = mirai::make_cluster(workers),
    PSOCK = parallelly::makeClusterPSOCK(workers),
    parallel::makeCluster(workers)
  )
}

write_parts <- function(x) {
  paths <- tempfile(rep("part", 8L))
  rows <- parallel::splitIndices(nrow(x), 8L)
  Map(\(path, part) saveRDS(x[part, ], path, compress = FALSE), paths, rows)
  paths
}

read_once <- function(path) {
  if (!exists(path, globalenv())) assign(path, readRDS(path), globalenv())
  get(path, globalenv())
}
environment(read_once) <- globalenv()

# The whole call on a cluster of each of the `sizes`. They take
# turns, so that a slow spell falls on all of them.
on_workers <- function(kind, sizes, paths, fit, turns = 1L) {
  clusters <- lapply(sizes, start_cluster, kind = kind)
  on.exit(lapply(clusters, parallel::stopCluster))
  lapply(clusters, parallel::clusterCall, library, "swiftmeans", character.only = TRUE)
  read <- if (endsWith(kind, "held")) read_once else readRDS
  once <- \(cluster) timed(\() suppressMessages(fit(shards(cluster, read, paths))), 1L)
  quicker <- \(a, b) if (a$seconds <= b$seconds) a else b
  Reduce(\(a, b) Map(quicker, a, b), lapply(seq_len(turns), \(turn) lapply(clusters, once)))
}

# What one worker is sent and sends back in an iteration.
bytes_per_iteration <- function(kind, x, fit) {
  paths <- write_parts(x)
  on.exit(unlink(paths))
  exchange <- swiftmeans:::exchange
  on.exit(utils::assignInNamespace("exchange", exchange, "swiftmeans"), add = TRUE)
  bytes <- NULL
  counting <- function(pool, message) {
    replies <- exchange(pool, message)
    sent <- list(swiftmeans:::relay, message, replies)
    if (message$step == "assign") bytes <<- max(bytes, length(serialize(sent, NULL)))
    replies
  }
  utils::assignInNamespace("exchange", counting, "swiftmeans")
  on_workers(kind, 1L, paths, fit)
  bytes
}

run <- function(cases) {
  cat("\nUnder \"held\" the rows are already on the workers;")
  cat(" otherwise they read them from files.\n")
  work <- workload("blobs")
  paths <- write_parts(work$x)
  on.exit(unlink(paths))
  lloyd <- \(x) suppressWarnings(swiftmeans(x, work$start, 50L, algorithm = "Lloyd", threads = 1L))
  whole <- timed(\() lloyd(work$x))
  print_table(measure_each(cases, function(kind) {
    turns <- if (kind == "PSOCK-delayed") 1L else sized(9L, 1L)
    runs <- on_workers(kind, 1:2, paths, lloyd, turns)
    ratio <- runs[[1L]]$seconds / runs[[2L]]$seconds
    same <- vapply(runs, \(run) identical(run$value$cluster, whole$value$cluster), NA)
    table_row(
      Cluster = kind, `n x d, k` = shape(work), Iterations = min(whole$value$iter, 50L),
      `In memory, seconds` = whole$seconds, `One worker` = runs[[1L]]$seconds,
      `Two workers` = runs[[2L]]$seconds, Ratio = ratio, `Same labels` = verdict(all(same)),
      `At least 1.6x` = if (kind == "PSOCK-delayed") "" else verdict(ratio >= 1.6)
    )
  }))

  rows <- nrow(work$x) %/% c(10L, 1L)
  bytes <- vapply(rows, \(n) bytes_per_iteration(cases[1L], work$x[seq_len(n), ], lloyd), 0L)
  print_table(table_row(Rows = rows, `Bytes per worker and iteration` = bytes))
  print_target("Growth of traffic", bytes[2L] / bytes[1L], at_most = 1.01, unit = "x")

  default <- \(x) swiftmeans(x, work$k, threads = 1L)
  spread <- on_workers(cases[1L], 2L, paths, default, 3L)[[1L]]
  least <- timed(\() default(work$x), runs = 1L)$value$tot.withinss
  excess <- 100 * (spread$value$tot.withinss / least - 1)
  cat("\nThe default on two workers:", figure(spread$seconds), "seconds,", spread$value$passes)
  cat(" passes.\n")
  print_target("Its excess SSE over the default in memory", excess, at_most = 0.5, unit = "%")
}
