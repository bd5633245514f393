# Draws the README's picture with the installed package. Run it from the package's root.
library(swiftmeans)
library(ggplot2)

set.seed(1)
# Twenty-four groups on a roughened honeycomb.
means <- expand.grid(x1 = 1:6, x2 = 1:4)
means$x1 <- means$x1 + means$x2 %% 2 / 2
x <- simulate_blobs(1680, 7 * means + runif(48, -0.8, 0.8))[1:2]

fits <- list(
  "kmeans(x, 24, nstart = 25)" = kmeans(x, 24, nstart = 25),
  "swiftmeans(x, 24)" = swiftmeans(x, 24)
)

png("man/figures/README-clusters.png", width = 1400, height = 500, res = 140)
for (i in seq_along(fits)) {
  squares <- format(round(fits[[i]]$tot.withinss), big.mark = ",")
  panel <- plot_clusters(fits[[i]], x, pointsize = 0.8) +
    labs(title = names(fits)[i], subtitle = paste("Sum of squares", squares)) +
    theme_void() +
    theme(plot.title = element_text("mono", "bold"), plot.margin = margin(6, 12, 6, 12))
  print(panel, vp = grid::viewport(x = (i - 0.5) / 2, width = 0.5))
}
invisible(dev.off())
