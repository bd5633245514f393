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
  terms <- portable_terms(kept_terms(formula, data, weights_column, call), data, call)
  data <- decode_columns(data, terms, call)
  frame <- model_frame(terms, data, call)
  table <- as_table(frame, "data", call)
  table$terms <- attr(frame, "terms")
  check_row_by_row(frame, data, call)
  table
}

# Applies a fit's terms to new rows. A missing column is never looked for elsewhere.
apply_terms <- function(terms, data, arg, call) {
  needed <- attr(terms, "columns")
  if (is_vector(data) && is_only_column(data, needed, length(needed))) {
    data <- matrix(as_doubles(data, arg, call), dimnames = list(names(data), needed))
  }
  data <- formula_data(data, arg, call)
  data <- data[locate_columns(needed, names(data), arg, call)]
  model_frame(terms, decode_columns(data, terms, call), call)
}

formula_data <- function(data, arg, call) {
  if (is.null(dim(data))) data <- as_rows(data, NULL, Inf, arg, call)
  if (!is.data.frame(data) && !is.matrix(data)) {
    reject(data, arg, "a data frame", call)
  }
  if (is.matrix(data) && is_numbers(data)) data <- unclass(as_doubles(data, arg, call))
  as.data.frame(data, optional = is.list(data))
}

# Only the terms that stay, so that `~ . - id` does not ask new data for `id`.
kept_terms <- function(formula, data, weights_column, call) {
  written <- evaluate_formula(stats::terms(formula, allowDotAsName = TRUE), call)
  bare <- vapply(Filter(is.name, as.list(attr(written, "variables"))[-1L]), as.character, "")
  dotted <- if ("." %in% bare) setdiff(names(data), setdiff(weights_column, bare))
  used <- union(setdiff(bare, "."), intersect(all.vars(formula), names(data)))
  locate_columns(union(used, dotted), names(data), "data", call)
  terms <- evaluate_formula(stats::terms(formula, data = data[match(dotted, names(data))]), call)
  labels <- attr(terms, "term.labels")
  if (length(labels) == 0L) {
    fail("data", "The formula picks no columns.", call)
  }
  if (any(attr(terms, "order") > 1L) || !is.null(attr(terms, "offset"))) {
    fail("argument", call = call, c(
      "The formula must not have interactions or offsets.",
      i = "For a product, write {.code I(a * b)}."
    ))
  }
  stats::terms(stats::reformulate(labels, env = environment(formula)))
}

# A formula's environment may hold the data, and is gone in a new process. These terms carry just
# the constants and the user's own functions that they name.
portable_terms <- function(terms, data, call) {
  home <- environment(terms)
  columns <- intersect(all.vars(terms), names(data))
  others <- mget(setdiff(all.vars(terms), columns), home, "any", list(NULL), inherits = TRUE)
  constants <- Filter(Negate(is.null), others)
  per_row <- nrow(data) > 1L & vapply(constants, NROW, numeric(1L)) == nrow(data)
  locate_columns(names(which(per_row)), names(data), "data", call)
  called <- setdiff(all.names(terms), all.vars(terms))
  functions <- mget(called, home, "function", list(NULL), inherits = TRUE)
  from_base <- \(f) is.null(environment(f)) || identical(environment(f), .BaseNamespaceEnv)
  carried <- c(constants, Filter(\(f) !is.null(f) && !from_base(f), functions))
  environment(terms) <- list2env(carried, parent = baseenv())
  attr(terms, "columns") <- columns
  terms
}

decode_columns <- function(data, terms, call) {
  for (name in attr(terms, "columns")) {
    if (is_encoded(data[[name]])) data[[name]] <- decode(data[[name]], name, call)
  }
  data
}

model_frame <- function(terms, data, call) {
  frame <- evaluate_formula(stats::model.frame(terms, data, na.action = stats::na.pass), call)
  if (.row_names_info(data) < 0L) rownames(frame) <- NULL
  frame
}

# A term such as `rank(a)` or `I(a / max(a))` gives a row another value in other company, so new
# rows would be mislabelled. Evaluating the first and the last row alone shows it.
check_row_by_row <- function(frame, data, call) {
  terms <- attr(frame, "terms")
  variables <- as.list(attr(terms, "predvars"))[-1L]
  computed <- which(!vapply(variables, is.name, logical(1L)))
  if (length(computed) == 0L || nrow(frame) < 2L) {
    return()
  }
  complete <- which(stats::complete.cases(frame))
  ends <- c(utils::head(complete, 1L), utils::tail(complete, 1L))
  holds_alone <- function(j, row) {
    alone <- eval(variables[[j]], data[row, , drop = FALSE], environment(terms))
    isTRUE(all.equal(as.double(alone), as.double(frame[row, j])))
  }
  holds <- function(j) {
    tryCatch(all(vapply(ends, holds_alone, logical(1L), j = j)), error = \(error) FALSE)
  }
  dependent <- names(frame)[suppressWarnings(Filter(Negate(holds), computed))]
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
