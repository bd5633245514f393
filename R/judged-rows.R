# What the functions that judge a clustering share.

# The engine's input for the rows of `x` that are complete, have a label and have weight. It adds
# their numbers in `x` as `rows`, their `labels` (NA if trimmed), and the `row_names` and count
# `given` of all the rows of `x`.
judged_input <- function(fit, x, weights, engine, call) {
  if (missing(fit)) fail_absent("fit", call)
  if (missing(x)) fail_without_data("x", call)
  labels <- labels_of(fit, "fit", call)
  if (inherits(x, "dist")) fail_judging_dist(call)
  has_centers <- is_fit(fit) && is.matrix(fit$centers)
  table <- if (has_centers) new_rows(fit, x, "x", call) else user_table(x, NULL, call)
  if (table$n == 0L) fail("data", "{.arg x} has no rows.", call)
  weights <- check_weights(weights, table$n, call)
  ranges <- cpp_ranges(table$values, engine)
  incomplete <- check_values(table, which(!ranges$finite), "x", call, omit = TRUE)
  if (inherits(fit, "swiftmeans") && !keeps_own_labels(fit, table, engine)) {
    labels <- predict(fit, x, type = "cluster", threads = engine$threads)
  } else if (length(labels) != table$n) {
    fail("data", "{.arg x} must have one row per label: {length(labels)}, not {table$n}.", call)
  }
  usable <- !incomplete & !is.na(labels)
  if (!is.null(weights)) usable <- usable & weights > 0
  labels <- without_trimmed(labels, fit)
  if (all(is.na(labels[usable]))) {
    fail("data", "No complete row of {.arg x} belongs to a cluster.", call)
  }
  input <- c(table, list(
    weights = weights, ranges = ranges, scale = if (has_centers) fit[["scale"]],
    rows = seq_len(table$n), labels = unname(labels), given = table$n
  ))
  input <- keep_rows(input, which(usable), engine)
  warn_if_other_data(fit, input, engine, call)
  input
}

fail_judging_dist <- function(call) {
  fail("data", call = call, c(
    "{.arg x} must be the rows' coordinates, not a {.cls dist}.",
    i = "For the silhouettes of a {.cls dist}, pass the labels and it to {.fn cluster::silhouette}."
  ))
}

is_fit <- function(x) {
  inherits(x, c("swiftmeans", "kmeans"))
}

# Whole numbers stay as they are, and anything else is numbered by its levels.
labels_of <- function(x, arg, call) {
  if (is_fit(x)) {
    return(x$cluster)
  }
  if (!is.atomic(x) || length(x) == 0L || length(dim(x)) > 1L) {
    reject(x, arg, "a fit or a vector of labels", call)
  }
  if (!is.numeric(x)) {
    return(as.integer(as.factor(x)))
  }
  if (any(x != trunc(x) | abs(x) > .Machine$integer.max, na.rm = TRUE)) {
    fail("argument", "Numeric labels in {.arg {arg}} must be integers.", call)
  }
  as.integer(x)
}

# Only in a fit does 0 mean trimmed: other software numbers its clusters from 0.
without_trimmed <- function(labels, fit) {
  if (is_fit(fit)) replace(labels, which(labels == 0L), NA) else labels
}

keep_rows <- function(input, rows, engine) {
  if (length(rows) == input$n) {
    return(input)
  }
  input$values <- table_matrix(input, rows)
  input$n <- length(rows)
  input$ranges <- cpp_ranges(input$values, engine)
  for (field in c("weights", "rows", "labels")) input[field] <- list(input[[field]][rows])
  input
}

# Leaves out the trimmed rows.
clustered_rows <- function(input, engine) {
  keep_rows(input, which(!is.na(input$labels)), engine)
}

# The engine wants labels from 1 with no gaps; `codes` turns them back.
number_labels <- function(labels) {
  codes <- sort(unique(labels))
  list(codes = codes, labels = match(labels, codes))
}

# A stats::kmeans() fit does not know that its data were scaled, or in which order they came.
warn_if_other_data <- function(fit, input, engine, call) {
  if (!identical(class(fit), "kmeans") || !is.null(input$weights)) {
    return()
  }
  within <- sum(cpp_indices(input, number_labels(input$labels)$labels, engine)$withinss)
  if (isTRUE(abs(within - fit$tot.withinss) > 1e-3 * fit$tot.withinss + 1e-12 * fit$totss)) {
    caution("mismatch", call = call, c(
      "{.arg x} does not seem to be the data that were fitted.",
      x = "Its sum of squares is {signif(within, 4)}, and the fit's {signif(fit$tot.withinss, 4)}.",
      i = "Pass the same rows, in the same order and on the same scale."
    ))
  }
}

warn_if_weights_forgotten <- function(fit, weights, call) {
  if (is.null(weights) && inherits(fit, "kmeans") && any(fit[["weight"]] != fit$size)) {
    caution("mismatch", call = call, c(
      "The fit was weighted, but its rows are judged with equal weights.",
      i = "A fit keeps no copy of {.arg weights}, so pass them again."
    ))
  }
}

check_sample_size <- function(value, call) {
  if (!is_number(value) || value < 2 || value != trunc(value)) {
    reject(value, "sample_size", "a whole number of at least 2, or Inf", call)
  }
  value
}

# At most `size` rows that stand in for all. Weighted rows are drawn by weight, and then weigh as
# many as the times that they were drawn.
sample_input <- function(input, size, engine) {
  if (input$n <= size) {
    return(input)
  }
  if (is.null(input$weights)) {
    return(keep_rows(input, sort(sample.int(input$n, size)), engine))
  }
  drawn <- sample.int(input$n, size, replace = TRUE, prob = input$weights / max(input$weights))
  input$weights <- as.double(tabulate(drawn, input$n))
  keep_rows(input, which(input$weights > 0), engine)
}

# How many observations the rows are: a whole weight counts as that many, and no row as less than 1.
count_observations <- function(input) {
  if (is.null(input$weights)) input$n else sum(pmax(input$weights, 1))
}

# Each row's weight, scaled so that sums of them cannot overflow.
relative_weights <- function(input) {
  weights <- input$weights
  # The engine has the same floor, which keeps a light cluster's weight above zero.
  if (is.null(weights)) rep(1, input$n) else pmax(weights / max(weights), 2^-400)
}

calinski_harabasz <- function(indices, k, observations) {
  if (k == 1L || k >= observations) {
    return(NA_real_)
  }
  nan_as_na(indices$explained / indices$unexplained * (observations - k) / (k - 1))
}

# The results of `run(numbers, engine)` on the numbers 1 to `count`, a `batch` at a time, under a
# progress bar.
in_batches <- function(count, batch, name, engine, run) {
  here <- environment()
  bar <- if (rlang::is_interactive()) cli::cli_progress_bar(name, total = count, current = FALSE)
  advance <- \(by) if (!is.null(bar)) cli::cli_progress_update(inc = by, id = bar, .envir = here)
  engine$progress <- \(passes) advance(0L)
  lapply(unname(split(seq_len(count), (seq_len(count) - 1L) %/% batch)), function(numbers) {
    result <- run(numbers, engine)
    advance(length(numbers))
    result
  })
}
