test_that("fits saved by earlier releases still work", {
  files <- list.files(test_path("fixtures"), "-format-[0-9]+[.]rds$", full.names = TRUE)
  classes <- unlist(lapply(files, \(file) class(readRDS(file)$fit)))
  methods <- getNamespaceInfo("swiftmeans", "S3methods")
  predicting <- c("swiftmeans", unlist(methods[methods[, 1] == "predict", 2]))
  expect_identical(setdiff(predicting, classes), character())
  for (file in files) {
    saved <- readRDS(file)
    fit <- saved$fit
    expect_identical(predict(fit, saved$rows), saved$cluster, info = file)
    expect_equal(predict(fit, saved$rows, type = "distance"), saved$distance, info = file)
    labels <- augment(fit, newdata = saved$rows)$.cluster
    expect_identical(as.character(labels), as.character(saved$cluster), info = file)
    expect_identical(tidy(fit)$size, fit$size)
    expect_identical(glance(fit)$iter, fit$iter)
    expect_output(print(fit), "3 clusters")
    expect_output(print(summary(fit)), "most separating")
  }
})

test_that("a saved fit predicts the same in a new process", {
  withr::local_seed(1)
  unit <- 10
  squash <- function(value) sqrt(value)
  environment(squash) <- globalenv()
  fits <- list(
    swiftmeans(USArrests, 4), swiftmeans(USArrests, 4, scale = TRUE),
    swiftmeans(~ squash(Assault) + I(Rape / unit) + poly(Murder, 2), 4, data = USArrests)
  )
  file <- withr::local_tempfile()
  saveRDS(fits, file)
  there <- in_new_process(file = file, function(file) {
    loadNamespace("swiftmeans")
    fits <- readRDS(file)
    list(
      distances = lapply(fits, predict, USArrests[1:9, ], "distance"),
      labels = lapply(fits, \(fit) swiftmeans::augment(fit, USArrests)$.cluster),
      loaded = loadedNamespaces()
    )
  })
  expect_identical(there$distances, lapply(fits, predict, USArrests[1:9, ], "distance"))
  expect_identical(there$labels, lapply(fits, \(fit) factor(unname(fit$cluster))))
  # Nothing above may need these.
  expect_length(intersect(there$loaded, c("broom", "clue", "ggplot2", "tidyclust")), 0L)
})
