# The Python peers. One process of peers.py serves a whole task.

python <- new.env()

python_process <- function() {
  if (is.null(python$process) || !python$process$is_alive()) {
    python$process <- processx::process$new(
      file.path(setting("SWIFTMEANS_PEERS"), "bin", "python"), file.path(bench_folder, "peers.py"),
      stdin = "|", stdout = "|", stderr = "",
      # R's library path would put the system's libraries ahead of the environment's own.
      env = replace(c(Sys.getenv()), "LD_LIBRARY_PATH", "")
    )
  }
  python$process
}

stop_python <- function() {
  if (!is.null(python$process)) python$process$kill()
  python$process <- NULL
}

ask_python <- function(request) {
  process <- python_process()
  process$write_input(paste0(jsonlite::toJSON(request, auto_unbox = TRUE), "\n"))
  lines <- character()
  while (!"" %in% lines) {
    if (!process$is_incomplete_output()) {
      stop_python()
      stop("peers.py failed", call. = FALSE)
    }
    process$poll_io(-1L)
    lines <- c(lines, process$read_output_lines())
  }
  lines
}

# The layout that peers.py reads: the int32 counts of rows, columns and stored cells, then
# compressed rows; or, with -1 for the cells, doubles by column.
write_matrix <- function(x, path) {
  connection <- file(path, "wb")
  on.exit(close(connection))
  parts <- if (inherits(x, "dgCMatrix")) {
    rows <- Matrix::t(x)
    list(length(rows@x), rows@p, rows@i, rows@x)
  } else {
    list(-1L, as.double(x))
  }
  for (part in c(list(NROW(x), NCOL(x)), parts)) writeBin(part, connection, endian = "little")
}

# Runs a `task` of peers.py on `work`; `...` sets other fields of its Job. Returns a data frame of
# `peer`, `seconds`, `sse` and `iterations`, the fastest first.
python_peers <- function(work, task, peers = character(), ...) {
  data <- Filter(length, work[intersect(c("x", "start", "weights", "labels"), names(work))])
  files <- sapply(names(data), tempfile, simplify = FALSE)
  on.exit(unlink(files))
  Map(write_matrix, data, files)
  threads <- work$threads %||% bench_threads
  lines <- ask_python(list(task = task, files = files, threads = threads, peers = I(peers), ...))
  peers <- utils::read.table(text = lines, col.names = c("peer", "seconds", "sse", "iterations"))
  peers[order(peers$seconds), ]
}
