#' Mini-batch k-means
#'
#' `minibatch_kmeans()` learns the centres from small random batches of rows, and then labels all
#' rows once. It suits data so large that a rough fit now is worth more than the best one later.
#' `partial_fit()` goes on learning from new rows, for data that arrive in pieces.
#'
#' The starting centres are those of [swiftmeans()], with a short search, on a sample of a few
#' thousand rows. Each batch is then drawn with replacement and in proportion to the weights, or is
#' the whole of data that are no larger. Its rows go to their nearest centres, and each centre moves
#' to the mean of all the rows that it has been given. In that mean the t-th batch counts t^3 times,
#' so that a centre forgets what it took while it was badly placed; a seeded centre starts as if
#' from twelve rows. There is no test of convergence. If a centre ends with no row, Lloyd's
#' iterations on all rows give it one.
#'
#' `partial_fit()` takes `newdata` as one batch, with the formula and the scaling of the fit. Each
#' centre moves to the mean of its old self, weighted by `seen`, and of the new rows nearest to it.
#' Clusters keep their numbers. As centres move ever less, the first piece should be a fair sample
#' of the whole: shuffle sorted data.
#'
#' @inheritSection swiftmeans Sparse matrices
#' @inheritParams swiftmeans
#' @param centers The number of clusters, which are then numbered by ascending centre; or starting
#'   centres, one per row and in the data's units, which keep their order.
#' @param batch_size The number of rows in a batch.
#' @param batches The number of batches. The default draws 768 rows per cluster, in no fewer than
#'   32 batches.
#' @param nstart How many starts to run on the sample.
#' @param effort Multiplies the budget of the search on the sample; 0 turns it off.
#' @param weights One non-negative number per row. A row of weight 0 affects no centre and is
#'   labelled with the nearest. If the fit has a formula, this may name a column of the data.
#' @return A list of class `c("swiftmeans_minibatch", "swiftmeans", "kmeans")`, with the fields of
#'   [swiftmeans()] and `seen`, the weight of all the rows that each centre stands for. `iter`
#'   counts the batches. Each row is labelled with its nearest centre, and `withinss` is measured
#'   from the centres, which are close to the means of the clusters but not equal to them.
#'
#'   After `partial_fit()`, the labels, sizes, weights and sums of squares are those of `newdata`
#'   alone. A cluster may then be empty, and `betweenss`, which is `totss - tot.withinss`, negative.
#' @references
#' Sculley, D. (2010). Web-scale k-means clustering. *Proceedings of the 19th International
#' Conference on World Wide Web*, 1177-1178.
#' @examples
#' x <- simulate_blobs(30000, rbind(c(0, 0), c(6, 0), c(0, 6)))[sample(30000), 1:2]
#' minibatch_kmeans(x, 3)
#'
#' # The same rows, in ten pieces.
#' pieces <- split(x, rep(1:10, each = 3000))
#' fit <- minibatch_kmeans(pieces[[1]], 3)
#' for (piece in pieces[-1]) fit <- partial_fit(fit, piece)
#' cbind(fit$centers, seen = fit$seen)
#' @export
minibatch_kmeans <- function(x, centers, batch_size = 1024L, ..., batches = NULL, nstart = 1L,
                             effort = 1, data = NULL, weights = NULL, scale = FALSE,
                             na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  batch_size <- check_count(batch_size, "batch_size", call)
  if (!is.null(batches)) batches <- check_count(batches, "batches", call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call, sparse = TRUE)
  plan <- plan_model(centers, 1L, nstart, effort, formals(), input, engine, call)
  plan$batches <- batches %||% max(32L, ceiling(768 * plan$k / batch_size))
  plan$seed <- plan$seed %||% draw_seed()
  result <- cpp_minibatch(input, plan, batch_size, engine)
  new_minibatch(result, result$weight, input, engine, call)
}

#' @rdname minibatch_kmeans
#' @param fit A fit from `minibatch_kmeans()` or `partial_fit()`, or any other fit of the sum of
#'   squares from this package, such as that of [swiftmeans()].
#' @param newdata More rows, whose columns are matched as by [predict()][predict.swiftmeans].
#' @export
partial_fit <- function(fit, newdata, ..., weights = NULL, na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  if (missing(fit)) fail_absent("fit", call)
  if (missing(newdata)) fail_absent("newdata", call)
  if (!inherits(fit, "swiftmeans") || !inherits(fit, "kmeans")) {
    reject(fit, "fit", "a k-means fit of this package", call)
  }
  engine <- new_engine(threads, call)
  if (!is.null(fit$terms)) weights <- evaluate_weights(rlang::enquo(weights), newdata)
  input <- further_input(fit, newdata, weights, na.action, engine, call)
  seen <- fit[["seen"]] %||% fit$weight
  step <- cpp_absorb(input, fit$centers, seen, engine)
  # The way to working units and back would change the last bits of a centre that did not move.
  step$fit$centers[step$taken == 0, ] <- fit$centers[step$taken == 0, ]
  step$fit$iter <- if (inherits(fit, "swiftmeans_minibatch")) fit$iter + 1L else 1L
  new_minibatch(step$fit, seen + step$taken, input, engine, call)
}

# What prepare_input() gives, for rows that continue a fit. The ranges take in the centres too,
# since a few rows need not span them.
further_input <- function(fit, newdata, weights, na_action, engine, call) {
  omit <- check_na_action(na_action, call)
  table <- new_rows(fit, newdata, "newdata", call, sparse = TRUE)
  if (table$n == 0L) fail("data", "{.arg newdata} has no rows.", call)
  weights <- check_weights(weights, table$n, call)
  ranges <- cpp_ranges(table$values, engine)
  incomplete <- check_values(table, which(!ranges$finite), "newdata", call, omit)
  input <- if (any(incomplete, weights == 0)) {
    fitted_rows(table, !incomplete, weights, engine, call)
  } else {
    c(table, list(weights = weights, ranges = ranges))
  }
  span <- cpp_ranges(fit$centers, engine)
  input$ranges$low <- pmin(input$ranges$low, span$low)
  input$ranges$high <- pmax(input$ranges$high, span$high)
  input[c("names", "scale", "terms")] <- list(colnames(fit$centers), fit$scale, fit$terms)
  input
}

new_minibatch <- function(result, seen, input, engine, call) {
  fit <- new_swiftmeans(result, input, "mini-batch k-means", engine)
  fit$seen <- seen
  class(fit) <- c("swiftmeans_minibatch", class(fit))
  warn_about_fit(fit, NA, call)
  fit
}
