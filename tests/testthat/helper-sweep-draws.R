# Random odd data, arguments and fits, legal and illegal.

one_of <- function(options) {
  options[[sample.int(length(options), 1L)]]
}

chance <- function(p) {
  stats::runif(1L) < p
}

spoil <- function(x, value) {
  replace(x, sample.int(length(x), 1L + length(x) %/% 20L), value)
}

odd_values <- list(
  identity, round, abs, \(x) x * 0, \(x) (x > 2) + 0, \(x) x * 1e200, \(x) x * 1e-200,
  \(x) x * 1e-320, \(x) x / max(abs(x)) * 1.7e308, \(x) x + 1e12, \(x) spoil(x, 1e30),
  \(x) spoil(x, NA), \(x) spoil(x, NaN), \(x) spoil(x, -Inf), \(x) x * (row(x) > 1L),
  \(x) replace(x, col(x) == 1L, 7), \(x) x * 1e40^(col(x) %% 3L - 1), \(x) x[, 1L] * col(x),
  \(x) x[rep_len(seq_len(min(3L, nrow(x))), nrow(x)), , drop = FALSE],
  \(x) 1 + round(x) * .Machine$double.eps
)

odd_names <- c("{stop()}", "size", "cluster", "a b", ".cluster", "%s", "x", "NA", "\u00e9", "...")

named <- function(x, names) {
  colnames(x) <- make.unique(rep_len(names, ncol(x)))
  x
}

odd_tables <- list(
  identity, as.data.frame, \(x) named(x, sample(odd_names)), \(x) x[, 1L], I, stats::ts,
  \(x) as.data.frame(named(x, sample(odd_names))), \(x) x > 2,
  \(x) `rownames<-`(x, rep_len(c("r", "{s}"), nrow(x))), \(x) `colnames<-`(x, rep("a", ncol(x))),
  \(x) suppressWarnings(`storage.mode<-`(x, "integer")), \(x) data.frame(a = I(x), b = x[, 1L]),
  \(x) data.frame(x, text = "{x}")
)

as_sparse <- function(x) {
  if (chance(0.7)) x[sample.int(length(x), length(x) %/% 2L)] <- 0
  stored <- which(is.na(x) | x != 0 | chance(0.2))
  Matrix::sparseMatrix(row(x)[stored], col(x)[stored],
    x = one_of(list(identity, identity, as.logical))(x[stored]), dims = dim(x),
    repr = one_of(c("C", "C", "T", "R"))
  )
}

draw_table <- function() {
  n <- one_of(c(1L, 2L, 3L, 7L, 18L, 18L, 33L, 33L, 70L, 520L))
  d <- one_of(c(1L, 2L, 2L, 3L, 5L, 17L))
  x <- three_groups(n, d, seed = sample.int(1e6L, 1L))
  if (chance(0.7)) x <- one_of(odd_values)(x)
  if (chance(0.2) && rlang::is_installed("Matrix")) {
    return(as_sparse(x))
  }
  if (chance(0.5)) one_of(odd_tables)(x) else x
}

# The numbers that a table stands for.
as_numbers <- function(table) {
  x <- as.matrix(table)
  matrix(as.double(x), nrow(x), ncol(x))
}

take_rows <- function(table, rows) {
  if (is.null(dim(table))) table[rows] else table[rows, , drop = FALSE]
}

# The fitted table, or other rows like it.
draw_new_rows <- function(table) {
  n <- NROW(table)
  rows <- one_of(list(NULL, NULL, NULL, NULL, integer(), 1L, n:1, rep(1L, n), rep(1:n, 2L)))
  if (is.matrix(table) && is.double(table) && chance(0.3)) {
    table[] <- one_of(odd_values)(as_numbers(table))
    if (chance(0.3) && rlang::is_installed("Matrix")) table <- as_sparse(as_numbers(table))
  }
  if (is.null(rows)) table else take_rows(table, rows)
}

# Runs of the rows, some of them empty.
draw_blocks <- function(table) {
  count <- one_of(c(1L, 2L, 5L))
  block <- factor(sort(sample.int(count, NROW(table), replace = TRUE)), seq_len(count))
  lapply(unname(split(seq_along(block), block)), take_rows, table = table)
}

draw_image <- function() {
  sides <- c(one_of(c(1L, 2L, 9L)), one_of(c(1L, 3L, 8L)))
  image <- array(stats::runif(prod(sides) * 4L), c(sides, 4L))
  image <- image[, , seq_len(one_of(1:4)), drop = FALSE]
  one_of(list(
    identity, round, \(x) x * 0, \(x) x * 255, \(x) spoil(x, NA), \(x) matrix(x, sides[1L]),
    \(x) array(as.raw(255 * x), dim(x)), \(x) grDevices::as.raster(matrix(x, sides[1L])),
    \(x) matrix(rep_len(c("red", NA, "#00000000", "blue"), prod(sides)), sides[1L])
  ))(image)
}

draw_labels <- function(n) {
  labels <- sample.int(one_of(c(1L, 2L, 3L, n)), n, replace = TRUE)
  one_of(list(
    identity, factor, \(x) x - 1L, \(x) spoil(x, NA), \(x) paste0("{", x, "}"), \(x) x * 1e3,
    \(x) factor(x, 0:(n + 1L)), \(x) x > 1L
  ))(labels)
}

# Values at the edge of what each argument allows, for a table `x`. None asks for long work.
edge_values <- function(x) {
  n <- NROW(x)
  list(
    iter.max = list(1L, 2), nstart = list(1L, 3), effort = list(0, 1e-9, 2), threads = list(1, 2L),
    weights = list(
      rep_len(0:2, n), rep_len(c(1e300, 1), n), rep(1e-300, n), stats::rexp(n), rep(1e308, n),
      rep(1e308 / n, n),
      c(1, numeric(n - 1L)), rep_len(c(1e-300, 1, 1e30), n)
    ),
    scale = list(TRUE), na.action = list(stats::na.omit, stats::na.exclude, "na.omit"),
    algorithm = as.list(every_algorithm), init = c(as.list(seed_methods), utils::head),
    power = list(0, 1e-9, 0.5, 1, 1.001, 3, 60, Inf), phi = list(sqrt, log1p, \(r) -r, \(r) NA),
    m = list(1 + 1e-9, 1.1, 50), tolerance = list(0, 1), trim = list(0, 1e-9, 0.5, 0.99),
    smoothing = list(0, 1e-300, 1e300), min_size = list(0, 1, n), max_size = list(1, n, Inf),
    batch_size = list(1L, 5000), batches = list(1L, 3), min_k = list(2L, n), max_k = list(1L, 3),
    alpha = list(1e-300, 0.999), sample_size = list(1L, 2, 5, Inf), sigma = list(1e-300, 1e300),
    refit = list(swiftmeans, \(x, k) rep(1L, nrow(x))), prefix = list("", "{x}"),
    labels = list(letters), col.names = list(letters[seq_len(NCOL(x))]),
    sd = list(0, 1e300), radii = list(0, c(2, 2)), arms = list(1, 50), within = list(0, 1e-300),
    between = list(1e300, 1), choose.vars = list(1L, 2:1, c(1, 1), "size"), stand = list(TRUE),
    axes = list(2:1, c(1, 3)), geom = list("text", c("point", "text")), voronoi = list(TRUE),
    show.clust.cent = list(FALSE, TRUE), ellipse.level = list(1e-9, 0.999), main = list("{x}"),
    tol = list(0, 0.5), rows = list(1, 7L), close = list(\() NULL),
    seeds = list(take_rows(x, 1L)), max.points = list(1, 5, Inf), steps = list(0, c(1, 99))
  )
}

junk_values <- list(
  NULL, NA, NA_real_, NaN, NA_character_, -1, 0, 0.5, Inf, -Inf, TRUE, 1i, "", "{stop()}", 1:2,
  numeric(), character(), list(), list(1), \(...) NULL, factor("a"), quote(a), ~a, matrix(1),
  matrix(0, 0L, 2L), data.frame(), array(1, c(1L, 1L, 1L)), as.Date("2000-01-01"), as.raw(1L),
  emptyenv()
)

# Adds odd options of the function `f` to `arguments`, and spoils any one with the chance `junk`.
with_odd_options <- function(arguments, f, x, junk) {
  formals <- formals(f)[setdiff(names(formals(f)), "...")]
  edges <- edge_values(x)
  options <- setdiff(names(formals), names(arguments))
  for (name in options[stats::runif(length(options)) < min(0.5, 2.5 / length(options))]) {
    choices <- if (rlang::is_call(formals[[name]], "c")) eval(formals[[name]])
    values <- if (is.character(choices)) choices else edges[[name]]
    if (length(values) > 0L) arguments[[name]] <- one_of(values)
  }
  if (chance(junk)) arguments[one_of(names(formals))] <- list(one_of(junk_values))
  arguments
}

# A count of clusters or, if `or_centers`, sometimes rows of `x` to start from.
draw_k <- function(x, or_centers = FALSE) {
  k <- one_of(c(1L, 2L, 2L, 3L, 3L, 5L, min(NROW(x), 20L)))
  if (!or_centers || is.null(dim(x)) || chance(0.7)) {
    return(k)
  }
  start <- take_rows(x, sample.int(nrow(x), min(k, nrow(x))))
  if (is.matrix(start) && chance(0.4)) start * one_of(c(0, -1, 1e3, 1e300)) else start
}

# A fit of any kind, as `fit`, with its data as `x`.
draw_fit <- function() {
  repeat {
    x <- draw_table()
    fitter <- one_of(c(every_fitter, every_fitter["swiftmeans"], list(
      \(x, k) partial_fit(swiftmeans(x, k), take_rows(x, 1L)), \(x, k) stats::kmeans(x, k),
      \(x, k) kmedoids(stats::dist(x), k), \(x, k) swiftmeans(~., k, data = as.data.frame(x))
    )))
    options <- with_odd_options(list(), \(weights, scale, na.action, iter.max) NULL, x, junk = 0)
    fit <- try(suppressWarnings(do.call(fitter, c(list(x, draw_k(x)), options))), silent = TRUE)
    if (!inherits(fit, "try-error")) {
      return(list(fit = fit, x = x))
    }
  }
}
