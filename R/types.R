# Which data count as numbers, and what to tell the user about the rest.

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
      i = "Pass the data that it came from, or use medoids: {.fn kmedoids}."
    )
  } else if (length(dim(x)) > 2L) {
    c(
      x = "It is an array with {length(dim(x))} dimensions.",
      i = "Reshape it to a row per observation; for an image, {.code matrix(x, ncol = dim(x)[3])}."
    )
  } else if (is.character(x) || is.factor(x)) {
    c(x = "It holds {if (is.factor(x)) 'a factor' else 'text'}.", category_hint)
  } else {
    c(x = "It is {.obj_type_friendly {x}}.", conversion_hint(x))
  }
  fail("data", c("{.arg {arg}} must be a numeric matrix, data frame or vector.", fault), call)
}

category_hint <- c(i = paste(
  "To cluster on categories, code them with {.fn model.matrix}, or use medoids on a Gower",
  "{.cls dist}: {.code kmedoids(cluster::daisy(x, \"gower\"), k)}."
))

time_hint <- c(i = "To cluster on a date or a time, convert it with {.fn as.numeric}.")

conversion_hint <- function(x) {
  if (is_time(x)) {
    time_hint
  } else if (is_sparse(x)) {
    sparse_hint
  } else if (length(dim(x)) == 2L && is.object(x)) {
    c(i = "Convert it with {.fn as.matrix}.")
  }
}

is_time <- function(x) {
  inherits(x, c("Date", "POSIXt", "difftime"))
}

check_column_types <- function(columns, arg, call) {
  bad <- !vapply(columns, is_numbers, logical(1L))
  if (!any(bad)) {
    return()
  }
  names <- column_label(list(names = names(columns)), which(bad))
  columns <- columns[bad]
  types <- vapply(columns, \(column) c(setdiff(class(column), "AsIs"), typeof(column))[1L], "")
  facts <- list(
    arg = arg, offenders = sprintf("%s (%s)", names, types), formula = formula_without(names),
    numerals = names[vapply(columns, holds_numerals, logical(1L))]
  )
  fitting <- arg %in% c("x", "data")
  fail("column_type", call = call, columns = names, env = list2env(facts), c(
    "Each column of {.arg {arg}} must be numeric or logical.",
    x = "Not numeric: {offenders}.",
    if (fitting && !all(bad)) leaving_hint(sum(bad)),
    i = if (length(facts$numerals) > 0L) {
      paste(
        "{.field {numerals}} seem{?s/} to hold numbers as text. Check the decimal mark, the units",
        "and the codes for missing values with which the data were read."
      )
    },
    if (fitting && any(types %in% c("factor", "ordered", "character"))) category_hint,
    if (any(vapply(columns, is_time, logical(1L)))) time_hint
  ))
}

leaving_hint <- function(count) {
  c(i = if (count > 20L) {
    "To leave them out, pass {.code Filter(is.numeric, {arg})}."
  } else {
    "To leave {cli::qty(offenders)}{?it/them} out, pass the formula {formula} and {.arg data}."
  })
}

formula_without <- function(names) {
  names <- encodeString(names)
  quoted <- ifelse(make.names(names) == names, names, sprintf("`%s`", names))
  paste(c("~ .", quoted), collapse = " - ")
}

# Text such as "1,5", "$1 200" or "12%", in most of the first rows.
holds_numerals <- function(column) {
  numeral <- "^[^A-Za-z0-9]*[0-9][0-9.,' ]*[^A-Za-z0-9]*$"
  is.character(column) && length(column) > 0L &&
    mean(grepl(numeral, utils::head(column, 100L), useBytes = TRUE)) > 0.5
}
