title <- "The cost of a call: Lloyd on the iris matrix, k = 3, against stats::kmeans"
cases <- c("seeded", "given")

measure <- function(name) {
  x <- as.matrix(iris[1:4])
  centers <- switch(name, seeded = 3L, given = x[c(1L, 51L, 101L), ])
  seconds <- suppressWarnings(per_call(
    \() swiftmeans(x, centers, 100L, algorithm = "Lloyd"),
    \() stats::kmeans(x, centers, 100L, algorithm = "Lloyd")
  ))
  table_row(
    Centres = name, Microseconds = 1e6 * seconds[1L], `R's microseconds` = 1e6 * seconds[2L],
    Ratio = seconds[2L] / seconds[1L], `No slower` = verdict(seconds[1L] <= seconds[2L])
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
