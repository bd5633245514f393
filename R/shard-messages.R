# Talking to the workers of a cluster.
#
# A node of a mirai cluster is not tied to a process: now and then one process takes two of a
# round's messages, and another none. So all nodes get the same message, a worker signs its reply
# and answers a repeat from memory, and the message is sent again until each worker has replied.
most_repeats <- 25L

# clusterCall() stops at a dead node or an interrupt, and leaves the other replies unread, which
# spoils the cluster for good. Its two halves are not exported.
from_parallel <- function(name) {
  get(name, asNamespace("parallel"))
}

# The replies that came. A node that fails is not used again.
exchange <- function(pool, message) {
  nodes <- pool$nodes
  send <- from_parallel("sendCall")
  receive <- from_parallel("recvResult")
  replies <- vector("list", length(nodes))
  waiting <- logical(length(nodes))
  collect <- function() {
    for (i in which(waiting)) {
      reply <- if (has_workers(pool)) tryCatch(receive(nodes[[i]]), error = \(error) NULL)
      waiting[i] <<- FALSE
      replies[i] <<- list(reply)
    }
  }
  on.exit(collect())
  for (i in seq_along(nodes)) {
    sent <- try(send(nodes[[i]], relay, list(message)), silent = TRUE)
    waiting[i] <- !inherits(sent, "try-error")
  }
  collect()
  is_ours <- \(reply) is.list(reply) && identical(reply[["round"]], message$round)
  answered <- vapply(replies, is_ours, logical(1L))
  pool$nodes <- nodes[answered]
  pool$strays <- c(pool$strays, Filter(is.character, replies[!answered]))
  replies[answered]
}

# With no worker left, mirai would wait for a new one.
has_workers <- function(pool) {
  cluster <- pool$source$cluster
  !inherits(cluster, "miraiCluster") || mirai::status(cluster)$connections > 0L
}

# The function that travels with each message, and so is kept small.
relay <- function(message) serve_message(message)

# Replies by worker. Repeats the message until `enough(workers)` or a node fails.
broadcast <- function(pool, step, args, enough) {
  pool$round <- pool$round + 1L
  round <- paste(pool$token, pool$round)
  message <- list(token = pool$token, round = round, step = step, args = args)
  replies <- list()
  count <- length(pool$nodes)
  for (attempt in seq_len(most_repeats)) {
    for (reply in exchange(pool, message)) replies[[reply$worker]] <- reply
    if (enough(names(replies)) || length(pool$nodes) < count) break
  }
  replies
}

# Each worker's value, in the order of their parts.
ask_workers <- function(pool, step, args = list()) {
  replies <- broadcast(pool, step, args, \(workers) all(pool$workers %in% workers))
  lost <- setdiff(pool$workers, names(replies))
  if (length(lost) > 0L) fail_lost(pool, lost)
  lapply(unname(replies[pool$workers]), function(reply) {
    for (condition in reply$warnings) warning(condition)
    if (!is.null(reply$error)) stop(reply$error)
    reply$value
  })
}

fail_lost <- function(pool, lost) {
  parts <- which(pool$owners %in% lost)
  pool$workers <- setdiff(pool$workers, lost)
  fail("worker", call = NULL, parts = parts, c(
    "{length(lost)} worker{?s} died or lost {?its/their} connection.",
    x = if (length(parts) > 0L) "The rows of {cli::qty(length(parts))}part{?s} {parts} were lost.",
    i = "Start a new cluster."
  ))
}

# Finds the workers, and deals the parts and the cores of each host among them.
enlist_workers <- function(pool) {
  source <- pool$source
  pool$nodes <- unclass(source$cluster)
  pool$token <- basename(tempfile("fit"))
  pool$round <- 0L
  count <- length(pool$nodes)
  roll <- lapply(broadcast(pool, "greet", list(), \(found) length(found) >= count), `[[`, "value")
  check_roll(pool, roll, count)
  parts <- seq_along(source$parts)
  roll <- utils::head(roll, length(parts))
  hosts <- vapply(roll, `[[`, "", "host")
  pool$workers <- names(roll)
  pool$owners <- names(roll)[floor((parts - 1) * length(roll) / length(parts)) + 1]
  ask_workers(pool, "join", list(
    read = source$read, parts = source$parts, owners = pool$owners, threads = pool$threads,
    sharing = vapply(hosts, \(host) sum(hosts == host), integer(1L))
  ))
}

check_roll <- function(pool, roll, count) {
  same <- vapply(roll, \(worker) identical(worker$version, package_version_here()), logical(1L))
  if (length(pool$nodes) < count || !all(same)) {
    said <- utils::head(unlist(pool$strays), 1L)
    fail("worker", call = NULL, c(
      "Not every worker of the cluster is ready.",
      x = if (length(said) > 0L) "One said: {said}",
      i = "Each must be running and idle, and have swiftmeans {package_version_here()} installed."
    ))
  }
  if (inherits(pool$source$cluster, "SOCKcluster") && any(vapply(roll, `[[`, NA, "delays"))) {
    rlang::inform(
      c(
        "These workers' sockets hold back messages, which can add 80 ms to each iteration.",
        i = "See `?shards` for a cluster that does not."
      ),
      class = c("swiftmeans_message_sockets", "swiftmeans_message"),
      .frequency = "once", .frequency_id = "swiftmeans_sockets"
    )
  }
}

package_version_here <- function() {
  unname(getNamespaceVersion("swiftmeans"))
}

dismiss_workers <- function(pool) {
  if (length(pool$workers) > 0L) {
    broadcast(pool, "leave", list(), \(workers) all(pool$workers %in% workers))
  }
}
