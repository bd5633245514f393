title <- "A sparse matrix, 0.3% filled, against scikit-learn on the same one in compressed rows"
cases <- paste0(c("uniform", "text"), "-", rep(c("lloyd", "seed", "predict", "default"), each = 2L))

# Half of a row's words follow Zipf's law over the whole vocabulary, and half over its topic's own
# order. Repeats merge, so more are drawn than `cells`. Rows are tf-idf, of unit length.
text_matrix <- function(n, d, cells, topics) {
  rows <- sample.int(n, 1.13 * cells, replace = TRUE, prob = stats::rlnorm(n, sdlog = 0.4))
  rows <- c(seq_len(n), rows)
  words <- sample.int(d, length(rows), replace = TRUE, prob = 1 / seq_len(d))
  topical <- stats::runif(length(rows)) < 0.5
  orders <- replicate(topics, sample.int(d))
  words[topical] <- orders[cbind(words[topical], sample.int(topics, n, TRUE)[rows[topical]])]
  x <- Matrix::sparseMatrix(rows, words, x = 1, dims = c(n, d))
  x@x <- x@x * rep(1 + log(n / pmax(1, diff(x@p))), diff(x@p))
  x@x <- x@x / sqrt(Matrix::rowSums(x^2))[x@i + 1L]
  x
}

sparse_workload <- function(kind, n = sized(1e5), d = sized(20000L, 4000L), k = sized(50L, 5L)) {
  seed_case(paste("sparse", kind))
  cells <- 0.003 * n * d
  x <- switch(kind,
    text = text_matrix(n, d, cells, k),
    uniform = Matrix::sparseMatrix(sample.int(n, cells, TRUE), sample.int(d, cells, TRUE),
      x = stats::runif(cells), dims = c(n, d)
    )
  )
  list(x = x, k = k, start = as.matrix(x[sample.int(n, k), ]), limit = 20L)
}

sparse_sse <- function(x, centers) {
  products <- as.matrix(Matrix::tcrossprod(x, centers))
  sum(x@x^2) + least_sum(rep(rowSums(centers^2), each = nrow(x)) - 2 * products)
}

compare <- function(job, work) {
  sse <- \(centers) sparse_sse(work$x, centers)
  sklearn <- \(task, peers = "sklearn", ...) python_peers(work, task, peers, budget = 2, ...)
  if (job == "lloyd") {
    peers <- \(limit) sklearn("lloyd", c("sklearn", "elkan"), iterations = limit)
    return(lloyd_against(work, peers, sse, budget = 2))
  }
  fit <- if (job == "predict") run_lloyd(work, 1L)
  ours <- timed_briefly(budget = 2, switch(job,
    seed = \() list(centers = seed_centers(work$x, work$k)),
    predict = \() list(centers = fit$centers, cluster = predict(fit, work$x)),
    default = \() swiftmeans(work$x, work$k)
  ))
  peer <- sklearn(if (job == "default") "fit" else job)
  against_peer(ours$seconds, sse(ours$value$centers), ours$value$iter %||% 0L, peer)
}

run <- function(cases) {
  works <- sapply(unique(sub("-.*", "", cases)), sparse_workload, simplify = FALSE)
  print_table(measure_each(cases, function(case) {
    work <- works[[sub("-.*", "", case)]]
    row <- compare(sub(".*-", "", case), work)
    table_row(
      Case = case, `n x d, k` = shape(work),
      `Filled, %` = 100 * length(work$x@x) / prod(dim(work$x)), row,
      `At least 2x` = if (endsWith(case, "lloyd")) verdict(row$Ratio >= 2) else ""
    )
  }))
}
