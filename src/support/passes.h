// Passes over n items on the team. Blocks depend on the sizes alone and are reduced in order, so no
// result depends on the number of threads. `cost` is the arithmetic for one item.
#ifndef SWIFTMEANS_SUPPORT_PASSES_H
#define SWIFTMEANS_SUPPORT_PASSES_H

#include "support/buffer.h"
#include "support/team.h"

namespace swiftmeans {

constexpr Index kPassItems = 8192;

// A multiple of `unit` that leaves few enough blocks for each to keep `width` sums.
inline Index block_for_sums(Index n, Index width, Index unit) {
  const Index most = std::clamp<Index>((Index{1} << 24) / width, 8, 128);
  return std::max(unit, round_up(ceil_div(n, most), unit));
}

// Team::run_blocks() behind a pointer, so that the library holds one copy of it and of each task.
[[gnu::noinline]] inline void for_blocks(Team& team, Index n, Index block, Index cost,
                                         const void* task,
                                         void (*call)(const void*, Index, Index)) {
  team.run_blocks(n, block, cost, [=](Index first, Index last) { call(task, first, last); });
}

template <class Task>
void for_blocks(Team& team, Index n, Index block, Index cost, const Task& task) {
  for_blocks(team, n, block, cost, &task, [](const void* own, Index first, Index last) {
    (*static_cast<const Task*>(own))(first, last);
  });
}

template <class Action>
void for_each_item(Index n, Index cost, Team& team, const Action& action) {
  for_blocks(team, n, kPassItems, cost, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) action(i);
  });
}

// What value_of(item) returns for each item.
template <class ValueOf>
auto map_items(Index n, Index cost, Team& team, const ValueOf& value_of) {
  auto values = long_vector<decltype(value_of(n))>(n);
  for_each_item(n, cost, team, [&](Index i) { values[i] = value_of(i); });
  return values;
}

// What task(first, last) returns for each block.
template <class Task>
auto map_blocks(Index n, Index block, Index cost, Team& team, const Task& task) {
  std::vector<decltype(task(n, n))> parts(ceil_div(n, block));
  for_blocks(team, n, block, cost,
             [&](Index first, Index last) { parts[first / block] = task(first, last); });
  return parts;
}

template <class Item>
std::vector<Item> joined(const std::vector<std::vector<Item>>& parts, Team& team) {
  std::vector<Index> starts{0};
  for (const auto& part : parts) starts.push_back(starts.back() + length(part));
  std::vector<Item> all = long_vector<Item>(starts.back());
  team.run(length(parts), length(all), [&](Index p, Index /*worker*/) {
    std::copy(parts[p].begin(), parts[p].end(), all.begin() + starts[p]);
  });
  return all;
}

// The items for which keep(item) holds, in order.
template <class Keep>
std::vector<int> items_where(Index n, Index cost, Team& team, const Keep& keep) {
  const auto list = [&](Index first, Index last) {
    int kept[kPassItems];
    Index count = 0;
    for (Index i = first; i < last; ++i) {
      kept[count] = static_cast<int>(i);
      count += keep(i) ? 1 : 0;
    }
    return std::vector<int>(kept, kept + count);
  };
  return joined(map_blocks(n, kPassItems, cost, team, list), team);
}

template <class Term>
double sum_terms(Index n, Index cost, Team& team, const Term& term) {
  const auto add = [&](Index i, Index last) {
    double sum = 0;
    for (; i + 4 <= last; i += 4) sum += (term(i) + term(i + 1)) + (term(i + 2) + term(i + 3));
    for (; i < last; ++i) sum += term(i);
    return sum;
  };
  if (n <= kPassItems) return add(0, n);
  const std::vector<double> parts = map_blocks(n, kPassItems, cost, team, add);
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

// `width` totals, to which add(first, last, sums) adds a block of a multiple of `unit` items.
template <class Add>
std::vector<double> sum_blocks(Index n, Index unit, Index width, Index cost, Team& team,
                               const Add& add) {
  constexpr Index kGuard = 8;  // keeps two threads' sums off one cache line
  if (n == 0) return std::vector<double>(width);
  auto parts =
      map_blocks(n, block_for_sums(n, width, unit), cost, team, [&](Index first, Index last) {
        std::vector<double> sums(width + kGuard);
        add(first, last, sums.data());
        return sums;
      });
  for_blocks(team, width, 1024, length(parts), [&](Index first, Index last) {
    for (Index p = 1; p < length(parts); ++p) {
      for (Index j = first; j < last; ++j) parts[0][j] += parts[p][j];
    }
  });
  parts[0].resize(width);
  return std::move(parts[0]);
}

// The same, with add(item, sums).
template <class Add>
std::vector<double> tally(Index n, Index width, Index cost, Team& team, const Add& add) {
  return sum_blocks(n, kPassItems, width, cost, team, [&](Index first, Index last, double* sums) {
    for (Index i = first; i < last; ++i) add(i, sums);
  });
}

// A stable counting sort by bin_of(item). Calls reserve(the bins' sizes), and then
// put(item, bin, how many items of that bin come before it).
template <class BinOf, class Reserve, class Put>
void distribute(Index n, Index bins, Team& team, const BinOf& bin_of, const Reserve& reserve,
                const Put& put) {
  constexpr Index kGuard = 16;
  const Index block = block_for_sums(n, bins, kPassItems);
  auto counts = map_blocks(n, block, 4, team, [&](Index first, Index last) {
    std::vector<int> own(bins + kGuard);
    for (Index i = first; i < last; ++i) ++own[bin_of(i)];
    return own;
  });
  std::vector<int> sizes(bins);
  for (std::vector<int>& own : counts) {
    for (Index bin = 0; bin < bins; ++bin) sizes[bin] += std::exchange(own[bin], sizes[bin]);
  }
  reserve(sizes);
  for_blocks(team, n, block, 8, [&](Index first, Index last) {
    int* before = counts[first / block].data();
    for (Index i = first; i < last; ++i) {
      const Index bin = bin_of(i);
      put(i, bin, before[bin]++);
    }
  });
}

// The rows of each cluster, in order.
inline std::vector<std::vector<int>> group_rows(const std::vector<int>& labels, Index k,
                                                Team& team) {
  std::vector<std::vector<int>> members(k);
  distribute(
      length(labels), k, team, [&](Index i) { return labels[i]; },
      [&](const std::vector<int>& sizes) {
        team.run(k, length(labels),
                 [&](Index c, Index /*worker*/) { members[c].resize(sizes[c]); });
      },
      [&](Index i, Index c, Index place) { members[c][place] = static_cast<int>(i); });
  return members;
}

// Calls job(number, team) for each number whose `work` is positive. Jobs run side by side on teams
// of one, but a job so large that it would keep the others waiting gets the whole team.
template <class Job>
void run_jobs(const std::vector<Index>& work, Team& team, const Job& job) {
  std::vector<int> left;
  for (int number = 0; number < length(work); ++number) {
    if (work[number] > 0) left.push_back(number);
  }
  Index total = std::accumulate(work.begin(), work.end(), Index{0});
  while (!left.empty()) {
    const auto largest =
        std::max_element(left.begin(), left.end(), [&](int a, int b) { return work[a] < work[b]; });
    if (2 * work[*largest] * team.size() <= 3 * total) break;
    job(*largest, team);
    total -= work[*largest];
    left.erase(largest);
  }
  if (left.empty()) return;
  for_blocks(team, length(left), 1, ceil_div(total, length(left)), [&](Index i, Index /*last*/) {
    Team alone(1, team.watch());
    job(left[i], alone);
  });
}

}  // namespace swiftmeans
#endif
