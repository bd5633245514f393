title <- "Best known values (Bagirov 2008): ten seeds of the default, one of kmeans(nstart = 25)"
cases <- c("u1060", "pcb3038", "image_segmentation", "page_blocks")

run <- function(cases) {
  result <- against_published(cases, "best known", seeds = 1:10, peer_seeds = 1L)
  excess <- unname(rowMeans(result$ours$excess))
  print_table(table_row(
    Data = result$known$dataset, k = result$known$k, `Mean excess, %` = excess,
    `R's excess, %` = unname(rowMeans(result$peer$excess)), `ms a fit` = 1e3 * result$ours$seconds,
    `R's ms` = 1e3 * result$peer$seconds
  ))
  print_target("Mean excess", mean(excess), at_most = 0, unit = "%")
  print_target("Worst row's mean excess", max(excess), at_most = 0.3, unit = "%")
}
