# The default fit of swiftmeans(), for functions that prepare the engine's input themselves.

plan_squares <- function(iter_max, nstart, effort, call) {
  list(
    algorithm = "auto", iter_max = check_count(iter_max, "iter.max", call),
    nstart = check_count(nstart, "nstart", call), trace = FALSE, method = "greedy", power = 2,
    effort = check_non_negative(effort, "effort", call)
  )
}

fit_squares <- function(input, k, plan, engine, call) {
  cpp_kmeans(input, plan_seeded(plan, k, plan$method, input, engine, call), engine)
}

# Converges from `start` with no search, and numbers the clusters by ascending centre.
refine_squares <- function(input, start, plan, engine) {
  plan[c("nstart", "effort")] <- list(1L, 0)
  given <- list(k = nrow(start), starts = list(start), seed = NULL, sort = TRUE)
  cpp_kmeans(input, c(plan, given), engine)
}
