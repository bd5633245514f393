# Fails unless the log of R CMD check is clean. The one note allowed says that the package is new:
# .ci/run turns off the checks that need a network, and builds without debug symbols.
log <- commandArgs(trailingOnly = TRUE)
findings <- tools::check_packages_in_dir_details(logs = log)
says_only_new <- function(output) {
  all(grepl("^(Maintainer: .*|New submission|)$", strsplit(output, "\n")[[1L]]))
}
allowed <- findings$Status == "OK" |
  (findings$Check == "CRAN incoming feasibility" & vapply(findings$Output, says_only_new, NA))
if (!all(allowed)) print(findings[!allowed, ])
finished <- any(startsWith(readLines(log), "Status:"))
quit(status = as.integer(!finished || !all(allowed)))
