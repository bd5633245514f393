# Runs the entries of calls.R on a workload.

# The names that an entry's expressions use. Each is computed when first needed.
call_scope <- function(entry, work, as_frame = FALSE) {
  scope <- list2env(work[c("k", "start")], parent = globalenv())
  rlang::env_bind_lazy(scope,
    x = if (as_frame) scope$frame else work$x,
    n = nrow(work$x),
    frame = as.data.frame(work$x),
    few = utils::head(work$x, max(1000L, 10L * work$k)),
    column = if (as_frame) scope$frame[1L] else work$x[, 1L],
    pixels = stats::plogis(work$x[seq_len(scope$n %/% 10L * 10L), 1:3]),
    image = array(scope$pixels, c(scope$n %/% 10L, 10L, 3L)),
    plain_fit = swiftmeans(work$x, work$start, 10L, algorithm = "Lloyd"),
    fit = if (is.null(entry$model)) scope$plain_fit else eval(entry$model, scope),
    stats_fit = structure(unclass(scope$plain_fit)[1:9], class = "kmeans"),
    labels = scope$plain_fit$cluster,
    other_labels = sample.int(work$k, scope$n, replace = TRUE),
    roughly = \(model, ...) model(scope$few, work$start, ..., iter.max = 2L)
  )
  scope
}

# A function that evaluates one of an entry's expressions, whose inputs are by then computed.
runner <- function(entry, scope, call = entry$call) {
  quietly <- \(code) suppressMessages(suppressWarnings(code))
  quietly(mget(intersect(all.vars(call), names(scope)), scope))
  if (!"draws" %in% entry$traits) {
    return(\() quietly(eval(call, scope)))
  }
  function() {
    grDevices::png(file.path(tempdir(), "plot.png"), 7, 5, units = "in", res = 150)
    on.exit(grDevices::dev.off())
    quietly({
      plot <- eval(call, scope)
      if (inherits(plot, "ggplot")) print(plot)
    })
  }
}

first_rows <- function(work, n) {
  if (n < nrow(work$x)) work$x <- work$x[seq_len(n), , drop = FALSE]
  work
}

known_cases <- function(cases, calls) {
  if (!all(cases %in% names(calls))) stop("the cases are ", toString(names(calls)), call. = FALSE)
  cases
}

# The scopes of `scaling`: the first tenth of the rows, and all of them. Searches get separated
# data, on which their length depends little on the draw; descents get data that keep them going.
# The environment `works` keeps the data between cases.
scaling_scopes <- function(entry, works) {
  kind <- if ("iterates" %in% entry$traits) "overlapping" else "separated"
  if (is.null(works[[kind]])) {
    seed_case(paste("scaling", kind))
    works[[kind]] <- draw_workload(kind, sized(1e6), 16L, sized(10L, 3L))
  }
  n <- nrow(works[[kind]]$x) / if ("costly" %in% entry$traits) sized(5, 2) else 1
  lapply(c(small = n / 10, large = n), \(rows) call_scope(entry, first_rows(works[[kind]], rows)))
}
