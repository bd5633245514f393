# Installs the package and what it needs; with --suggests, also every package that it works with.
# Run it from the package's root.
source("tools/packages.R")

install_swiftmeans(if ("--suggests" %in% commandArgs()) names(declared("Suggests")))
