# Synthetic data of any shape, and the shapes of the sweep.

data_kinds <- c("separated", "overlapping", "uniform", "heavy", "duplicated", "embedding")

# A function that returns n values from `draw` at each call. They are windows on one pool, since
# drawing every cell would take longer than clustering it. Windows start at distinct places, so the
# cells of a row are independent.
noise_source <- function(n, d, draw) {
  room <- min(n * d, 2^20)
  pool <- draw(n + room)
  offsets <- sample.int(room, d)
  \(j) pool[seq.int(offsets[j], length.out = n)]
}

# Column j of k groups whose centres lie about `gap` units of noise apart.
group_columns <- function(n, d, k, gap, draw = stats::rnorm) {
  group <- sample.int(k, n, replace = TRUE)
  spread <- gap * k^(1 / d) / sqrt(2 * d)
  noise <- noise_source(n, d, draw)
  \(j) stats::rnorm(k, sd = spread)[group] + noise(j)
}

# Unit rows in single precision, from 3k unequal topics, with a few strong shared directions.
embedding_data <- function(n, d, k) {
  topic <- sample.int(3L * k, n, replace = TRUE, prob = 1 / sqrt(seq_len(3L * k)))
  directions <- replicate(min(d, 16L), stats::rnorm(n), simplify = FALSE)
  noise <- noise_source(n, d, stats::rnorm)
  x <- vapply(seq_len(d), function(j) {
    rank <- sample.int(length(directions), 1L, prob = 1 / seq_along(directions))
    stats::rnorm(3L * k, stats::rnorm(1L), 0.6)[topic] + stats::rnorm(1L) * directions[[rank]] +
      noise(j)
  }, numeric(n))
  x[] <- readBin(writeBin(c(x / sqrt(rowSums(x^2))), raw(), 4L), "double", n * d, 4L)
  x
}

draw_data <- function(kind, n, d, k) {
  columns <- \(column, rows = n) vapply(seq_len(d), column, numeric(rows))
  distinct <- max(4 * k, n %/% 50)
  switch(kind,
    separated = columns(group_columns(n, d, k, 20)),
    overlapping = columns(group_columns(n, d, k, 3)),
    uniform = columns(noise_source(n, d, stats::runif)),
    heavy = columns(group_columns(n, d, k, 6, \(count) stats::rt(count, 2))),
    duplicated = columns(group_columns(distinct, d, k, 6), distinct)[
      sample.int(distinct, n, replace = TRUE), ,
      drop = FALSE
    ],
    embedding = embedding_data(n, d, k),
    stop("unknown kind of data: ", kind, call. = FALSE)
  )
}

# A workload: `x`, `k` and `start`.
draw_workload <- function(kind, n, d, k) {
  with_start(draw_data(kind, n, d, k), k)
}

# The sweep ----------------------------------------------------------------------------------------

# A run to convergence stops where scikit-learn's does.
most_iterations <- 300L

sweep_corners <- utils::read.table(header = TRUE, text = "
  name          n     d    k     kind         weighted  threads  converge  frame
  tiny          100   1    2     overlapping  FALSE     1        TRUE      FALSE
  tiny-frame    100   4    25    separated    TRUE      2        FALSE     TRUE
  flat          100   2000 2     embedding    FALSE     2        TRUE      TRUE
  long          1e7   1    2     heavy        FALSE     2        FALSE     FALSE
  long-frame    1e7   3    16    overlapping  FALSE     1        FALSE     TRUE
  long-2gb      1e7   25   8     separated    FALSE     2        FALSE     FALSE
  wide-2gb      1.2e5 2000 2     overlapping  FALSE     2        FALSE     FALSE
  many          2e4   1    5000  uniform      FALSE     2        TRUE      FALSE
  many-long     2e5   8    5000  duplicated   TRUE      2        FALSE     FALSE
  many-wide     6000  2000 5000  embedding    FALSE     2        FALSE     FALSE
")

# A rough model of a peer's time, which only keeps the sweep affordable.
peer_seconds <- function(shapes) {
  iteration <- shapes$k * (0.8 + 0.04 * shapes$d) + shapes$d + 15
  iterations <- ifelse(shapes$converge, 100, 4)
  1e-9 * shapes$n * (8 * shapes$d + iterations * iteration / shapes$threads)
}

# Each in turn is the point farthest from those before it.
spread_out <- function(points, taken, count) {
  gaps <- \(point) colSums((t(points) - point)^2)
  nearest <- do.call(pmin, lapply(asplit(taken, 1L), \(point) gaps(c(point))))
  vapply(seq_len(count), function(number) {
    chosen <- which.max(nearest)
    nearest <<- pmin(nearest, gaps(points[chosen, ]))
    chosen
  }, integer(1L))
}

# The corners, then shapes that fill the affordable part of the box of log n, log d and log k. The
# other factors are balanced among them.
sweep_shapes <- function(count = 26L, candidates = 400L) {
  seed_case("sweep")
  low <- log(c(n = 100, d = 1, k = 2))
  span <- log(c(1e7, 2000, 5000)) - low
  place <- \(shapes) t((t(log(shapes[names(low)])) - low) / span)
  drawn <- as.data.frame(t(round(exp(low + span * matrix(stats::runif(3L * candidates), 3L)))))
  names(drawn) <- names(low)
  affordable <- \(shapes) peer_seconds(shapes) <= 2.5
  drawn <- drawn[4 * drawn$k <= drawn$n & affordable(cbind(drawn, threads = 2, converge = FALSE)), ]
  drawn <- drawn[spread_out(place(drawn), place(sweep_corners), count), ]
  deal <- \(levels) sample(rep_len(levels, count))
  # Costly factors go to the shapes that can afford them, and embeddings to wide ones.
  give <- \(able, share) seq_len(count) %in% order(!able, stats::runif(count))[1:(share * count)]
  drawn$converge <- give(affordable(cbind(drawn, threads = 2, converge = TRUE)), 1 / 2)
  drawn$threads <- 2L - give(affordable(cbind(drawn, threads = 1)), 1 / 2)
  embedding <- give(drawn$d >= 16, 1 / 6)
  drawn$kind <- "embedding"
  drawn$kind[!embedding] <- sample(rep_len(setdiff(data_kinds, "embedding"), sum(!embedding)))
  rbind(sweep_corners, cbind(
    drawn,
    name = sprintf("s%02d", seq_len(count)), weighted = deal(c(TRUE, FALSE, FALSE)),
    frame = deal(c(TRUE, FALSE))
  ), make.row.names = FALSE)
}

# One shape's workload, ready for run_lloyd(). `table` is `x` as a data frame, if the shape has one.
sweep_workload <- function(name) {
  shapes <- sweep_shapes()
  if (!name %in% shapes$name) stop("the shapes are ", toString(shapes$name), call. = FALSE)
  spec <- as.list(shapes[shapes$name == name, ])
  seed_case(name)
  n <- sized(spec$n, min(spec$n, 300))
  d <- sized(spec$d, min(spec$d, 20))
  work <- draw_workload(spec$kind, n, d, sized(spec$k, min(spec$k, 25)))
  c(work, list(
    kind = spec$kind, table = if (spec$frame) as.data.frame(work$x),
    weights = if (spec$weighted) stats::rlnorm(n), threads = spec$threads,
    limit = if (spec$converge) most_iterations else 3L
  ))
}
