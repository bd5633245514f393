# Sparse tables. Their `values` are a dgCMatrix, of which only the stored entries are ever read.

is_sparse <- function(x) {
  isS4(x) && methods::is(x, "sparseMatrix")
}

sparse_table <- function(x, arg, call) {
  # The engine trusts the indices, which a hand-edited slot can put out of order or range.
  fault <- methods::validObject(x, test = TRUE)
  if (is.character(fault)) {
    fail("data", c("{.arg {arg}} is not a valid sparse matrix.", x = "{fault[1L]}"), call)
  }
  if (!inherits(x, "dgCMatrix")) {
    x <- Reduce(methods::as, c("CsparseMatrix", "generalMatrix", "dMatrix"), x)
  }
  new_table(x, x@Dim[1L], x@Dim[2L], x@Dimnames[[2L]], x@Dimnames[[1L]])
}

# The `row` and `column` of some stored entries.
sparse_cells <- function(values, entries) {
  list(row = values@i[entries] + 1L, column = findInterval(entries - 1L, values@p))
}

# Euclidean distance and the cosine can be found from a row's entries alone.
takes_sparse <- function(fit) {
  class(fit)[1L] %in% c("swiftmeans", "swiftmeans_minibatch", "swiftmeans_spherical")
}

sparse_hint <- c(i = paste(
  "Convert it with {.fn as.matrix}. {.fn swiftmeans}, {.fn spherical_kmeans},",
  "{.fn minibatch_kmeans}, {.fn predict} on their fits, and {.fn seed_centers} keep it sparse."
))
