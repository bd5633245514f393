// Items are dealt into bins by the leading bits in which their keys differ, and each bin likewise.
#include "support/radix.h"

#include "support/buffer.h"
#include "support/passes.h"

namespace swiftmeans {
namespace {

constexpr Index kFewItems = 48;
constexpr int kMostBits = 11;

struct Item {
  std::uint64_t key;
  int position;
};

// Unsigned integers in the order of the doubles. Adding 0 makes the two zeros one.
std::uint64_t ordered_bits(double value) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63U;
  value += 0.0;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

int bit_width(std::uint64_t value) { return 64 - __builtin_clzll(value); }

void insertion_sort(Item* items, Index n, int* order) {
  for (Index i = 1; i < n; ++i) {
    const Item item = items[i];
    Index at = i;
    for (; at > 0 && items[at - 1].key > item.key; --at) items[at] = items[at - 1];
    items[at] = item;
  }
  for (Index i = 0; i < n; ++i) order[i] = items[i].position;
}

using Span = std::pair<std::uint64_t, std::uint64_t>;

Span span_of(const Item* items, Index n, Team& team) {
  const auto widened = [](Span a, Span b) {
    return Span{std::min(a.first, b.first), std::max(a.second, b.second)};
  };
  const Span start{items[0].key, items[0].key};
  const std::vector<Span> parts = map_blocks(n, kPassItems, 2, team, [&](Index first, Index last) {
    Span span = start;
    for (Index i = first; i < last; ++i) span = widened(span, {items[i].key, items[i].key});
    return span;
  });
  return std::accumulate(parts.begin(), parts.end(), start, widened);
}

// Writes the items' positions to `order`, and spoils both `items` and `spare`.
void sort_items(Item* items, Item* spare, Index n, int* order, Team& team) {
  const Span span = span_of(items, n, team);
  if (span.first == span.second) {
    for_each_item(n, 2, team, [&](Index i) { order[i] = items[i].position; });
    return;
  }
  const int bits = std::min(kMostBits, bit_width(n));
  const auto shift = static_cast<unsigned>(std::max(0, bit_width(span.second - span.first) - bits));
  const Index bins = static_cast<Index>((span.second - span.first) >> shift) + 1;
  std::vector<Index> starts(bins + 1);
  distribute(
      n, bins, team,
      [=](Index i) { return static_cast<Index>((items[i].key - span.first) >> shift); },
      [&](const std::vector<int>& sizes) {
        std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
      },
      [&](Index i, Index bin, Index place) { spare[starts[bin] + place] = items[i]; });

  std::vector<Index> work(bins);
  for (Index bin = 0; bin < bins; ++bin) {
    const Index size = starts[bin + 1] - starts[bin];
    if (size <= kFewItems) insertion_sort(spare + starts[bin], size, order + starts[bin]);
    work[bin] = size <= kFewItems ? 0 : 32 * size;
  }
  run_jobs(work, team, [&](Index bin, Team& own) {
    const Index first = starts[bin];
    sort_items(spare + first, items + first, starts[bin + 1] - first, order + first, own);
  });
}

}  // namespace

std::vector<int> radix_order(const std::vector<double>& keys, Team& team) {
  const Index n = length(keys);
  std::vector<int> order(n);
  Buffer<Item> items(2 * n);
  for_each_item(n, 4, team, [&](Index i) {
    items[i] = {ordered_bits(keys[i]), static_cast<int>(i)};
  });
  if (n > 0) sort_items(items.data(), items.data() + n, n, order.data(), team);
  return order;
}

}  // namespace swiftmeans
