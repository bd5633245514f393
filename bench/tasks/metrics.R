title <- "K-medians, spherical k-means and fuzzy c-means against flexclust, skmeans and e1071"
cases <- c("kmedians", "spherical", "fuzzy")

data_sets <- c(iris = 3L, s4 = 15L, pendigits = 10L, letter = 26L, blobs = 10L)

metric_workload <- function(name) {
  set.seed(1)
  k <- data_sets[[name]]
  with_start(if (name == "blobs") gaussian_blobs(sized(1e5), 10L, k, 2) else read_shared(name), k)
}

# The n by k values of `to(t(x), centre)`.
to_centers <- function(x, centers, to) {
  apply(centers, 1L, to, columns = t(x))
}

unit_rows <- function(x) {
  x / sqrt(rowSums(x^2))
}

# Each peer takes a count, for which it has its defaults, or starting centres. kcca() is spared its
# summaries, and skmeans() searches only when it is given a count.
methods <- list(
  kmedians = list(
    target = 10, ours = kmedians,
    peer = function(x, centers) {
      flexclust::kcca(x, centers, flexclust::kccaFamily("kmedians"), simple = TRUE)@centers
    },
    objective = function(x, centers) {
      least_sum(to_centers(x, centers, \(center, columns) colSums(abs(columns - center))))
    }
  ),
  spherical = list(
    target = 5, ours = spherical_kmeans,
    peer = function(x, centers) {
      if (!is.matrix(centers)) {
        return(skmeans::skmeans(x, centers)$prototypes)
      }
      skmeans::skmeans(x, nrow(centers), "pclust", control = list(start = list(centers)))$prototypes
    },
    objective = \(x, centers) least_sum(1 - tcrossprod(unit_rows(x), unit_rows(centers)))
  ),
  fuzzy = list(
    target = 5, ours = fuzzy_cmeans,
    peer = \(x, centers) e1071::cmeans(x, centers)$centers,
    objective = function(x, centers) {
      sum(1 / rowSums(1 / to_centers(x, centers, \(center, columns) colSums((columns - center)^2))))
    }
  )
)

compare <- function(method, work, name, centers) {
  ours <- timed(\() suppressWarnings(method$ours(work$x, centers))$centers)
  peer <- timed(\() method$peer(work$x, centers))
  objectives <- vapply(list(ours, peer), \(run) method$objective(work$x, run$value), numeric(1L))
  ratio <- peer$seconds / ours$seconds
  table_row(
    Data = name, `n x d, k` = shape(work), Start = if (is.matrix(centers)) "given" else "default",
    Seconds = ours$seconds, `Peer's seconds` = peer$seconds, Ratio = ratio,
    Objective = figure(objectives[1L], 8L), `Peer's objective` = figure(objectives[2L], 8L),
    Target = verdict(ratio >= method$target && objectives[1L] <= objectives[2L] * (1 + 1e-9))
  )
}

run <- function(cases) {
  for (case in cases) {
    method <- methods[[case]]
    cat("\n", case, ": ", method$target, " times as fast, at no worse an objective.\n", sep = "")
    print_table(measure_each(names(data_sets), function(name) {
      work <- metric_workload(name)
      rbind(compare(method, work, name, work$k), compare(method, work, name, work$start))
    }))
  }
}
