#include "data/table.h"

#include "support/random.h"

namespace swiftmeans {
namespace {

// Beyond this ratio of offset to range, sums of a column lose the digits that tell rows apart.
constexpr double kLargestOffset = 0x1p24;
// The largest working value is near 2^300: squares cannot overflow, and differences 10^240 times
// smaller still have one.
constexpr int kWorkingExponent = 300;

double largest_value(const Range& range) { return std::max(-range.low, range.high); }

bool offset_dwarfs_spread(const Range& range) {
  return largest_value(range) / kLargestOffset > range.high - range.low;
}

double deviation(const double* x, const Range& range, const double* weights, Index n) {
  if (range.low == range.high) return 0;
  const double unit = std::ldexp(1.0, -std::max(std::ilogb(largest_value(range)), -1000));
  const auto weight = [&](Index i) { return weights != nullptr ? weights[i] : 1.0; };
  const auto value = [&](Index i) { return x[i] * unit - x[0] * unit; };
  double mass = 0;
  double sum = 0;
  for (Index i = 0; i < n; ++i) {
    mass += weight(i);
    sum += weight(i) * value(i);
  }
  const double mean = sum / mass;
  double squares = 0;
  for (Index i = 0; i < n; ++i) squares += weight(i) * square(value(i) - mean);
  // Weights that sum to less than two are shares, not counts.
  return std::sqrt(squares / (mass >= 2 ? mass - 1 : mass)) / unit;
}

void hash_rows(const Table& table, Index first, std::vector<std::uint64_t>& hashes) {
  std::fill(hashes.begin(), hashes.end(), 0);
  for (const double* column : table.columns) {
    for (Index i = 0; i < length(hashes); ++i) {
      const double value = column[first + i] + 0.0;  // makes -0 equal to 0
      std::uint64_t pattern = 0;
      std::memcpy(&pattern, &value, sizeof pattern);
      hashes[i] = mix(hashes[i] + pattern + 1);
    }
  }
}

bool same_row(const Table& table, Index a, Index b) {
  return std::all_of(table.columns.begin(), table.columns.end(),
                     [=](const double* column) { return column[a] == column[b]; });
}

}  // namespace

std::vector<Range> column_ranges(const Table& table, const Kernels& kernels, Team& team) {
  std::vector<Range> ranges(table.d());
  if (table.n == 0) return ranges;
  team.run(table.d(), table.n * table.d() / 2, [&](Index j, Index /*worker*/) {
    ranges[j] = kernels.range(table.columns[j], table.n);
  });
  return ranges;
}

std::vector<double> column_deviations(const Table& table, const std::vector<Range>& ranges,
                                      const double* weights, Team& team) {
  std::vector<double> deviations(table.d());
  team.run(table.d(), 4 * table.n * table.d(), [&](Index j, Index /*worker*/) {
    deviations[j] = deviation(table.columns[j], ranges[j], weights, table.n);
  });
  return deviations;
}

Frame::Frame(const std::vector<Range>& ranges, const std::vector<double>& deviations,
             bool may_shift)
    : shift_(ranges.size()), scale_(ranges.size()) {
  const auto divisor = [&](Index j) { return deviations.empty() ? 1.0 : deviations[j]; };
  double largest = 0;
  int ceiling = 1000;  // keeps every scale finite
  for (Index j = 0; j < length(ranges); ++j) {
    if (may_shift && offset_dwarfs_spread(ranges[j])) shift_[j] = ranges[j].low;
    largest = std::max(
        largest, std::max(shift_[j] - ranges[j].low, ranges[j].high - shift_[j]) / divisor(j));
    ceiling = std::min(ceiling, 1000 + std::ilogb(divisor(j)));
  }
  exponent_ = std::min(ceiling, largest > 0 ? kWorkingExponent - std::ilogb(largest) : 0);
  for (Index j = 0; j < length(ranges); ++j) {
    scale_[j] = std::ldexp(1.0, exponent_) / divisor(j);
    const Range working{to_working(ranges[j].low, j), to_working(ranges[j].high, j)};
    if (working.low < working.high) varying_.push_back(static_cast<int>(j));
    spread_ = std::max(spread_, working.high - working.low);
    magnitude_ += square(largest_value(working));
  }
  magnitude_ = std::sqrt(magnitude_);
}

Matrix Frame::to_working(Matrix points) const {
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < points.cols(); ++j) points[i][j] = to_working(points[i][j], j);
  }
  return points;
}

Matrix Frame::to_data(Matrix points) const {
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < points.cols(); ++j) points[i][j] = to_data(points[i][j], j);
  }
  return points;
}

// Open addressing, because a node per row would cost more than a whole fit.
std::vector<int> distinct_rows(const Table& table, Index limit, Watch& watch) {
  limit = std::min(limit, table.n);
  std::size_t capacity = 4;
  while (capacity < 2 * static_cast<std::size_t>(limit)) capacity *= 2;
  struct Entry {
    std::uint32_t tag = 0;
    int row = -1;
  };
  std::vector<Entry> entries(capacity);
  std::vector<int> found;
  std::vector<std::uint64_t> hashes;
  for (Index first = 0; first < table.n && length(found) < limit; first += length(hashes)) {
    watch.check();
    hashes.resize(std::min({table.n - first, first + limit, Index{2048}}));
    hash_rows(table, first, hashes);
    for (Index i = 0; i < length(hashes) && length(found) < limit; ++i) {
      const Entry entry{static_cast<std::uint32_t>(hashes[i] >> 32U), static_cast<int>(first + i)};
      std::size_t at = hashes[i] & (capacity - 1);
      while (entries[at].row >= 0 &&
             (entries[at].tag != entry.tag || !same_row(table, entries[at].row, entry.row))) {
        at = (at + 1) & (capacity - 1);
      }
      if (entries[at].row >= 0) continue;
      entries[at] = entry;
      found.push_back(entry.row);
    }
  }
  return found;
}

}  // namespace swiftmeans
