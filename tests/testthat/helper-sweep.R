# Odd inputs, legal and illegal, and every function that they can be put through.

every_fitter <- list(
  swiftmeans = swiftmeans, minibatch = minibatch_kmeans, bisecting = bisecting_kmeans,
  stopped = \(...) swiftmeans(..., algorithm = "Lloyd", iter.max = 1L),
  xmeans = xmeans, gmeans = gmeans, trimmed = trimmed_kmeans, medians = kmedians,
  kphi = \(...) kphi_means(..., power = 1), medoids = kmedoids, balanced = balanced_kmeans,
  spherical = spherical_kmeans, minkowski = minkowski_kmeans, fuzzy = fuzzy_cmeans,
  mixture = gaussian_mixture,
  centroid = function(x, k, ..., data = NULL) {
    nearest_centroid(x, rep_len(seq_len(k), NROW(data %||% x)), ..., data = data)
  }
)

# Each is the arguments of a fit: the data, k, and any others.
odd_inputs <- function() {
  x <- three_groups(18L, 2L)
  colnames(x) <- c("a", "b")
  holed <- replace(x, c(2L, 25L), NA)
  list(
    plain = list(x, 3), one_row = list(x[1L, , drop = FALSE], 1), one_column = list(x[, 1L], 2),
    one_cluster = list(x, 1), all_clusters = list(x[1:4, ], 4), too_many = list(x[1:2, ], 3),
    constant = list(cbind(x, c = 1), 2, scale = TRUE), all_equal = list(x * 0 + 1, 1),
    duplicates = list(x[rep(1:3, 4L), ], 3), no_rows = list(x[0L, ], 1),
    na_fail = list(holed, 2), na_omit = list(holed, 2, na.action = na.omit),
    na_exclude = list(holed, 2, na.action = na.exclude, weights = rep(0:2, 6L)),
    huge_weights = list(x, 2, weights = rep(c(1e300, 1), 9L)),
    tiny_weights = list(x, 2, weights = rep(1e-300, 18L)),
    huge = list(x * 1e200, 2), tiny = list(x * 1e-200, 2),
    huge_scaled = list(x * 1e200, 2, scale = TRUE),
    braces = list(stats::setNames(as.data.frame(x), c("{stop()}", "size")), 2),
    formula = list(~ a + exp(b / 9), 2, data = as.data.frame(x), scale = TRUE),
    text = list(data.frame(x, c = "{x}"), 2)
  )
}

uses_of_input <- list(
  choose_k = choose_k, seed_centers = seed_centers, natural_breaks = natural_breaks,
  potential = \(x, k, ...) potential(x, seed_centers(x, k, ...), ...)
)

backwards <- \(x) if (is.null(dim(x))) rev(x) else x[, rev(seq_len(ncol(x))), drop = FALSE]

uses_of_fit <- alist(
  fit, summary(fit), tidy(fit), glance(fit), fitted(fit), nobs(fit), augment(fit, x),
  residuals(fit, x), predict(fit), predict(fit, backwards(x)), predict(fit, x, "distance"),
  predict(fit, x, "rbf"), silhouette_widths(fit, x), cluster_quality(fit, x),
  compare_clusterings(fit, fit), match_clusters(fit, fit), summary(partial_fit(fit, head(x, 1L))),
  cluster_stability(fit, x, 2L)
)

misuses_of_fit <- alist(
  predict(fit, head(x, 0L)), predict(fit, head(x, 0L), "rbf"), augment(fit, head(x, 0L)),
  residuals(fit, head(x, 0L)), silhouette_widths(fit, head(x, 0L)),
  cluster_quality(fit, head(x, 0L)), cluster_stability(fit, head(x, 0L)),
  partial_fit(fit, head(x, 0L)), predict(fit, x[, 1L, drop = FALSE]), predict(fit, NULL),
  augment(fit), augment(fit, x * NA), residuals(fit), cluster_quality(fit), plot(fit),
  plot_clusters(fit, head(x, 0L)), plot_pairs(fit, head(x, 0L)), plot_silhouette(fit, head(x, 0L))
)

plots_of_fit <- alist(plot(fit, x), plot_pairs(fit, x), plot_centers(fit), plot_silhouette(fit, x))

has_nan <- function(value) {
  if (is.list(value)) {
    return(any(vapply(unclass(value), has_nan, logical(1L))))
  }
  is.double(value) && any(is.nan(value))
}

no_nan <- function(value) {
  if (!inherits(value, "ggplot") && has_nan(value)) stop("NaN")
}

# NULL if `code` ends in a result that prints and passes `valid()`; or, if it `may_fail`, in an
# error of this package that gives its kind and a call.
fault_of <- function(code, valid = no_nan, may_fail = TRUE) {
  check <- function(value) {
    if (inherits(value, "ggplot")) {
      ggplot2::ggplot_build(value)
    } else if (startsWith(class(value)[1L], "s")) {
      utils::capture.output(print(value))
    }
    valid(value)
    NULL
  }
  refused <- function(error) {
    sound <- startsWith(class(error)[1L], "swiftmeans_error_") && is.call(conditionCall(error))
    if (!may_fail || !sound) paste("refused:", conditionMessage(error))
  }
  # R itself warns when it picks the ticks of an axis of subnormal numbers.
  allow <- function(warning) {
    ours <- inherits(warning, "swiftmeans_warning")
    if (ours || grepl("R_pretty", conditionMessage(warning))) invokeRestart("muffleWarning")
  }
  tryCatch(
    suppressMessages(withCallingHandlers(check(code), warning = allow), "swiftmeans_message"),
    swiftmeans_error = refused, error = conditionMessage, warning = conditionMessage
  )
}

# The faults, named by where they arose, of each use of each fitter's fit of each input.
sweep_faults <- function(inputs, fitters, uses) {
  withr::local_seed(1L)
  withr::local_pdf(NULL)
  unlist(lapply(inputs, \(input) {
    lapply(fitters, function(fitter) {
      fit <- NULL
      fault <- fault_of(fit <- do.call(fitter, input))
      if (is.null(fit)) {
        return(fault)
      }
      names(uses) <- vapply(uses, deparse1, "")
      values <- list(fit = fit, x = input$data %||% input[[1L]])
      c(fault, lapply(uses, \(use) fault_of(eval(use, values))))
    })
  }))
}
