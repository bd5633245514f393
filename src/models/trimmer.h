// Finds the farthest rows that make up a share of the weight, in O(n).
#ifndef SWIFTMEANS_MODELS_TRIMMER_H
#define SWIFTMEANS_MODELS_TRIMMER_H

#include "data/rows.h"

namespace swiftmeans {

// Of equally far rows, the later ones go first.
struct Cut {
  double square = 0;  // the squared distance of the farthest row kept
  int row = -1;       // that row
  double kept = 0;    // and what it keeps of its weight

  [[nodiscard]] bool drops(Index other, double other_square) const {
    return other_square == square ? other > row : other_square > square;
  }
};

class Trimmer {
 public:
  // Rows without weights go whole; otherwise the row on the boundary may go in part.
  Trimmer(const Rows& rows, double share, Team& team);

  Cut cut(const std::vector<double>& squares);

 private:
  using Entry = std::pair<double, int>;  // a squared distance and its row

  [[nodiscard]] Range likely_range(const std::vector<double>& squares) const;
  [[nodiscard]] double weight_of(const Entry* first, const Entry* last) const;
  [[nodiscard]] Cut select(std::vector<Entry> entries, double amount) const;

  const Rows& rows_;
  Team& team_;
  double share_;
  double amount_;        // the weight to trim
  double slack_;         // for rounding in sums of weights
  double boundary_ = 0;  // of the last cut
};

}  // namespace swiftmeans
#endif
