// Reading many consecutive rows, in the order that their storage favours.
#ifndef SWIFTMEANS_DATA_SWEEP_H
#define SWIFTMEANS_DATA_SWEEP_H

#include "data/rows.h"

namespace swiftmeans {

// Calls visit(row, values, column, width) for rows first, ..., last - 1, in one strip after
// another of the columns from `begin` to `end`.
template <class Visit>
void sweep(const Rows& rows, Index first, Index last, Index begin, Index end, const Visit& visit) {
  constexpr Index kTileRows = 64;
  alignas(64) double values[std::max(Rows::kLongestStrip, kTileRows * kTileColumns)];
  const Index strip = rows.in_columns() ? kTileColumns : rows.strip();
  for (Index column = begin; column < end; column += strip) {
    const Index width = std::min(strip, end - column);
    if (rows.in_columns()) {
      for (Index i = first; i < last; i += kTileRows) {
        const Index count = std::min(kTileRows, last - i);
        rows.kernels().read_tile(rows.points().columns(i, i + count), column, width, values);
        for (Index r = 0; r < count; ++r) visit(i + r, values + r * kTileColumns, column, width);
      }
      continue;
    }
    for (Index i = first; i < last; ++i) {
      if (width >= kLongRow && i + 2 < last) rows.prefetch(i + 2, column, column + width);
      rows.read(i, column, column + width, values);
      visit(i, values, column, width);
    }
  }
}

// For rows that are in_columns().
inline StripJob strip_job(const Rows& rows, const std::vector<int>& labels, Index k, Index first,
                          Index last, Index begin, Index end) {
  ColumnJob run = rows.points().columns(first, last);
  run.d = end;
  return {run,
          labels.data() + first,
          rows.weighted() ? rows.weights().data() + first : nullptr,
          k,
          begin,
          round_up(end - begin, kStripColumns)};
}

}  // namespace swiftmeans
#endif
