title <- "MacQueen: at most 50 iterations from the same start, against stats::kmeans"
# fashion256 is 25 times the work of fashion10 for stats::kmeans, so it runs only by name.
cases <- setdiff(workload_names, "fashion256")

run <- function(cases) {
  table <- measure_each(cases, \(name) against_stats(name, "MacQueen"))
  print_table(table)
  print_target("Geometric mean", geometric_mean(table$Ratio), at_least = 10, unit = "x")
}
