# What a valid result is, from the help pages and the definitions. Each check takes the result and
# the call's arguments, and stops at the first thing that is wrong.

within_range <- function(values, low, high, slack = 1e-9) {
  all(values >= low - slack & values <= high + slack, na.rm = TRUE)
}

is_shaped <- function(value, ...) {
  identical(as.double(dim(value)), as.double(c(...)))
}

table_of <- function(given) {
  as_numbers(if (inherits(given[["x"]], "formula")) given[["data"]] else given[["x"]])
}

# A plain vector is a column, unless it is one row of a fit of several columns.
new_numbers <- function(rows, fit) {
  is_row <- is.null(dim(rows)) && NCOL(fit$centers) > 1L
  if (is_row) t(as_numbers(rows)) else as_numbers(rows)
}

weights_of <- function(given, n) {
  as.double(given[["weights"]] %||% rep(1, n))
}

# Whether squares of these neither overflow nor underflow, so that plain R can check them.
is_tame <- function(...) {
  sizes <- abs(c(...))
  all(sizes == 0 | sizes > 1e-60 & sizes < 1e60, na.rm = TRUE)
}

valid_labels <- function(labels, x, k, least = 1L) {
  stopifnot(
    is.integer(labels), length(labels) == nrow(x), within_range(labels, least, k),
    is.na(labels) == !stats::complete.cases(x)
  )
}

valid_fit <- function(fit, given, x = table_of(given), at_means = class(fit)[1L] == "swiftmeans") {
  k <- length(fit$size)
  weights <- weights_of(given, nrow(x))
  valid_labels(fit$cluster, x, k, least = !inherits(fit, "swiftmeans_trimmed"))
  asked <- given[["centers"]] %||% given[["k"]]
  by_cluster <- \(values) vapply(seq_len(k), \(j) sum(values[fit$cluster %in% j]), numeric(1L))
  stopifnot(
    inherits(fit, "swiftmeans"), identical(fit$format, 1L), fit$ifault %in% c(0L, 2L),
    is_shaped(fit$centers, k, ncol(x)), is.finite(fit$centers),
    fit$size == tabulate(fit$cluster, k),
    is.null(asked) || k == if (is.null(dim(asked)) && length(asked) == 1L) asked else NROW(asked),
    length(fit$withinss) == k, fit$withinss >= 0
  )
  # The core raises a weight to at least 2^-400 of the heaviest.
  slack <- 1e-9 * fit$weight + 2^-390 * max(weights)
  stopifnot(fit$weight <= by_cluster(weights) + slack)
  # Trimming may take a part of one row's weight.
  if (inherits(fit, "swiftmeans_trimmed") && !is.null(given[["weights"]])) {
    return()
  }
  stopifnot(fit$weight >= by_cluster(weights) - slack)
  valid_model(fit)
  if (is_tame(x, weights, fit$centers)) valid_squares(fit, x, weights, at_means)
}

valid_model <- function(fit) {
  fit <- unclass(fit)
  stopifnot(
    within_range(rowSums(fit[["membership"]] %||% matrix(1)), 1, 1),
    within_range(sum(fit[["proportions"]] %||% 1), 1, 1), fit[["variances"]] >= 0,
    within_range(rowSums(fit[["feature_weights"]] %||% matrix(1)), 1, 1),
    anyDuplicated(fit[["medoids"]]) == 0L
  )
}

# The sums of squares are those of the labels and centres, and k-means' centres are means.
valid_squares <- function(fit, x, weights, at_means) {
  if (inherits(fit, "swiftmeans_spherical") || identical(fit$metric, "manhattan")) {
    return()
  }
  kept <- which(fit$cluster > 0L)
  units <- \(rows) t(t(rows) / (fit$scale %||% 1))
  gaps <- units(x[kept, , drop = FALSE] - fit$centers[fit$cluster[kept], , drop = FALSE])
  weights <- weights[kept]
  rounding <- 1e-13 * max(abs(units(rbind(x[kept, , drop = FALSE], fit$centers)))) * ncol(x)
  root <- sqrt(sum(weights * gaps^2))
  stopifnot(abs(sqrt(fit$tot.withinss) - root) <= 1e-6 * root + rounding * sqrt(sum(weights)))
  if (at_means) {
    offsets <- rowsum(weights * gaps, fit$cluster[kept]) / fit$weight
    stopifnot(fit$weight > 0, abs(offsets) <= rounding)
  }
}

valid_centroids <- function(fit, given) {
  x <- table_of(given)
  x[is.na(given$y), ] <- NA
  valid_fit(fit, given[setdiff(names(given), "centers")], x)
  labelled <- which(!is.na(fit$cluster) & weights_of(given, nrow(x)) > 0)
  stopifnot(as.character(fit$class[fit$cluster[labelled]]) == as.character(given$y[labelled]))
}

valid_image <- function(fit, given) {
  stopifnot(
    length(fit$palette) <= given$k, grepl("^#[0-9A-F]{6}$", fit$palette),
    within_range(fit$centers, 0, 1), within_range(fit$index, 1L, length(fit$palette)),
    is_shaped(fit$index, dim(given$image)[1:2]), is_shaped(fit$image, dim(given$image))
  )
}

valid_seeds <- function(seeds, given) {
  x <- table_of(given)
  stopifnot(is_shaped(seeds, given$k, ncol(x)), is.finite(seeds))
  for (j in seq_len(ncol(x))) {
    ends <- range(x[, j], na.rm = TRUE)
    stopifnot(within_range(seeds[, j], ends[1L], ends[2L], 1e-9 * max(abs(ends))))
  }
}

valid_potential <- function(value, given) {
  stopifnot(is.double(value), length(value) == 1L, value >= 0)
  x <- table_of(given)
  plain <- all(names(given) %in% c("x", "centers")) && !is.null(dim(given$centers))
  if (plain && is_tame(x, as_numbers(given$centers))) {
    distances <- matrix(plain_distances(x, as_numbers(given$centers)), nrow(x))
    stopifnot(all.equal(value, sum(apply(distances, 1L, min)^2)))
  }
}

valid_breaks <- function(breaks, given) {
  x <- table_of(given)
  x <- x[weights_of(given, nrow(x)) > 0]
  stopifnot(
    length(breaks) == given$k + 1, is.finite(breaks), !is.unsorted(breaks),
    within_range(x, breaks[1L], breaks[length(breaks)], 0)
  )
}

valid_choice <- function(choice, given) {
  stopifnot(
    choice$k %in% choice$table$k, choice$table$k %in% eval(given$k %||% 1:10),
    choice$table$wss >= 0, within_range(choice$table$silhouette, -1, 1)
  )
  valid_fit(choice$fit, replace(given, "k", choice$k))
}

valid_prediction <- function(value, given) {
  x <- new_numbers(given$newdata, given$object)
  k <- length(given$object$size)
  if (is.factor(value)) {
    return(stopifnot(length(value) == nrow(x)))
  }
  if (!is.matrix(value)) {
    return(valid_labels(value, x, k, least = 0L))
  }
  most <- if (given$type == "distance") Inf else 1
  stopifnot(
    is_shaped(value, nrow(x), k), within_range(value, 0, most),
    is.na(value) == !stats::complete.cases(x)
  )
}

valid_widths <- function(widths, given) {
  stopifnot(
    inherits(widths, "silhouette"), nrow(widths) <= NROW(given$x), !anyNA(widths),
    within_range(widths[, "sil_width"], -1, 1), widths[, "cluster"] != widths[, "neighbor"]
  )
}

valid_quality <- function(quality, given) {
  stopifnot(
    within_range(quality$silhouette, -1, 1), within_range(quality$explained, 0, 1),
    within_range(unlist(quality[c("calinski_harabasz", "davies_bouldin", "dunn", "wss")]), 0, Inf),
    quality$n <= NROW(given$x), sum(quality$clusters$size) == quality$n
  )
}

valid_stability <- function(stability, given) {
  stopifnot(
    is_shaped(stability$jaccard, nrow(stability$clusters), given$nboot),
    within_range(stability$jaccard, 0, 1), within_range(stability$clusters$jaccard, 0, 1)
  )
}

valid_comparison <- function(comparison, given) {
  stopifnot(
    within_range(c(comparison$rand, comparison$nmi), 0, 1),
    within_range(comparison$adjusted_rand, -1, 1), within_range(comparison$centroid_index, 0, Inf),
    !identical(given$a, given$b) || within_range(comparison$adjusted_rand, 1, 1)
  )
}

# The same partition and centres, under other numbers.
valid_matching <- function(fit, given) {
  old <- given$fit
  rows <- which(old$cluster > 0L)
  centers_of <- \(fit) unname(fit$centers[fit$cluster[rows], ])
  stopifnot(
    identical(class(fit), class(old)), sort(fit$size) == sort(old$size),
    fit$size[fit$cluster[rows]] == old$size[old$cluster[rows]],
    identical(centers_of(fit), centers_of(old))
  )
}

valid_simulation <- function(data, given) {
  stopifnot(
    is.data.frame(data), nrow(data) == sum(given$n), !anyNA(data),
    is.null(data$group) || is.factor(data$group)
  )
}

valid_plot <- function(plot, given) {
  stopifnot(inherits(plot, "ggplot"), length(plot$layers) > 0L)
}

has_rows <- function(count) {
  \(value, given) stopifnot(NROW(value) == count(given))
}
