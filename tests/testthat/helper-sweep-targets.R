# Every export and working method: how to call it, and what it must return.

# `draw(case)` gives the arguments that a call needs. `case` has a table `x`, and a `fit` of it.
target <- function(draw, valid) {
  list(draw = draw, valid = valid)
}

fitting_targets <- function() {
  centers <- \(case) list(x = case$x, centers = case$centers)
  count <- \(case) list(x = case$x, k = case$k)
  by_centers <- c(
    "swiftmeans", "balanced_kmeans", "fuzzy_cmeans", "gaussian_mixture", "kmedians", "kmedoids",
    "kphi_means", "minibatch_kmeans", "minkowski_kmeans", "spherical_kmeans", "trimmed_kmeans",
    "tidyclust_fit"
  )
  c(sapply(by_centers, \(name) target(centers, valid_fit), simplify = FALSE), list(
    bisecting_kmeans = target(count, valid_fit),
    xmeans = target(\(case) list(x = case$x), valid_fit),
    gmeans = target(\(case) list(x = case$x), valid_fit),
    swiftmeans_cbi = target(\(case) list(data = case$x, k = case$k), function(value, given) {
      valid_fit(value$result, list(x = given$data, k = given$k))
      stopifnot(vapply(value$clusterlist, sum, 1L) == value$result$size)
    }),
    nearest_centroid = target(\(case) list(x = case$x, y = case$labels), valid_centroids),
    quantize_image = target(\(case) list(image = case$image, k = case$k), valid_image),
    seed_centers = target(\(case) c(count(case), method = one_of(seed_methods)), valid_seeds),
    potential = target(\(case) list(x = case$x, centers = case$start), valid_potential),
    natural_breaks = target(\(case) list(x = case$column, k = case$k), valid_breaks),
    choose_k = target(\(case) list(x = case$x, k = case$ks, nboot = 2L), valid_choice),
    plot_iterations = target(centers, valid_plot)
  ))
}

using_targets <- function() {
  rows <- \(case) list(fit = case$fit, x = case$rows)
  judged <- \(case) list(fit = case$fit_or_labels, x = case$rows)
  object <- \(case) list(object = case$own_fit)
  list(
    predict = target(\(case) c(object(case), newdata = list(case$rows)), valid_prediction),
    tidyclust_predict = target(
      \(case) list(object = case$fit, new_data = case$rows),
      has_rows(\(given) nrow(new_numbers(given$new_data, given$object)))
    ),
    partial_fit = target(
      \(case) list(fit = case$fit, newdata = case$rows),
      \(fit, given) valid_fit(fit, given, new_numbers(given$newdata, fit))
    ),
    augment = target(
      \(case) list(x = case$own_fit, data = case$rows),
      has_rows(\(given) nrow(new_numbers(given$newdata %||% given$data, given$x)))
    ),
    tidy = target(\(case) list(x = case$own_fit), has_rows(\(given) length(given$x$size))),
    glance = target(\(case) list(x = case$own_fit), has_rows(\(given) 1L)),
    fitted = target(object, has_rows(\(given) length(given$object$cluster))),
    residuals = target(
      \(case) c(object(case), data = list(case$rows)),
      has_rows(\(given) nrow(new_numbers(given$data, given$object)))
    ),
    summary = target(object, function(summary, given) {
      shares <- c(summary$clusters$share, summary$variables$share)
      stopifnot(summary$clusters$size == given$object$size, within_range(shares, 0, 1))
    }),
    silhouette_widths = target(judged, valid_widths),
    cluster_quality = target(judged, valid_quality),
    cluster_stability = target(\(case) c(rows(case), nboot = 2L), valid_stability),
    compare_clusterings = target(
      \(case) list(a = case$fit, b = case$fit_or_labels), valid_comparison
    ),
    match_clusters = target(
      \(case) list(fit = case$fit, reference = case$reference), valid_matching
    ),
    plot_clusters = target(rows, valid_plot),
    plot_pairs = target(rows, valid_plot),
    plot_silhouette = target(judged, valid_plot),
    plot_centers = target(\(case) list(fit = case$fit), valid_plot)
  )
}

simulation_targets <- function() {
  names <- paste0("simulate_", c("disc", "r15", "rings", "skewed", "spiral"))
  count <- \(case) list(n = NROW(case$x))
  c(sapply(names, \(name) target(count, valid_simulation), simplify = FALSE), list(
    simulate_blobs = target(\(case) c(count(case), centers = list(case$start)), valid_simulation),
    simulate_simplex = target(\(case) list(n = 2L * case$k, k = case$k), valid_simulation)
  ))
}

# A source is judged by a fit of it, with odd options of its own, and by that fit's predictions.
valid_source <- function(source, given) {
  case <- attr(given, "case")
  options <- list(x = source, centers = case$centers)
  if (is.environment(case)) options <- with_odd_options(options, swiftmeans, case$x, junk = 0)
  fit <- do.call(swiftmeans, options)
  no_nan(fit)
  valid_fit(fit, options, as_numbers(case$x), at_means = FALSE)
  valid_labels(predict(fit, source), as_numbers(case$x), length(fit$size))
}

source_targets <- function(cluster = NULL, connection = NULL) {
  # A worker has none of the tests' functions.
  reader <- function(blocks) {
    eval(quote(\(i) if (i <= length(blocks)) blocks[[i]]), list(blocks = blocks), baseenv())
  }
  list(
    row_chunks = target(\(case) list(read = reader(draw_blocks(case$x))), valid_source),
    shards = target(valid = valid_source, function(case) {
      blocks <- draw_blocks(case$x)
      list(cluster = cluster, read = reader(blocks), parts = seq_along(blocks))
    }),
    query_chunks = target(valid = valid_source, function(case) {
      table <- as.data.frame(suppressWarnings(as_numbers(case$x)))
      DBI::dbWriteTable(connection, "odd", table, overwrite = TRUE)
      list(connection = connection, statement = "SELECT * FROM odd ORDER BY rowid")
    })
  )
}

sweep_targets <- function() {
  c(fitting_targets(), using_targets(), simulation_targets())
}

# Ordinary inputs, from which every call must return a result.
plain_case <- function() {
  x <- three_groups(30L, 2L)
  fit <- swiftmeans(x, 3L)
  list(
    x = x, rows = x, column = x[, 1L], k = 3L, ks = 1:4, centers = 3L, start = x[1:3, ],
    labels = rep_len(1:3, 30L), image = array(stats::runif(48L), c(4L, 4L, 3L)), fit = fit,
    own_fit = fit, fit_or_labels = fit, reference = x[3:1, ]
  )
}

# The same parts, odd, and each drawn when it is first needed.
odd_case <- function(needs_fit) {
  case <- list2env(if (needs_fit) draw_fit() else list(x = draw_table()))
  x <- case$x
  rlang::env_bind_lazy(case,
    rows = draw_new_rows(x), column = if (is.matrix(x)) x[, 1L] else x, k = draw_k(x),
    ks = one_of(list(1L, 2L, 1:4, c(5, 2, 2), NROW(x) + 0:1)), centers = draw_k(x, TRUE),
    start = take_rows(x, sample.int(NROW(x), min(NROW(x), 3L))), labels = draw_labels(NROW(x)),
    image = draw_image(), fit_or_labels = if (chance(0.6)) case$fit else case$labels,
    own_fit = if (inherits(case$fit, "swiftmeans")) case$fit else plain_case()$fit,
    reference = case[[one_of(c("fit", "labels", "start"))]]
  )
  case
}

# Draw 0 is the plain case. A method's first argument is never spoilt, since it picks the method.
draw_arguments <- function(name, number, target = sweep_targets()[[name]]) {
  case <- if (number == 0L) plain_case() else odd_case(name %in% names(using_targets()))
  given <- structure(target$draw(case), case = case)
  if (number == 0L) {
    return(given)
  }
  methods <- lapply(paste0(name, ".", class(given[[1L]])), get0, asNamespace("swiftmeans"))
  method <- Find(is.function, methods)
  odd <- with_odd_options(given, method %||% get(name), case$x, junk = 0.3)
  # Other parts would be other data.
  kept <- c(if (!is.null(method)) names(given)[1L], intersect("parts", names(given)))
  replace(odd, kept, given[kept])
}

# SWIFTMEANS_DRAWS asks for a longer sweep. Plots are slow, and get a quarter.
draw_numbers <- function(name) {
  draws <- as.integer(Sys.getenv("SWIFTMEANS_DRAWS", case_count(8L)))
  0:(if (startsWith(name, "plot")) draws %/% 4L else draws)
}

# The faults of some draws, named "FUNCTION NUMBER". Each draw has a seed of its own, so one can be
# repeated alone.
drawn_faults <- function(name, numbers = draw_numbers(name), target = sweep_targets()[[name]]) {
  withr::local_pdf(NULL)
  faults <- lapply(numbers, function(number) {
    withr::local_seed(sum(utf8ToInt(name)) * 1e5 + number)
    given <- draw_arguments(name, number, target)
    valid <- function(value) {
      # These two hand back the user's own values.
      if (!name %in% c("augment", "residuals") || !has_nan(given[-1L])) no_nan(value)
      target$valid(value, given)
    }
    utils::capture.output(fault <- fault_of(do.call(name, given, quote = TRUE), valid, number > 0L))
    fault
  })
  unlist(stats::setNames(faults, paste(name, numbers)))
}
