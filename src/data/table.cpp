#include "data/table.h"

#include "support/rounding.h"

namespace swiftmeans {
namespace {

constexpr Index kRangeRun = 1 << 16;

// Zeros are counted together, so a column gives the same bits whether it stores them or not.
double deviation(const Column& x, const Range& range, const double* weights, const Tally& mass) {
  if (range.low == range.high) return 0;
  const double unit = std::ldexp(1.0, -std::max(std::ilogb(range.largest()), -1000));
  const double pivot = x.at(0) * unit;
  const auto weight = [&](Index i) {
    return static_cast<double>(x.values[i] != 0) * (weights != nullptr ? weights[x.row(i)] : 1.0);
  };
  Tally others;
  double sum = 0;
  for (Index i = 0; i < x.count; ++i) {
    others.add(weight(i));
    sum += weight(i) * (x.values[i] * unit - pivot);
  }
  const double zeros = mass.without(others);
  const double mean = (sum - zeros * pivot) / mass.total();
  double squares = zeros * square(pivot + mean);
  for (Index i = 0; i < x.count; ++i)
    squares += weight(i) * square(x.values[i] * unit - pivot - mean);
  // Weights that sum to less than two are shares, not counts.
  return std::sqrt(squares / (mass.total() >= 2 ? mass.total() - 1 : mass.total())) / unit;
}

}  // namespace

std::vector<Range> column_ranges(const Table& table, const Kernels& kernels, Team& team) {
  const Index runs = table.sparse() ? 1 : ceil_div(table.n, kRangeRun);
  const Index run = table.sparse() ? table.n : kRangeRun;
  std::vector<Range> parts(table.d() * runs);
  team.run_blocks(length(parts), table.sparse() ? 64 : 1,
                  table.stored(table.d()) / (2 * length(parts) + 1), [&](Index first, Index last) {
                    for (Index part = first; part < last; ++part) {
                      const Column column = table.column(part / runs);
                      const Index from = part % runs * run;
                      const Index count = std::min(run, column.count - from);
                      if (count > 0) parts[part] = kernels.range(column.values + from, count);
                      if (column.count < table.n) parts[part] = parts[part].joined({0, 0});
                    }
                  });
  std::vector<Range> ranges(table.d());
  for (Index part = 0; part < length(parts); ++part)
    ranges[part / runs] = ranges[part / runs].joined(parts[part]);
  return ranges;
}

std::vector<double> column_deviations(const Table& table, const std::vector<Range>& ranges,
                                      const double* weights, Team& team) {
  Tally mass;
  if (weights == nullptr) mass.add(static_cast<double>(table.n));
  for (Index i = 0; weights != nullptr && i < table.n; ++i) mass.add(weights[i]);
  std::vector<double> deviations(table.d());
  team.run(table.d(), 4 * table.stored(table.d()), [&](Index j, Index /*worker*/) {
    deviations[j] = deviation(table.column(j), ranges[j], weights, mass);
  });
  return deviations;
}

}  // namespace swiftmeans
