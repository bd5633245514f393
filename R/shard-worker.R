# What runs on a worker. For each fit that it has joined, it holds the `numbers` of its parts, and
# `held`, which has for each of them first its block, then its input, and then its open part.
joined_fits <- new.env(parent = emptyenv())

worker_name <- function() {
  machine$worker <- machine$worker %||% paste(Sys.info()[["nodename"]], basename(tempdir()))
  paste(machine$worker, Sys.getpid())
}

serve_message <- function(message) {
  reply <- list(round = message$round, worker = worker_name())
  token <- message$token
  if (message$step == "greet") {
    return(c(reply, list(value = describe_worker())))
  }
  if (message$step == "leave") {
    leave_fit(token)
    return(reply)
  }
  if (message$step == "join" && reply$worker %in% message$args$owners) {
    joined_fits[[token]] <- joined_fits[[token]] %||% new.env(parent = emptyenv())
  }
  state <- joined_fits[[token]]
  if (is.null(state)) {
    return(reply)
  }
  if (!identical(state$reply$round, message$round)) {
    state$reply <- c(reply, with_outcome(take_step(state, message$step, message$args)))
  }
  state$reply
}

describe_worker <- function() {
  about <- Sys.info()
  list(
    host = about[["nodename"]], version = package_version_here(),
    delays = about[["sysname"]] == "Linux" && !"no-delay" %in% getOption("socketOptions")
  )
}

leave_fit <- function(token) {
  state <- joined_fits[[token]]
  if (isTRUE(state$open)) lapply(state$held, close_part)
  if (!is.null(state)) rm(list = token, envir = joined_fits)
}

# The `value` or the `error`, and any `warnings`. An interrupt that reaches the worker must be
# answered too, or the session would wait for ever.
with_outcome <- function(expression) {
  warnings <- list()
  note <- function(warning) {
    if (length(warnings) < 50L) warnings[[length(warnings) + 1L]] <<- portable_condition(warning)
    tryInvokeRestart("muffleWarning")
  }
  outcome <- tryCatch(
    list(value = withCallingHandlers(expression, warning = note)),
    error = \(error) list(error = portable_condition(as_worker_error(error))),
    interrupt = \(signal) list(error = as_worker_error(simpleError("It was interrupted.")))
  )
  c(outcome, list(warnings = warnings))
}

as_worker_error <- function(error) {
  if (inherits(error, "swiftmeans_error")) {
    return(error)
  }
  portable_condition(rlang::catch_cnd(fail("worker", "A worker failed.", NULL, parent = error)))
}

# Calls, backtraces and the fields of others' conditions can hold the data.
portable_condition <- function(condition) {
  if (!inherits(condition, c("swiftmeans_error", "swiftmeans_warning"))) {
    plain <- if (inherits(condition, "warning")) simpleWarning else simpleError
    return(plain(conditionMessage(condition)))
  }
  condition[c("call", "trace")] <- NULL
  if (!is.null(condition$parent)) condition$parent <- portable_condition(condition$parent)
  condition
}

take_step <- function(state, step, args) {
  # Started at once, the work would hold the core that is still to pass on the neighbours' messages.
  if (isTRUE(state$crowded)) Sys.sleep(1e-4)
  engine <- state$engine
  by_part <- \(visit) lapply(state$held, \(part) if (!is.null(part$pointer)) visit(part))
  switch(step,
    join = join_fit(state, args),
    load = load_parts(state, args$head),
    survey = survey_held(state, args$recipe),
    open = open_held(state, args$units),
    rows = by_part(\(part) new_piece(part$input)),
    cover = by_part(\(part) cpp_part_cover(part$pointer, args$candidates, engine)),
    draw = by_part(\(part) draw_from_part(part, args, engine)),
    recount = by_part(\(part) cpp_part_recount(part$pointer, args$k, engine)),
    labels = lapply(Filter(length, state$held), part_labels, args$centers, engine),
    predict = predict_own_parts(state, args$fit, args$options),
    add_results(step, lapply(state$held, run_job, step, args, engine))
  )
}

join_fit <- function(state, args) {
  state$numbers <- which(args$owners == worker_name())
  state$parts <- args$parts
  state$read <- args$read
  sharing <- args$sharing[[worker_name()]]
  state$crowded <- sharing > 1L
  threads <- args$threads %||% max(1L, default_threads(NULL) %/% sharing)
  state$engine <- new_engine(threads, NULL)
  state$engine$progress <- \(passes) NULL
  NULL
}

# Calls visit(place, number) for each of the worker's parts, so that an error names the part.
each_part <- function(state, visit) {
  Map(
    \(place, number) within_block(visit(place, number), "part", number, state$parts[[number]]),
    seq_along(state$numbers), state$numbers
  )
}

# NULL if it has no rows.
read_part <- function(state, number) {
  block <- read_block(state$read, state$parts[[number]])
  if (is.null(block)) fail("read", "{.fn read} must return rows, not {.code NULL}.", NULL)
  if (NROW(block) > 0L) block
}

# Returns the `head` of the first part that has rows, from which the session learns the recipe.
load_parts <- function(state, head) {
  state$held <- each_part(state, \(place, number) read_part(state, number))
  rows <- vapply(state$held, NROW, numeric(1L))
  first <- which(rows > 0)[1L]
  if (is.na(first)) {
    return(list(rows = rows))
  }
  list(rows = rows, number = state$numbers[first], head = utils::head(state$held[[first]], head))
}

survey_held <- function(state, recipe) {
  each_part(state, function(place, number) {
    if (is.null(state$held[[place]])) {
      return(NULL)
    }
    state$held[[place]] <- block_input(state$held[[place]], recipe, 0, state$engine)
    profile_rows(state$held[[place]], state$engine)
  })
}

open_held <- function(state, units) {
  state$held <- each_part(state, function(place, number) {
    input <- state$held[[place]]
    if (!is.null(input)) c(open_part(input, units, NULL, TRUE, state$engine), number = number)
  })
  state$open <- TRUE
}

draw_from_part <- function(part, args, engine) {
  drawn <- cpp_part_draw(
    part$pointer, args$masses, args$by_owner, args$by_distance, args$seed, part$number,
    last = args$by_owner > 0, engine
  )
  new_piece(part$input, drawn$rows, drawn$weights)
}

predict_own_parts <- function(state, fit, options) {
  options$threads <- state$engine$threads
  each_part(state, function(place, number) {
    block <- read_part(state, number)
    if (!is.null(block)) predict_block(block, fit, options)
  })
}
