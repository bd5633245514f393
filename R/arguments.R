# Each checker returns the value in the type that the engine takes.

is_number <- function(value) {
  is.numeric(value) && length(value) == 1L && !is.na(value)
}

# The cap leaves room for `iter.max + 1`.
check_count <- function(value, arg, call) {
  if (missing(value)) fail_absent(arg, call)
  if (!is_number(value) || !is.finite(value) || value < 1 || value != trunc(value)) {
    reject(value, arg, "a whole number of at least 1", call)
  }
  as.integer(min(value, .Machine$integer.max - 1L))
}

check_non_negative <- function(value, arg, call, infinite = FALSE) {
  if (!is_number(value) || value < 0 || !(infinite || is.finite(value))) {
    reject(value, arg, paste(if (infinite) "a" else "a finite", "number of at least 0"), call)
  }
  as.double(value)
}

check_flag <- function(value, arg, call) {
  if (!is.logical(value) || length(value) != 1L || is.na(value)) {
    reject(value, arg, "TRUE or FALSE", call)
  }
  value
}

# As match.arg(): the whole default picks its first element, and a unique prefix will do.
check_choice <- function(value, choices, arg, call) {
  if (length(value) > 1L && identical(value, choices)) {
    return(choices[1L])
  }
  at <- if (is.character(value) && length(value) == 1L) pmatch(value, choices) else NA
  if (is.na(at)) {
    reject(value, arg, paste("one of", toString(dQuote(choices, FALSE))), call)
  }
  choices[at]
}

check_no_dots <- function(.call, ...) {
  if (...length() == 0L) {
    return()
  }
  given <- c(...names(), character(...length()))[seq_len(...length())]
  given[is.na(given) | given == ""] <- "<unnamed>"
  fail("argument", "Unknown argument{?s}: {.arg {given}}.", .call)
}

# Whether incomplete rows are left out.
check_na_action <- function(na_action, call) {
  if (identical(na_action, na.fail) || identical(na_action, "na.fail")) {
    return(FALSE)
  }
  is_action <- function(name, action) identical(na_action, action) || identical(na_action, name)
  if (!is_action("na.omit", stats::na.omit) && !is_action("na.exclude", stats::na.exclude)) {
    reject(na_action, "na.action", "na.fail, na.omit or na.exclude", call)
  }
  TRUE
}

# `set` says, by name, which options the user changed.
warn_ignored <- function(set, reason, call) {
  if (any(set)) {
    caution("ignored", "{.arg {names(which(set))}} {?has/have} no effect {reason}.", call)
  }
}
