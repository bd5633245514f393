title <- "quantize_image() against the fastest peer's default fit of the pixels"
cases <- c("china-64", "china-16", "flower-64", "china-256")

measure <- function(case) {
  work <- with_start(read_photo(sub("-.*", ".jpg", case)), as.integer(sub(".*-", "", case)))
  image <- array(work$x, c(nrow(work$x) / 80L, 80L, 3L))
  ours <- timed(\() quantize_image(image, work$k))
  peer <- python_peers(work, "fit")[1L, ]
  ratio <- peer$seconds / ours$seconds
  sse <- sum((ours$value$image - image)^2)
  table_row(
    Image = case, `n x d, k` = shape(work), Seconds = ours$seconds, Peer = peer$peer,
    `Its seconds` = peer$seconds, Ratio = ratio, SSE = figure(sse, 7L),
    `Its SSE` = figure(peer$sse, 7L),
    # The target is for the pixels workload.
    `5x, no worse` = if (case == "china-64") verdict(ratio >= 5 && sse <= peer$sse) else ""
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
