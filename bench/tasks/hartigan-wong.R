title <- "Hartigan-Wong: at most 50 iterations from the same start, against stats::kmeans"
# fashion256 is 25 times the work of fashion10 for stats::kmeans, so it runs only by name.
cases <- setdiff(workload_names, "fashion256")

run <- function(cases) {
  table <- measure_each(cases, \(name) against_stats(name, "Hartigan-Wong"))
  print_table(table)
  ratios <- stats::na.omit(table$Ratio)
  print_target("Geometric mean where R finishes", geometric_mean(ratios), at_least = 4, unit = "x")
  print_target("Least ratio where R finishes", min(ratios), at_least = 4, unit = "x")
}
