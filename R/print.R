#' @rdname summary.swiftmeans
#' @export
print.swiftmeans <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  print_heading(overview(x), digits)
  k <- length(x$size)
  shown <- seq_len(min(k, 10L))
  cat("Sizes: ", paste(x$size[shown], collapse = ", "), if (k > 10L) ", ...", "\n", sep = "")
  if (length(x$centers) > 0L) {
    d <- ncol(x$centers)
    cat("\nCentres:\n")
    print(x$centers[shown, seq_len(min(d, 8L)), drop = FALSE], digits = digits)
    print_omitted(c(cluster = k - 10L, variable = d - 8L))
  }
  invisible(x)
}

# What both a fit and its summary print first.
overview <- function(fit) {
  squares <- inherits(fit, "kmeans")
  list(
    algorithm = fit$algorithm, k = length(fit$size), n = nobs(fit),
    incomplete = sum(is.na(fit$cluster)), trimmed = sum(fit$cluster == 0L, na.rm = TRUE),
    scaled = !is.null(fit[["scale"]]), converged = fit$ifault == 0L,
    objective = if (squares) c("within sum of squares" = fit$tot.withinss) else fit$objective,
    explained = if (squares) nan_as_na(max(0, fit$betweenss / fit$totss)) else NA_real_
  )
}

print_heading <- function(x, digits) {
  name <- x$algorithm
  if (name %in% algorithms) name <- paste0("k-means", if (name != "auto") sprintf(" (%s)", name))
  notes <- c(
    if (x$scaled) "standardised",
    if (x$trimmed > 0L) paste(counted(x$trimmed, "row"), "trimmed"),
    if (x$incomplete > 0L) paste(counted(x$incomplete, "incomplete row"), "left out")
  )
  size <- paste(counted(x$n, "row"), "in", counted(x$k, "cluster"))
  between <- if (is.finite(x$explained)) {
    sprintf(" (%.1f%% of the total is between clusters)", 100 * x$explained)
  }
  writeLines(c(
    paste0(capitalise(name), ": ", paste(c(size, notes), collapse = ", ")),
    paste0(capitalise(names(x$objective)), ": ", format(x$objective, digits = digits), between),
    if (!x$converged) "The fit did not converge."
  ))
}

# `counts` is named by what it counts.
print_omitted <- function(counts) {
  counts <- counts[counts > 0L]
  if (length(counts) > 0L) {
    more <- mapply(counted, counts, paste("more", names(counts)))
    cat("... and ", paste(more, collapse = " and "), "\n", sep = "")
  }
}

print_rows <- function(table, digits, most = 20L) {
  print(utils::head(table, most), digits = digits, row.names = FALSE)
  print_omitted(c(cluster = nrow(table) - most))
}

# `values` is named by what each one is.
print_values <- function(values, digits, remarks = "") {
  shown <- vapply(values, format, "", digits = digits)
  lines <- paste("", format(names(values)), format(shown), remarks, sep = "  ")
  writeLines(trimws(lines, "right"))
}

# A ratio such as 0 / 0 or Inf / Inf is reported as not available.
nan_as_na <- function(values) {
  replace(values, is.nan(values), NA)
}

counted <- function(n, noun) {
  paste0(format(n, scientific = FALSE), " ", noun, if (n != 1L) "s")
}

capitalise <- function(text) {
  sub("^(.)", "\\U\\1", text, perl = TRUE)
}
