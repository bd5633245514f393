// Single-row moves for spherical k-means (Dhillon, Guan and Kogan 2002). They allow for the pull of
// a row on its own centre, so they go on where labelling by the nearest centre stops.
#ifndef SWIFTMEANS_MODELS_VARIATIONS_H
#define SWIFTMEANS_MODELS_VARIATIONS_H

#include "partition/sums.h"

namespace swiftmeans {

// Those of the `offers` that lower the sum of squared chords, when made in order. The rows lie on a
// sphere of `radius`, and `sums` are their clusters'.
std::vector<Move> first_variations(const Rows& rows, const std::vector<Move>& offers, Matrix sums,
                                   std::vector<double> masses, double radius);

}  // namespace swiftmeans
#endif
