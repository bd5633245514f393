title <- "nearest_centroid() against scikit-learn's NearestCentroid, trained on half of the rows"
cases <- c("iris", "pendigits", "letter", "shuttle")

# The class numbers that the peer predicts.
peer_classes <- function(x, y, new) {
  file <- tempfile()
  on.exit(unlink(file))
  python_peers(list(x = x, labels = as.integer(y), start = new), "centroid", out = file)
  as.integer(readLines(file))
}

measure <- function(name) {
  x <- read_shared(name)
  y <- factor(read_shared_frame(name)$label)
  train <- sample.int(nrow(x), nrow(x) %/% 2L)
  classify <- \(centers) predict(nearest_centroid(x[train, ], y[train], centers), x[-train, ])
  ours <- classify(1L)
  differ <- sum(as.integer(ours) != peer_classes(x[train, ], y[train], x[-train, ]))
  several <- classify(pmax(1L, pmin(5L, tabulate(y[train], nlevels(y)))))
  table_row(
    Data = name, Classes = nlevels(y), `New rows` = length(ours), `Labels that differ` = differ,
    Accuracy = mean(ours == y[-train]), `With up to 5 centres a class` = mean(several == y[-train]),
    Agrees = verdict(differ == 0L)
  )
}

run <- function(cases) {
  print_table(measure_each(cases, measure))
}
