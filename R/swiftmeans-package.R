#' @section Options:
#' * The option `swiftmeans.threads` sets the default number of threads.
#' * The environment variable `SWIFTMEANS_SIMD` (`baseline`, `avx2` or `avx512`) caps the
#'   instruction set.
#'
#' Neither changes any result.
#'
#' @section Conditions:
#' Every error has the class `swiftmeans_error`, every warning `swiftmeans_warning` and every
#' message `swiftmeans_message`. A second class gives the kind:
#'
#' | Class | Cause |
#' | --- | --- |
#' | `swiftmeans_error_argument` | An argument has a value that is not allowed. |
#' | `swiftmeans_error_data` | The data are not a table of numbers, or are empty. |
#' | `swiftmeans_error_column_type` | Columns are not numeric; `$columns` names them. |
#' | `swiftmeans_error_columns` | Columns are missing, or their names are ambiguous. |
#' | `swiftmeans_error_missing` | A value is `NA` or `NaN`. |
#' | `swiftmeans_error_infinite` | A value is infinite. |
#' | `swiftmeans_error_weights` | The weights are not valid. |
#' | `swiftmeans_error_too_few_rows` | There are fewer distinct rows than clusters. |
#' | `swiftmeans_error_limit` | The rows, or the k x d values of the centres, exceed 2^31 - 1. |
#' | `swiftmeans_error_read` | The reader of a block or a part failed. |
#' | `swiftmeans_error_changed` | A block differs from what the first pass read. |
#' | `swiftmeans_error_worker` | A worker of [shards()] died, or is not ready. |
#' | `swiftmeans_error_sizes` | The limits of [balanced_kmeans()] cannot be met. |
#' | `swiftmeans_error_coordinates` | The fit is of a `dist`, and so has no coordinates. |
#' | `swiftmeans_error_phi` | The `phi` of [kphi_means()] is not a finite, rising function. |
#' | `swiftmeans_error_zero_row` | A row has no direction for [spherical_kmeans()]. |
#' | `swiftmeans_warning_convergence` | The fit stopped at `iter.max`. |
#' | `swiftmeans_warning_ignored` | An option has no effect in this call. |
#' | `swiftmeans_warning_constant` | A constant column cannot be standardised. |
#' | `swiftmeans_warning_precision` | Numbers are too large for a double. |
#' | `swiftmeans_warning_formula` | A term of the formula depends on other rows. |
#' | `swiftmeans_warning_unmatched` | A cluster cannot take its partner's number. |
#' | `swiftmeans_warning_mismatch` | The data or the weights do not seem to be those of the fit. |
#' | `swiftmeans_warning_collapse` | A mixture's component has no variance, or fuzzy centres meet. |
#' | `swiftmeans_warning_max_k` | [xmeans()] or [gmeans()] stopped at `max_k`. |
#' | `swiftmeans_message_sockets` | The sockets of a cluster slow down [shards()]. |
#' | `swiftmeans_message_dropped` | [choose_k()] left out values of k above the distinct rows. |
#'
#' @aliases swiftmeans-package NULL
#' @keywords internal
#' @useDynLib swiftmeans, .registration = TRUE
#' @importFrom Rcpp sourceCpp
"_PACKAGE"
