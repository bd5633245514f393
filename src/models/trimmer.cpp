#include "models/trimmer.h"

#include "support/passes.h"
#include "support/random.h"

namespace swiftmeans {

Trimmer::Trimmer(const Rows& rows, double share, Team& team)
    : rows_(rows), team_(team), share_(share) {
  const double total = rows.weighted()
                           ? sum_terms(rows.n(), 1, team, [&](Index i) { return rows.weight(i); })
                           : static_cast<double>(rows.n());
  slack_ = 1e-12 * share * total;
  amount_ = rows.weighted() ? share * total : std::floor(share * total + slack_);
}

// Only the rows in a range about the boundary are ranked. An end that misses it is given up.
Cut Trimmer::cut(const std::vector<double>& squares) {
  const Index n = rows_.n();
  for (Range range = likely_range(squares);;) {
    const auto beyond = [&](Index i) { return squares[i] > range.high ? rows_.weight(i) : 0.0; };
    const double amount = amount_ - (range.high < kInfinity ? sum_terms(n, 2, team_, beyond) : 0);
    if (amount < 0) {
      range.high = kInfinity;
      continue;
    }
    const std::vector<int> within = items_where(n, 2, team_, [&](Index i) {
      return std::min(squares[i], range.high) >= std::max(squares[i], range.low);
    });
    std::vector<Entry> entries(within.size());
    for (Index i = 0; i < length(within); ++i) entries[i] = {squares[within[i]], within[i]};
    const double weight = weight_of(entries.data(), entries.data() + entries.size());
    if (weight <= amount + 2 * slack_ && (range.low > 0 || range.high < kInfinity)) {
      if (range.low == 0) range.high = kInfinity;
      range.low = 0;
      continue;
    }
    const Cut found = select(std::move(entries), amount);
    boundary_ = found.square;
    return found;
  }
}

// Among few rows the boundary moves little from call to call. Among many, a sample shows where it
// is (Floyd and Rivest 1975).
Range Trimmer::likely_range(const std::vector<double>& squares) const {
  if (rows_.n() < 8 * kPassItems) return {0.8 * boundary_, kInfinity};
  const double size = std::pow(static_cast<double>(rows_.n()), 2.0 / 3) / 2;
  std::vector<Entry> sample(static_cast<Index>(size));
  Random random(0);
  for (Entry& entry : sample) {
    const Index row = random.below(rows_.n());
    entry = {squares[row], static_cast<int>(row)};
  }
  const double weight = weight_of(sample.data(), sample.data() + sample.size());
  const double margin = 5 * std::sqrt(share_ * (1 - share_) / size) + 4 / size;
  const auto quantile = [&](double share) { return select(sample, share * weight).square; };
  return {share_ + margin < 1 ? quantile(share_ + margin) : 0,
          share_ > margin ? quantile(share_ - margin) : kInfinity};
}

double Trimmer::weight_of(const Entry* first, const Entry* last) const {
  if (!rows_.weighted()) return static_cast<double>(last - first);
  double weight = 0;
  for (; first < last; ++first) weight += rows_.weight(first->second);
  return weight;
}

// Trims `amount` from the entries, by narrowing the range that holds the boundary row.
Cut Trimmer::select(std::vector<Entry> entries, double amount) const {
  Entry* first = entries.data();
  Entry* last = first + entries.size();
  if (!rows_.weighted()) {
    Entry* boundary = first + std::min(static_cast<Index>(amount), length(entries) - 1);
    std::nth_element(first, boundary, last, std::greater<>());
    return {boundary->first, boundary->second, 1};
  }
  while (last - first > 1) {
    Entry* middle = first + (last - first) / 2;
    // Standard libraries leave different orders, in which weights would add up differently.
    std::vector<Entry> ranked(first, last);
    const auto pivot = ranked.begin() + (middle - first);
    std::nth_element(ranked.begin(), pivot, ranked.end(), std::greater<>());
    Entry* rest = std::stable_partition(first, last, [&](Entry entry) { return entry > *pivot; });
    if (rest < middle)
      std::stable_partition(rest, last, [&](Entry entry) { return entry == *pivot; });
    const double outer = weight_of(first, middle);
    if (outer > amount + slack_) {
      last = middle;
    } else {
      first = middle;
      amount -= outer;
    }
  }
  const double weight = rows_.weight(first->second);
  return {first->first, first->second,
          amount > slack_ ? std::max(weight - amount, slack_) : weight};
}

}  // namespace swiftmeans
