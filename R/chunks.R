#' Rows that are read a block at a time
#'
#' Describes data that do not fit in memory, for [swiftmeans()] (as `x`, or as `data` beside a
#' formula) and for [predict()][predict.swiftmeans]. `row_chunks()` takes any reader, and
#' `query_chunks()` a database query. A `DelayedMatrix`, such as an HDF5 file, needs neither: pass
#' it as it is, and set the size of its blocks with `DelayedArray::setAutoBlockSize()`.
#'
#' @section Passes:
#' The first pass finds the columns' means and deviations, and draws a weighted summary that keeps
#' small clusters and far rows. The search runs on the summary, under `init`, `nstart` and `effort`.
#' Each later pass is one iteration of Lloyd's algorithm, until one gains less than `tol` of the sum
#' of squares, or `iter.max` is reached. A cluster that falls empty costs two more passes. The fit's
#' `passes` counts them all.
#'
#' The fit's centres are the means of its clusters. If `tol` stopped it, [predict()] may therefore
#' give a few rows near a boundary another cluster than the fit does.
#'
#' Memory holds a few copies of one block and of the summary (at most 128 MB, unless 128 rows for
#' each cluster take more), and 4 bytes a row for the labels, or 12 as they are put together. There
#' may be at most 2,147,483,647 rows.
#'
#' @section Blocks:
#' A block is anything that [swiftmeans()] takes in memory, and may be sparse or empty. Blocks of
#' 10 to 100 MB are the quickest. The first block with rows fixes the columns; later ones may hold
#' them in another order and as other types of number. Row names are kept if they are text.
#'
#' A formula is applied to each block, so its terms must work row by row. `weights` is a column or
#' an expression of columns (beside a formula), or a vector with one number for every row.
#'
#' @section Faults:
#' An error that arises in a block names it, and has its number as `$block`; rows are counted from
#' the block's start. Once there are centres, the error has the latest as `$centers`, from which a
#' new fit can go on. Each block is checked against the first pass, so a source that changes gives
#' an error and never a mixed result.
#'
#' @section Parquet files:
#' The arrow package reads a Parquet file by row group:
#'
#' ```r
#' file <- arrow::ParquetFileReader$create("trips.parquet")
#' groups <- row_chunks(function(i) {
#'   if (i <= file$num_row_groups) as.data.frame(file$ReadRowGroup(i - 1L))
#' })
#' fit <- swiftmeans(~ distance + fare, 8, data = groups, scale = TRUE)
#' ```
#'
#' or a folder by file:
#'
#' ```r
#' paths <- list.files("trips", "[.]parquet$", full.names = TRUE)
#' files <- row_chunks(function(i) {
#'   if (i <= length(paths)) arrow::read_parquet(paths[i], col_select = c("distance", "fare"))
#' })
#' predict(fit, files)
#' ```
#'
#' @param read A function of `i` that returns the i-th block of rows, or `NULL` after the last.
#'   Each pass calls it with 1, 2, 3 and so on, so it may reopen a stream when `i` is 1. Every pass
#'   must give the same rows in the same order.
#' @param close A function to call when a fit or a prediction ends, also by an error or an
#'   interrupt.
#' @param connection A connection of the DBI package.
#' @param statement A query, which is run once in each pass. Give it an `ORDER BY`, so that its rows
#'   come in one order, which is that of the labels.
#' @param params Values for the query's placeholders, as for `DBI::dbSendQuery()`.
#' @param rows How many rows to fetch at a time.
#' @return A source, of class `swiftmeans_chunks`. Nothing is read until it is used.
#' @seealso [shards()], `vignette("large-data", "swiftmeans")`
#' @examples
#' paths <- tempfile(c("a", "b", "c"), fileext = ".csv")
#' for (i in 1:3) write.csv(iris[1:50 + 50 * (i - 1), ], paths[i], row.names = FALSE)
#'
#' files <- row_chunks(function(i) if (i <= length(paths)) read.csv(paths[i]))
#' fit <- swiftmeans(~ . - Species, 3, data = files)
#' fit$passes
#' table(predict(fit, files), iris$Species)
#' unlink(paths)
#' @examplesIf requireNamespace("RSQLite", quietly = TRUE)
#'
#' db <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
#' DBI::dbWriteTable(db, "quakes", quakes)
#' query <- "SELECT lat, long FROM quakes WHERE depth > ? ORDER BY rowid"
#' swiftmeans(query_chunks(db, query, params = list(300)), 2)
#' DBI::dbDisconnect(db)
#' @export
row_chunks <- function(read, close = NULL) {
  call <- sys.call()
  check_function(read, "read", call)
  if (!is.null(close)) check_function(close, "close", call)
  structure(list(read = read, close = close), class = "swiftmeans_chunks")
}

#' @rdname row_chunks
#' @export
query_chunks <- function(connection, statement, params = NULL, rows = 50000L) {
  call <- sys.call()
  if (missing(connection)) fail_absent("connection", call)
  if (missing(statement)) fail_absent("statement", call)
  if (!inherits(connection, "DBIConnection")) {
    reject(connection, "connection", "a DBI connection", call)
  }
  if (!rlang::is_string(statement)) reject(statement, "statement", "one string", call)
  force(params)
  rows <- check_count(rows, "rows", call)
  result <- NULL
  clear <- function() {
    on.exit(result <<- NULL)
    if (!is.null(result) && DBI::dbIsValid(result)) DBI::dbClearResult(result)
  }
  read <- function(i) {
    if (i == 1L) {
      clear()
      result <<- DBI::dbSendQuery(connection, statement)
      if (!is.null(params)) DBI::dbBind(result, params)
    }
    block <- if (i == 1L || !DBI::dbHasCompleted(result)) DBI::dbFetch(result, rows)
    if (is.null(block)) clear()
    block
  }
  row_chunks(read, clear)
}

# Blocks end where the file's own chunks do, so that none is unpacked twice.
delayed_chunks <- function(x) {
  rows <- max(1, DelayedArray::getAutoBlockLength("double") %/% max(1L, ncol(x)))
  stored <- DelayedArray::chunkdim(x)[1L] %||% 1L
  if (rows > stored) rows <- rows - rows %% max(1L, stored)
  row_chunks(function(i) {
    first <- (i - 1) * rows + 1
    if (first <= nrow(x)) as.matrix(x[first:min(i * rows, nrow(x)), , drop = FALSE])
  })
}

check_function <- function(value, arg, call) {
  if (missing(value)) fail_absent(arg, call)
  if (!is.function(value)) reject(value, arg, "a function", call)
}

#' @export
print.swiftmeans_chunks <- function(x, ...) {
  cat("A source of rows, read a block at a time\n")
  invisible(x)
}
