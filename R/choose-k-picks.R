# From choose_k()'s table to its picks, and what it says about them.

criterion_names <- c(
  elbow = "the elbow", silhouette = "the silhouette", calinski_harabasz = "Calinski-Harabasz",
  davies_bouldin = "Davies-Bouldin", gap = "the gap"
)

criterion_picks <- function(sweep) {
  table <- sweep$table
  best <- \(score) table$k[which.max(score)[1L]]
  c(
    elbow = elbow_pick(table$k, sweep$unexplained),
    silhouette = best(table$silhouette),
    calinski_harabasz = best(table$calinski_harabasz),
    davies_bouldin = best(-table$davies_bouldin),
    gap = if (!is.null(table[["gap"]])) gap_pick(table$k, table$gap, table$gap_se)
  )
}

# On a plain scale the first few k dwarf the rest, and hide a bend at a large k.
elbow_pick <- function(k, squares) {
  k <- k[which(squares > 0)]
  height <- log(squares[which(squares > 0)])
  last <- length(k)
  if (last < 3L) {
    return(NA_integer_)
  }
  line <- height[1L] + (height[last] - height[1L]) * (k - k[1L]) / (k[last] - k[1L])
  inner <- 2:(last - 1L)
  k[inner][which.max((line - height)[inner])]
}

gap_pick <- function(k, gap, se) {
  known <- !is.na(gap)
  enough <- c(utils::head(gap[known], -1L) >= (gap - se)[known][-1L], TRUE)
  k[known][which(enough)[1L]]
}

overall_pick <- function(picks, method, k, call) {
  if (method != "vote" && !is.na(picks[[method]])) {
    return(picks[[method]])
  }
  if (method != "vote") {
    message <- "Too few k were tried for {criterion_names[[method]]} to choose, so a vote decides."
    caution("ignored", message, call)
  }
  voters <- stats::na.omit(picks[c("calinski_harabasz", "silhouette", "davies_bouldin", "elbow")])
  if (length(voters) == 0L) {
    return(k[1L])
  }
  voters[[which.max(tabulate(match(voters, voters)))]]
}

choice_notes <- function(choice, structureless) {
  table <- choice$table
  picked <- sort(unique(choice$picks))
  c(
    character(),
    no_clusters = if (structureless) {
      "The data show no clear clusters: uniform data divide about as tightly."
    },
    disagreement = if (length(picked) > 1L) {
      cli::pluralize("The criteria disagree: they pick k = {picked}.")
    },
    largest = if (choice$k == max(table$k) && choice$fit$tot.withinss > 0) {
      "The pick is the largest k tried, so a larger one may score better."
    },
    sampled = if (!is.na(choice$sample_size)) {
      paste0(
        "The silhouette uses a sample of ", choice$sample_size, " of the ", choice$n, " rows",
        if (choice$method == "gap") ", and each reference set has that many", "."
      )
    }
  )
}

#' @export
print.swiftmeans_choice <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  by <- if (is.na(x$picks[x$method])) "vote" else criterion_names[[x$method]]
  cat("Number of clusters: ", x$k, ", by ", by, "\n\n", sep = "")
  # A long table is cut to its ends and the rows about each pick.
  at <- match(x$picks, x$table$k)
  rows <- seq_len(nrow(x$table))
  if (length(rows) > 20L) rows <- intersect(rows, c(range(rows), at - 1L, at, at + 1L))
  print(starred(x$table, x$picks, rows, digits), row.names = FALSE)
  print_omitted(c(row = nrow(x$table) - length(rows)))
  cat("* marks each criterion's pick; under wss, the elbow.\n")
  if (length(x$notes) > 0L) writeLines(c("", strwrap(x$notes, exdent = 2L)))
  invisible(x)
}

starred <- function(table, picks, rows, digits) {
  shown <- format(table[rows, ], digits = digits)
  names(picks)[names(picks) == "elbow"] <- "wss"
  for (column in names(picks)) {
    shown[[column]] <- paste0(shown[[column]], ifelse(table$k[rows] %in% picks[column], "*", " "))
  }
  shown
}
