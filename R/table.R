# A table is the user's data as the engine reads it: `values`, which is a double matrix, a list of
# double columns or a dgCMatrix, with `n`, `d`, and the `names` and `row_names` that it had. Doubles
# are never copied.
new_table <- function(values, n, d, names, row_names) {
  list(values = values, n = n, d = d, names = names, row_names = row_names)
}

# `sparse` says whether the caller can take a sparse table.
as_table <- function(x, arg, call, sparse = FALSE) {
  if (is.object(x) || !is.double(x) || !is.matrix(x)) {
    if (is.data.frame(x)) {
      return(frame_table(x, arg, call))
    }
    if (sparse && is_sparse(x)) {
      return(sparse_table(x, arg, call))
    }
    x <- as_double_array(x, arg, call)
    if (!is.matrix(x)) {
      return(new_table(list(x), length(x), 1L, NULL, names(x)))
    }
  }
  new_table(x, dim(x)[1L], dim(x)[2L], dimnames(x)[[2L]], dimnames(x)[[1L]])
}

as_double_array <- function(x, arg, call) {
  if (isS4(x) && methods::is(x, "denseMatrix")) x <- as.matrix(x)
  check_array(x, arg, call)
  check_row_limit(NROW(x), call)
  as_doubles(x, arg, call)
}

frame_table <- function(x, arg, call, columns = unclass(x)) {
  values <- .subset(columns, seq_along(columns))
  has_matrix <- FALSE
  for (j in cpp_odd_columns(values)) {
    if (!is_numbers(values[[j]])) check_column_types(columns, arg, call)
    has_matrix <- has_matrix || is.matrix(values[[j]])
    values[[j]] <- as_doubles(values[[j]], names(columns)[j], call)
  }
  if (has_matrix) values <- do.call(c, unname(Map(split_matrix_column, values, names(values))))
  n <- .row_names_info(x)
  if (any(lengths(values) != abs(n))) {
    fail("data", "Each column of {.arg {arg}} must have one value per row.", call)
  }
  # A negative count marks automatic row names.
  row_names <- if (n > 0L) as.character(attr(x, "row.names"))
  new_table(values, abs(n), length(values), names(values), row_names)
}

# Named as by as.matrix().
split_matrix_column <- function(column, name) {
  if (!is.matrix(column) || ncol(column) == 1L) {
    return(stats::setNames(list(column), name))
  }
  parts <- seq_len(ncol(column))
  suffixes <- if (is.null(colnames(column))) parts else colnames(column)
  stats::setNames(lapply(parts, \(j) unclass(column)[, j]), sprintf("%s.%s", name, suffixes))
}

as_doubles <- function(x, name, call) {
  if (is.object(x) && is_encoded(x)) {
    return(decode(x, name, call))
  }
  if (!is.double(x)) {
    x <- unclass(x)
    storage.mode(x) <- "double"
  }
  x
}

# Classes whose storage is not their value: 64-bit integers, packed bits, columns from SPSS with
# codes for missing values, and S4 numbers such as lubridate's periods.
is_encoded <- function(x) {
  inherits(x, c("integer64", "bit", "haven_labelled_spss")) || (isS4(x) && is.numeric(x))
}

decode <- function(x, name, call) {
  values <- if (inherits(x, "integer64")) {
    integer64_as_doubles(x, name, call)
  } else if (inherits(x, "haven_labelled_spss")) {
    spss_as_doubles(x)
  } else {
    as.double(x)
  }
  if (is.null(dim(x))) {
    return(stats::setNames(values, names(x)))
  }
  array(values, dim(x), dimnames(x))
}

spss_as_doubles <- function(x) {
  values <- as.double(unclass(x))
  range <- attr(x, "na_range")
  values[values %in% attr(x, "na_values")] <- NA
  if (!is.null(range)) values[values >= range[1L] & values <= range[2L]] <- NA
  values
}

integer64_as_doubles <- function(x, name, call) {
  rlang::check_installed("bit64", "to read integer64 values.", call = call)
  loadNamespace("bit64")
  values <- suppressWarnings(as.double(x))
  if (any(abs(values) >= 2^53, na.rm = TRUE)) {
    caution("precision", "{.field {name}} has integers beyond 2^53, which were rounded.", call)
  }
  values
}

table_column <- function(table, j) {
  as.vector(unclass(if (is.list(table$values)) table$values[[j]] else table$values[, j]))
}

# Some rows, or all of them, as a plain matrix with the columns' names.
table_matrix <- function(table, rows = seq_len(table$n)) {
  values <- table$values
  cells <- if (is.list(values)) {
    unlist(lapply(values, .subset, rows), use.names = FALSE)
  } else if (is_sparse(values)) {
    as.vector(values[rows, , drop = FALSE])
  } else {
    .subset(values, rows, seq_len(table$d))
  }
  dim(cells) <- c(length(rows), table$d)
  if (!is.null(table$names)) dimnames(cells) <- list(NULL, table$names)
  cells
}

# A table of some rows, which is sparse if this one is.
table_rows <- function(table, rows) {
  sparse <- is_sparse(table$values)
  values <- if (sparse) table$values[rows, , drop = FALSE] else table_matrix(table, rows)
  new_table(values, length(rows), table$d, table$names, NULL)
}

column_label <- function(table, j) {
  label <- as.character(j)
  named <- !is.na(table$names[j]) & nzchar(table$names[j])
  label[named] <- table$names[j][named]
  label
}
