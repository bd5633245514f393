// Rows as they lie along one axis. `steps` are the widths to which the columns are rounded.
#ifndef SWIFTMEANS_SEARCH_LINE_H
#define SWIFTMEANS_SEARCH_LINE_H

#include "partition/partition.h"

namespace swiftmeans {

struct Spot {
  double at;
  double share;  // of the weight
  int side;
};

// The distinct positions of some rows along an axis, ascending. Copies of a row are no new
// evidence, so the sample size is that of the distinct values under their total weights (Kish).
struct Line {
  std::vector<Spot> spots;
  double size = 0;
  double step = 0;  // of the columns' rounding, as the axis sees it
};

struct LineMoments {
  double share = 0;
  double mean = 0;
  double variance = 0;
};

// Gives the axis unit length, unless it has none.
void normalise(std::vector<double>& axis);

// `sides` may be empty.
Line line_along(const Rows& rows, const std::vector<double>& steps, const double* origin,
                const std::vector<double>& axis, const std::vector<int>& sides, Team& team);

// Spreads the values evenly over the width of their rounding, which would otherwise leave bands.
Line dithered(Line line, Team& team);

// Of one side, or of all spots if `side` is negative.
LineMoments moments_of(const Line& line, int side, Team& team);

// The principal axes of some rows, one after another, by power iteration. They depend on the rows
// only through their covariance, so unlike the axis of a split none is chosen for a chance gap.
class PrincipalAxes {
 public:
  PrincipalAxes(const Rows& rows, Random random, Team& team)
      : rows_(rows),
        random_(random),
        team_(team),
        mean_(Partition(rows, std::vector<int>(rows.n()), 1, team).centers()) {}

  Line next(const std::vector<double>& steps, const std::vector<int>& sides);

 private:
  const Rows& rows_;
  Random random_;
  Team& team_;
  Matrix mean_;
  std::vector<std::vector<double>> found_;
};

}  // namespace swiftmeans
#endif
