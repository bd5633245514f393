#' Plot the criteria for choosing k
#'
#' Draws a panel for each criterion of [choose_k()]. A ring marks the criterion's own pick, and a
#' dashed line the overall one. The gap statistic has bars of one standard error. `autoplot()`
#' returns the plot, and `plot()` draws it.
#'
#' @param x,object A result of [choose_k()].
#' @param ... Must be empty.
#' @param criteria Which to draw, of `"elbow"`, `"silhouette"`, `"calinski_harabasz"`,
#'   `"davies_bouldin"` and `"gap"`. The default is all that were computed.
#' @return A ggplot; from `plot()`, invisibly. Its data have the columns `k`, `value`, `se`,
#'   `criterion`, `picked` and `panel`.
#' @family plots
#' @examples
#' choice <- choose_k(iris[1:4], k = 1:8)
#' plot(choice)
#' ggplot2::autoplot(choice, criteria = "elbow")
#' @export
plot.swiftmeans_choice <- function(x, ..., criteria = NULL) {
  call <- generic_call("plot")
  check_no_dots(call, ...)
  draw(choice_plot(x, criteria, call))
}

#' @rdname plot.swiftmeans_choice
#' @method autoplot swiftmeans_choice
#' @rawNamespace S3method(ggplot2::autoplot, swiftmeans_choice)
autoplot.swiftmeans_choice <- function(object, ..., criteria = NULL) { # nolint: object_name_linter.
  call <- generic_call("autoplot")
  check_no_dots(call, ...)
  choice_plot(object, criteria, call)
}

criterion_panels <- data.frame(
  row.names = c("elbow", "silhouette", "calinski_harabasz", "davies_bouldin", "gap"),
  column = c("wss", "silhouette", "calinski_harabasz", "davies_bouldin", "gap"),
  title = c("Elbow", "Silhouette", "Calinski-Harabasz", "Davies-Bouldin", "Gap statistic"),
  hint = c(
    "within sum of squares", "higher is better", "higher is better", "lower is better",
    "with one standard error"
  )
)

choice_plot <- function(choice, criteria, call) {
  curves <- criterion_curves(choice, criteria, call)
  size <- if (nrow(choice$table) > 25L) 0.7 else 1.6
  panels <- nlevels(curves$panel)
  ggplot2::ggplot(curves, ggplot2::aes(.data$k, .data$value)) + list(
    ggplot2::geom_vline(xintercept = choice$k, colour = "grey45", linetype = 2, linewidth = 0.4),
    if (any(!is.na(curves$se))) {
      ggplot2::geom_linerange(
        ggplot2::aes(ymin = .data$value - .data$se, ymax = .data$value + .data$se),
        \(curves) curves[!is.na(curves$se), ],
        colour = base_colours[1L]
      )
    },
    ggplot2::geom_line(
      data = \(curves) curves[curves$panel %in% curves$panel[duplicated(curves$panel)], ],
      colour = base_colours[1L], linewidth = 0.6
    ),
    ggplot2::geom_point(colour = base_colours[1L], size = size),
    ggplot2::geom_point(
      data = \(curves) curves[curves$picked, ],
      shape = 1, size = 4, stroke = 1, colour = base_colours[2L]
    ),
    ggplot2::facet_wrap("panel", nrow = if (panels > 3L) 2L else 1L, scales = "free"),
    ggplot2::scale_x_continuous(breaks = whole_breaks, limits = range(choice$table$k)),
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(0.08)),
    ggplot2::labs(
      x = "Number of clusters, k", y = NULL,
      caption = as_caption(
        sprintf("Rings: each criterion's pick. Dashed line: the overall pick, k = %d.", choice$k),
        choice_remarks(choice)
      )
    ),
    plot_theme()
  )
}

# The notes that the curves themselves do not show.
choice_remarks <- function(choice) {
  c(
    if ("no_clusters" %in% names(choice$notes)) "The data show no clear clusters.",
    if ("sampled" %in% names(choice$notes)) {
      sampled <- with_commas(c(choice$sample_size, choice$n))
      sprintf("The silhouette is that of %s of the %s rows.", sampled[1L], sampled[2L])
    }
  )
}

# A row for each criterion and each k at which it is defined.
criterion_curves <- function(choice, criteria, call) {
  table <- choice$table
  defined <- vapply(criterion_panels$column, \(name) any(is.finite(table[[name]])), logical(1L))
  computed <- rownames(criterion_panels)[defined]
  if (!is.null(criteria) && (!is.character(criteria) || length(criteria) == 0L)) {
    reject(criteria, "criteria", "the names of criteria", call)
  }
  criteria <- vapply(criteria %||% computed, check_choice, "", computed, "criteria", call)
  curves <- do.call(rbind, lapply(unique(criteria), function(criterion) {
    about <- criterion_panels[criterion, ]
    pick <- unname(choice$picks[criterion])
    data.frame(
      k = table$k, value = table[[about$column]],
      se = if (criterion == "gap") table$gap_se else NA_real_,
      criterion, picked = table$k %in% pick,
      panel = paste0(about$title, if (!is.na(pick)) paste(": k =", pick), "\n(", about$hint, ")")
    )
  }))
  curves$panel <- factor(curves$panel, unique(curves$panel))
  curves[is.finite(curves$value), ]
}
