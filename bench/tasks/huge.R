title <- "Dense data of over 2^31 cells, against the two columns that they repeat"
cases <- c("frame", "matrix")

# A data frame holds its repeated columns once, which leaves room for the fit's float copy (8.7 GB).
# The matrix takes 17 GB, and is only predicted.
measure <- function(case) {
  n <- sized(2^22 + 2^16)
  pair <- gaussian_blobs(n, 2L, 3L, 10)
  small <- swiftmeans(pair, pair[1:3, ], algorithm = "Lloyd")
  columns <- rep(1:2, 256L)
  if (case == "frame") {
    x <- list2DF(list(pair[, 1L], pair[, 2L])[columns])
    run <- stopwatch(\() swiftmeans(x, pair[1:3, columns], algorithm = "Lloyd")$cluster)
  } else {
    x <- pair[, columns]
    fit <- small
    fit$centers <- small$centers[, columns]
    run <- stopwatch(\() predict(fit, x))
  }
  table_row(
    Data = case, `Cells / 2^31` = n * length(columns) / 2^31, Seconds = run$seconds,
    `Same labels` = verdict(identical(run$value, small$cluster))
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
