// k-medians (Bradley, Mangasarian and Street 1997): the weighted sum of Manhattan distances.
#ifndef SWIFTMEANS_MODELS_MEDIANS_H
#define SWIFTMEANS_MODELS_MEDIANS_H

#include "models/alternation.h"

namespace swiftmeans {

// The score is that sum, in working units.
class Medians : public Alternation {
 public:
  Medians() : Alternation(1) {}

  // Sorts each column once. One walk along a column then finds every cluster's median, and short
  // ones follow the medians as rows move.
  void prepare(const Rows& rows, Team& team) override;
  [[nodiscard]] double swap_share() const override { return 0.125; }
  void to_costs(std::vector<double>& squares, double reach) const override;

 private:
  [[nodiscard]] double score(const Rows& rows, const Solution& now,
                             const std::vector<double>& distances, Team& team) const override;
  [[nodiscard]] Refit new_refit(const Rows& rows) const override;

  class Column;

  std::vector<std::vector<int>> orders_;  // by column
};

}  // namespace swiftmeans
#endif
