title <- "The distance kernel against the peak rate of floats, and the bound pass against memory's"

# The bounds are several times the size of any cache.
settings <- utils::read.table(header = TRUE, text = "
  case             n        d    k     threads
  kernel-d16       250000   16   240   1
  bounds-one       20000000 2    16    2
  kernel-d3        500000   3    64    1
  kernel-d128      30000    128  240   1
  kernel-d784      20000    784  240   1
  kernel-d784-k12  20000    784  12    1
  bounds-groups    4000000  16   1000  2
  bounds-1-thread  4000000  16   1000  1
")
cases <- settings$case

# Compiles this checkout's core as R does. The objects stay in the user's cache.
build_program <- function() {
  r <- file.path(R.home("bin"), "R")
  config <- \(name) system2(r, c("CMD", "config", name), stdout = TRUE)
  flags <- unlist(lapply(c("CXX17", "CXX17STD", "CXX17PICFLAGS", "CXX17FLAGS"), config))
  compiler <- paste(c(flags, "-DNDEBUG -I. -pthread -fvisibility=hidden"), collapse = " ")
  core <- file.path(dirname(bench_folder), "src")
  out <- file.path(tools::R_user_dir("swiftmeans", "cache"), rlang::hash(c(core, compiler)))
  status <- system2("make", shQuote(c(
    "-s", "-j2", "-C", core, "-f", file.path(bench_folder, "roofline.mk"),
    paste0("OUT=", out), paste0("COMPILER=", compiler)
  )))
  if (status != 0L) stop("roofline.cpp did not build", call. = FALSE)
  file.path(out, "roofline")
}

measure <- function(case, program) {
  row <- settings[settings$case == case, ]
  part <- sub("-.*", "", case)
  sizes <- c(sized(row$n), row$d, row$k, row$threads)
  rates <- scan(text = system2(program, c(part, sizes), stdout = TRUE), quiet = TRUE) / 1e9
  # No kernel can pass the true peak.
  stopifnot(length(rates) == 2L, smoke || part != "kernel" || rates[1L] < rates[2L])
  table_row(
    Case = case, `n x d, k` = shape_text(sizes[1:3]), Threads = row$threads,
    Unit = if (part == "kernel") "GFLOP/s" else "GB/s", Rate = rates[1L], Peak = rates[2L],
    `Share, %` = 100 * rates[1L] / rates[2L]
  )
}

run <- function(cases) {
  program <- build_program()
  print_table(measure_each(sort(cases, decreasing = TRUE), \(case) measure(case, program)))
}
