# Installs the Debian packages named on the command line, and the R packages of DESCRIPTION:
# Debian's builds where it has them, which need no compiling, and the rest from CRAN.
source("tools/packages.R")

debian_name <- function(package) {
  paste0("r-cran-", tolower(package))
}

apt_install <- function(packages) {
  install <- c("install", "-y", "-qq", "-o", "DPkg::Lock::Timeout=300", "--no-install-recommends")
  status <- system2("apt-get", c(install, packages), env = "DEBIAN_FRONTEND=noninteractive")
  if (status != 0L) stop("apt-get failed", call. = FALSE)
}

prepare_session()
wanted <- declared(c(needed_fields, "Suggests"))
in_debian <- system2("apt-cache", c("pkgnames", "r-cran-"), stdout = TRUE)
absent <- lacking(wanted)
from_cran <- absent[!debian_name(absent) %in% in_debian]
their_needs <- if (length(from_cran) > 0L) tools::package_dependencies(from_cran, recursive = TRUE)
from_debian <- intersect(debian_name(c(absent, unlist(their_needs))), in_debian)

apt_install(c(commandArgs(trailingOnly = TRUE), from_debian))
install_from_cran(wanted)
