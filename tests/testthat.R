library(testthat)
library(swiftmeans)

test_check("swiftmeans")
