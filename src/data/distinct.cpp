// Finding the distinct rows of a table.
#include "data/sparse_rows.h"
#include "support/random.h"

namespace swiftmeans {
namespace {

std::uint64_t hashed(std::uint64_t hash, double value) {
  value += 0.0;  // makes -0 equal to 0
  std::uint64_t pattern = 0;
  std::memcpy(&pattern, &value, sizeof pattern);
  return mix(hash + pattern + 1);
}

// Open addressing, because a node per row would cost more than a whole fit. `hash(first, hashes)`
// takes zeros, and leaves the hashes of the rows from `first` on.
template <class Hash, class Same>
std::vector<int> first_distinct(Index n, Index limit, const Hash& hash, const Same& same,
                                Watch& watch) {
  std::size_t capacity = 4;
  while (capacity < 2 * static_cast<std::size_t>(limit)) capacity *= 2;
  struct Entry {
    std::uint32_t tag = 0;
    int row = -1;
  };
  std::vector<Entry> entries(capacity);
  std::vector<int> found;
  std::vector<std::uint64_t> hashes;
  for (Index first = 0; first < n && length(found) < limit; first += length(hashes)) {
    watch.check();
    hashes.assign(std::min({n - first, first + limit, Index{2048}}), 0);
    hash(first, hashes);
    for (Index i = 0; i < length(hashes) && length(found) < limit; ++i) {
      if (i + 8 < length(hashes)) __builtin_prefetch(&entries[hashes[i + 8] & (capacity - 1)]);
      const Entry entry{static_cast<std::uint32_t>(hashes[i] >> 32U), static_cast<int>(first + i)};
      std::size_t at = hashes[i] & (capacity - 1);
      while (entries[at].row >= 0 &&
             (entries[at].tag != entry.tag || !same(entries[at].row, entry.row))) {
        at = (at + 1) & (capacity - 1);
      }
      if (entries[at].row >= 0) continue;
      entries[at] = entry;
      found.push_back(entry.row);
    }
  }
  return found;
}

std::vector<int> distinct_dense_rows(const Table& table, Index limit, Watch& watch) {
  const auto hash = [&](Index first, std::vector<std::uint64_t>& hashes) {
    for (const double* column : table.columns) {
      for (Index i = 0; i < length(hashes); ++i) hashes[i] = hashed(hashes[i], column[first + i]);
    }
  };
  const auto same = [&](Index a, Index b) {
    return std::all_of(table.columns.begin(), table.columns.end(),
                       [=](const double* column) { return column[a] == column[b]; });
  };
  return first_distinct(table.n, limit, hash, same, watch);
}

std::vector<int> distinct_sparse_rows(const Table& table, Index n, Index limit, Watch& watch) {
  Team alone(1, watch);
  const SparseRows rows(table, n, nullptr, alone);
  const auto hash = [&](Index first, std::vector<std::uint64_t>& hashes) {
    for (Index i = 0; i < length(hashes); ++i) {
      const SparseRow row = rows[first + i];
      for (Index e = 0; e < row.count; ++e) hashes[i] = hashed(hashes[i] + row.columns[e], row[e]);
    }
  };
  const auto same = [&](Index a, Index b) { return rows[a] == rows[b]; };
  return first_distinct(n, limit, hash, same, watch);
}

}  // namespace

std::vector<int> distinct_rows(const Table& table, Index limit, Watch& watch) {
  limit = std::min(limit, table.n);
  if (!table.sparse()) return distinct_dense_rows(table, limit, watch);
  // The first few rows are usually enough, and the others need not be turned round.
  for (Index n = 2 * limit;; n *= 8) {
    std::vector<int> found = distinct_sparse_rows(table, std::min(n, table.n), limit, watch);
    if (length(found) == limit || n >= table.n) return found;
  }
}

}  // namespace swiftmeans
