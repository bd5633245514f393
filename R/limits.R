# What is too large to fit. Both limits come from R's integers, which number rows and dimensions.

check_row_limit <- function(n, call) {
  check_fits_integer(n, "The data have {count} rows, and the limit is {limit}.", call)
}

check_center_limit <- function(k, d, call) {
  message <- "The centres would have {count} values (k x d), and the limit is {limit}."
  check_fits_integer(as.double(k) * d, message, call)
}

check_fits_integer <- function(count, message, call) {
  limit <- .Machine$integer.max
  if (count > limit) {
    facts <- lapply(list(count = count, limit = limit), format, big.mark = ",", scientific = FALSE)
    fail("limit", message, call, limit = limit, env = list2env(facts))
  }
}
