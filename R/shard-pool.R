# The pool of shards. What a step returns by part is added here in the parts' order, so that it does
# not depend on the number of workers.

shard_steps <- function() {
  list(
    survey = survey_shards, summarise = summarise_shards, map = map_shards,
    exact = exact_shard_totals, labels = shard_labels, predict = predict_shards,
    close = dismiss_workers
  )
}

ask_parts <- function(pool, step, args = list()) {
  found <- do.call(c, ask_workers(pool, step, args))
  found[lengths(found) > 0L]
}

survey_shards <- function(pool, k) {
  enlist_workers(pool)
  count_pass(pool)
  loaded <- ask_workers(pool, "load", list(head = pool$rows_to_learn))
  check_row_limit(sum(unlist(lapply(loaded, `[[`, "rows"))), NULL)
  first <- Find(\(reply) !is.null(reply$number), loaded)
  if (is.null(first)) {
    return(NULL)
  }
  name <- pool$source$parts[[first$number]]
  pool$learn(first$head, \(expression) within_block(expression, "part", first$number, name))
  if (is.double(pool$recipe$weights)) {
    fail("weights", call = NULL, c(
      "For shards, {.arg weights} must come from the parts' columns.",
      i = "Name one beside a formula: {.code swiftmeans(~ ., k, data = source, weights = w)}."
    ))
  }
  Reduce(add_profiles, ask_parts(pool, "survey", list(recipe = pool$recipe)), NULL)
}

# The workers learn the units with the first step that needs them.
share_units <- function(pool) {
  if (is.null(pool$opened)) pool$opened <- ask_workers(pool, "open", list(units = pool$units))
}

# k-means||, from the mean of the rows. Its last round draws a third of the summary by weight, a
# third by candidate and a third by distance.
summarise_shards <- function(pool, k) {
  share_units(pool)
  profile <- pool$profile
  size <- summary_size(k, profile)
  if (profile$n <= size) {
    return(bind_pieces(ask_parts(pool, "rows")))
  }
  cover <- cover_rows(pool, t(profile$origin + profile$offset))
  for (round in 1:5) {
    candidates <- draw_rows(pool, cover, 0, 2 * k)$values
    if (nrow(candidates) > 0L) cover <- cover_rows(pool, as.matrix(candidates))
  }
  draw_rows(pool, cover, size / 3, size / 3)
}

cover_rows <- function(pool, candidates) {
  count_pass(pool)
  found <- ask_parts(pool, "cover", list(candidates = to_working(candidates, pool$units)))
  total <- \(field) Reduce(`+`, lapply(found, `[[`, field))
  list(potential = total("potential"), masses = total("masses"))
}

# `by_owner` and `by_distance` are expected numbers of rows.
draw_rows <- function(pool, cover, by_owner, by_distance) {
  rate <- by_distance / cover$potential
  args <- list(
    masses = cover$masses, by_owner = by_owner, by_distance = if (is.finite(rate)) rate else 0,
    seed = draw_seed()
  )
  bind_pieces(ask_parts(pool, "draw", args))
}

map_shards <- function(pool, job, args) {
  share_units(pool)
  count_pass(pool)
  add_results(job, ask_workers(pool, job, args))
}

exact_shard_totals <- function(pool, totals) {
  count_pass(pool)
  add_results("recount", ask_parts(pool, "recount", list(k = length(totals$size))))
}

shard_labels <- function(pool) {
  unlist(ask_parts(pool, "labels", list(centers = from_working(pool$centers, pool$units))))
}

predict_shards <- function(pool, fit, options) {
  enlist_workers(pool)
  ask_parts(pool, "predict", list(fit = fit, options = options))
}
