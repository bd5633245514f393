# What the fits of other objectives than the sum of squares share.

check_data_and_centers <- function(absent, call) {
  if (absent) fail("argument", "Both {.arg x} and {.arg centers} must be given.", call)
}

# The plan that the engine takes: `k`, the limits, and either a `start` or a `seed`. `defaults` are
# the formals of the user's function.
plan_model <- function(centers, iter_max, nstart, effort, defaults, input, engine, call) {
  plan <- list(
    iter_max = check_count(iter_max, "iter.max", call),
    nstart = check_count(nstart, "nstart", call),
    effort = check_non_negative(effort, "effort", call)
  )
  seeded <- is.null(dim(centers)) && length(centers) <= 1L
  start <- if (!seeded) as_start(centers, input, "centers", engine, call)
  k <- if (seeded) check_count(centers, "centers", call) else nrow(start)
  check_enough_rows(input, k, "centers", engine, call)
  if (!seeded) {
    changed <- c(nstart = !nstart %in% c(1L, defaults$nstart), effort = !effort %in% c(0, 1))
    warn_ignored(changed, "when starting centres are given", call)
    plan$nstart <- 1L
  }
  c(plan, list(k = k, start = start, seed = if (seeded) draw_seed()))
}

# A fit of class `swiftmeans_<model>`, with the model's own `fields`. Its labels are still those of
# the fitted rows: see finish_model().
new_model <- function(result, model, algorithm, measure, fields, input) {
  centers <- result$centers
  dimnames(centers) <- list(seq_len(nrow(centers)), input$names)
  iter <- length(result$history)
  # Only the score of a start that overflows is not a number.
  if (is.nan(result$history[1L])) result$history[1L] <- Inf
  fit <- list(
    cluster = result$cluster, centers = centers, size = NULL, weight = result$weight,
    withinss = result$withinss, tot.withinss = sum(result$withinss),
    objective = stats::setNames(result$history[iter], measure), history = result$history,
    iter = iter, ifault = if (result$converged) 0L else 2L
  )
  about <- list(scale = input$scale, terms = input$terms, algorithm = algorithm, format = 1L)
  structure(c(fit, fields, about), class = c(paste0("swiftmeans_", model), "swiftmeans"))
}

# `label(table)` is the model's rule for rows that were not fitted: by default, the nearest centre.
finish_model <- function(fit, input, plan, threads, call, label = NULL) {
  label <- label %||% \(table) nearest(fit, table, "none", "x", threads, call)$cluster
  fit$size <- tabulate(fit$cluster, nrow(fit$centers))
  if (fit$ifault != 0L) warn_unconverged(plan$iter_max, call)
  if (!is.finite(fit$objective)) warn_overflow(names(fit$objective), call)
  with_unweighted_ss(label_every_row(fit, input, label), input, new_engine(threads, call))
}

# Labels every row that the user gave: those of weight zero by `label(table)`, incomplete ones NA.
label_every_row <- function(fit, input, label) {
  whole <- input$whole
  if (is.null(whole)) {
    if (!is.null(input$row_names)) names(fit$cluster) <- input$row_names
    return(fit)
  }
  cluster <- rep(NA_integer_, whole$n)
  cluster[whole$fitted] <- fit$cluster
  idle <- which(whole$complete & !whole$fitted)
  cluster[idle] <- label(table_rows(whole, idle))
  fit$cluster <- stats::setNames(cluster, whole$row_names)
  fit$size <- tabulate(cluster, nrow(fit$centers))
  fit
}
