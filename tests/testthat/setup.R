# CRAN allows two threads.
withr::local_options(swiftmeans.threads = 2L, .local_envir = teardown_env())
