#' Spherical k-means
#'
#' Clusters rows by their direction and ignores their length, as suits word counts and embeddings.
#' It finds k centres with the least sum of cosine distances, `1 - cos(angle)`, from the rows to
#' their nearest centres.
#'
#' Each row is divided by its length. A row of zeros has no direction, and is an error. Each
#' iteration labels the rows with the centres of greatest cosine, and points each centre along the
#' sum of its rows. The starts and the search are those of [kmedians()], and the search also moves
#' single rows where that lowers the objective once the centres have followed.
#'
#' Every function that takes the fit with data divides those rows by their lengths too. So
#' [residuals()][fitted.swiftmeans], the plots and the silhouette are of the directions.
#' [predict()][predict.swiftmeans] and [augment()][tidy.swiftmeans] give cosine distances, from 0
#' to 2.
#'
#' `scale = TRUE` first divides each column by its standard deviation, and does not centre it.
#' Lengths and angles are then measured in those units.
#'
#' @inheritSection swiftmeans Sparse matrices
#' @inheritParams trimmed_kmeans
#' @return A list of class `c("swiftmeans_spherical", "swiftmeans")`, with the fields of
#'   [kmedians()], of which:
#' \describe{
#'   \item{`centers`}{Have length 1; if the fit was scaled, after division by `scale`.}
#'   \item{`objective`}{Is the weighted sum of cosine distances.}
#'   \item{`withinss`, `tot.withinss`}{Are of the directions, and so twice the cosine distances.}
#' }
#' @references
#' Dhillon, I. S. and Modha, D. S. (2001). Concept decompositions for large sparse text data using
#' clustering. *Machine Learning*, 42, 143-175.
#' @examples
#' # The shape of a flower tells its species better than its size does.
#' fit <- spherical_kmeans(iris[1:4], 3)
#' table(fit$cluster, iris$Species)
#' predict(fit, 100 * iris[c(1, 51, 101), 1:4])
#' @export
spherical_kmeans <- function(x, centers, ..., iter.max = 10000L, nstart = 4L, effort = 1,
                             data = NULL, weights = NULL, scale = FALSE, na.action = na.fail,
                             threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  check_data_and_centers(missing(x) || missing(centers), call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call, sparse = TRUE)
  input <- input_directions(input, engine, call)
  plan <- plan_model(centers, iter.max, nstart, effort, formals(), input, engine, call)
  if (!is.null(plan$start)) {
    start <- new_table(plan$start, plan$k, input$d, NULL, NULL)
    plan$start <- as_directions(start, input$scale, "centers", engine, call)$values
  }
  result <- cpp_spherical(input, plan, engine)
  result$distance <- cosine_distance(result$distance)
  name <- "spherical k-means"
  measure <- "sum of cosine distances"
  metric_model(result, "spherical", name, measure, list(), input, plan, threads, call)
}

# The whole table goes first, so that an error counts rows as the user does.
input_directions <- function(input, engine, call) {
  arg <- if (is.null(input$terms)) "x" else "data"
  if (!is.null(input$whole)) {
    input$whole <- as_directions(input$whole, input$scale, arg, engine, call)
  }
  input <- as_directions(input, input$scale, arg, engine, call)
  input$ranges <- cpp_ranges(input$values, engine)
  input$row_noun <- "direction"
  input
}

# The table with each row at length 1 in standardised units. Rows that are not finite are unchanged.
as_directions <- function(table, scale, arg, engine, call) {
  found <- cpp_directions(table$values, scale, engine)
  if (found$zero > 0L) {
    name <- table$row_names[found$zero]
    fail("zero_row", call = call, row = found$zero, c(
      "Each row of {.arg {arg}} must have a direction.",
      x = paste0("Row {found$zero}", if (!is.null(name)) " ({.val {name}})", " is all zeros.")
    ))
  }
  if (is_sparse(table$values)) table$values@x <- found$values else table$values <- found$values
  table
}

# From the chord between two directions, which keeps the digits of a small angle.
cosine_distance <- function(chord) {
  chord^2 / 2
}
