# A table is the user's data as the engine reads it: `values`, which is a double matrix or a list
# of double columns, with `n`, `d`, and the `names` and `row_names` that it had. Doubles are never
# copied.
new_table <- function(values, n, d, names, row_names) {
  list(values = values, n = n, d = d, names = names, row_names = row_names)
}

as_table <- function(x, arg, call) {
  if (is.data.frame(x)) {
    return(frame_table(x, arg, call))
  }
  check_array(x, arg, call)
  if (is.matrix(x)) {
    values <- as_doubles(x, arg, call)
    return(new_table(values, nrow(x), ncol(x), dimnames(x)[[2L]], dimnames(x)[[1L]]))
  }
  new_table(list(as_doubles(x, arg, call)), length(x), 1L, NULL, names(x))
}

frame_table <- function(x, arg, call) {
  columns <- unclass(x)
  check_column_types(columns, arg, call)
  values <- lapply(seq_along(columns), \(j) as_doubles(columns[[j]], names(columns)[j], call))
  names(values) <- names(columns)
  if (any(vapply(values, is.matrix, logical(1L)))) {
    values <- do.call(c, unname(Map(split_matrix_column, values, names(values))))
  }
  n <- .row_names_info(x, 2L)
  if (any(lengths(values) != n)) {
    fail("data", "Each column of {.arg {arg}} must have one value per row.", call)
  }
  new_table(values, n, length(values), names(values), if (.row_names_info(x) > 0L) rownames(x))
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
  if (inherits(x, "integer64")) {
    return(integer64_as_doubles(x, name, call))
  }
  if (!is.double(x)) {
    x <- unclass(x)
    storage.mode(x) <- "double"
  }
  x
}

integer64_as_doubles <- function(x, name, call) {
  rlang::check_installed("bit64", "to read integer64 values.", call = call)
  loadNamespace("bit64")
  values <- suppressWarnings(as.double(x))
  if (any(abs(values) >= 2^53, na.rm = TRUE)) {
    caution("precision", "{.field {name}} has integers beyond 2^53, which were rounded.", call)
  }
  dim(values) <- dim(x)
  values
}

is_numbers <- function(x) {
  (is.numeric(x) || is.logical(x)) && is.atomic(x) && length(dim(x)) <= 2L && !inherits(x, "dist")
}

check_array <- function(x, arg, call) {
  if (is_numbers(x)) {
    return()
  }
  fault <- if (inherits(x, "dist")) {
    c(
      x = "It is a {.cls dist} object, and k-means needs coordinates.",
      i = "Pass the data that it came from, or use medoids: {.fn cluster::pam}."
    )
  } else if (length(dim(x)) > 2L) {
    c(
      x = "It is an array with {length(dim(x))} dimensions.",
      i = "Reshape it to one row per observation; for an image, {.code matrix(x, ncol = dim(x)[3])}."
    )
  } else if (is.character(x) || is.factor(x)) {
    c(x = "It holds {if (is.factor(x)) 'a factor' else 'text'}.", category_hint)
  } else {
    c(x = "It is {.obj_type_friendly {x}}.")
  }
  fail("data", c("{.arg {arg}} must be a numeric matrix, data frame or vector.", fault), call)
}

category_hint <- c(i = paste(
  "To cluster on categories, code them with {.fn model.matrix}, or use medoids on a Gower",
  "{.cls dist}: {.code cluster::pam(cluster::daisy(x, \"gower\"), k)}."
))

check_column_types <- function(columns, arg, call) {
  bad <- !vapply(columns, is_numbers, logical(1L))
  if (!any(bad)) {
    return()
  }
  names <- names(columns)[bad]
  types <- vapply(columns[bad], \(column) c(setdiff(class(column), "AsIs"), typeof(column))[1L], "")
  offenders <- sprintf("%s (%s)", names, types)
  quoted <- ifelse(make.names(names) == names, names, encodeString(names, quote = "`"))
  formula <- paste(c("~ .", quoted), collapse = " - ")
  fitting <- arg %in% c("x", "data")
  fail("column_type", call = call, columns = names, c(
    "Each column of {.arg {arg}} must be numeric or logical.",
    x = "Not numeric: {offenders}.",
    i = if (fitting && !all(bad)) {
      "To leave {cli::qty(sum(bad))}{?it/them} out, pass the formula {formula} and {.arg data}."
    },
    if (fitting && any(types %in% c("factor", "ordered", "character"))) category_hint,
    i = if (any(types %in% c("Date", "POSIXct", "POSIXlt", "difftime", "hms"))) {
      "To cluster on a date or a time, convert it with {.fn as.numeric}."
    }
  ))
}

table_column <- function(table, j) {
  as.vector(unclass(if (is.list(table$values)) table$values[[j]] else table$values[, j]))
}

# Some rows, or all of them, as a plain matrix with the columns' names.
table_matrix <- function(table, rows = seq_len(table$n)) {
  values <- table$values
  cells <- if (is.list(values)) {
    unlist(lapply(values, .subset, rows), use.names = FALSE)
  } else {
    .subset(values, rows, seq_len(table$d))
  }
  dim(cells) <- c(length(rows), table$d)
  if (!is.null(table$names)) dimnames(cells) <- list(NULL, table$names)
  cells
}

column_label <- function(table, j) {
  label <- as.character(j)
  named <- !is.na(table$names[j]) & nzchar(table$names[j])
  label[named] <- table$names[j][named]
  label
}
