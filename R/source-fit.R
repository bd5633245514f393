# K-means on a source: a survey of the rows, a search on a summary of them, and Lloyd's algorithm on
# all of them. Chunks and shards differ only in their pool.

fit_source <- function(source, request, centers, init, plan, engine, call) {
  if (!plan$algorithm %in% c("auto", "Lloyd", "Forgy")) {
    fail("argument", call = call, c(
      "{.arg algorithm} must be \"auto\" or \"Lloyd\" for chunks and shards.",
      i = "{plan$algorithm} moves one row at a time, and so needs all of them in one memory."
    ))
  }
  k <- if (is_count_of_centers(centers)) check_count(centers, "centers", call)
  pool <- new_pool(as_source(source), engine, request$threads)
  on.exit(pool$close(pool))
  pool$learn <- function(block, where) {
    pool$recipe <- where(learn_recipe(request, block))
    check_center_limit(k %||% 1L, pool$recipe$d, call)
    if (is.null(k)) pool$start <- as_start(centers, pool$recipe, "centers", engine, call)
  }
  pool$scaled <- request$scale
  pool$rows_to_learn <- if (is.null(request$formula)) 0L else 100L
  fit <- with_source_call(with_last_centers(fit_pool(pool, k, init, plan, call), pool), call)
  warn_about_fit(unclass(fit), plan$iter_max, call)
  fit
}

# A pool holds the parts of one fit, and has these steps, each a function of the pool and:
#   survey(k)              reads the source for the first time, passes its first rows to `learn`,
#                          and returns its profile; `k` is NULL unless a summary will be asked for
#   summarise(k)           weighted rows, as a piece, that stand for all of them in a search
#   map(job, args)         the sum, over all parts, of the results of run_job()
#   exact(totals)          the same totals with their sums of squares, and no rounding carried along
#   labels()               a label for every row of the source
#   predict(fit, options)  the predictions for each part that has rows
#   close()                lets go of the source
new_pool <- function(source, engine, threads) {
  steps <- if (inherits(source, "swiftmeans_shards")) shard_steps() else chunk_steps()
  fields <- list(source = source, engine = engine, threads = threads, passes = 0L)
  list2env(c(steps, fields), parent = emptyenv())
}

count_pass <- function(pool) {
  pool$passes <- pool$passes + 1L
  pool$engine$progress(pool$passes)
}

# The pool's `start` holds the first centres in the data's units, and `means` the latest in working
# units.
with_last_centers <- function(expression, pool) {
  withCallingHandlers(expression, swiftmeans_error = function(error) {
    centers <- if (is.null(pool$means)) pool$start else from_working(pool$means, pool$units)
    if (!is.null(centers) && !inherits(error, "swiftmeans_error_too_few_rows")) {
      error$centers <- `dimnames<-`(centers, list(seq_len(nrow(centers)), pool$recipe$names))
      hint <- "To go on from the last centres, pass this error's `$centers` as `centers`."
      error$body <- c(error$body, i = hint)
      stop(error)
    }
  })
}

fit_pool <- function(pool, k, init, plan, call) {
  profile <- pool$survey(pool, k)
  check_surveyed(profile, pool$recipe, call)
  pool$profile <- profile
  pool$units <- shared_units(profile, if (pool$scaled) source_scales(profile, pool$recipe, call))
  if (is.null(k)) {
    plan <- plan_given(plan, pool$start, as_table(pool$start, "centers", call), pool$engine, call)
  } else {
    pool$start <- search_summary(pool, k, init, plan, call)
  }
  run <- refine_parts(pool, plan, call)
  source_result(pool, run, plan$algorithm, sort = !is.null(k) && plan$algorithm == "auto")
}

check_surveyed <- function(profile, recipe, call) {
  if (is.null(recipe)) fail("data", "The data are empty: no block has a row.", call)
  if (is.null(profile)) fail("data", "Every row has a missing value or a weight of 0.", call)
}

source_scales <- function(profile, recipe, call) {
  warn_constant(column_label(recipe, which(profile$spread == 0)), call)
  stats::setNames(profile_scales(profile), recipe$names)
}

# `iter.max` limits the passes over the source, and not the far cheaper ones over its summary.
search_summary <- function(pool, k, init, plan, call) {
  input <- piece_input(pool$summarise(pool, k), pool$units$scale, pool$engine)
  if (plan$trace) cat(sprintf("Summary: %d of %.0f rows\n", input$n, pool$profile$n))
  plan[c("iter_max", "trace")] <- list(max(plan$iter_max, 10000L), FALSE)
  cpp_kmeans(input, plan_seeded(plan, k, init, input, pool$engine, call), pool$engine)$centers
}

# Each iteration labels the rows and averages the clusters, so `totals` always belong to the labels.
# The pool's `centers` are those that last gave labels.
refine_parts <- function(pool, plan, call) {
  means <- to_working(pool$start, pool$units)
  cycling <- new_cycle_guard()
  squares <- NULL
  for (iter in seq_len(plan$iter_max)) {
    pool$centers <- means
    totals <- pool$map(pool, "assign", list(centers = means, measure = plan$tol > 0 || plan$trace))
    moved <- if (nrow(means) == 1L) 0 else totals$moved
    before <- squares %||% squares_about(totals, means)
    if (any(totals$size == 0)) totals <- refill(pool, pool$exact(pool, totals), call)
    pool$means <- means <- cpp_means(totals)
    squares <- sum(totals$within)
    if (plan$trace) trace_pass(iter, unscale_squares(squares, pool$units))
    converged <- moved == 0 || cycling(totals) ||
      (plan$tol > 0 && before - squares < plan$tol * squares)
    if (converged) break
  }
  totals <- pool$exact(pool, totals)
  list(totals = totals, iter = iter + !converged, converged = converged, moved = moved)
}

squares_about <- function(totals, centers) {
  filled <- totals$size > 0
  sum(totals$within, (totals$weight * rowSums((cpp_means(totals) - centers)^2))[filled])
}

trace_pass <- function(iter, squares) {
  cat(sprintf("Lloyd %d: sum of squares %.10g\n", iter, squares))
}

# Labels come back only through rounding. As in memory, a second return counts as convergence.
new_cycle_guard <- function() {
  steps <- returns <- 0L
  landmark <- NULL
  function(totals) {
    state <- c(totals$fingerprint, totals$size)
    returns <<- returns + identical(state, landmark)
    if (bitwAnd(steps, steps - 1L) == 0L) landmark <<- state
    steps <<- steps + 1L
    returns >= 2L
  }
}

# As in memory, each empty cluster in turn takes the row farthest from its centre, with its copies.
refill <- function(pool, totals, call) {
  k <- length(totals$size)
  for (empty in which(totals$size == 0)) {
    far <- pool$map(pool, "farthest", list(centers = cpp_means(totals)))
    if (far$distance == 0) {
      distinct <- sum(totals$size > 0)
      fail("too_few_rows", call = call, k = k, distinct = distinct, paste(
        "{.arg centers} asks for {k} clusters, but the data have only {distinct} distinct row{?s}",
        "to fit."
      ))
    }
    gift <- list(values = far$values, from = far$cluster, to = empty, k = k)
    totals <- pool$map(pool, "give", gift)
  }
  totals
}

source_result <- function(pool, run, algorithm, sort) {
  units <- pool$units
  centers <- from_working(cpp_means(run$totals), units)
  k <- nrow(centers)
  order <- if (sort) do.call(order, asplit(centers, 2L)) else seq_len(k)
  cluster <- pool$labels(pool)
  if (is.unsorted(order)) cluster[] <- match(seq_len(k), order)[cluster]
  result <- list(
    cluster = cluster, centers = centers[order, , drop = FALSE], size = tabulate(cluster, k),
    withinss = unscale_squares(run$totals$within[order], units),
    column_totss = unname(sqrt(pool$profile$mass) * pool$profile$spread / (units$scale %||% 1))^2,
    weight = run$totals$weight[order] * units$weight, iter = run$iter, converged = run$converged
  )
  about <- list(names = pool$recipe$names, scale = units$scale, terms = pool$recipe$terms)
  fit <- squares_fit(result, about, algorithm)
  fit[c("passes", "moved")] <- list(pool$passes, as.integer(run$moved))
  fit
}

# Each block goes through predict(), so every model keeps its own rule.
predict_source <- function(fit, source, type, sigma, threads, call) {
  options <- list(type = type, sigma = sigma, threads = threads)
  engine <- new_engine(threads, call)
  pool <- new_pool(as_source(source), engine, threads)
  on.exit(pool$close(pool))
  fit[c("cluster", "membership")] <- NULL
  found <- with_source_call(pool$predict(pool, fit, options), call)
  if (length(found) == 0L) {
    none <- matrix(0, 0L, length(fit$size), dimnames = list(NULL, rownames(fit$centers)))
    return(switch(type, cluster = integer(), class = fit$class[0L], none))
  }
  if (is.matrix(found[[1L]])) do.call(rbind, found) else unlist(found)
}

predict_block <- function(block, fit, options) {
  predict(fit, block, type = options$type, sigma = options$sigma, threads = options$threads)
}
