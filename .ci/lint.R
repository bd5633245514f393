# Lints all R code. The installed package and the shared helpers are put in view first, so that
# only a name that is really undefined is reported.
library(swiftmeans)
library(testthat)
helpers <- c(
  Sys.glob("tests/testthat/helper*.R"), setdiff(Sys.glob("bench/*.R"), "bench/run.R"),
  "tools/packages.R"
)
for (file in helpers) source(file)
# bench/run.R sets these for its tasks.
smoke <- FALSE
bench_folder <- "bench"

files <- list.files(c("R", "tests", "bench", "tools", ".ci", "vignettes"), "[.](R|Rmd)$",
  full.names = TRUE, recursive = TRUE
)
lints <- do.call(rbind, lapply(files, \(file) as.data.frame(lintr::lint(file))))
place <- sub(paste0(getwd(), "/"), "", lints$filename, fixed = TRUE)
writeLines(sprintf("%s:%d: [%s] %s", place, lints$line_number, lints$linter, lints$message))

# R lets a later file replace an earlier one's function in silence.
code <- unlist(lapply(Sys.glob("R/*.R"), readLines))
defined <- sub(" <- .*", "", grep("^[a-z_.]+ <- ", code, value = TRUE))
twice <- defined[duplicated(defined)]
writeLines(sprintf("%s is defined twice", twice))
quit(status = as.integer(nrow(lints) + length(twice) > 0L))
