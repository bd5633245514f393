title <- "Proven optima: the default call against stats::kmeans(nstart = 25), ten seeds each"
cases <- c("iris", "ruspini", "gr202", "gr666")

# Within a relative 1e-5, since some published values are truncated.
percent_optimal <- function(excess) {
  100 * mean(excess <= 1e-3)
}

run <- function(cases) {
  result <- against_published(cases, "proven", seeds = 1:10)
  ours <- result$ours
  peer <- result$peer
  print_table(measure_each(unique(result$known$dataset), function(name) {
    rows <- result$known$dataset == name
    table_row(
      Data = name, Optima = sum(rows), `Reached, %` = percent_optimal(ours$excess[rows, ]),
      `R's, %` = percent_optimal(peer$excess[rows, ]), `Excess, %` = mean(ours$excess[rows, ]),
      `R's excess, %` = mean(peer$excess[rows, ]), `ms a fit` = 1e3 * mean(ours$seconds[rows]),
      `R's ms` = 1e3 * mean(peer$seconds[rows])
    )
  }))
  cat("\nR's runs at the optimum: ", figure(percent_optimal(peer$excess)), "%.\n", sep = "")
  print_target("Runs at the optimum", percent_optimal(ours$excess), at_least = 95, unit = "%")
  print_target("Mean excess", mean(ours$excess), at_most = 0.02, unit = "%")
  print_target("Total time over R's", sum(ours$seconds) / sum(peer$seconds), at_most = 1)
}
