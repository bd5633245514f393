# The table that a one-sided formula picks from `data`, with the `terms` that pick it again.
formula_table <- function(formula, data, call) {
  if (length(formula) != 2L) {
    fail("argument", "The formula must have nothing left of {.code ~}, as in {.code ~ a + b}.", call)
  }
  if (is.null(data)) {
    data <- evaluate_formula(stats::get_all_vars(formula), call)
  }
  data <- formula_data(data, "data", call)
  terms <- portable_terms(kept_terms(formula, data, call), data, call)
  frame <- model_frame(terms, data, call)
  table <- as_table(frame, "data", call)
  table$terms <- attr(frame, "terms")
  table
}

# Applies a fit's terms to new rows. A missing column is never looked for elsewhere.
apply_terms <- function(terms, data, arg, call) {
  data <- formula_data(data, arg, call)
  needed <- attr(terms, "columns")
  model_frame(terms, data[locate_columns(needed, names(data), arg, call)], call)
}

formula_data <- function(data, arg, call) {
  if (is.null(dim(data)) && is.numeric(data)) data <- t(data)
  if (!is.list(data) && !is.matrix(data)) {
    reject(data, arg, "a data frame", call)
  }
  evaluate_formula(as.data.frame(data, optional = is.list(data)), call)
}

# Only the terms that stay, so that `~ . - id` does not ask new data for `id`.
kept_terms <- function(formula, data, call) {
  named <- setdiff(all.vars(formula), ".")
  known <- vapply(named, exists, logical(1L), envir = environment(formula))
  used <- if ("." %in% all.vars(formula)) names(data) else named[!known | named %in% names(data)]
  locate_columns(union(used, named[!known]), names(data), "data", call)
  terms <- evaluate_formula(stats::terms(formula, data = data), call)
  labels <- attr(terms, "term.labels")
  if (length(labels) == 0L) {
    fail("data", "The formula picks no columns.", call)
  }
  if (any(attr(terms, "order") > 1L)) {
    fail("argument", call = call, c(
      "The formula must not have interactions.",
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
  constants <- mget(setdiff(all.vars(terms), columns), home, inherits = TRUE)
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

model_frame <- function(terms, data, call) {
  for (name in attr(terms, "columns")) {
    if (inherits(data[[name]], "integer64")) data[[name]] <- as_doubles(data[[name]], name, call)
  }
  frame <- evaluate_formula(stats::model.frame(terms, data, na.action = stats::na.pass), call)
  if (.row_names_info(data) < 0L) rownames(frame) <- NULL
  frame
}

evaluate_formula <- function(expression, call) {
  tryCatch(expression, error = function(error) {
    fail("data", "The formula cannot be evaluated on these data.", call, parent = error)
  })
}
