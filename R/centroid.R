#' Nearest centroid classifier
#'
#' Represents each class by its mean, or by several k-means centres, and gives a new row the class
#' of the nearest centre. Several centres let a class have several modes, or a curved boundary.
#'
#' @inheritParams swiftmeans
#' @param x A numeric matrix, data frame or vector; or a formula such as `Species ~ .`, which picks
#'   the classes and the columns from `data`.
#' @param y Each row's class: a factor, or a vector to make one of. A missing class is treated by
#'   `na.action`. A level with no rows gets no centre, and is never predicted.
#' @param centers The number of centres in a class: one number, or one for each level of `y`, in
#'   their order or named by them. Each class is divided as by [swiftmeans()].
#' @param iter.max The most iterations of one descent.
#' @param nstart How many starts to run in each class. The best is searched from.
#' @param weights One non-negative number per row. A whole weight counts as that many copies of the
#'   row. A row of weight 0 affects no centre and is labelled with the nearest.
#' @param scale Whether to divide each column by its standard deviation over all classes. Centres
#'   stay in the data's units.
#' @return A list of class `c("swiftmeans_centroid", "swiftmeans")`:
#' \describe{
#'   \item{`centers`}{The centres, class by class, and ascending within a class.}
#'   \item{`class`}{A factor: the class of each centre.}
#'   \item{`cluster`}{Each row's centre among those of its own class.}
#'   \item{`objective`}{The sum of squares about those centres.}
#'   \item{`size`, `weight`, `withinss`, `tot.withinss`, `iter`, `ifault`, `scale`, `terms`,
#'     `algorithm`, `format`}{As in [swiftmeans()].}
#' }
#' @references
#' Hastie, T., Tibshirani, R. and Friedman, J. (2009). *The Elements of Statistical Learning*,
#' second edition, section 13.2. Springer.
#' @seealso [predict.swiftmeans_centroid()]
#' @examples
#' train <- seq(1, 150, by = 2)
#' fit <- nearest_centroid(Species ~ ., data = iris[train, ], centers = 2)
#' fit
#' table(predict(fit, iris[-train, ]), iris$Species[-train])
#' @export
nearest_centroid <- function(x, y, centers = 1L, ..., iter.max = 10000L, nstart = 1L, effort = 1,
                             data = NULL, weights = NULL, scale = FALSE, na.action = na.fail,
                             threads = NULL) {
  call <- sys.call()
  check_no_dots(call, ...)
  if (missing(x)) fail_absent("x", call)
  plan <- plan_squares(iter.max, nstart, effort, call)
  engine <- new_engine(threads, call)
  if (inherits(x, "formula")) weights <- evaluate_weights(rlang::enquo(weights), data)
  if (inherits(x, "formula") && length(x) == 3L) {
    if (!missing(y)) {
      fail("argument", "The formula gives {.arg y}. Name the table: {.code data = ...}.", call)
    }
    columns <- if (!is.null(data)) formula_data(data, "data", call)
    y <- evaluate_formula(eval(x[[2L]], columns, environment(x)), call)
    x <- without_response(x, names(columns))
  } else if (missing(y)) {
    fail_absent("y", call)
  }
  y <- check_classes(y, check_na_action(na.action, call), call)
  input <- classified_input(x, y, data, weights, scale, na.action, engine, call)
  fitted <- if (is.null(input$whole)) y else y[input$whole$fitted]
  result <- fit_classes(input, fitted, centers_by_class(centers, y, call), plan, engine, call)
  measure <- "within sum of squares"
  fit <- new_model(result, "centroid", "nearest centroid", measure, result["class"], input)
  fit$history <- NULL
  fit$iter <- result$iter
  finish_model(fit, input, plan, threads, call)
}

# The right side alone, with a dot that leaves out the columns of the left.
without_response <- function(formula, columns) {
  right <- formula[-2L]
  if ("." %in% all.vars(right)) {
    for (name in intersect(all.vars(formula[[2L]]), columns)) {
      right[[2L]] <- call("-", right[[2L]], as.name(name))
    }
  }
  right
}

check_classes <- function(y, omit, call) {
  if (!is.atomic(y) || length(y) == 0L || NCOL(y) != 1L) {
    reject(y, "y", "a factor or a vector of classes", call)
  }
  if (!omit && anyNA(y)) {
    row <- which(is.na(y))[1L]
    fail("missing", call = call, row = row, c(
      "{.arg y} must not have missing values.",
      x = "It is missing in row {row}.",
      i = "To leave incomplete rows out, set {.code na.action = na.exclude}."
    ))
  }
  if (all(is.na(y))) fail("data", "Every class in {.arg y} is missing.", call)
  if (is.factor(y)) {
    return(y)
  }
  # factor() would turn every row into text.
  distinct <- unique(y)
  factor(distinct, exclude = distinct[is.na(distinct)])[match(y, distinct)]
}

# A row with no class crosses the bridge with no weight, and then counts as incomplete.
classified_input <- function(x, y, data, weights, scale, na_action, engine, call) {
  if (anyNA(y)) {
    known <- (check_weights(weights, length(y), call) %||% 1) * !is.na(y)
    check_one_class_per_row(y, user_table(x, data, call, attr(weights, "column"))$n, call)
    weights <- structure(known, column = attr(weights, "column"))
  }
  input <- prepare_input(x, data, weights, scale, na_action, engine, call)
  check_one_class_per_row(y, (input$whole %||% input)$n, call)
  if (anyNA(y)) input$whole$complete[is.na(y)] <- FALSE
  input
}

check_one_class_per_row <- function(y, n, call) {
  if (length(y) != n) {
    fail("data", "{.arg y} must have one class per row: {n}, not {length(y)}.", call)
  }
}

centers_by_class <- function(centers, y, call) {
  named <- !is.null(names(centers))
  fits <- if (named) setequal(names(centers), levels(y)) else length(centers) == 1L
  if (!is.numeric(centers) || !(fits || !named && length(centers) == nlevels(y))) {
    reject(centers, "centers", "one number, or one for each level of `y`", call)
  }
  if (named) centers <- centers[match(levels(y), names(centers))]
  rep_len(vapply(centers, check_count, integer(1L), "centers", call), nlevels(y))
}

# The fits of the classes, joined into one result of the engine.
fit_classes <- function(input, y, counts, plan, engine, call) {
  members <- split(seq_len(input$n), y)
  counts[lengths(members) == 0L] <- 0L
  present <- which(counts > 0L)
  fits <- lapply(present, function(level) {
    rows <- keep_rows(input, members[[level]], engine)
    k <- counts[level]
    distinct <- length(cpp_distinct_rows(rows$values, k, engine))
    if (distinct < k) {
      fail("too_few_rows", call = call, k = k, distinct = distinct, c(
        "{.arg centers} asks for {k} centres in class {.val {levels(y)[level]}}.",
        x = "It has only {distinct} distinct row{?s}."
      ))
    }
    fit_squares(rows, k, plan, engine, call)
  })
  joined <- \(field) unlist(lapply(fits, `[[`, field))
  cluster <- cumsum(c(0L, counts))[y]
  order <- unlist(members, use.names = FALSE)
  cluster[order] <- cluster[order] + joined("cluster")
  list(
    cluster = cluster, centers = do.call(rbind, lapply(fits, `[[`, "centers")),
    class = unname(y[match(rep(seq_along(counts), counts), as.integer(y))]),
    weight = joined("weight"), withinss = joined("withinss"), history = sum(joined("withinss")),
    iter = max(joined("iter")), converged = all(joined("converged"))
  )
}

#' Classify new rows
#'
#' `predict()` gives each row the class of its nearest centre, the lower-numbered on a tie. `tidy()`
#' adds each centre's `class` to the usual columns. `augment()` adds the predicted `.class`; on the
#' fitted `data`, its `.cluster` is still the centre within the row's true class.
#'
#' @inheritParams predict.swiftmeans
#' @inheritParams tidy.swiftmeans
#' @param object,x A fit from [nearest_centroid()].
#' @param newdata Rows in the data's own units, as in [predict.swiftmeans()].
#' @param type `"class"`, or as in [predict.swiftmeans()].
#' @return For `"class"`, a factor with the levels of the fitted classes, and `NA` for an incomplete
#'   row. The rest is as in [predict.swiftmeans()] and [tidy.swiftmeans()].
#' @examples
#' fit <- nearest_centroid(iris[1:4], iris$Species, scale = TRUE)
#' predict(fit, iris[c(1, 51, 101), ])
#' tidy(fit)
#' @export
predict.swiftmeans_centroid <- function(object, newdata,
                                        type = c("class", "cluster", "distance", "rbf"), ...,
                                        sigma = NULL, threads = NULL) {
  call <- generic_call("predict")
  check_no_dots(call, ...)
  type <- check_choice(type, c("class", "cluster", "distance", "rbf"), "type", call)
  if (type != "class") {
    return(NextMethod())
  }
  warn_if_sigma_ignored(sigma, type, call)
  if (!missing(newdata) && is_source(newdata)) {
    return(predict_source(object, newdata, type, NULL, threads, call))
  }
  table <- new_rows(object, newdata, "newdata", call)
  cluster <- nearest(object, table, "none", "newdata", threads, call)$cluster
  stats::setNames(object$class[cluster], names(cluster))
}

#' @rdname predict.swiftmeans_centroid
#' @export
tidy.swiftmeans_centroid <- function(x, col.names = NULL, ...) {
  with_column(NextMethod(), list(class = x$class), "_center")
}

#' @rdname predict.swiftmeans_centroid
#' @export
augment.swiftmeans_centroid <- function(x, data = NULL, newdata = NULL, ..., threads = NULL) {
  table <- NextMethod()
  class <- unname(predict(x, newdata %||% data, threads = threads))
  with_column(table, list(.class = class), "_old")
}

with_column <- function(table, column, suffix) {
  names(table) <- avoid_names(names(table), names(column), suffix)
  tidy_frame(c(table, column), nrow(table))
}

#' @export
print.swiftmeans_centroid <- function(x, ...) {
  fit <- x
  rownames(x$centers) <- paste(rownames(x$centers), x$class)
  print.swiftmeans(x, ...)
  invisible(fit)
}
