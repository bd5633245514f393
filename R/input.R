# The bridge that all data cross on their way to the engine. Returns the table of the rows to fit,
# which are complete and have positive weight, and adds:
#   weights, ranges, scale  as the engine takes them
#   terms                   if `x` is a formula
#   whole                   if rows were left out: the whole table, and which rows are `fitted`
#                           and which are `complete`
prepare_input <- function(x, data, weights, scale, na_action, engine, call, sparse = FALSE) {
  omit <- check_na_action(na_action, call)
  table <- user_table(x, data, call, attr(weights, "column", exact = TRUE), sparse)
  weights <- check_weights(weights, table$n, call)
  ranges <- cpp_ranges(table$values, engine)
  input <- if (all(ranges$finite) && (is.null(weights) || min(weights) > 0)) {
    c(table, list(weights = weights, ranges = ranges))
  } else {
    arg <- if (is.null(table$terms)) "x" else "data"
    incomplete <- check_values(table, which(!ranges$finite), arg, call, omit)
    fitted_rows(table, !incomplete, weights, engine, call)
  }
  input["scale"] <- list(if (check_flag(scale, "scale", call)) column_scales(input, engine, call))
  input
}

user_table <- function(x, data, call, weights_column = NULL, sparse = FALSE) {
  if (missing(x)) fail_absent("x", call)
  if (inherits(x, "formula")) {
    table <- formula_table(x, data, call, weights_column)
  } else {
    warn_ignored(c(data = !is.null(data)), "unless `x` is a formula", call)
    table <- as_table(x, "x", call, sparse)
  }
  if (table$n == 0L || table$d == 0L) {
    fail("data", "The data are empty: {table$n} row{?s} and {table$d} column{?s}.", call)
  }
  table
}

# Beside a formula, `weights` may name a column of `data`, as in lm(). The result then carries the
# name as `column`, so that `~ .` can leave it out.
evaluate_weights <- function(quosure, data, call = sys.call(sys.parent())) {
  if (rlang::quo_is_null(quosure)) {
    return(NULL)
  }
  columns <- if (!is.null(data)) formula_data(data, "data", call)
  used <- intersect(all.vars(quosure), names(columns))
  weights <- tryCatch(rlang::eval_tidy(quosure, .subset(columns, used)), error = function(error) {
    fail("weights", "{.arg weights} cannot be evaluated.", call, parent = error)
  })
  if (rlang::quo_is_symbol(quosure) && length(used) == 1L) attr(weights, "column") <- used
  weights
}

check_weights <- function(weights, n, call) {
  if (is.null(weights)) {
    return(NULL)
  }
  if (!is_numbers(weights)) {
    fail("weights", "{.arg weights} must be numbers, not {describe(weights)}.", call)
  }
  if (length(weights) != n) {
    fail("weights", "{.arg weights} must have one value per row: {n}, not {length(weights)}.", call)
  }
  weights <- as.vector(unclass(as_doubles(weights, "weights", call)))
  span <- cpp_ranges(list(weights), new_engine(1L, call))
  if (!span$finite || span$low < 0) {
    row <- which(!is.finite(weights) | weights < 0)[1L]
    fail("weights", call = call, row = row, c(
      "{.arg weights} must be finite and not negative.",
      x = "Row {row} has weight {weights[row]}."
    ))
  }
  total <- sum(weights)
  if (total == Inf) {
    fail("weights", call = call, c(
      "The total of {.arg weights} is too large for a double.",
      i = "Divide them by a constant."
    ))
  }
  if (total == 0) {
    fail("weights", "{.arg weights} must not all be zero.", call)
  }
  weights
}

# Stops at an infinite value in `columns` and, unless `omit`, at a missing one. Returns which rows
# are incomplete.
check_values <- function(table, columns, arg, call, omit = FALSE) {
  stop_at <- function(kind, is_bad, hint = NULL) {
    cell <- first_cell(table, columns, is_bad)
    if (is.null(cell)) {
      return()
    }
    column <- column_label(table, cell$column)
    fail(kind, call = call, column = column, row = cell$row, c(
      "{.arg {arg}} must not have {kind} values.",
      x = "Column {.field {column}} is {cell$value} in row {cell$row}.",
      i = hint
    ))
  }
  stop_at("infinite", is.infinite)
  if (!omit) {
    hint <- "To leave incomplete rows out, set {.code na.action = na.exclude}."
    stop_at("missing", is.na, if (arg %in% c("x", "data")) hint)
  }
  if (is_sparse(table$values)) {
    return(seq_len(table$n) %in% sparse_cells(table$values, which(is.na(table$values@x)))$row)
  }
  Reduce(\(rows, j) rows | is.na(table_column(table, j)), columns, logical(table$n))
}

# The `row`, `column` and `value` of the first bad cell, or NULL. Only `columns` can hold one.
first_cell <- function(table, columns, is_bad) {
  if (is_sparse(table$values)) {
    entry <- which(is_bad(table$values@x))[1L]
    return(if (!is.na(entry)) c(sparse_cells(table$values, entry), value = table$values@x[entry]))
  }
  for (j in columns) {
    values <- table_column(table, j)
    row <- which(is_bad(values))[1L]
    if (!is.na(row)) {
      return(list(row = row, column = j, value = values[row]))
    }
  }
  NULL
}

fitted_rows <- function(table, complete, weights, engine, call) {
  fitted <- if (is.null(weights)) complete else complete & weights > 0
  if (!any(fitted)) {
    is_empty <- vapply(seq_len(table$d), \(j) all(is.na(table_column(table, j))), logical(1L))
    empty <- column_label(table, which(is_empty))
    fail("data", call = call, columns = empty, c(
      paste0("Every row", if (!is.null(weights)) " with positive weight", " has a missing value."),
      x = if (length(empty) > 0L) "Column{?s} {.field {empty}} {?has/have} no values."
    ))
  }
  rows <- table_rows(table, which(fitted))
  c(rows, list(
    terms = table$terms, weights = weights[fitted], ranges = cpp_ranges(rows$values, engine),
    whole = c(table, list(fitted = fitted, complete = complete))
  ))
}

column_scales <- function(input, engine, call) {
  scales <- cpp_deviations(input, engine)
  warn_constant(column_label(input, which(scales == 0)), call)
  scales[scales == 0] <- 1
  names(scales) <- input$names
  scales
}

# A sparse matrix may have thousands, and cli would style each before it cut the list.
warn_constant <- function(columns, call) {
  if (length(columns) > 20L) columns <- c(columns[1:10], paste(length(columns) - 10L, "others"))
  if (length(columns) > 0L) {
    message <- "Column{?s} {.field {columns}} {?is/are} constant, and so not standardised."
    caution("constant", message, call)
  }
}

check_enough_rows <- function(input, k, arg, engine, call) {
  if (k <= input$n) check_center_limit(k, input$d, call)
  distinct <- length(cpp_distinct_rows(input$values, k, engine))
  if (distinct >= k) {
    return()
  }
  whole <- input$whole
  fail("too_few_rows", call = call, k = k, distinct = distinct, paste0(
    "{.arg {arg}} asks for {k} clusters, but the data have only {distinct} distinct ",
    if (!all(whole$complete)) "complete ", input$row_noun %||% "row", "{?s}",
    if (sum(whole$complete) > sum(whole$fitted)) " with positive weight", "."
  ))
}
