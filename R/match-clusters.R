#' Renumber a fit to agree with another
#'
#' A refit finds much the same clusters under other numbers. `match_clusters()` pairs its clusters
#' one to one with those of a reference, in the best possible way, and gives each its partner's
#' number.
#'
#' A fit or a table of centres as `reference` pairs the clusters so that the sum of squared
#' distances between partners is least. The two may come from different rows. Columns are matched
#' by name, and are standardised as in the reference fit, or as in `fit` for a table. A vector of
#' labels pairs them so that the most rows keep their label.
#'
#' If `fit` has more clusters than the reference, those without a partner come last. If it has
#' fewer, a partner's number may be more than k; such clusters take the numbers left over, with a
#' warning.
#'
#' @param fit A fit from [swiftmeans()] or another model of this package.
#' @param reference A fit with `centers`, such as one from [swiftmeans()] or [stats::kmeans()]; a
#'   matrix or data frame of centres; or a label for each fitted row, as a factor or as whole
#'   numbers, in which `NA` and 0 count for no cluster.
#' @return `fit`, with every field in the new numbering.
#' @references
#' Kuhn, H. W. (1955). The Hungarian method for the assignment problem. *Naval Research Logistics
#' Quarterly*, 2, 83-97.
#' @examples
#' odd <- iris[c(TRUE, FALSE), 4:1]
#' even <- iris[c(FALSE, TRUE), 1:4]
#' earlier <- swiftmeans(odd, odd[c(75, 1, 30), ])
#' earlier$centers
#' match_clusters(swiftmeans(even, 3), earlier)$centers
#'
#' fit <- match_clusters(swiftmeans(iris[1:4], 3), iris$Species)
#' table(fit$cluster, iris$Species)
#' @export
match_clusters <- function(fit, reference) {
  call <- sys.call()
  if (missing(fit)) fail_absent("fit", call)
  if (missing(reference)) fail_absent("reference", call)
  if (!inherits(fit, "swiftmeans")) reject(fit, "fit", "a fit of this package", call)
  cost <- if (is.atomic(reference) && length(dim(reference)) < 2L) {
    -label_overlaps(fit, reference, call)
  } else {
    center_gaps(fit, reference, call)
  }
  k <- nrow(cost)
  partner <- best_partners(cost)
  displaced <- which(partner > k)
  spare <- is.na(partner) | partner > k
  number <- replace(partner, spare, setdiff(seq_len(k), partner))
  if (length(displaced) > 0L) {
    caution("unmatched", call = call, c(
      "{.arg fit} has only {k} cluster{?s}, so not all can take their partner's number.",
      i = "Renumbered from the reference: {paste(partner[displaced], 'to', number[displaced])}."
    ))
  }
  renumber(fit, order(number))
}

# How many rows each cluster shares with each label.
label_overlaps <- function(fit, labels, call) {
  n <- length(fit$cluster)
  codes <- if (is.factor(labels)) as.integer(labels) else labels
  if (!is.numeric(codes) || length(codes) != n || !are_labels(codes, n)) {
    rule <- sprintf("a fit, a table of centres, or %d labels (a factor or whole numbers)", n)
    reject(labels, "reference", rule, call)
  }
  k <- length(fit$size)
  classes <- max(1L, nlevels(labels), codes, na.rm = TRUE)
  both <- which(fit$cluster > 0L & codes > 0L)
  matrix(tabulate(fit$cluster[both] + k * (codes[both] - 1L), k * classes), k)
}

are_labels <- function(codes, most) {
  !any(is.nan(codes)) && all(codes >= 0 & codes <= most & codes == trunc(codes), na.rm = TRUE)
}

# Squared distances from each centre to each of the reference's, in a unit that cannot overflow.
center_gaps <- function(fit, reference, call) {
  is_fit <- is.list(reference) && !is.data.frame(reference)
  names <- colnames(fit$centers)
  centers <- if (is_fit) reference[["centers"]] else reference
  if (length(centers) == 0L || length(fit$centers) == 0L) {
    fail("argument", "Both {.arg fit} and {.arg reference} must have centres.", call)
  }
  centers <- as_centers(centers, list(names = names, d = ncol(fit$centers)), "reference", call)
  scale <- if (is_fit) reference[["scale"]] else fit[["scale"]]
  if (!is.null(names) && !identical(names, names(scale)) && !is.null(names(scale))) {
    scale <- scale[match(names, names(scale))]
  }
  if (!is.null(scale)) scale <- pmax(scale / max(scale), 1e-300)
  engine <- new_engine(1L, call)
  unit <- max(abs(fit$centers), abs(centers), .Machine$double.xmin)
  distances <- cpp_nearest(fit$centers / unit, centers / unit, scale, "all", engine)$distance
  (distances / max(distances, .Machine$double.xmin))^2
}

# The column paired with each row at the least total cost; NA for rows left over.
best_partners <- function(cost) {
  if (nrow(cost) > ncol(cost)) {
    return(pair_columns(cost))
  }
  match(seq_len(nrow(cost)), pair_columns(t(cost)))
}

# The column that each row serves, when every column must have a row of its own. Columns join one
# at a time along the cheapest augmenting path, in O(k^3) at worst.
# Invariant: cost[i, j] >= row_price[i] + column_price[j], with equality for every pair.
pair_columns <- function(cost) {
  serves <- rep(NA_integer_, nrow(cost))
  row_price <- numeric(nrow(cost))
  column_price <- numeric(ncol(cost))
  for (joining in seq_len(ncol(cost))) {
    path <- cheapest_path(cost, joining, serves, row_price, column_price)
    slack <- path$length[path$end] - path$length[path$passed]
    row_price[path$passed] <- row_price[path$passed] - slack
    column_price[serves[path$passed]] <- column_price[serves[path$passed]] + slack
    column_price[joining] <- path$length[path$end]
    row <- path$end
    while (row > 0L) {
      before <- path$before[row]
      serves[row] <- if (before > 0L) serves[before] else joining
      row <- before
    }
  }
  serves
}

# Dijkstra's search from `column` to a free row, through rows that already serve a column.
cheapest_path <- function(cost, column, serves, row_price, column_price) {
  length <- cost[, column] - row_price
  before <- integer(nrow(cost))
  open <- rep(TRUE, nrow(cost))
  repeat {
    tied <- which(open & length == min(length[open]))
    row <- tied[which.max(is.na(serves[tied]))]
    if (is.na(serves[row])) {
      return(list(end = row, passed = which(!open), length = length, before = before))
    }
    open[row] <- FALSE
    onward <- length[row] + cost[, serves[row]] - row_price - column_price[serves[row]]
    shorter <- open & onward < length
    length[shorter] <- onward[shorter]
    before[shorter] <- row
  }
}

# The fields, of any model, that have an entry for each cluster, and along which dimension.
cluster_fields <- c(
  size = 1L, weight = 1L, withinss = 1L, centers = 1L, proportions = 1L, variances = 1L,
  collapsed = 1L, covariances = 3L, cholesky = 3L, feature_weights = 1L, membership = 2L,
  medoids = 1L, min_size = 1L, max_size = 1L, class = 1L, palette = 1L, seen = 1L, leaves = 1L
)

# Cluster `old[j]` becomes cluster j. Names stay in place, since they are the numbers.
renumber <- function(fit, old) {
  labelled <- which(fit$cluster > 0L)
  fit$cluster[labelled] <- order(old)[fit$cluster[labelled]]
  if (!is.null(fit[["index"]])) fit$index[] <- fit$cluster
  for (field in names(cluster_fields)) {
    values <- fit[[field]]
    if (is.null(values)) next
    along <- cluster_fields[[field]]
    places <- rep(list(TRUE), max(1L, length(dim(values))))
    places[[along]] <- old
    fit[[field]][] <- do.call(`[`, c(list(values), places))
  }
  fit
}
