#' Starting centres
#'
#' Chooses k starting centres. [swiftmeans()] takes the same methods as `init`.
#'
#' With D the distance from a row to the nearest centre chosen so far:
#' \describe{
#'   \item{`"kmeans++"`}{Draws the first row uniformly and each later one with probability
#'     proportional to D^`power`. A `power` of 2 is k-means++, 0 draws distinct rows uniformly,
#'     and `Inf` is maximin.}
#'   \item{`"greedy"`}{Draws `2 + floor(log(k))` such candidates (at most 8) for each centre, and
#'     keeps the one that leaves the least sum of squares.}
#'   \item{`"kmeans||"`}{Draws about 2k rows by D^2 in each of five rounds, weights them by the rows
#'     nearest to them, and clusters them.}
#'   \item{`"forgy"`}{Draws k distinct rows uniformly, exactly as [stats::kmeans()] does.}
#'   \item{`"partition"`}{Takes the means of a random partition.}
#'   \item{`"maximin"`}{Starts from a random row, and keeps adding the row with the largest D.}
#'   \item{`"sorting"`}{Orders the rows by distance to a random row, cuts the order into k equal
#'     runs, and takes the middle of each.}
#'   \item{`"projection"`}{Does the same along the line from a random row to the row farthest
#'     from it.}
#'   \item{`"density"`}{Takes the rows with the largest product of density and distance to a denser
#'     row. Density is the inverse of the mean distance to 2 to 50 neighbours. It looks at a sample
#'     of at most `max(2048, 16 * k)` rows.}
#'   \item{`"bradley"`}{Clusters ten samples of a tenth of the rows, and then their pooled centres.}
#' }
#' Weights multiply a row's chance of being drawn by D, and its part in any mean, run or density.
#' Where a method would choose equal rows, k-means++ replaces the repeats.
#'
#' @inheritSection swiftmeans Sparse matrices
#' @inheritParams swiftmeans
#' @param k The number of centres.
#' @param method One of the methods below.
#' @param power The l of D^l seeding, for `"greedy"` and `"kmeans++"`.
#' @param scale Whether distances are measured on standardised columns.
#' @param na.action `na.fail` stops at a missing value; `na.omit` and `na.exclude` leave incomplete
#'   rows out.
#' @param weights One non-negative number per row. Rows of weight 0 are left out.
#' @return A k by d matrix in the data's units.
#' @references
#' Arthur, D. and Vassilvitskii, S. (2007). k-means++: The advantages of careful seeding.
#' *Proceedings of the 18th ACM-SIAM Symposium on Discrete Algorithms*, 1027-1035.
#'
#' Bahmani, B., Moseley, B., Vattani, A., Kumar, R. and Vassilvitskii, S. (2012). Scalable
#' k-means++. *Proceedings of the VLDB Endowment*, 5, 622-633.
#'
#' Bradley, P. S. and Fayyad, U. M. (1998). Refining initial points for k-means clustering.
#' *Proceedings of the 15th International Conference on Machine Learning*, 91-99.
#'
#' Franti, P. and Sieranoja, S. (2019). How much can k-means be improved by using better
#' initialization and repeats? *Pattern Recognition*, 93, 95-112.
#'
#' Rodriguez, A. and Laio, A. (2014). Clustering by fast search and find of density peaks.
#' *Science*, 344, 1492-1496.
#' @examples
#' x <- iris[1:4]
#' seeds <- seed_centers(x, 3)
#' potential(x, seeds)
#' potential(x, seed_centers(x, 3, "partition"))
#' swiftmeans(x, seeds, algorithm = "Lloyd")
#' @export
seed_centers <- function(x, k, method = "greedy", power = 2, ..., data = NULL, weights = NULL,
                         scale = FALSE, na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  k <- check_count(k, "k", call)
  method <- check_choice(method, seed_methods, "method", call)
  power <- check_non_negative(power, "power", call, infinite = TRUE)
  check_power_acts(power, method, call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call, sparse = TRUE)
  check_enough_rows(input, k, "k", engine, call)
  if (method == "forgy") {
    return(forgy_starts(input, k, 1L, engine)[[1L]])
  }
  centers <- cpp_seed(input, k, method, power, draw_seed(), engine)
  colnames(centers) <- input$names
  centers
}

#' The potential of a set of centres
#'
#' The weighted sum, over the rows, of the distance to the nearest centre raised to `power`. For
#' `power = 2` this is the sum of squares that k-means minimises.
#'
#' @inheritParams seed_centers
#' @param centers Centres, one per row, in the data's units. Named columns are matched by name.
#' @param power A number of at least 0.
#' @return One number.
#' @examples
#' fit <- swiftmeans(faithful, 2)
#' c(potential(faithful, fit$centers), fit$tot.withinss)
#' potential(faithful, fit$centers, power = 1)
#' @export
potential <- function(x, centers, power = 2, ..., data = NULL, weights = NULL, scale = FALSE,
                      na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  power <- check_non_negative(power, "power", call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call, sparse = TRUE)
  centers <- as_centers(centers, input, "centers", call)
  terms <- cpp_nearest(input$values, centers, input$scale, "own", engine)$distance^power
  sum(if (is.null(input$weights)) terms else input$weights * terms)
}

seed_methods <- c(
  "greedy", "kmeans++", "kmeans||", "forgy", "partition", "maximin", "sorting", "projection",
  "density", "bradley"
)

check_power_acts <- function(power, method, call) {
  ignored <- power != 2 && !method %in% c("greedy", "kmeans++")
  warn_ignored(c(power = ignored), "with this seeding method", call)
}

# The calls to sample.int() that stats::kmeans() makes, so that a seed gives the same starts.
forgy_starts <- function(input, k, nstart, engine) {
  if (nstart == 1L) {
    start <- table_matrix(input, sample.int(input$n, k))
    if (length(cpp_distinct_rows(start, k, engine)) == k) {
      return(list(start))
    }
  }
  distinct <- cpp_distinct_rows(input$values, input$n, engine)
  lapply(seq_len(nstart), \(start) table_matrix(input, distinct[sample.int(length(distinct), k)]))
}

function_starts <- function(init, input, k, nstart, engine, call) {
  x <- input$values
  if (!is_sparse(x) && (is.list(x) || is.object(x))) x <- table_matrix(input)
  lapply(seq_len(nstart), function(number) {
    start <- as_start(init(x, k), input, "init(x, k)", engine, call)
    if (nrow(start) != k) {
      fail("argument", "{.arg init} must return {k} centre{?s}, not {nrow(start)}.", call)
    }
    start
  })
}

as_start <- function(centers, input, arg, engine, call) {
  start <- as_centers(centers, input, arg, call)
  distinct <- cpp_distinct_rows(start, nrow(start), engine)
  if (length(distinct) < nrow(start)) {
    fail("argument", call = call, c(
      "The rows of {.arg {arg}} must be distinct.",
      x = "Row {setdiff(seq_len(nrow(start)), distinct)[1L]} repeats an earlier one."
    ))
  }
  start
}
