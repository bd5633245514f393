# What is too large to fit. Both limits come from R's integers, which number rows and dimensions.
size_limit <- .Machine$integer.max

check_row_limit <- function(n, call) {
  if (n > size_limit) fail_limit(n, "The data have {count} rows", call)
}

check_center_limit <- function(k, d, call) {
  count <- as.double(k) * d
  if (count > size_limit) fail_limit(count, "The centres would have {count} values (k x d)", call)
}

fail_limit <- function(count, fault, call) {
  facts <- lapply(list(count = count, limit = size_limit), format, big.mark = ",", scientific = 99)
  message <- paste0(fault, ", and the limit is {limit}.")
  fail("limit", message, call, limit = size_limit, env = list2env(facts))
}
