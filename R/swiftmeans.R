#' K-means clustering
#'
#' Divides the rows of `x` into k clusters with the least sum of squared distances to their
#' centres. It takes the arguments of [stats::kmeans()] and returns the same kind of object.
#'
#' @section The default:
#' `algorithm = "auto"` seeds, converges, and then searches: it moves one centre to a badly fitted
#' row, converges the clusters nearby, and keeps the result if it is better. In the end no single
#' row can change cluster and lower the sum of squares. Large data are searched on a weighted
#' sample, and converged on all rows. Data that vary in one column only are solved exactly.
#'
#' Clusters are numbered by ascending centre (first column, then the next), so one partition always
#' has one numbering. Given `centers` are refined in their own order, with no search.
#'
#' @section The classical algorithms:
#' A named `algorithm` runs that algorithm and nothing more, and cluster j grows from starting
#' centre j. From the same start it gives the labels and `iter` of [stats::kmeans()], and with
#' `init = "forgy"` the same fit from the same seed. It differs only where that function fails:
#'
#' * An empty cluster takes the row farthest from its own centre.
#' * Hartigan-Wong never gives up, and a cycle caused by rounding counts as convergence.
#' * There may be as many clusters as distinct rows.
#' * Huge and tiny values, and columns with a huge offset, lose no precision.
#'
#' On a sparse matrix, Lloyd and the default cost only the entries that are not zero. MacQueen and
#' Hartigan-Wong keep the arithmetic of `stats`, which takes in every column.
#'
#' @section Sparse matrices:
#' `x` may be any sparse matrix of the Matrix package. It is never made dense, even by
#' `scale = TRUE`, and gives the result of the same numbers in a dense matrix. Centres are dense,
#' and may have up to 2^31 - 1 values.
#'
#' @section Data beyond memory:
#' `x`, or `data` beside a formula, may be a source of rows that are read a block at a time (a
#' `DelayedMatrix`, [row_chunks()] or [query_chunks()]) or that are spread over workers
#' ([shards()]). The search then runs on a weighted summary, and Lloyd's algorithm on all rows, so a
#' single row may still gain by a move. See `vignette("large-data", "swiftmeans")`.
#'
#' @param x A numeric matrix, data frame or vector, with one row per observation; or a one-sided
#'   formula such as `~ age + log(income)` or `~ . - id`, which picks columns of `data`. Logical
#'   columns count as 0 and 1.
#' @param centers The number of clusters, or starting centres, one per row, in the data's units.
#'   A matrix or data frame is always centres, and named columns are matched by name.
#' @param iter.max The most iterations of one descent. Under `"auto"`, a start that reaches it is
#'   not searched from.
#' @param nstart How many starts to run. The best is kept, and under `"auto"` searched from.
#' @param algorithm `"auto"`, or a classical algorithm. `"Forgy"` is another name for `"Lloyd"`.
#' @param trace Whether to print the sum of squares after each iteration and each successful swap.
#' @param ... Must be empty. The arguments after it must be named in full.
#' @param init A `method` of [seed_centers()], or a `function(x, k)` that is given the rows as a
#'   matrix and returns k centres, both in the data's units.
#' @param power The l of D^l seeding, for `"greedy"` and `"kmeans++"`. The objective stays the sum
#'   of squares.
#' @param effort Multiplies the budget of the search; 0 turns it off. The budget counts swaps and
#'   passes over the rows, never time, so [set.seed()] fixes the result.
#' @param tol For chunks and shards only: stop once a pass gains less than this share of the sum of
#'   squares. With 0, go on until no label changes. `NULL` means 1e-4 under `"auto"`, and 0 under
#'   `"Lloyd"`.
#' @param data The data frame for a formula. The fit keeps the constants and functions that the
#'   formula names, so that `predict()` works in a later session.
#' @param weights One non-negative number per row. A whole weight counts as that many copies of the
#'   row. A row of weight 0 affects no centre and is labelled with the nearest. Beside a formula,
#'   this may name a column of `data`, which `~ .` then leaves out.
#' @param scale Whether to divide each column by its standard deviation. Centres stay in the data's
#'   units; distances and sums of squares are in standardised units.
#' @param na.action `na.fail` stops at a missing value. `na.omit` and `na.exclude` both leave
#'   incomplete rows out of the fit, and label them `NA`.
#' @param threads How many threads to use, which never changes a result. `NULL` takes the option
#'   `swiftmeans.threads` or else [parallelly::availableCores()], within `OMP_THREAD_LIMIT`, and 1
#'   in a forked process.
#'
#' @return A list of class `c("swiftmeans", "kmeans")`, which holds no copy of the data:
#' \describe{
#'   \item{`cluster`}{Each row's cluster, with one entry for every row of `x`.}
#'   \item{`centers`}{A k by d matrix, in the data's units.}
#'   \item{`totss`, `withinss`, `tot.withinss`, `betweenss`}{Weighted sums of squares: in total,
#'     within each cluster, within all of them, and between them.}
#'   \item{`size`}{The number of rows in each cluster.}
#'   \item{`iter`}{The number of iterations (after a search, of the longest descent);
#'     `iter.max + 1` at the limit.}
#'   \item{`ifault`}{0 if the fit converged, and 2 if it stopped at `iter.max`.}
#'   \item{`weight`}{The total weight of each cluster.}
#'   \item{`column_totss`}{Each column's part of `totss`.}
#'   \item{`scale`}{The columns' divisors, or `NULL`.}
#'   \item{`terms`}{The formula, with what `predict()` needs to apply it, or `NULL`.}
#'   \item{`algorithm`}{The algorithm's name.}
#'   \item{`format`}{The version of this layout, by which later releases read a saved fit.}
#' }
#' A weighted fit may also have `unweighted_ss`, by which [augment()][tidy.swiftmeans] and others
#' recognise the fitted rows. A fit of chunks or shards has `passes`, the number of times that it
#' went through the rows, and `moved`, the number of rows that changed cluster in the last
#' iteration.
#'
#' @references
#' Franti, P. (2018). Efficiency of random swap clustering. *Journal of Big Data*, 5, 13.
#'
#' Hartigan, J. A. and Wong, M. A. (1979). Algorithm AS 136: A k-means clustering algorithm.
#' *Applied Statistics*, 28, 100-108.
#'
#' Lloyd, S. P. (1982). Least squares quantization in PCM. *IEEE Transactions on Information
#' Theory*, 28, 129-137.
#'
#' MacQueen, J. (1967). Some methods for classification and analysis of multivariate observations.
#' *Proceedings of the Fifth Berkeley Symposium on Mathematical Statistics and Probability*, 1,
#' 281-297.
#'
#' @seealso [predict.swiftmeans()], [summary.swiftmeans()], [tidy.swiftmeans()]
#' @examples
#' fit <- swiftmeans(iris[1:4], 3)
#' fit
#' table(fit$cluster, iris$Species)
#'
#' # A raw table: pick columns, standardise, and skip incomplete rows.
#' swiftmeans(~ log(Ozone) + Wind, 3, data = airquality, scale = TRUE, na.action = na.exclude)
#'
#' # The fit that stats::kmeans() gives from this seed.
#' set.seed(1)
#' swiftmeans(iris[1:4], 3, algorithm = "Hartigan-Wong", init = "forgy")
#' @importFrom stats na.fail
#' @export
swiftmeans <- function(x, centers, iter.max = 10000L, nstart = 1L,
                       algorithm = c("auto", "Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"),
                       trace = FALSE, ..., init = "greedy", power = 2, effort = 1, tol = NULL,
                       data = NULL, weights = NULL, scale = FALSE, na.action = na.fail,
                       threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  plan <- list(
    algorithm = check_choice(algorithm, algorithms, "algorithm", call),
    iter_max = check_count(iter.max, "iter.max", call),
    nstart = check_count(nstart, "nstart", call),
    trace = if (is_number(trace)) trace > 0 else check_flag(trace, "trace", call),
    method = if (is.function(init)) "function" else check_choice(init, seed_methods, "init", call),
    power = check_non_negative(power, "power", call, infinite = TRUE),
    effort = check_non_negative(effort, "effort", call)
  )
  engine <- new_engine(threads, call)
  formula <- inherits(x, "formula")
  if (is_source(if (formula) data else x)) {
    plan$tol <- check_non_negative(tol %||% if (plan$algorithm == "auto") 1e-4 else 0, "tol", call)
    request <- new_request(x, data, rlang::enquo(weights), scale, na.action, threads, call)
    return(fit_source(if (formula) data else x, request, centers, init, plan, engine, call))
  }
  if (!is.null(tol)) warn_ignored(c(tol = TRUE), "on data in memory", call)
  if (formula) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call, sparse = TRUE)
  plan <- if (is_count_of_centers(centers)) {
    plan_seeded(plan, check_count(centers, "centers", call), init, input, engine, call)
  } else {
    plan_given(plan, centers, input, engine, call)
  }
  fit <- new_swiftmeans(cpp_kmeans(input, plan, engine), input, plan$algorithm, engine)
  warn_about_fit(unclass(fit), plan$iter_max, call)
  fit
}

algorithms <- eval(formals(swiftmeans)$algorithm)

is_count_of_centers <- function(centers) {
  is.null(dim(centers)) && length(centers) <= 1L
}

plan_seeded <- function(plan, k, init, input, engine, call) {
  check_enough_rows(input, k, "centers", engine, call)
  check_power_acts(plan$power, plan$method, call)
  auto <- plan$algorithm == "auto"
  if (!auto) {
    warn_ignored(c(effort = plan$effort != 0 && plan$effort != 1), "with a named algorithm", call)
    plan$effort <- 0
  }
  starts <- switch(plan$method,
    forgy = forgy_starts(input, k, plan$nstart, engine),
    `function` = function_starts(init, input, k, plan$nstart, engine, call)
  )
  seed <- if (is.null(starts) || plan$effort > 0) draw_seed()
  c(plan, list(k = k, starts = starts, seed = seed, sort = auto))
}

plan_given <- function(plan, centers, input, engine, call) {
  start <- as_start(centers, input, "centers", engine, call)
  check_enough_rows(input, nrow(start), "centers", engine, call)
  changed <- c(
    nstart = plan$nstart > 1L, init = plan$method != "greedy", power = plan$power != 2,
    effort = plan$effort != 0 && plan$effort != 1
  )
  warn_ignored(changed, "when starting centres are given", call)
  plan$nstart <- 1L
  plan$effort <- 0
  c(plan, list(k = nrow(start), starts = list(start), seed = NULL, sort = FALSE))
}

new_swiftmeans <- function(result, input, algorithm, engine) {
  fit <- squares_fit(result, input, algorithm)
  fit <- label_every_row(fit, input, \(table) measure_rows(fit, table, "none", engine)$cluster)
  if (result$converged) fit else with_unweighted_ss(fit, input, engine, result$unweighted_ss)
}

squares_fit <- function(result, input, algorithm) {
  centers <- result$centers
  dimnames(centers) <- list(seq_len(nrow(centers)), input$names)
  totss <- sum(result$column_totss)
  within <- sum(result$withinss)
  fit <- list(
    cluster = result$cluster, centers = centers, totss = totss, withinss = result$withinss,
    tot.withinss = within, betweenss = totss - within, size = result$size, iter = result$iter,
    ifault = if (result$converged) 0L else 2L,
    weight = result$weight, column_totss = result$column_totss, scale = input$scale,
    terms = input$terms, algorithm = algorithm, format = 1L
  )
  if (is.nan(fit$betweenss)) fit$betweenss <- sum(between_squares(fit))
  class(fit) <- c("swiftmeans", "kmeans")
  fit
}

warn_about_fit <- function(fit, iter_max, call) {
  if (fit$ifault != 0L) warn_unconverged(iter_max, call)
  if (!is.finite(fit$totss)) warn_overflow("total sum of squares", call)
}
