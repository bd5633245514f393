# The bridge for a source: data that come as blocks of rows, from row_chunks() or shards().
#
# A request holds the user's options, with `weights` as a quosure. The first block turns it into a
# recipe, which every block follows:
#   names, d, terms  as in a table
#   columns          the names that a block may have, if there is no formula
#   weights          a quosure to evaluate in each block, one number per row of the source, or NULL

new_request <- function(x, data, weights, scale, na_action, threads, call) {
  formula <- if (inherits(x, "formula")) x
  warn_ignored(c(data = is.null(formula) && !is.null(data)), "unless `x` is a formula", call)
  list(
    formula = formula, weights = weights, arg = if (is.null(formula)) "x" else "data",
    omit = check_na_action(na_action, call), scale = check_flag(scale, "scale", call),
    threads = threads
  )
}

is_source <- function(x) {
  is.object(x) && inherits(x, c("swiftmeans_chunks", "swiftmeans_shards", "DelayedMatrix"))
}

as_source <- function(x) {
  if (inherits(x, "DelayedMatrix")) delayed_chunks(x) else x
}

read_block <- function(read, which) {
  block <- withCallingHandlers(read(which), error = function(error) {
    fail("read", "The rows cannot be read.", NULL, parent = error)
  })
  if (is.list(block) && !is.object(block) && !is.null(names(block))) {
    block <- list_frame(block, "read()", NULL)
  }
  # Row numbers that are left from subsetting would cost a string for every row of the source.
  if (is.data.frame(block) && !is.character(.row_names_info(block, 0L))) {
    block <- `attr<-`(block, "row.names", .set_row_names(nrow(block)))
  }
  block
}

# An error in `expression` says where it arose, and has that `number` as its field `noun`.
within_block <- function(expression, noun, number, name = NULL) {
  withCallingHandlers(expression, swiftmeans_error = function(error) {
    named <- rlang::is_string(name)
    place <- paste0(noun, " ", number, if (named) sprintf(" (%s)", encodeString(name, quote = '"')))
    error$message <- paste0("In ", place, ": ", error$message)
    error[[noun]] <- number
    stop(error)
  })
}

# Conditions show the user's call, and a warning that every block repeats is given once.
with_source_call <- function(expression, call) {
  seen <- character()
  withCallingHandlers(with_call(expression, call), warning = function(warning) {
    text <- conditionMessage(warning)
    if (text %in% seen) tryInvokeRestart("muffleWarning")
    seen <<- c(seen, text)
  })
}

learn_recipe <- function(request, block) {
  weights <- portable_weights(request, block)
  if (is.null(request$formula)) {
    table <- as_table(block, request$arg, NULL, sparse = TRUE)
  } else {
    column <- if (rlang::is_quosure(weights) && rlang::quo_is_symbol(weights)) all.vars(weights)
    table <- formula_table(request$formula, block, NULL, column)
    warn_if_learnt(table$terms)
  }
  if (table$d == 0L) fail("data", "The data have no columns.", NULL)
  list(
    names = table$names, d = table$d, terms = table$terms, weights = weights,
    columns = if (is.null(table$terms)) colnames(block), omit = request$omit, arg = request$arg
  )
}

# Weights that come from the blocks' columns take along just the constants that they name.
portable_weights <- function(request, block) {
  quosure <- request$weights
  columns <- if (!is.null(request$formula)) formula_data(block, "data", NULL)
  if (any(all.vars(quosure) %in% names(columns))) {
    code <- rlang::quo_get_expr(quosure)
    home <- portable_home(list(code), columns, rlang::quo_get_env(quosure), NULL)
    return(rlang::new_quosure(code, home))
  }
  weights <- evaluate_weights(quosure, NULL, NULL)
  check_weights(weights, length(weights), NULL)
}

warn_if_learnt <- function(terms) {
  computed <- attr(terms, "computed")
  learnt <- names(computed)[vapply(computed, deparse1, "") != names(computed)]
  if (length(learnt) > 0L) {
    caution("formula", call = NULL, c(
      "{.field {learnt}} take{?s/} {?its/their} constants from the first rows alone.",
      i = "Use {.code scale = TRUE}, or write the constants into the formula."
    ))
  }
}

# As prepare_input(), for the block that follows `before` rows. It may leave no row to fit.
block_input <- function(block, recipe, before, engine) {
  table <- block_table(block, recipe)
  weights <- block_weights(block, recipe$weights, before, table$n)
  ranges <- cpp_ranges(table$values, engine)
  if (all(ranges$finite) && all(weights > 0)) {
    return(c(table, list(weights = weights, ranges = ranges)))
  }
  complete <- !check_values(table, which(!ranges$finite), recipe$arg, NULL, recipe$omit)
  if (any(complete & (weights %||% 1) > 0)) {
    return(fitted_rows(table, complete, weights, engine, NULL))
  }
  list(n = 0L, whole = c(table, list(fitted = logical(table$n), complete = complete)))
}

block_table <- function(block, recipe) {
  arg <- recipe$arg
  if (!is.null(recipe$terms)) block <- apply_terms(recipe$terms, block, arg, NULL)
  table <- matching_table(block, recipe$names, recipe$d, arg, NULL, sparse = TRUE)
  spare <- if (!is.null(recipe$columns)) setdiff(colnames(block), recipe$columns)
  if (length(spare) > 0L) {
    message <- "Column{?s} {.field {spare}} {?is/are} not among those of the first rows."
    fail("columns", message, NULL, columns = spare)
  }
  table["names"] <- list(recipe$names)
  table
}

block_weights <- function(block, weights, before, n) {
  if (rlang::is_quosure(weights)) {
    weights <- evaluate_weights(weights, block, NULL)
    idle <- is_numbers(weights) && length(weights) == n && isTRUE(all(weights == 0))
    return(if (idle) double(n) else check_weights(weights, n, NULL))
  }
  if (!is.null(weights) && length(weights) < before + n) {
    message <- "{.arg weights} must have one value per row, but has only {length(weights)}."
    fail("weights", message, NULL)
  }
  weights[before + seq_len(n)]
}

rows_given <- function(input) {
  (input$whole %||% input)$n
}

# What tells a block from other rows, or from the same rows in another order.
block_checksum <- function(input) {
  values <- (input$whole %||% input)$values
  if (is_sparse(values)) values <- list(values@x, values@i, values@p)
  cpp_checksum(c(if (is.list(values)) values else list(values), list(input$weights)))
}

# A profile describes the rows to fit: their number, their stored `cells`, their total `mass` and
# `heaviest` weight, and each column's `low`, `high`, mean (`origin + offset`) and root mean square
# `spread`. It holds no squares, which could overflow. No rows have the profile NULL.
profile_rows <- function(input, engine) {
  if (input$n == 0L) {
    return(NULL)
  }
  ranges <- input$ranges[c("low", "high")]
  widths <- ranges$high / 2 - ranges$low / 2
  input["scale"] <- list(2^floor(log2(replace(widths, widths == 0, 1))))
  n <- as.double(input$n)
  cells <- if (is_sparse(input$values)) as.double(length(input$values@x)) else n * input$d
  heaviest <- max(input$weights %||% 1)
  c(list(n = n, cells = cells, heaviest = heaviest), ranges, cpp_moments(input, engine))
}

# The update of Chan, Golub and LeVeque (1983).
add_profiles <- function(a, b) {
  if (is.null(a) || is.null(b)) {
    return(a %||% b)
  }
  if (b$mass > a$mass) {
    return(add_profiles(b, a))
  }
  mass <- a$mass + b$mass
  share <- b$mass / mass
  gap <- (b$origin - a$origin) + (b$offset - a$offset)
  unit <- pmax(a$spread, b$spread, abs(gap), .Machine$double.xmin)
  squares <- (1 - share) * ((a$spread / unit)^2 + share * (gap / unit)^2) +
    share * (b$spread / unit)^2
  list(
    n = a$n + b$n, cells = a$cells + b$cells, heaviest = max(a$heaviest, b$heaviest),
    low = pmin(a$low, b$low), high = pmax(a$high, b$high), mass = mass, origin = a$origin,
    offset = a$offset + share * gap, spread = unit * sqrt(squares)
  )
}

# Standard deviations as for data in memory, and 1 for a constant column.
profile_scales <- function(profile) {
  mass <- profile$mass
  scales <- profile$spread * if (mass >= 2) sqrt(mass / (mass - 1)) else 1
  replace(scales, scales == 0, 1)
}
