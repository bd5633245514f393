// The vector kernels. Each is written once, in the *_body.h files, and built per instruction set.
// Only `screen` may round differently from one set to another.
#ifndef SWIFTMEANS_KERNEL_KERNELS_H
#define SWIFTMEANS_KERNEL_KERNELS_H

#include "kernel/gaussian.h"
#include "kernel/medoid.h"
#include "kernel/metric.h"
#include "support/common.h"

#include <string>

// MinGW misaligns wide stack slots (GCC bug 54412), so Windows keeps to the baseline.
#if defined(__x86_64__) && !defined(_WIN32)
#define SWIFTMEANS_WIDE_VECTORS
#endif

namespace swiftmeans {

constexpr Index kBlockRows = 512;   // rows that one call of `screen` or `try_seeds` takes
constexpr Index kMaxLanes = 16;     // floats in the widest vector
constexpr Index kTableWidth = 16;   // centres in one panel of doubles
constexpr Index kPairRows = 32;     // rows in the panel that `pair_sums` takes
constexpr Index kPanelWidth = 12;   // centres in one panel of floats
constexpr Index kTileColumns = 32;  // columns that `read_tile` takes
constexpr Index kMaxSeeds = 8;      // candidates that one pass of seeding compares
constexpr Index kSumLength = 64;    // columns that the screen adds before it starts a new sum

constexpr Index kStripColumns = 8;  // columns that `add_strips` and `square_strips` take together

// The screen multiplies a long row along its length, and short ones across the lanes.
constexpr bool is_long(Index d) { return d >= 56; }

// Stands in for the squared norm of a centre that is absent, or too far away for floats.
constexpr float kFarAway = 1e30F;

struct Range {
  double low = kInfinity;
  double high = -kInfinity;
  bool finite = true;

  [[nodiscard]] double largest() const { return std::max(-low, high); }
  [[nodiscard]] Range joined(const Range& other) const {
    return {std::min(low, other.low), std::max(high, other.high), finite && other.finite};
  }
};

// A run of rows of R's columns, to be seen as floats: ((x - shift) * scale - origin) * zoom.
struct ColumnJob {
  const double* const* columns;
  const double* shift;
  const double* scale;
  const double* origin;
  double zoom;
  Index d;
  Index first;
  Index count;  // at most kBlockRows for `pack` and `label`
};

// A run of rows of R's columns with their clusters. `d` ends, and `column` starts, the columns to
// take. Arrays by cluster have `stride` values each, from `column` on and padded to whole strips.
struct StripJob {
  ColumnJob rows;         // of any count
  const int* labels;      // from the run's first row on
  const double* weights;  // likewise; null when all are 1
  Index k;
  Index column;
  Index stride;
};

// Where `square_strips` adds. Column j goes to lane j % kStripColumns.
struct StripSquares {
  double* within;      // [cluster][lane]
  double* unweighted;  // [lane]: the same for all clusters, without the weights
  double* total;       // [column]
};

// One block of rows of the float copy. Its row r is stored at index[r], or at first + r.
struct FloatRows {
  const float* values;
  const float* norms;
  const int* index;
  const double* weights;  // by r; null when all are 1
  Index first;
  Index count;
  Index d;
  const Index* starts;  // of each row's values and columns; null for dense rows
  const int* columns;
};

// The centres as the screen sees them. They sit in numbered slots; `group_size` consecutive slots
// share one lower bound per row. Groups are whole panels, and arrays by slot are padded. For sparse
// rows there is one group, and one panel whose width is k rounded up to a multiple of kMaxLanes.
struct ScreenCenters {
  const float* panels;        // -2 * centre, as [panel][column][kPanelWidth], or for long
                              // rows as [panel][run of kMaxLanes columns][kPanelWidth][column]
  const float* norms;         // by slot: the squared norm, less its share of the rounding
  const float* shifts;        // by slot: at least the distance moved since the last pass
  const float* inverse_mass;  // by slot; null unless costs are Hartigan's
  const float* joins;         // by slot: 1 / (1 + inverse_mass)
  const int* places;          // by slot: counted from its group's first
  const float* group_shifts;  // by group: lower = lower * group_ratio - group_shift
  const float* group_ratios;
  Index k;
  Index group_size;
  Index groups;
  std::int32_t place_mask;  // low bits that hold any place
  // A computed squared distance, less rounding * |row|^2, is at most the true one, D. That is at
  // most row_slack * |row|^2 + fixed_slack + relative_slack * D above it.
  float rounding;
  float row_slack;
  float fixed_slack;
  float relative_slack;
  float margin;              // the lead, as a distance, that lets a row skip the scan
  float sure_margin;         // the lead that makes a scanned row's label certain
  bool list_changes = true;  // or else only doubtful rows are findings
};

// A block's bounds, in plain distances. For each row, with `slot` its centre:
//   upper >= its distance to that centre, and
//   lower[g * stride] <= the root of its cost in any other slot of group g.
struct BlockBounds {
  int* slots;
  float* upper;
  float* lower;
  Index stride;
};

// A row whose slot the screen changed or could not decide. `reach` is at least the root of its
// lowest cost; a doubtful row keeps its old slot, and bounds that hold for every slot.
struct Finding {
  int row;
  int old_slot;
  float reach;
  bool doubtful;
};

// One thread's room for `screen`.
struct ScreenScratch {
  std::uint64_t* marks;  // groups * kBlockRows bits
  float* tile;           // kMaxLanes rows, their length rounded up to a multiple of 4; or,
                         // for sparse rows, twice the width of their panel
};

// The latest seed and some candidates for the next, against one block of rows. `nearest` and
// `weights` are padded with zeros to a multiple of kMaxLanes.
template <class T>
struct SeedJob {
  const T* known;   // [1 + candidates][kBlockRows] distances, or null to find them from `values`
  const T* values;  // by row
  const int* index;
  const T* weights;
  const T* seeds;  // [column][1 + candidates]
  Index count;
  Index d;
  T* nearest;          // squared distances to the seeds, which come to include the latest
  double* potentials;  // out: the weighted sum of those, then what each candidate would leave
};

// By the number of candidates.
template <class T>
using SeedKernels = std::array<void (*)(const SeedJob<T>&), kMaxSeeds + 1>;

// Reached through RowMath, but for `divide`, and `widen`: out = values * unzoom + origin.
struct LongRowKernels {
  void (*add)(double* sum, const double* row, double weight, Index d);
  void (*add_offset)(double* sum, const double* a, const double* b, double weight, Index d);
  void (*add_squares)(double* sum, const double* a, const double* b, double weight, Index d);
  double (*distance2)(const double* a, const double* b, Index d);
  void (*divide)(const double* values, double divisor, Index d, double* out);
  void (*widen)(const float* values, const double* origin, double unzoom, Index d, double* out);
};

struct Kernels {
  const char* name;
  Index lanes;  // floats in a vector

  Range (*range)(const double* values, Index count);
  // Copies the rows, with their squared norms. Returns whether the floats hold the values exactly.
  bool (*pack)(const ColumnJob& job, float* values, float* norms);
  // Writes the working values of `width` columns from `column` on, as [row][kTileColumns].
  void (*read_tile)(const ColumnJob& job, Index column, Index width, double* out);
  // Adds each weighted row to its cluster's sum, in row order.
  void (*add_strips)(const StripJob& job, double* sums);
  // Adds the weighted squares about each row's centre, and about `mean`.
  void (*square_strips)(const StripJob& job, const double* centers, const double* mean,
                        const StripSquares& out);
  // Writes each row's nearest slot among one group, or -1 where floats cannot tell, and pads the
  // labels to whole vectors. `tile` is as in ScreenScratch.
  void (*label)(const ColumnJob& job, const ScreenCenters& centers, float* tile, int* labels);
  LongRowKernels long_rows;
  GaussianKernels gaussian;
  MetricKernels metric;
  MedoidKernels medoid;
  // Restores the bounds after the centres moved, and relabels the rows that they no longer pin.
  // Returns the number of findings.
  Index (*screen)(const FloatRows& rows, const ScreenCenters& centers, const BlockBounds& bounds,
                  const ScreenScratch& scratch, Finding* findings);
  // Squared distances in R's arithmetic to `count` panels of [column][kTableWidth] doubles.
  void (*distances)(const double* row, Index d, const double* panels, Index count, double* out);
  // Sums and extremes of the distances from a panel to rows first, ..., last - 1 (pairs_body.h).
  void (*pair_sums)(const double* panel, const Matrix& rows, const double* weights, Index first,
                    Index last, double* out);
  double (*minimum)(const double* values, Index count);
  // Lists, in order, each c with values[c] * factors[c] <= limit; null factors are 1. It reads
  // whole vectors, up to kTableWidth values beyond `count`.
  Index (*list_within)(const double* values, const double* factors, Index count, double limit,
                       int* out);
  SeedKernels<float> try_float_seeds;
  SeedKernels<double> try_double_seeds;
};

// The sets that this processor runs, narrowest first.
std::vector<const Kernels*> available_kernels();

// The widest available set up to the one named `cap`; an empty name sets no cap.
const Kernels& choose_kernels(const std::string& cap);

namespace baseline {
const Kernels& kernels();
}
namespace avx2 {
const Kernels& kernels();
}
namespace avx512 {
const Kernels& kernels();
}

}  // namespace swiftmeans
#endif
