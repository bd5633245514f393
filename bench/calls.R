# A call of every exported function and working method, for the tasks `functions` and `scaling`.
#
# A case is named after its function, or FUNCTION/VARIANT. Its expressions see what call_scope()
# in scope.R defines.

# `peers` are calls of R packages and `python` is the arguments of python_peers(). `model` makes
# the `fit` that the call uses. `traits` are among:
#   iterates   it runs at most ten iterations from given centres, and is timed by the iteration;
#   quadratic  by definition;
#   costly     `scaling` gives it a fifth of the rows;
#   serial     it takes no threads;
#   draws      it is a plot, which is drawn to a PNG;
#   constant   its cost does not depend on the rows.
entry <- function(call, ..., python = NULL, model = NULL, traits = character()) {
  list(
    call = substitute(call), peers = eval(substitute(alist(...))), python = python,
    model = substitute(model), traits = traits
  )
}

# Their own tasks time these.
covered_elsewhere <- c("row_chunks", "query_chunks", "shards")

# nolint start: object_usage_linter. The expressions are quoted.
fitting_calls <- function() {
  list(
    swiftmeans = entry(swiftmeans(x, k), stats::kmeans(x, k, 100L, 10L),
      python = list("fit10", c("sklearn", "onedal32"))
    ),
    `swiftmeans/effort0` = entry(swiftmeans(x, k, effort = 0), stats::kmeans(x, k, 100L),
      python = "fit"
    ),
    `swiftmeans/scale` = entry(swiftmeans(x, start, 10L, scale = TRUE), traits = "iterates"),
    `swiftmeans/formula` = entry(swiftmeans(~., start, 10L, data = frame), traits = "iterates"),
    `swiftmeans/given` = entry(swiftmeans(x, start, 10L), traits = "iterates"),
    swiftmeans_cbi = entry(swiftmeans_cbi(x, k), fpc::kmeansCBI(x, k, runs = 10L)),
    tidyclust_fit = entry(tidyclust_fit(x, k), stats::kmeans(x, k, 100L, 10L)),
    minibatch_kmeans = entry(minibatch_kmeans(x, k), python = "minibatch"),
    partial_fit = entry(partial_fit(fit, x), python = "partial_fit"),
    bisecting_kmeans = entry(bisecting_kmeans(x, k), python = "bisecting"),
    xmeans = entry(xmeans(x, max_k = k)),
    gmeans = entry(gmeans(x, max_k = k), traits = "costly"),
    natural_breaks = entry(natural_breaks(column, k), Ckmeans.1d.dp::Ckmeans.1d.dp(column, k)),
    nearest_centroid = entry(nearest_centroid(x, labels), python = "centroid"),
    quantize_image = entry(quantize_image(image, k), stats::kmeans(pixels, k, 100L)),
    seed_centers = entry(seed_centers(x, k), python = "seed"),
    potential = entry(potential(x, start), python = "predict")
  )
}

classical_calls <- function() {
  algorithms <- c("Lloyd", "MacQueen", "Hartigan-Wong")
  calls <- lapply(algorithms, function(name) {
    rlang::inject(entry(
      swiftmeans(x, start, 10L, algorithm = !!name), stats::kmeans(x, start, 10L, 1L, !!name),
      python = if (name == "Lloyd") list("lloyd", iterations = 10L), traits = "iterates"
    ))
  })
  stats::setNames(calls, paste0("swiftmeans/", algorithms))
}

seeding_calls <- function() {
  methods <- setdiff(swiftmeans:::seed_methods, "greedy")
  calls <- lapply(methods, \(name) rlang::inject(entry(seed_centers(x, k, !!name))))
  stats::setNames(calls, paste0("seed_centers/", methods))
}

# Each model with its defaults, and again from given centres.
model_calls <- function() {
  model <- \(...) entry(..., traits = "costly")
  calls <- list(
    balanced_kmeans = model(balanced_kmeans(x, k)),
    fuzzy_cmeans = model(fuzzy_cmeans(x, k), e1071::cmeans(x, k)),
    gaussian_mixture = model(
      gaussian_mixture(x, k),
      # At a singular covariance mclust gives up, and returns NA.
      stopifnot(!is.na(mclust::meVVV(x, mclust::unmap(stats::kmeans(x, k, 100L)$cluster))$loglik))
    ),
    kmedians = model(
      kmedians(x, k), flexclust::kcca(x, k, flexclust::kccaFamily("kmedians"), simple = TRUE)
    ),
    kmedoids = model(kmedoids(x, k), cluster::clara(x, k, rngR = TRUE, keep.data = FALSE)),
    kphi_means = model(kphi_means(x, k, power = 1)),
    minkowski_kmeans = model(minkowski_kmeans(x, k, power = 1.5)),
    spherical_kmeans = model(spherical_kmeans(x, k), skmeans::skmeans(x, k)),
    trimmed_kmeans = model(trimmed_kmeans(x, k), tclust::tkmeans(x, k, 0.05))
  )
  # Medoids take no centres.
  given <- lapply(calls[names(calls) != "kmedoids"], function(default) {
    call <- default$call
    call[[3L]] <- quote(start)
    call$iter.max <- 10L
    rlang::inject(entry(!!call, traits = "iterates"))
  })
  c(calls, stats::setNames(given, paste0(names(given), "/given")), list(
    `kmedoids/dist` = entry(kmedoids(stats::dist(x), k),
      cluster::pam(stats::dist(x), k, nstart = 1L, pamonce = 6L, cluster.only = TRUE),
      traits = "quadratic"
    )
  ))
}

method_calls <- function() {
  list(
    predict = entry(predict(fit, x), python = "predict"),
    `predict/distance` = entry(predict(fit, x, "distance"), python = "transform"),
    `predict/rbf` = entry(predict(fit, x, "rbf")),
    `predict/bisecting` = entry(predict(fit, x), model = bisecting_kmeans(few, k)),
    `predict/centroid` = entry(predict(fit, x),
      model = nearest_centroid(x, labels), python = "predict"
    ),
    `predict/fuzzy` = entry(predict(fit, x, "membership"), model = roughly(fuzzy_cmeans)),
    `predict/medians` = entry(predict(fit, x), model = roughly(kmedians)),
    `predict/minkowski` = entry(predict(fit, x), model = roughly(minkowski_kmeans, power = 1.5)),
    `predict/mixture` = entry(predict(fit, x, "posterior"), model = roughly(gaussian_mixture)),
    `predict/spherical` = entry(predict(fit, x), model = roughly(spherical_kmeans)),
    `predict/trimmed` = entry(predict(fit, x), model = roughly(trimmed_kmeans)),
    `predict/image` = entry(predict(fit, image, "image"), model = quantize_image(image, k)),
    tidyclust_predict = entry(tidyclust_predict(fit, x), python = "predict"),
    augment = entry(augment(fit, x), broom::augment(stats_fit, x)),
    fitted = entry(fitted(fit), stats::fitted(stats_fit), traits = "serial"),
    residuals = entry(residuals(fit, x), x - stats::fitted(stats_fit), traits = "serial"),
    summary = entry(summary(fit), traits = "serial"),
    tidy = entry(tidy(fit), broom::tidy(stats_fit), traits = "constant"),
    glance = entry(glance(fit), broom::glance(stats_fit), traits = "constant")
  )
}

judging_calls <- function() {
  list(
    choose_k = entry(choose_k(x), traits = "costly"),
    `choose_k/gap` = entry(choose_k(x, 1:6, "gap", nboot = 10L),
      cluster::clusGap(x, stats::kmeans, 6L, 10L, d.power = 2, verbose = FALSE),
      traits = "costly"
    ),
    # Both take the pairs of at most 10,000 rows.
    cluster_quality = entry(
      cluster_quality(fit, x), fpc::cluster.stats(stats::dist(head(x, 1e4)), head(labels, 1e4))
    ),
    cluster_stability = entry(cluster_stability(fit, x, 10L),
      fpc::clusterboot(x, 10L, clustermethod = fpc::kmeansCBI, k = k, count = FALSE),
      traits = "costly"
    ),
    silhouette_widths = entry(silhouette_widths(fit, x),
      cluster::silhouette(labels, stats::dist(x)),
      traits = "quadratic"
    ),
    compare_clusterings = entry(compare_clusterings(fit, other_labels),
      mclust::adjustedRandIndex(labels, other_labels),
      traits = "serial"
    ),
    match_clusters = entry(match_clusters(fit, other_labels),
      clue::solve_LSAP(table(labels, other_labels), maximum = TRUE),
      traits = "serial"
    )
  )
}

plot_calls <- function() {
  plot <- \(...) entry(..., traits = c("draws", "serial"))
  list(
    plot_clusters = plot(
      plot_clusters(fit, x), factoextra::fviz_cluster(stats_fit, x, geom = "point")
    ),
    plot_pairs = plot(plot_pairs(fit, x), graphics::pairs(x, col = labels)),
    plot_silhouette = plot(
      plot_silhouette(fit, x), graphics::plot(cluster::silhouette(labels, stats::dist(x)))
    ),
    plot_iterations = plot(plot_iterations(x, start, iter.max = 10L)),
    plot_centers = entry(plot_centers(fit), traits = c("draws", "constant")),
    `plot/choice` = entry(graphics::plot(fit),
      model = choose_k(few), traits = c("draws", "constant")
    )
  )
}

simulation_calls <- function() {
  simulation <- \(...) entry(..., traits = "serial")
  list(
    simulate_blobs = simulation(simulate_blobs(n, start)),
    simulate_disc = simulation(simulate_disc(n)),
    simulate_r15 = simulation(simulate_r15(n)),
    simulate_rings = simulation(simulate_rings(n)),
    simulate_skewed = simulation(simulate_skewed(n)),
    simulate_spiral = simulation(simulate_spiral(n)),
    simulate_simplex = entry(simulate_simplex(k * ceiling(sqrt(n) / k), k), traits = "quadratic")
  )
}
# nolint end

every_call <- function() {
  calls <- c(
    method_calls(), fitting_calls(), classical_calls(), seeding_calls(), model_calls(),
    judging_calls(), plot_calls(), simulation_calls()
  )
  called <- vapply(calls, \(entry) deparse1(entry$call[[1L]]), "")
  absent <- setdiff(getNamespaceExports("swiftmeans"), c(called, covered_elsewhere))
  if (length(absent) > 0L) stop("bench/calls.R has no call of ", toString(absent), call. = FALSE)
  calls
}
