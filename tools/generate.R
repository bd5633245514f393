# Rewrites every generated file: the Rcpp exports, the file lists in src/Makevars, NAMESPACE and
# man/. Run it from the package's root.
make_list <- function(name, pattern) {
  files <- sort(list.files("src", pattern, recursive = TRUE), method = "radix")
  paste(c(paste(name, "="), files), collapse = " \\\n  ")
}

Rcpp::compileAttributes()
makevars <- readLines("src/Makevars")
before <- makevars[seq_len(grep("^SOURCES", makevars) - 1L)]
after <- makevars[grep("^OBJECTS", makevars):length(makevars)]
lists <- c(make_list("SOURCES", "[.]cpp$"), make_list("HEADERS", "[.]h$"))
writeLines(c(before, lists, after), "src/Makevars")
roxygen2::roxygenise(load_code = "source")
