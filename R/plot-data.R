# From a fit and its data to the rows that a plot draws.

# A fit from stats::kmeans() gains what the methods for "swiftmeans" read.
plottable_fit <- function(fit, call) {
  if (missing(fit)) fail_absent("fit", call)
  if (inherits(fit, "swiftmeans")) {
    check_coordinates(fit, call)
    return(fit)
  }
  if (!inherits(fit, "kmeans")) {
    reject(fit, "fit", "a fit from swiftmeans or from stats::kmeans()", call)
  }
  empty <- which(rowSums(!is.finite(fit$centers)) > 0L)
  if (length(empty) > 0L) {
    fail("data", "Cluster {empty[1L]} of {.arg fit} is empty, and so has no centre.", call)
  }
  fit$ifault <- 0L
  fit$weight <- fit$size
  class(fit) <- c("swiftmeans", "kmeans")
  fit
}

# Everything that a plot of rows needs:
#   table, centers, scale  the data, and the centres in the data's units
#   rows, cluster          the rows that have a label, and that label, which may be 0
plot_input <- function(fit, x, call) {
  fit <- plottable_fit(fit, call)
  if (missing(x) || is.null(x)) fail_without_data("x", call)
  table <- new_rows(fit, x, "x", call)
  if (table$n == 0L) {
    fail("data", "{.arg x} has no rows.", call)
  }
  engine <- new_engine(NULL, call)
  ranges <- cpp_ranges(table$values, engine)
  check_values(table, which(!ranges$finite), "x", call, omit = TRUE)
  cluster <- unname(with_call(predict(fit, x, type = "cluster"), call))
  if (all(is.na(cluster))) {
    fail("data", "{.arg x} has no complete row to draw.", call)
  }
  if (table$n == length(fit$cluster) && !identical(cluster, unname(fit$cluster))) {
    own <- in_units_of_own_rows(fit, table)
    if (!is.null(own)) fit <- own
    # Labels that mostly disagree belong to other rows, or to these in another order.
    agreement <- mean(cluster == fit$cluster, na.rm = TRUE)
    if (!is.null(own) || (keeps_own_labels(fit, table, engine) && isTRUE(agreement > 0.75))) {
      cluster[!is.na(cluster)] <- fit$cluster[!is.na(cluster)]
    }
  }
  rows <- which(!is.na(cluster))
  table["names"] <- list(table$names %||% colnames(fit$centers))
  list(
    table = table, centers = fit$centers, scale = fit$scale, rows = rows, cluster = cluster[rows]
  )
}

# If the fit's labels average these rows to its centres, they are the fitted rows, and the labels
# hold even where they are not the nearest centre. The same test recognises a fit of `scale(x)`
# beside the raw `x`. Returns the fit in the units of the table, or NULL for other rows.
in_units_of_own_rows <- function(fit, table) {
  rows <- which(fit$cluster > 0L)
  sizes <- tabulate(fit$cluster[rows], nrow(fit$centers))
  if (any(sizes == 0L)) {
    return(NULL)
  }
  x <- table_matrix(table, rows)
  means <- rowsum(x, fit$cluster[rows]) / sizes
  middle <- colMeans(x)
  spread <- vapply(seq_len(table$d), \(j) stats::sd(x[, j]), numeric(1L))
  names(spread) <- table$names
  agree <- function(a, b, unit) isTRUE(all(abs(t(a - b)) <= 1e-8 * unit))
  if (agree(means, fit$centers, spread + abs(middle) * 1e-6)) {
    return(fit)
  }
  if (!agree(scale(means, middle, spread), fit$centers, 1)) {
    return(NULL)
  }
  fit$centers[] <- means
  fit$scale <- spread
  fit
}

input_column <- function(input, j) {
  column <- table_column(input$table, j)
  if (length(input$rows) == input$table$n) column else column[input$rows]
}

variable_labels <- function(names, j) {
  labels <- paste0("x", j)
  named <- !is.na(names[j]) & nzchar(names[j])
  labels[named] <- names[j][named]
  labels
}

# The positions of the columns that `choose.vars` names or numbers.
chosen_columns <- function(chosen, names, d, call) {
  if (is.character(chosen) && length(chosen) > 0L) {
    return(locate_columns(unique(chosen), names, "fit", call))
  }
  if (!is.numeric(chosen) || length(chosen) == 0L || !all(chosen %in% seq_len(d))) {
    reject(chosen, "choose.vars", paste("names of columns, or numbers from 1 to", d), call)
  }
  unique(as.integer(chosen))
}

# Numbers that fill (0, 1) evenly and have no period: the multiples of the golden ratio. Plots use
# them in place of random numbers, and so leave the user's stream alone.
golden_fractions <- function(n) {
  (seq_len(n) * (sqrt(5) - 1) / 2) %% 1
}

# `size` of the numbers 1 to `n`: one from each of `size` equal stretches.
spread_sample <- function(n, size) {
  if (size >= n) {
    return(seq_len(n))
  }
  edges <- floor(0:size * as.double(n) / size)
  as.integer(edges[-1L] - floor(golden_fractions(size) * diff(edges)))
}

# The positions of at most `limit` labels, or of one per cluster if that is more. Clusters first
# share out `reserved` of the limit equally, so that a small one stays in sight.
thin_rows <- function(cluster, limit, reserved = 0.1) {
  if (length(cluster) <= limit) {
    return(seq_along(cluster))
  }
  members <- split(seq_along(cluster), cluster)
  sizes <- lengths(members)
  least <- pmin(sizes, max(1, floor(limit * reserved / length(sizes))))
  rate <- max(0, limit - sum(least)) / max(1, sum(sizes - least))
  quota <- least + diff(round(c(0, cumsum(sizes - least)) * rate))
  kept <- Map(\(rows, size) rows[spread_sample(length(rows), size)], members, quota)
  sort(unlist(kept, use.names = FALSE))
}

check_limit <- function(value, arg, call) {
  if (identical(value, Inf)) value else check_count(value, arg, call)
}

# What the caption says of rows that are not drawn.
row_notes <- function(input, drawn, verb = "drawn") {
  labelled <- length(input$rows)
  absent <- input$table$n - labelled
  c(
    if (drawn < labelled) {
      sprintf("Thinned: %s of %s rows are %s.", with_commas(drawn), with_commas(labelled), verb)
    },
    if (absent > 0L) {
      rows <- if (absent == 1L) "row has no cluster and is" else "rows have no cluster and are"
      paste(with_commas(absent), rows, "left out.")
    }
  )
}

with_commas <- function(count) {
  formatC(count, format = "d", big.mark = ",", decimal.mark = ".")
}
