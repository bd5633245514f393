# A fit's `terms` are its formula, with the attributes
#   variables  the names of what it picks, in order
#   computed   the calls for those that are not plain columns, with any constants that they learnt
#   columns    the columns that it reads
# stats::terms() is not given the dot: its result grows with the square of the number of columns.

# The table that a one-sided formula picks from `data`, with the `terms` that pick it again. A dot
# stands for every column but `weights_column`.
formula_table <- function(formula, data, call, weights_column = NULL) {
  if (length(formula) != 2L) {
    fail("argument", "The formula must have nothing left of {.code ~}, as in {.code ~ a}.", call)
  }
  if (is.null(data)) {
    hint <- c(i = "Give the table by name: {.code data = ...}.")
    data <- evaluate_formula(stats::get_all_vars(formula), call, hint)
  }
  data <- formula_data(data, "data", call)
  terms <- new_terms(formula, data, weights_column, call)
  columns <- read_columns(terms, data, "data", call)
  values <- compute_terms(terms, columns, call)
  table <- frame_table(data, "data", call, pick_variables(terms, columns, values))
  learnt <- evaluate_formula(Map(stats::makepredictcall, values, attr(terms, "computed")), call)
  attr(terms, "computed") <- learnt
  check_row_by_row(terms, columns, values, call)
  c(table, list(terms = terms))
}

# Applies a fit's terms to new rows. A missing column is never looked for elsewhere.
apply_terms <- function(terms, data, arg, call) {
  needed <- attr(terms, "columns")
  if (is_vector(data) && is_only_column(data, needed, length(needed))) {
    data <- matrix(as_doubles(data, arg, call), dimnames = list(names(data), needed))
  }
  data <- formula_data(data, arg, call)
  columns <- read_columns(terms, data, arg, call)
  variables <- pick_variables(terms, columns, compute_terms(terms, columns, call))
  structure(variables, class = "data.frame", row.names = .row_names_info(data, 0L))
}

formula_data <- function(data, arg, call) {
  if (is.null(dim(data))) data <- as_rows(data, NULL, Inf, arg, call)
  if (is.data.frame(data)) {
    return(data)
  }
  if (!is.matrix(data)) reject(data, arg, "a data frame", call)
  as.data.frame(if (is_numbers(data)) unclass(as_doubles(data, arg, call)) else data)
}

new_terms <- function(formula, data, weights_column, call) {
  written <- written_variables(formula, call)
  bare <- !vapply(written$variables, is.call, logical(1L))
  names <- names(written$variables)
  locate_columns(setdiff(names[bare], "."), names(data), "data", call)
  dot <- setdiff(names(data), c(weights_column, names[!seq_along(names) %in% written$kept]))
  expanded <- lapply(names[written$kept], \(name) if (name == ".") dot else name)
  variables <- unique(unlist(expanded))
  if (length(variables) == 0L) {
    fail("data", "The formula picks no columns.", call)
  }
  computed <- written$variables[intersect(written$kept, which(!bare))]
  read <- intersect(all.vars(as.expression(computed)), names(data))
  environment(formula) <- portable_home(computed, data, environment(formula), call)
  structure(
    formula,
    variables = variables, computed = computed,
    columns = union(setdiff(variables, names(computed)), read)
  )
}

# Every variable that the formula names, and the places of those that it does not subtract.
written_variables <- function(formula, call) {
  terms <- evaluate_formula(stats::terms(formula, allowDotAsName = TRUE), call)
  if (any(attr(terms, "order") > 1L) || !is.null(attr(terms, "offset"))) {
    fail("argument", call = call, c(
      "The formula must not have interactions or offsets.",
      i = "For a product, write {.code I(a * b)}."
    ))
  }
  variables <- as.list(attr(terms, "variables"))[-1L]
  names(variables) <- vapply(variables, deparse1, "")
  kept <- match(attr(terms, "term.labels"), rownames(attr(terms, "factors")))
  list(variables = variables, kept = kept)
}

# A formula's environment may hold the data, and is gone in a new process. This one has just the
# constants and the user's own functions that the calls name.
portable_home <- function(computed, data, home, call) {
  calls <- as.expression(computed)
  others <- mget(setdiff(all.vars(calls), names(data)), home, "any", list(NULL), inherits = TRUE)
  constants <- Filter(Negate(is.null), others)
  per_row <- nrow(data) > 1L & vapply(constants, NROW, numeric(1L)) == nrow(data)
  locate_columns(names(which(per_row)), names(data), "data", call)
  called <- setdiff(all.names(calls), all.vars(calls))
  functions <- mget(called, home, "function", list(NULL), inherits = TRUE)
  from_base <- \(f) is.null(environment(f)) || identical(environment(f), .BaseNamespaceEnv)
  list2env(c(constants, Filter(\(f) !is.null(f) && !from_base(f), functions)), parent = baseenv())
}

read_columns <- function(terms, data, arg, call) {
  columns <- .subset(data, locate_columns(attr(terms, "columns"), names(data), arg, call))
  for (j in which(vapply(columns, is_encoded, logical(1L)))) {
    columns[[j]] <- decode(columns[[j]], names(columns)[j], call)
  }
  columns
}

compute_terms <- function(terms, columns, call) {
  evaluate_formula(lapply(attr(terms, "computed"), eval, columns, environment(terms)), call)
}

pick_variables <- function(terms, columns, values) {
  both <- c(values, columns)
  both[match(attr(terms, "variables"), names(both))]
}

# A term such as `rank(a)` or `I(a / max(a))` gives a row another value in other company, so new
# rows would be mislabelled. Evaluating its first and last row alone shows it.
check_row_by_row <- function(terms, columns, values, call) {
  row_of <- \(column, i) if (length(dim(column)) == 2L) column[i, , drop = FALSE] else column[i]
  holds <- function(term, value) {
    read <- columns[names(columns) %in% all.vars(term)]
    holds_at <- function(i) {
      alone <- suppressWarnings(eval(term, lapply(read, row_of, i), environment(terms)))
      isTRUE(all.equal(as.double(alone), as.double(row_of(value, i))))
    }
    complete <- which(stats::complete.cases(value))
    ends <- c(utils::head(complete, 1L), utils::tail(complete, 1L))
    tryCatch(all(vapply(ends, holds_at, logical(1L))), error = \(error) FALSE)
  }
  dependent <- names(values)[!as.logical(Map(holds, attr(terms, "computed"), values))]
  if (length(dependent) > 0L) {
    caution("formula", call = call, c(
      "{.field {dependent}} depend{?s/} on other rows, so {.fn predict} will mislabel new ones.",
      i = "Use {.code scale = TRUE}, or write the constants into the formula."
    ))
  }
}

evaluate_formula <- function(expression, call, hint = NULL) {
  tryCatch(expression, error = function(error) {
    fail("data", c("The formula cannot be evaluated on these data.", hint), call, parent = error)
  })
}
