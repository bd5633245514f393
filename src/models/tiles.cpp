#include "models/tiles.h"

namespace swiftmeans {

Tiles::Tiles(const Rows& rows, Team& team)
    : n_(rows.n()), d_(rows.d()), values_(round_up(n_, kTileRows) * (d_ + 1)) {
  constexpr Index kStrip = 8;
  team.run_blocks(n_, kTileRows, 2 * d_, [&](Index first, Index last) {
    if (last - first < kTileRows) std::fill_n(&values_[place(first, 0)], (d_ + 1) * kTileRows, 0.0);
    double strip[kStrip];
    for (Index column = 0; column < d_; column += kStrip) {
      const Index width = std::min(kStrip, d_ - column);
      for (Index i = first; i < last; ++i) {
        rows.read(i, column, column + width, strip);
        for (Index j = 0; j < width; ++j) values_[place(i, column + j)] = strip[j];
      }
    }
    for (Index i = first; i < last; ++i) values_[place(i, d_)] = rows.weight(i);
  });
}

}  // namespace swiftmeans
