# Draws on a device with no file. Any warning or message, a deprecation included, fails.
expect_draws <- function(plot) {
  withr::local_options(lifecycle_verbosity = "warning")
  withr::local_pdf(NULL)
  testthat::expect_silent(print(plot))
  invisible(plot)
}

# The data of the first layer with this geom, as it is drawn, or NULL.
drawn_layer <- function(plot, geom) {
  at <- which(vapply(plot$layers, \(layer) inherits(layer$geom, geom), logical(1L)))
  if (length(at) > 0L) ggplot2::layer_data(plot, at[1L])
}

seeded_fit <- function(...) {
  withr::with_seed(1, swiftmeans(...))
}
