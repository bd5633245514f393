# Installing with base R alone, for the scripts that must run on a fresh machine.

needed_fields <- c("Imports", "LinkingTo")
on_bioconductor <- c("DelayedArray", "HDF5Array")

# The least version of each package that DESCRIPTION lists in `fields`, by name.
declared <- function(fields) {
  listed <- stats::na.omit(read.dcf("DESCRIPTION", fields)[1L, ])
  entries <- trimws(unlist(strsplit(listed, ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=|[^0-9.-]", "", entries), "0.0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

# The names of those that are absent or too old.
lacking <- function(wanted) {
  present <- function(name, version) {
    nzchar(system.file(package = name)) && utils::packageVersion(name) >= version
  }
  unique(names(wanted)[!mapply(present, names(wanted), wanted)])
}

# What an interactive session would ask about: a library that can be written to, and a mirror.
prepare_session <- function() {
  if (file.access(.libPaths()[1L], 2L) != 0L) {
    own <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][1L])
    dir.create(own, showWarnings = FALSE, recursive = TRUE)
    .libPaths(c(own, .libPaths()))
  }
  if ("@CRAN@" %in% getOption("repos")) utils::chooseCRANmirror(ind = 1L, local.only = TRUE)
  cores <- max(1L, parallel::detectCores(), na.rm = TRUE)
  options(Ncpus = cores)
  if (Sys.getenv("MAKEFLAGS") == "") Sys.setenv(MAKEFLAGS = paste0("-j", min(cores, 8L)))
}

install_from_cran <- function(wanted) {
  prepare_session()
  # Otherwise fs, which testthat needs, wants a system library that a fresh machine lacks.
  Sys.setenv(USE_BUNDLED_LIBUV = "1")
  if (length(lacking(wanted)) > 0L) utils::install.packages(lacking(wanted))
  if (length(lacking(wanted)) > 0L) {
    stop("could not install: ", toString(lacking(wanted)), call. = FALSE)
  }
}

# swiftmeans, what it needs, and those of the `suggested` packages that CRAN has.
install_swiftmeans <- function(suggested = character()) {
  suggested <- setdiff(suggested, on_bioconductor)
  install_from_cran(c(declared(needed_fields), declared("Suggests")[suggested]))
  arguments <- c("CMD", "INSTALL", "-l", shQuote(.libPaths()[1L]), ".")
  if (system2(file.path(R.home("bin"), "R"), arguments) != 0L) {
    stop("could not install swiftmeans", call. = FALSE)
  }
}
