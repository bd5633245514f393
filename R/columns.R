# Matching the columns of new data, or of given centres, with those of a fit.

locate_columns <- function(needed, present, arg, call) {
  absent <- setdiff(needed, present)
  if (length(absent) > 0L) {
    fail("columns", "{.arg {arg}} has no {cli::qty(absent)}column{?s} {.field {absent}}.", call, columns = absent)
  }
  repeated <- intersect(needed, c(needed[duplicated(needed)], present[duplicated(present)]))
  if (length(repeated) > 0L) {
    fail("columns", call = call, columns = repeated, c(
      "The columns of {.arg {arg}} cannot be matched by name.",
      x = "More than one column is called {.val {repeated}}."
    ))
  }
  match(needed, present)
}

# `x` as a table of the `d` columns called `names`. Columns go by position only when one side has
# no names. Spare columns may be of any type.
matching_table <- function(x, names, d, arg, call) {
  if (is.null(dim(x)) && is_numbers(x) && d > 1L) x <- t(x)
  present <- if (is.data.frame(x)) names(x) else if (is.matrix(x)) dimnames(x)[[2L]]
  if (!is.null(names) && !is.null(present) && !identical(names, present)) {
    return(select_columns(x, names, arg, call))
  }
  table <- as_table(x, arg, call)
  if (table$d != d) {
    fail("columns", "{.arg {arg}} must have {d} column{?s}, not {table$d}.", call)
  }
  table
}

select_columns <- function(x, names, arg, call) {
  if (is.matrix(x)) {
    return(as_table(x[, locate_columns(names, colnames(x), arg, call), drop = FALSE], arg, call))
  }
  spreads_to_names <- function(column, name) {
    is.matrix(column) && any(startsWith(names, paste0(name, ".")), na.rm = TRUE)
  }
  wanted <- names(x) %in% names | as.logical(Map(spreads_to_names, x, names(x)))
  kept <- structure(.subset(x, wanted), class = "data.frame", row.names = .row_names_info(x, 0L))
  table <- as_table(kept, arg, call)
  at <- locate_columns(names, table$names, arg, call)
  new_table(table$values[at], table$n, length(at), names, table$row_names)
}

# New rows in the columns of a fit.
new_rows <- function(fit, x, arg, call) {
  if (!is.null(fit$terms)) x <- apply_terms(fit$terms, x, arg, call)
  matching_table(x, dimnames(fit$centers)[[2L]], ncol(fit$centers), arg, call)
}

# Finite centres, as a matrix with the columns of `input`.
as_centers <- function(centers, input, arg, call) {
  table <- matching_table(centers, input$names, input$d, arg, call)
  if (table$n == 0L) {
    fail("data", "{.arg {arg}} has no rows.", call)
  }
  centers <- table_matrix(table)
  if (!all(is.finite(centers))) {
    check_values(table, seq_len(table$d), arg, call)
  }
  centers
}
