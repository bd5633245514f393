title <- "K-medoids against cluster::pam() in its fastest variant, and cluster::clara()"
cases <- c(
  "pam-r15", "clara-pendigits", "pam-segments", "pam-letter", "dist-letter", "manhattan-letter",
  "clara-letter", "clara-birch1", "clara-blobs"
)

medoid_workload <- function(name) {
  k <- c(r15 = 15L, pendigits = 10L, segments = 7L, letter = 26L, birch1 = 100L, blobs = 10L)
  set.seed(1)
  x <- switch(name,
    blobs = gaussian_blobs(2e5, 10L, k[[name]], 2),
    segments = read_shared("image_segmentation"),
    read_shared(name)
  )
  list(x = x[sample.int(nrow(x)), ], k = k[[name]])
}

# pam() is spared its silhouettes, and so returns labels alone. No swap improves its medoids, so
# each is the best of its cluster, and the labels give the sum of distances.
pam_runs <- function(x, work, metric, seeds) {
  distances <- as.matrix(stats::dist(work$x, metric))
  least <- \(rows) min(colSums(distances[rows, rows, drop = FALSE]))
  total <- \(labels) sum(tapply(seq_along(labels), labels, least))
  lapply(c(`pamonce = 5` = 5L, `pamonce = 6` = 6L), function(variant) {
    # The random start of FasterPAM is quicker than BUILD.
    starts <- if (variant == 6L) 1L else NA
    over_seeds(seeds, summarise = total, function() {
      cluster::pam(x, work$k,
        metric = metric, nstart = starts, pamonce = variant, cluster.only = TRUE
      )
    })
  })
}

clara_runs <- function(x, work, metric, seeds) {
  fit <- \() cluster::clara(x, work$k, metric, rngR = TRUE, keep.data = FALSE)
  list(clara = over_seeds(seeds, fit, \(result) nrow(x) * result$objective))
}

# Both sides draw their starts, so times and objectives are means over seeds.
measure <- function(case) {
  kind <- sub("-.*", "", case)
  work <- medoid_workload(sub(".*-", "", case))
  work$x <- utils::head(work$x, if (kind == "clara") sized(2e5, 5000L) else sized(4000L, 300L))
  metric <- if (kind == "manhattan") "manhattan" else "euclidean"
  x <- if (kind == "dist") stats::dist(work$x) else work$x
  seeds <- seq_len(sized(5L, 1L))
  fit <- \() if (kind == "dist") kmedoids(x, work$k) else kmedoids(x, work$k, metric)
  ours <- over_seeds(seeds, fit, \(result) result$objective)
  peers <- (if (kind == "clara") clara_runs else pam_runs)(x, work, metric, seeds)
  fastest <- which.min(vapply(peers, \(peer) peer$seconds, numeric(1L)))
  peer <- peers[[fastest]]
  ratio <- peer$seconds / ours$seconds
  table_row(
    Case = case, `n x d, k` = shape(work), Seconds = ours$seconds / length(seeds),
    Peer = names(fastest), `Its seconds` = peer$seconds / length(seeds), Ratio = ratio,
    Objective = figure(mean(ours$value), 8L), `Its objective` = figure(mean(peer$value), 8L),
    `2x, no worse` = verdict(ratio >= 2 && mean(ours$value) <= mean(peer$value) * (1 + 1e-9))
  )
}

run <- function(cases) {
  loadNamespace("cluster")
  print_table(measure_each(cases, measure))
}
