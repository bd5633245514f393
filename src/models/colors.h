// Merges the pixels of an image that share a cell of a grid over the colours.
#ifndef SWIFTMEANS_MODELS_COLORS_H
#define SWIFTMEANS_MODELS_COLORS_H

#include "data/table.h"

namespace swiftmeans {

// Cells come in the order of their first pixels.
struct ColorCells {
  Matrix colors;  // weighted means; a cell of equal pixels has exactly their colour
  std::vector<double> weights;
};

// `pixels` has up to three channels from 0 to 1, each rounded to a multiple of 1 / `steps`, which
// is below 2^21. `weights` are positive, or null. Writes each pixel's cell to `cells`.
ColorCells merge_colors(const Table& pixels, const double* weights, int steps, int* cells,
                        Watch& watch);

}  // namespace swiftmeans
#endif
