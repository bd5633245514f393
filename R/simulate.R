#' Example data with known groups
#'
#' Generate the shapes on which k-means is usually shown to work or to fail.
#'
#' * `simulate_blobs()`: normal groups, round or stretched along the axes.
#' * `simulate_r15()`: fifteen round groups, of which seven closely surround one and seven lie far
#'   out. Random starts rarely put a centre in each.
#' * `simulate_skewed()`: six long, thin normal groups that lie side by side on a slant.
#' * `simulate_spiral()`: the interleaved arms of a spiral, each making one turn.
#' * `simulate_rings()`: concentric circles.
#' * `simulate_disc()`: uniform points in the unit disc, which have no groups. The best two centres
#'   of this distribution are any opposite pair at radius `4 / (3 * pi)`.
#'
#' The R15, skewed and spiral data are look-alikes: they have the size and general shape of the
#' benchmark sets in the references, and none of their points.
#'
#' @param n The number of rows, shared as evenly as possible among the groups. For
#'   `simulate_blobs()` and `simulate_rings()` it may instead give the size of each group.
#' @param centers A matrix or data frame with the mean of one group in each row.
#' @param sd The standard deviation of the normal noise. For `simulate_blobs()` it may instead be
#'   one number per column, or a matrix of the shape of `centers`.
#' @param arms The number of arms.
#' @param radii The radius of each ring.
#' @return A data frame with the columns `x1`, `x2` and so on (or the column names of `centers`)
#'   and, except for the disc, the factor `group`. [set.seed()] fixes the result.
#' @references
#' Chang, H. and Yeung, D.-Y. (2008). Robust path-based spectral clustering. *Pattern Recognition*,
#' 41, 191-203. (Spiral.)
#'
#' Rezaei, M. and Fr&auml;nti, P. (2020). Can the number of clusters be determined by external
#' indices? *IEEE Access*, 8. (Skewed.)
#'
#' Veenman, C. J., Reinders, M. J. T. and Backer, E. (2002). A maximum variance cluster algorithm.
#' *IEEE Transactions on Pattern Analysis and Machine Intelligence*, 24, 1273-1280. (R15.)
#' @seealso [simulate_simplex()]
#' @examples
#' long <- simulate_blobs(400, rbind(c(0, 0), c(6, 0)), sd = sqrt(c(0.5, 20)))
#' table(long$group, swiftmeans(long[1:2], 2)$cluster)
#'
#' r15 <- simulate_r15()
#' swiftmeans(~ . - group, 15, data = r15)$size
#'
#' shapes <- list(simulate_skewed(), simulate_spiral(), simulate_rings())
#' for (shape in shapes) plot(shape[1:2], col = shape$group, asp = 1)
#'
#' swiftmeans(simulate_disc(), 2)$centers
#' @export
simulate_blobs <- function(n, centers, sd = 1) {
  call <- sys.call()
  if (missing(n) || missing(centers)) {
    fail("argument", "Both {.arg n} and {.arg centers} must be given.", call)
  }
  centers <- check_group_means(centers, call)
  group <- group_labels(n, nrow(centers), call, sizes = TRUE)
  spread <- check_spread(sd, centers, call)
  grouped_frame(add_noise(centers[group, , drop = FALSE], spread[group, ]), group)
}

#' @rdname simulate_blobs
#' @export
simulate_r15 <- function(n = 600, sd = 0.3) {
  call <- sys.call()
  group <- group_labels(n, 15L, call)
  sd <- check_non_negative(sd, "sd", call)
  angle <- 2 * pi * (0:6) / 7
  centers <- rbind(c(0, 0), polar(2, angle), polar(6.4, angle))
  grouped_frame(add_noise(centers[group, ], sd), group)
}

#' @rdname simulate_blobs
#' @export
simulate_skewed <- function(n = 1000) {
  group <- group_labels(n, 6L, sys.call())
  # The first column runs along the groups and the second across them.
  centers <- cbind(c(-2, 0, -2.5, -3, 6, 5), c(3, 1, -0.8, -2.6, 0, -2.6))
  spread <- cbind(1.5, c(0.15, 0.1, 0.3, 0.15, 0.15, 0.4))
  slant <- rbind(c(1, 1), c(-1, 1)) / sqrt(2)
  grouped_frame(add_noise(centers[group, ], spread[group, ]) %*% slant, group)
}

#' @rdname simulate_blobs
#' @export
simulate_spiral <- function(n = 312, arms = 3, sd = 0.1) {
  call <- sys.call()
  arms <- check_count(arms, "arms", call)
  group <- group_labels(n, arms, call)
  sd <- check_non_negative(sd, "sd", call)
  sizes <- tabulate(group)
  turn <- sequence(sizes) / sizes[group]
  grouped_frame(add_noise(polar(3 + 12 * turn, 2 * pi * (turn + group / arms)), sd), group)
}

#' @rdname simulate_blobs
#' @export
simulate_rings <- function(n = 400, radii = c(1, 3), sd = 0.15) {
  call <- sys.call()
  if (!are_finite(radii) || any(radii < 0)) {
    reject(radii, "radii", "finite numbers of at least 0", call)
  }
  group <- group_labels(n, length(radii), call, sizes = TRUE)
  sd <- check_non_negative(sd, "sd", call)
  angle <- stats::runif(length(group), 0, 2 * pi)
  grouped_frame(add_noise(polar(radii[group], angle), sd), group)
}

#' @rdname simulate_blobs
#' @export
simulate_disc <- function(n = 1000) {
  n <- check_count(n, "n", sys.call())
  # The area within radius r grows as r^2.
  numbered_frame(polar(sqrt(stats::runif(n)), stats::runif(n, 0, 2 * pi)))
}

#' The worst case for k-means++
#'
#' Builds k equal groups in which any two rows of one group are exactly `within` apart, and any two
#' rows of different groups exactly `between`. No random numbers are used.
#'
#' The groups are the best k clusters, with a sum of squares of `(n - k) * within^2 / 2`. As
#' `between` grows, the expected potential of k-means++ seeds tends to `2 * sum(1 / 1:k)` times that
#' optimum, so the logarithm in their guarantee cannot be removed.
#'
#' @param n The number of rows, a multiple of `k`. The result has as many numeric columns as rows.
#' @param k The number of groups.
#' @param within,between The two distances. `between` must be the larger.
#' @return A data frame with the `n` columns `x1`, `x2` and so on, and the factor `group`.
#' @references
#' Arthur, D. and Vassilvitskii, S. (2007). k-means++: The advantages of careful seeding.
#' *Proceedings of the 18th ACM-SIAM Symposium on Discrete Algorithms*, 1027-1035.
#' @seealso [simulate_blobs()], [seed_centers()]
#' @examples
#' simplex <- simulate_simplex(6, 2)
#' dist(simplex[1:6])
#' swiftmeans(~ . - group, 2, data = simplex)$tot.withinss
#' @export
simulate_simplex <- function(n = 50, k = 10, within = 1, between = 10) {
  call <- sys.call()
  k <- check_count(k, "k", call)
  if (check_count(n, "n", call) %% k != 0L) {
    reject(n, "n", paste("a multiple of", k), call)
  }
  within <- check_non_negative(within, "within", call)
  between <- check_non_negative(between, "between", call)
  if (between <= within) reject(between, "between", "greater than `within`", call)
  group <- group_labels(n, k, call)
  # A row is `own` on its own axis plus `shared` on each of its group's `size` axes. Rows of two
  # groups are orthogonal, so each must have the length 1 / sqrt(2), in units of `between`.
  size <- length(group) / k
  own <- within / between / sqrt(2)
  shared <- (sqrt(own^2 + size * (1 / 2 - own^2)) - own) / size
  grouped_frame(between * (diag(own, length(group)) + shared * outer(group, group, "==")), group)
}

are_finite <- function(value) {
  is.numeric(value) && length(value) > 0L && all(is.finite(value))
}

# The sorted labels of k groups, none empty. With `sizes`, `n` may hold the size of each.
group_labels <- function(n, k, call, sizes = FALSE) {
  if (sizes && length(n) > 1L) {
    if (length(n) != k) {
      fail("argument", "{.arg n} must be a total or {k} group size{?s}, not {length(n)}.", call)
    }
    return(rep(seq_len(k), vapply(n, check_count, integer(1L), "n", call)))
  }
  if (check_count(n, "n", call) < k) {
    reject(n, "n", paste0("at least ", k, ", the number of groups"), call)
  }
  rep(seq_len(k), n %/% k + (seq_len(k) <= n %% k))
}

check_group_means <- function(centers, call) {
  means <- if (is.data.frame(centers)) as.matrix(centers) else centers
  if (!is.matrix(means) || !are_finite(means)) {
    reject(centers, "centers", "a matrix or data frame of finite numbers", call)
  }
  if ("group" %in% colnames(means)) {
    fail("argument", call = call, c(
      "{.arg centers} must not have a column named {.field group}.",
      i = "The labels take that name."
    ))
  }
  rownames(means) <- NULL
  means
}

# One standard deviation per group and column.
check_spread <- function(sd, centers, call) {
  fits <- if (is.matrix(sd)) all(dim(sd) == dim(centers)) else length(sd) %in% c(1L, ncol(centers))
  if (!fits || !are_finite(sd) || any(sd < 0)) {
    rule <- "one non-negative number, one per column, or a matrix of the shape of `centers`"
    reject(sd, "sd", rule, call)
  }
  matrix(sd, nrow(centers), ncol(centers), byrow = !is.matrix(sd))
}

polar <- function(radius, angle) {
  unname(cbind(radius * cos(angle), radius * sin(angle)))
}

add_noise <- function(points, sd) {
  points + sd * stats::rnorm(length(points))
}

numbered_frame <- function(points) {
  if (is.null(colnames(points))) colnames(points) <- paste0("x", seq_len(ncol(points)))
  as.data.frame(points)
}

grouped_frame <- function(points, group) {
  cbind(numbered_frame(points), group = label_factor(group, max(group), FALSE))
}
