title <- "The k that choose_k() picks from 2 to twice the true k"
cases <- c("r15", "dim032", "d31", "s1", "s2", "s3", "s4", "a1", "a2", "a3", "unbalance")

measure <- function(name) {
  x <- read_shared(name)
  k <- length(unique(read_shared_frame(name)$label))
  set.seed(1)
  result <- stopwatch(\() choose_k(x, 2:(2L * k)))
  choice <- result$value
  table_row(
    Data = name, `True k` = k, Pick = choice$k, as.list(choice$picks),
    Notes = toString(names(choice$notes)), Seconds = result$seconds
  )
}

run <- function(cases) {
  table <- measure_each(cases, measure)
  print_table(table)
  right <- sum(table$Pick == table$`True k`)
  sets <- nrow(table)
  print_target(paste("Right picks in", sets, "sets"), right, at_least = ceiling(9 * sets / 11))
}
