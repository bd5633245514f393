title <- "Every function with its defaults, on fresh data, against the fastest peer with its own"
calls <- every_call()
# The twins from given centres have no peers, and are there for `scaling`.
cases <- grep("/given", names(calls), value = TRUE, invert = TRUE)

shapes <- utils::read.table(header = TRUE, row.names = 1L, text = "
  name   n       d    k   kind
  small  200     4    3   separated
  tall   500000  4    8   overlapping
  wide   20000   200  10  embedding
  many   50000   16   64  heavy
")

shape_workload <- function(name) {
  spec <- shapes[name, ]
  seed_case(paste("functions", name))
  small <- \(full, most) sized(full, min(full, most))
  draw_workload(spec$kind, small(spec$n, 300L), small(spec$d, 8L), small(spec$k, 6L))
}

time_ours <- function(entry, scope) {
  timed_briefly(runner(entry, scope), 0.1)$seconds
}

# Times a 25th of the rows, a fifth and then all, but stops where the next would take a second.
climb <- function(entry, work) {
  shares <- if ("draws" %in% entry$traits) 1 else c(25, 5, 1)
  growth <- if ("quadratic" %in% entry$traits) 25 else 5
  fewest <- min(nrow(work$x), max(200L, 15L * work$k))
  for (n in unique(pmax(nrow(work$x) %/% shares, fewest))) {
    part <- first_rows(work, n)
    scope <- call_scope(entry, part)
    seconds <- stopwatch(runner(entry, scope))$seconds
    if (growth * seconds > 1) break
  }
  list(work = part, scope = scope, seconds = seconds)
}

# A peer in R runs in a child, which is stopped after `limit` seconds. Returns NA if the peer fails.
time_r_peer <- function(call, entry, scope, limit) {
  for (package in peer_packages(call)) suppressMessages(loadNamespace(package))
  run <- runner(entry, scope, call)
  child <- parallel::mcparallel(timed_briefly(run, 0.1)$seconds, silent = TRUE)
  seconds <- parallel::mccollect(child, wait = FALSE, timeout = limit + 0.2)[[1L]]
  if (is.null(seconds)) {
    tools::pskill(child$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(child))
  }
  data.frame(
    peer = peer_packages(call)[1L], stopped = is.null(seconds),
    seconds = if (is.numeric(seconds)) seconds else if (is.null(seconds)) limit else NA
  )
}

peer_packages <- function(call) {
  names <- all.names(call)
  names[which(names == "::") + 1L]
}

fastest_peer <- function(entry, ours) {
  limit <- sized(min(max(10 * ours$seconds, 0.2), 2), 10)
  peers <- lapply(entry$peers, time_r_peer, entry, ours$scope, limit)
  if (!is.null(entry$python)) {
    work <- c(ours$work, if (identical(entry$python, "centroid")) list(labels = ours$scope$labels))
    settings <- list(convert = TRUE, race = TRUE, runs = sized(25L, 1L), budget = 0.1)
    python <- do.call(python_peers, c(list(work), entry$python, settings))
    peers <- c(peers, list(cbind(python[1L, c("peer", "seconds")], stopped = FALSE)))
  }
  peers <- do.call(rbind, c(peers, list(data.frame(peer = "", seconds = NA, stopped = FALSE))))
  peers[order(peers$seconds, peers$stopped)[1L], ]
}

measure <- function(case, works) {
  entry <- calls[[case]]
  uses_table <- any(c("x", "column") %in% all.vars(entry$call))
  # Plots draw a bounded sample, and what takes no table cannot tell the large shapes apart.
  if ("draws" %in% entry$traits || !uses_table) works <- works[c("small", "tall")]
  do.call(rbind, lapply(names(works), function(name) {
    ours <- climb(entry, works[[name]])
    # A first call may load code.
    if (ours$seconds < 0.3 || name == "small") {
      ours$seconds <- min(ours$seconds, time_ours(entry, ours$scope))
    }
    frame <- if (uses_table) time_ours(entry, call_scope(entry, ours$work, TRUE)) else NA_real_
    peer <- fastest_peer(entry, ours)
    table_row(
      Case = case, Shape = name, `n x d, k` = shape(ours$work), Seconds = ours$seconds,
      `With a data frame` = frame, Ratio = as.double(peer$seconds / ours$seconds),
      Peer = paste0(peer$peer, if (peer$stopped) " (stopped)", if (failed(peer)) " (fails)"),
      `Its seconds` = as.double(peer$seconds)
    )
  }))
}

failed <- function(peer) {
  peer$peer != "" && is.na(peer$seconds)
}

run <- function(cases) {
  works <- sapply(rownames(shapes), shape_workload, simplify = FALSE)
  table <- measure_each(known_cases(cases, calls), \(case) measure(case, works))
  print_table(table[order(table$Ratio, -table$Seconds), ])
  cat("\nThe ratio to a stopped peer is a lower bound.\n")
  cat("Other tasks time ", toString(covered_elsewhere), ".\n", sep = "")
}
