# The pool of a source of chunks, which reads every block again in each pass. Between passes it
# keeps each block's labels and checksum, and nothing else that grows with the data.

chunk_steps <- function() {
  list(
    survey = survey_chunks, summarise = \(pool, k) pool$pile$take(), map = map_chunks,
    exact = \(pool, totals) totals, labels = chunk_labels, predict = predict_chunks,
    close = close_chunks
  )
}

# A reader that never returns NULL, such as a finished database result, must not hang the fit.
most_empty_blocks <- 10000L

# Calls visit(block, number, before, where) on each block that has rows. `before` counts the rows
# ahead of it, and where(expression) makes an error name the block. `visit` returns how many rows
# the block had, and each_block() their total.
each_block <- function(pool, visit) {
  count_pass(pool)
  number <- empty <- 0L
  rows <- 0
  where <- \(expression) within_block(expression, "block", number)
  repeat {
    number <- number + 1L
    block <- where(read_block(pool$source$read, number))
    if (is.null(block)) break
    empty <- if (NROW(block) == 0L) empty + 1L else 0L
    if (empty == most_empty_blocks) where(fail_endless())
    where(check_row_limit(rows + NROW(block), NULL))
    if (empty == 0L) rows <- rows + visit(block, number, rows, where)
    block <- NULL
  }
  rows
}

fail_endless <- function() {
  fail("read", call = NULL, c(
    "{most_empty_blocks} blocks in a row were empty.",
    i = "{.fn read} must return {.code NULL} after the last block."
  ))
}

fail_changed <- function() {
  fail("changed", call = NULL, c(
    "The rows differ from those of the first pass.",
    i = "Every pass must read the same blocks, with their rows in the same order."
  ))
}

survey_chunks <- function(pool, k) {
  profile <- checksums <- NULL
  pile <- new_pile(k, pool$scaled, pool$engine)
  rows <- each_block(pool, function(block, number, before, where) {
    if (is.null(pool$recipe)) pool$learn(block, where)
    input <- where(block_input(block, pool$recipe, before, pool$engine))
    checksums[number] <<- block_checksum(input)
    profile <<- add_profiles(profile, profile_rows(input, pool$engine))
    if (!is.null(k) && input$n > 0L) pile$add(input, profile)
    rows_given(input)
  })
  if (is.double(pool$recipe$weights)) check_weights(pool$recipe$weights, rows, NULL)
  pool$checksums <- checksums
  pool$pile <- pile
  profile
}

# A sample of the rows so far. Whenever it doubles it is thinned, by drawing from it as from any
# weighted rows. Heavy rows are sure to stay, so errors do not build up from draw to draw.
new_pile <- function(k, scaled, engine) {
  pieces <- list()
  rows <- 0
  take <- function() {
    on.exit(pieces <<- list())
    bind_pieces(pieces)
  }
  thin <- function(input, profile) {
    input["scale"] <- list(if (scaled) profile_scales(profile))
    drawn <- cpp_summarise(input, k, summary_size(k, profile), draw_seed(), engine)
    new_piece(input, drawn$rows, drawn$weights)
  }
  add <- function(input, profile) {
    most <- 2 * summary_size(k, profile)
    piece <- if (input$n > most) thin(input, profile) else new_piece(input)
    pieces[[length(pieces) + 1L]] <<- piece
    rows <<- rows + length(piece$weights)
    if (rows <= most) {
      return()
    }
    piece <- thin(piece_input(take(), NULL, engine), profile)
    pieces <<- list(piece)
    rows <<- length(piece$weights)
  }
  list(add = add, take = take)
}

map_chunks <- function(pool, job, args) {
  total <- NULL
  expected <- which(!is.na(pool$checksums))
  labels <- pool$block_labels %||% vector("list", length(expected))
  pool$block_labels <- NULL
  centers <- from_working(pool$centers, pool$units)
  at <- 0L
  each_block(pool, function(block, number, before, where) {
    at <<- at + 1L
    if (!identical(number, expected[at])) {
      within_block(fail_changed(), "block", min(number, expected[at], na.rm = TRUE))
    }
    input <- where(block_input(block, pool$recipe, before, pool$engine))
    if (block_checksum(input) != pool$checksums[number]) where(fail_changed())
    part <- open_part(input, pool$units, labels[[at]], resident = FALSE, pool$engine)
    on.exit(close_part(part))
    total <<- add_results(job, list(total, run_job(part, job, args, pool$engine)))
    labels[[at]] <<- part_labels(part, centers, pool$engine)
    rows_given(input)
  })
  if (at < length(expected)) within_block(fail_changed(), "block", expected[at + 1L])
  pool$block_labels <- labels
  total
}

chunk_labels <- function(pool) {
  on.exit(pool$block_labels <- NULL)
  unlist(pool$block_labels)
}

predict_chunks <- function(pool, fit, options) {
  found <- list()
  each_block(pool, function(block, number, before, where) {
    predicted <- where(predict_block(block, fit, options))
    found[[length(found) + 1L]] <<- predicted
    NROW(predicted)
  })
  found
}

close_chunks <- function(pool) {
  if (!is.null(pool$source$close)) pool$source$close()
}
