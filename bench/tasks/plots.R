title <- "Drawing a million rows, from the call to the finished PNG"
cases <- c("pixels", "birch1", "blobs", "one-column")

seconds_to_draw <- function(make) {
  file <- tempfile(fileext = ".png")
  on.exit(unlink(file))
  timed(function() {
    grDevices::png(file, 7, 5, units = "in", res = 150)
    on.exit(grDevices::dev.off())
    print(make())
  })$seconds
}

measure <- function(name) {
  work <- workload(if (name == "one-column") "birch1" else name)
  columns <- if (name == "one-column") 1L else seq_len(ncol(work$x))
  x <- work$x <- work$x[rep_len(seq_len(nrow(work$x)), sized(1e6)), columns, drop = FALSE]
  set.seed(1)
  fit <- swiftmeans(x, work$k, effort = 0)
  seconds <- c(
    plot_clusters = seconds_to_draw(\() plot_clusters(fit, x)),
    plot_pairs = seconds_to_draw(\() plot_pairs(fit, x)),
    plot_silhouette = seconds_to_draw(\() plot_silhouette(fit, x))
  )
  table_row(
    Workload = name, `n x d, k` = shape(work), Plot = names(seconds), Seconds = unname(seconds),
    `Under 5` = verdict(unname(seconds) < 5)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
