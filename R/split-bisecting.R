#' Bisecting k-means
#'
#' Starts from one cluster and splits a cluster in two until there are `k`. The clusters are nested,
#' so one fit holds a clustering for every smaller k, and a new row finds its cluster by a few
#' comparisons. The price is a higher sum of squares than that of [swiftmeans()], since no row ever
#' crosses an earlier split.
#'
#' Each cluster is tried by 2-means, on a weighted sample if it has more than 1024 rows, and the one
#' that promises the greatest fall in the sum of squares is split next. A split that was found on a
#' sample is first refined by Lloyd's iterations on all the cluster's rows. It ends in two points,
#' its pivots, and each row goes with the nearer.
#'
#' `predict()` sends a row down the tree in the same way, so it agrees with `cluster` on the fitted
#' rows. The cluster that a row reaches need not have the nearest centre.
#'
#' @inheritParams swiftmeans
#' @param x For `bisecting_kmeans()`, the data as in [swiftmeans()]: a numeric matrix, data frame
#'   or vector, or a one-sided formula. For `as.hclust()`, a fit.
#' @param k The number of clusters, which are numbered by ascending centre.
#' @param iter.max The most iterations that refine one split. A split need not converge.
#' @param nstart How many starts of 2-means to try on each cluster.
#' @param weights One non-negative number per row. A row of weight 0 affects no centre and is
#'   labelled as by `predict()`.
#' @return `bisecting_kmeans()` returns a list of class
#'   `c("swiftmeans_bisecting", "swiftmeans", "kmeans")`. It has the fields of [swiftmeans()], with
#'   the number of splits as `iter`, and:
#' \describe{
#'   \item{`tree`}{The splits, in the order in which they were made. Split s has the branches
#'     `2 * s - 1` and `2 * s`. `pivots` has a row for each branch, in the data's units. `branches`
#'     says where each ends: in a later split, or if negative in that leaf. `height` is the total
#'     within sum of squares before each split.}
#'   \item{`leaves`}{Each cluster's leaf.}
#' }
#'
#'   `as.hclust()` returns an [hclust][stats::hclust] tree whose leaves are the k clusters, at these
#'   heights. So `cutree(as.hclust(fit), j)[fit$cluster]` labels the rows as they stood when there
#'   were j clusters.
#'
#'   `predict()` returns what [predict.swiftmeans()] does.
#' @references
#' Steinbach, M., Karypis, G. and Kumar, V. (2000). A comparison of document clustering techniques.
#' *KDD Workshop on Text Mining*.
#' @seealso [xmeans()], which splits until a test says to stop.
#' @examples
#' fit <- bisecting_kmeans(USArrests, 6, scale = TRUE)
#' fit
#' tree <- as.hclust(fit)
#' plot(tree)
#' table(three = cutree(tree, 3)[fit$cluster], six = fit$cluster)
#' predict(fit, USArrests[1:3, ])
#' @export
bisecting_kmeans <- function(x, k, ..., iter.max = 40L, nstart = 3L, data = NULL, weights = NULL,
                             scale = FALSE, na.action = na.fail, threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  k <- check_count(k, "k", call)
  iter_max <- check_count(iter.max, "iter.max", call)
  nstart <- check_count(nstart, "nstart", call)
  engine <- new_engine(threads, call)
  if (missing(x)) fail_absent("x", call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  input <- prepare_input(x, data, weights, scale, na.action, engine, call)
  check_enough_rows(input, k, "k", engine, call)
  result <- cpp_bisect(input, k, nstart, iter_max, draw_seed(), engine)
  if (result$found < k) {
    fail("too_few_rows", call = call, k = k, distinct = result$found, c(
      "{.arg k} asks for {k} clusters, but only {result$found} can be told apart.",
      i = "The other rows differ by too little beside the range of the data."
    ))
  }
  fit <- new_bisecting(result, input, engine, call)
  warn_about_fit(fit, NA, call)
  fit
}

new_bisecting <- function(result, input, engine, call) {
  fit <- new_swiftmeans(result$fit, input, "bisecting k-means", engine)
  fit$tree <- list(
    branches = result$branches + (result$branches >= 0L), pivots = result$pivots,
    height = fit$tot.withinss + rev(cumsum(rev(result$gains)))
  )
  colnames(fit$tree$pivots) <- input$names
  fit$leaves <- result$leaves + 1L
  class(fit) <- c("swiftmeans_bisecting", class(fit))
  whole <- input$whole
  if (!is.null(whole) && fit$iter > 0L) {
    idle <- which(whole$complete & !whole$fitted)
    fit$cluster[idle] <- descend_tree(fit, table_matrix(whole, idle), engine)
    fit$size <- tabulate(fit$cluster, length(fit$size))
  }
  fit
}

# For a tree with at least one split.
descend_tree <- function(fit, values, engine) {
  branches <- fit$tree$branches - (fit$tree$branches > 0L)
  order(fit$leaves)[cpp_descend_tree(values, branches, fit$tree$pivots, fit$scale, engine)]
}

#' @rdname bisecting_kmeans
#' @param object A fit from `bisecting_kmeans()`.
#' @param type `"cluster"` for the cluster that the descent reaches, or `"distance"` or `"rbf"` as
#'   in [predict.swiftmeans()].
#' @inheritParams predict.swiftmeans
#' @export
predict.swiftmeans_bisecting <- function(object, newdata, type = c("cluster", "distance", "rbf"),
                                         ..., sigma = NULL, threads = NULL) {
  call <- generic_call("predict")
  check_no_dots(call, ...)
  type <- check_choice(type, c("cluster", "distance", "rbf"), "type", call)
  if (missing(newdata) || type != "cluster" || length(object$leaves) == 1L) {
    return(NextMethod())
  }
  warn_if_sigma_ignored(sigma, type, call)
  if (is_source(newdata)) {
    return(predict_source(object, newdata, type, NULL, threads, call))
  }
  table <- new_rows(object, newdata, "newdata", call)
  engine <- new_engine(threads, call)
  cluster <- descend_tree(object, table$values, engine)
  if (anyNA(cluster)) check_values(table, seq_len(table$d), "newdata", call, omit = TRUE)
  names(cluster) <- table$row_names
  cluster
}

#' @rdname bisecting_kmeans
#' @importFrom stats as.hclust
#' @export
as.hclust.swiftmeans_bisecting <- function(x, ...) {
  call <- generic_call("as.hclust")
  check_no_dots(call, ...)
  k <- length(x$leaves)
  if (k == 1L) fail("argument", "{.arg x} has one cluster, and a tree needs two.", call)
  # The last split is the first merge.
  ends <- x$tree$branches
  ends <- ifelse(ends > 0L, k - ends, -order(x$leaves)[abs(ends)])
  merge <- matrix(ends, ncol = 2L, byrow = TRUE)[(k - 1L):1L, , drop = FALSE]
  order <- k - 1L
  for (step in (k - 1L):1L) {
    at <- match(step, order)
    order <- append(order[-at], merge[step, ], at - 1L)
  }
  structure(class = "hclust", list(
    merge = merge, height = rev(x$tree$height), order = -order, labels = as.character(seq_len(k)),
    method = x$algorithm, call = call, dist.method = "euclidean"
  ))
}
