// Every kernel, for inclusion inside an instruction set's namespace. That namespace supplies
// kName, kLanes, vectors_body.h, multiply_add(), root(), bits(), permute(), load_widened() and
// load_fours(), which puts four floats of rows[0], rows[4], ... side by side.
#include "kernel/columns_body.h"
#include "kernel/exact_body.h"
#include "kernel/gaussian_body.h"
#include "kernel/lists_body.h"
#include "kernel/pairs_body.h"
#include "kernel/products_body.h"
#include "kernel/rows_body.h"
#include "kernel/strips_body.h"
// The tiles build on the products.
#include "kernel/tile_body.h"
// These build on the tiles and the lists.
#include "kernel/label_body.h"
#include "kernel/sparse_body.h"
// The screen builds on both kinds of scan.
#include "kernel/screen_body.h"
#include "kernel/seeds_body.h"
// The metrics build on the Gaussians and the pairs.
#include "kernel/medoid_body.h"
#include "kernel/metric_body.h"

const Kernels& kernels() {
  static constexpr Kernels set{kName,
                               kLanes,
                               range,
                               pack,
                               read_tile,
                               add_strips,
                               square_strips,
                               label,
                               kLongRowKernels,
                               {log_densities, normalise, add_moments},
                               kMetricKernels,
                               {try_swaps, take_roots},
                               screen,
                               distances,
                               pair_sums,
                               minimum,
                               list_within,
                               seed_kernels<float>(SeedCounts{}),
                               seed_kernels<double>(SeedCounts{})};
  return set;
}
