# Matching the columns of new data, or of given centres, with those of a fit.

locate_columns <- function(needed, present, arg, call) {
  at <- match(needed, present)
  if (anyNA(at)) {
    absent <- unique(needed[is.na(at)])
    message <- "{.arg {arg}} has no {cli::qty(absent)}column{?s} {.field {absent}}."
    fail("columns", message, call, columns = absent)
  }
  # How often each name is needed, and how often it is present.
  clash <- tabulate(at)[at] > 1L | tabulate(match(present, present))[at] > 1L
  if (any(clash)) {
    repeated <- unique(needed[clash])
    fail("columns", call = call, columns = repeated, c(
      "The columns of {.arg {arg}} cannot be matched by name.",
      x = "More than one column is called {.val {repeated}}."
    ))
  }
  at
}

# `x` as a table of the `d` columns called `names`. Columns go by position only when one side has
# no names. Spare columns may be of any type.
matching_table <- function(x, names, d, arg, call, sparse = FALSE) {
  if (!is.matrix(x)) x <- as_rows(x, names, d, arg, call)
  present <- if (is.data.frame(x)) names(x) else if (length(dim(x)) == 2L) dimnames(x)[[2L]]
  if (!is.null(names) && !is.null(present) && !identical(names, present)) {
    return(select_columns(x, names, arg, call, sparse))
  }
  table <- as_table(x, arg, call, sparse)
  if (table$d != d) {
    fail("columns", "{.arg {arg}} must have {d} column{?s}, not {table$d}.", call)
  }
  table
}

# A named list holds columns, and a vector is one row unless it is the one column.
as_rows <- function(x, names, d, arg, call) {
  if (is.list(x) && !is.object(x) && !is.null(names(x))) {
    return(list_frame(x, arg, call))
  }
  if (is_vector(x) && !is_only_column(x, names, d)) t(as_doubles(x, arg, call)) else x
}

is_vector <- function(x) {
  length(dim(x)) < 2L && is_numbers(x)
}

is_only_column <- function(x, names, d) {
  d == 1L && !any(names %in% names(x))
}

list_frame <- function(x, arg, call) {
  # A record read from JSON has NULL for a missing value.
  n <- max(1L, vapply(x, NROW, numeric(1L)))
  x[vapply(x, is.null, logical(1L))] <- list(rep(NA, n))
  if (any(vapply(x, NROW, numeric(1L)) != n)) {
    fail("data", "Each column of {.arg {arg}} must have one value per row.", call)
  }
  structure(x, class = "data.frame", row.names = .set_row_names(as.integer(n)))
}

select_columns <- function(x, names, arg, call, sparse) {
  if (!is.data.frame(x)) {
    at <- locate_columns(names, colnames(x), arg, call)
    return(as_table(x[, at, drop = FALSE], arg, call, sparse))
  }
  columns <- unclass(x)
  wanted <- names(columns) %in% names
  for (j in which(!wanted)) {
    if (!is.matrix(columns[[j]])) next
    wanted[j] <- any(startsWith(names, paste0(names(columns)[j], ".")), na.rm = TRUE)
  }
  table <- frame_table(x, arg, call, columns[wanted])
  at <- locate_columns(names, table$names, arg, call)
  new_table(table$values[at], table$n, length(at), names, table$row_names)
}

# New rows in the columns of a fit. A spherical fit sees only their directions.
new_rows <- function(fit, x, arg, call, sparse = FALSE) {
  check_coordinates(fit, call)
  if (missing(x)) fail_without_data(arg, call)
  spherical <- inherits(fit, "swiftmeans_spherical")
  # On a classed list, each `$` looks for a method.
  fit <- unclass(fit)
  if (!is.null(fit$terms)) x <- apply_terms(fit$terms, x, arg, call)
  table <- matching_table(x, dimnames(fit$centers)[[2L]], dim(fit$centers)[2L], arg, call, sparse)
  if (spherical) as_directions(table, fit$scale, arg, new_engine(1L, call), call) else table
}

# Finite centres, as a matrix with the columns of `input`.
as_centers <- function(centers, input, arg, call) {
  if (missing(centers)) fail_absent(arg, call)
  if (arg == "centers") check_not_counts(centers, input$d, call)
  table <- matching_table(centers, input$names, input$d, arg, call, sparse = TRUE)
  if (table$n == 0L) {
    fail("data", "{.arg {arg}} has no rows.", call)
  }
  check_center_limit(table$n, table$d, call)
  plain <- is.matrix(centers) && !is.object(centers) && is.null(table$row_names)
  centers <- if (plain) table$values else table_matrix(table)
  if (!is.finite(sum(centers))) {
    check_values(table, seq_len(table$d), arg, call)
  }
  centers
}

# `2:5` is more likely several values of k than one centre of four columns.
check_not_counts <- function(centers, d, call) {
  if (d > 1L && is_vector(centers) && is.null(names(centers))) {
    fail("columns", call = call, c(
      "{.arg centers} must have {d} columns, but is a vector of length {length(centers)}.",
      i = "Give centres as the rows of a matrix. To compare values of k, use {.fn choose_k}."
    ))
  }
}
