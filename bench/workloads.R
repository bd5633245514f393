# The reference workloads. Each is a list of `x`, `k` and `start` (k distinct rows of x).

read_shared_frame <- function(name) {
  utils::read.csv(file.path(setting("SWIFTMEANS_DATA"), paste0(name, ".csv.gz")))
}

read_shared <- function(name) {
  data <- read_shared_frame(name)
  as.matrix(data[names(data) != "label"]) + 0
}

# From Debian's dataset-fashion-mnist.
read_fashion <- function(n = 60000L) {
  connection <- gzfile("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz", "rb")
  on.exit(close(connection))
  readBin(connection, "raw", 16L)
  matrix(as.double(readBin(connection, "raw", n * 784L)), n, byrow = TRUE)
}

# The pixels of a photograph that comes with scikit-learn.
read_photo <- function(file) {
  folder <- "lib/python3*/site-packages/sklearn/datasets/images"
  path <- Sys.glob(file.path(setting("SWIFTMEANS_PEERS"), folder, file))
  matrix(jpeg::readJPEG(path[1L]), ncol = 3L)
}

gaussian_blobs <- function(n, d, k, spread) {
  centers <- matrix(stats::rnorm(k * d, sd = spread), k)
  centers[sample.int(k, n, replace = TRUE), ] + stats::rnorm(n * d)
}

with_start <- function(x, k) {
  if (smoke) x <- x[sample.int(nrow(x), sized(nrow(x))), , drop = FALSE]
  rows <- unique(x[sample.int(nrow(x), min(nrow(x), 4L * k)), , drop = FALSE])
  list(x = unname(x), k = k, start = unname(rows[seq_len(k), , drop = FALSE]))
}

workload_names <- c("pixels", "birch1", "letter", "blobs", "uniform", "fashion10", "fashion256")

build_workload <- function(name) {
  set.seed(1)
  switch(name,
    pixels = with_start(read_photo("china.jpg"), 64L),
    birch1 = with_start(read_shared("birch1"), 100L),
    letter = with_start(read_shared("letter"), 26L),
    blobs = with_start(gaussian_blobs(sized(1e6), 16L, 32L, 1.5), 32L),
    uniform = with_start(matrix(stats::runif(sized(2e5) * 32), ncol = 32L), 100L),
    fashion10 = with_start(read_fashion(sized(60000L)), 10L),
    fashion256 = with_start(read_fashion(sized(60000L)), 256L),
    stop("unknown workload: ", name, call. = FALSE)
  )
}

# The file in the user's cache that holds a workload. Editing this script starts a new cache.
workload_file <- function(name) {
  version <- substr(tools::md5sum(file.path(bench_folder, "workloads.R")), 1L, 8L)
  folder <- if (smoke) tempdir() else file.path(tools::R_user_dir("swiftmeans", "cache"), version)
  path <- file.path(folder, paste0(name, ".rds"))
  if (!file.exists(path)) {
    dir.create(folder, showWarnings = FALSE, recursive = TRUE)
    partial <- tempfile(tmpdir = folder)
    saveRDS(build_workload(name), partial, compress = FALSE)
    file.rename(partial, path)
  }
  path
}

workload <- function(name) {
  readRDS(workload_file(name))
}
