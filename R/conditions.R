# Messages are cli templates. Users' text enters them only through `{}` substitution, so it is
# never read as markup. The dot keeps a field called `k` from being taken for `.kind`.
fail <- function(.kind, message, call, ..., env = parent.frame()) {
  classes <- c(paste0("swiftmeans_error_", .kind), "swiftmeans_error")
  cli::cli_abort(message, class = classes, call = call, ..., .envir = env)
}

caution <- function(kind, message, call, env = parent.frame()) {
  classes <- c(paste0("swiftmeans_warning_", kind), "swiftmeans_warning")
  cli::cli_warn(message, class = classes, call = call, .envir = env)
}

# Short runs are common in loops, and cli takes longer to word a message than they take to fit.
warn_unconverged <- function(iter_max, call) {
  message <- sprintf(
    "The fit did not converge in %d iteration%s. Raise `iter.max`.",
    iter_max, if (iter_max == 1L) "" else "s"
  )
  classes <- c("swiftmeans_warning_convergence", "swiftmeans_warning")
  warning(warningCondition(message, class = classes, call = call))
}

warn_overflow <- function(what, call) {
  caution("precision", call = call, c(
    "The {what} overflows.",
    i = "The labels and centres are not affected."
  ))
}

# The call as the user wrote it: S3 dispatch puts the method's name in place of the generic's.
generic_call <- function(generic, call = sys.call(sys.parent())) {
  call[[1L]] <- as.name(generic)
  call
}

# For one exported function that calls another: conditions show the call that the user made.
with_call <- function(expression, call) {
  withCallingHandlers(
    expression,
    swiftmeans_error = function(condition) {
      condition$call <- call
      stop(condition)
    },
    swiftmeans_warning = function(condition) {
      condition$call <- call
      warning(condition)
      invokeRestart("muffleWarning")
    }
  )
}

describe <- function(value) {
  if (is.atomic(value) && length(value) == 1L && !is.object(value)) {
    return(deparse1(unname(value), control = NULL))
  }
  cli::format_inline("{.obj_type_friendly {value}}")
}

reject <- function(value, arg, rule, call) {
  fail("argument", "{.arg {arg}} must be {rule}, not {describe(value)}.", call)
}

fail_absent <- function(arg, call) {
  fail("argument", "{.arg {arg}} must be given.", call)
}
