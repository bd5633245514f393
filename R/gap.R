# Comparing the fits of choose_k() with fits of uniform data.

# The rows about their mean, in the fit's space and scaled to about 1, with each one's `share` of
# the weight.
centred_rows <- function(input) {
  rows <- table_matrix(input)
  share <- relative_weights(input)
  share <- share / sum(share)
  divisors <- if (is.null(input$scale)) rep(1, input$d) else input$scale
  # Halves, because a range can overflow.
  low <- input$ranges$low / 2
  unit <- max((input$ranges$high / 2 - low) / divisors, .Machine$double.xmin)
  for (j in seq_len(input$d)) {
    column <- (rows[, j] / 2 - low[j]) / divisors[j] / unit
    rows[, j] <- column - sum(share * column)
  }
  list(rows = rows, share = share)
}

# The logarithm of the mean squared distance to a centre, in `count` sets of `n` rows that are
# uniform in a box: a row for each set and a column for each k.
reference_logs <- function(sides, n, k, count, engine, exact_variances = FALSE) {
  sides <- sides[sides > 1e-12 * max(sides)]
  seed <- draw_seed()
  batches <- in_batches(count, 16L * engine$threads, "Reference sets", engine, \(sets, engine) {
    cpp_reference_squares(sides, n, exact_variances, k, sets, seed, engine)
  })
  log(do.call(rbind, batches) / n)
}

# A reference set with a cluster for each row has no spread, and so gives no gap.
gap_statistic <- function(sweep, input, nboot, box, engine) {
  result <- data.frame(gap = rep(NA_real_, nrow(sweep$table)), gap_se = NA_real_)
  known <- which(sweep$table$k < sweep$reference_size & !is.nan(sweep$unexplained))
  if (length(known) == 0L) {
    return(result)
  }
  data <- centred_rows(input)
  weighted <- sqrt(data$share) * data$rows
  rows <- if (box == "pca") data$rows %*% principal_directions(weighted) else data$rows
  sides <- vapply(seq_len(ncol(rows)), \(j) diff(range(rows[, j])), 0)
  logs <- reference_logs(sides, sweep$reference_size, sweep$table$k[known], nboot, engine)
  result$gap[known] <- colMeans(logs) - log(sweep$unexplained[known] * sum(weighted^2))
  result$gap_se[known] <- apply(logs, 2L, stats::sd) * sqrt(1 + 1 / nboot)
  result
}

principal_directions <- function(rows) {
  if (nrow(rows) < ncol(rows)) svd(rows, nu = 0L)$v else eigen(crossprod(rows), TRUE)$vectors
}

# Uniform data divide more tightly than normal data of the same covariance, so a single blob of
# either kind fails to beat them. The gap's own box would not do: outliers and tails stretch it.
shows_no_clusters <- function(sweep, engine) {
  table <- sweep$table
  if (anyNA(sweep$unexplained)) {
    return(TRUE)
  }
  at <- which(table$k %in% criterion_picks(sweep) & table$k < sweep$reference_size)
  variances <- principal_variances(sweep$sample)
  if (length(at) == 0L || sum(variances) == 0) {
    return(FALSE)
  }
  sides <- sqrt(12 * variances / sum(variances))
  logs <- reference_logs(sides, sweep$reference_size, table$k[at], 10L, engine, TRUE)
  lead <- colMeans(logs) - log(sweep$unexplained[at])
  # The margin allows for chance, and for the data's fits being searched.
  !any(lead > 2.5 * apply(logs, 2L, stats::sd) - 0.01 * colMeans(logs))
}

# None where finding them would take longer than the fits.
principal_variances <- function(input) {
  shape <- as.double(c(input$n, input$d))
  if (prod(shape) * min(shape) > 1e10) {
    return(numeric())
  }
  data <- centred_rows(input)
  rows <- sqrt(data$share) * data$rows
  products <- if (input$n < input$d) tcrossprod(rows) else crossprod(rows)
  pmax(eigen(products, symmetric = TRUE, only.values = TRUE)$values, 0)
}
