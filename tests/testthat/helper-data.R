# Public data sets are no part of the package. SWIFTMEANS_DATA names their folder.
shared_file <- function(file) {
  folder <- Sys.getenv("SWIFTMEANS_DATA")
  testthat::skip_if(folder == "", "SWIFTMEANS_DATA is not set")
  file.path(folder, file)
}

# The set's numeric columns, as a double matrix.
read_shared <- function(name) {
  data <- utils::read.csv(shared_file(paste0(name, ".csv.gz")))
  as.matrix(data[names(data) != "label"]) + 0
}

read_shared_labels <- function(name) {
  utils::read.csv(shared_file(paste0(name, ".csv.gz")))$label
}
