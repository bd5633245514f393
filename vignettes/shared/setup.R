# What every vignette starts with.
library(swiftmeans)
library(ggplot2)

# Draws a figure again in at most 255 colours, which the device then stores in half the space.
with_palette <- function(path) {
  image <- withr::with_seed(1, quantize_image(png::readPNG(path), 255, effort = 0))
  grDevices::png(path, ncol(image$index), nrow(image$index))
  grid::grid.raster(as.raster(image), interpolate = FALSE)
  grDevices::dev.off()
  path
}

knitr::opts_chunk$set(
  collapse = TRUE, comment = "#>", fig.show = "hold", fig.width = 7, fig.height = 3.6,
  dpi = 92, fig.retina = 1, fig.process = if (requireNamespace("png", quietly = TRUE)) with_palette
)

# Chunk options for a row of two or three plots.
knitr::opts_template$set(
  two = list(fig.width = 3.5, fig.height = 3.2, out.width = "49%"),
  three = list(fig.width = 2.4, fig.height = 2.5, out.width = "32%")
)

options(swiftmeans.threads = 2L, width = 90L)
theme_set(theme_bw() + theme(
  panel.grid.minor = element_blank(), panel.grid.major = element_line("grey94", 0.3),
  panel.border = element_rect(colour = "grey70"), axis.ticks = element_line("grey70")
))
set.seed(1)

number <- function(x, digits = 2) formatC(unname(x), digits, format = "f", big.mark = ",")
percent <- function(x, digits = 0) paste0(number(100 * x, digits), "%")

# A plot as one panel of a row.
panel <- function(plot, title = NULL) {
  plot + labs(title = title, subtitle = NULL, caption = NULL) +
    theme(legend.position = "none", plot.title = element_text(size = 10))
}

# The same, for simulated data, whose axes mean nothing.
bare <- function(plot, title = NULL) {
  none <- element_blank()
  panel(plot, title) +
    theme(axis.title = none, axis.text = none, axis.ticks = none, panel.grid.major = none)
}

# The first two columns, without a fit.
scatter <- function(x, ...) {
  ggplot(x, aes(.data[[names(x)[1]]], .data[[names(x)[2]]])) + geom_point(...) + coord_equal()
}

# The first colours of the package's plots.
ink <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")

# The first two columns, coloured by the column `group`.
true_groups <- function(x, size = 0.9) {
  scatter(x, aes(colour = .data$group), size = size) + scale_colour_manual(values = ink)
}
