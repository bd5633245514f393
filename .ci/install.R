# Installs the Debian packages named on the command line, and the R packages of DESCRIPTION:
# Debian's builds where it has them, which need no compiling, and the rest from CRAN.
source("tools/packages.R")

# Debian names a package by its home, CRAN or Bioconductor. NA if it has no build.
debian_name <- function(packages, in_debian) {
  in_debian[match(tolower(packages), sub("^r-(cran|bioc)-", "", in_debian))]
}

apt_install <- function(packages) {
  install <- c("install", "-y", "-qq", "-o", "DPkg::Lock::Timeout=300", "--no-install-recommends")
  status <- system2("apt-get", c(install, packages), env = "DEBIAN_FRONTEND=noninteractive")
  if (status != 0L) stop("apt-get failed", call. = FALSE)
}

prepare_session()
wanted <- declared(c(needed_fields, "Suggests"))
in_debian <- system2("apt-cache", c("pkgnames", "r-"), stdout = TRUE)
in_debian <- grep("^r-(cran|bioc)-", in_debian, value = TRUE)
absent <- lacking(wanted)
from_cran <- absent[is.na(debian_name(absent, in_debian))]
their_needs <- if (length(from_cran) > 0L) tools::package_dependencies(from_cran, recursive = TRUE)
from_debian <- setdiff(debian_name(c(absent, unlist(their_needs)), in_debian), NA)

apt_install(c(commandArgs(trailingOnly = TRUE), from_debian))
install_from_cran(wanted)
