#include "models/trimmed.h"

#include "assign/assigner.h"
#include "partition/squares.h"

namespace swiftmeans {
namespace {

// Finds the farthest rows in O(n). Of equally far rows, the later ones go first.
class Trimmer {
 public:
  Trimmer(const Rows& rows, double share) : rows_(rows), far_(rows.n()) {
    const std::vector<double>& weights = rows.weights();
    const double total = rows.weighted() ? std::accumulate(weights.begin(), weights.end(), 0.0)
                                         : static_cast<double>(rows.n());
    slack_ = 1e-12 * share * total;
    amount_ = rows.weighted() ? share * total : std::floor(share * total + slack_);
  }

  // Returns the squared distance of the farthest row kept.
  double cut(const std::vector<double>& squares) {
    // The boundary moves little from call to call, so most rows need not be ranked.
    if (gather(squares, 0.8 * boundary_) <= amount_ + 2 * slack_) gather(squares, 0);
    select();
    boundary_ = far_[whole_].first;
    return boundary_;
  }

  // Each row's weight after the last cut.
  [[nodiscard]] std::vector<double> kept_weights() const {
    std::vector<double> kept = rows_.weights();
    kept.resize(rows_.n(), 1.0);
    for (Index i = 0; i < whole_; ++i) kept[far_[i].second] = 0;
    double& last = kept[far_[whole_].second];
    if (part_ > slack_) last = std::max(last - part_, slack_);
    return kept;
  }

 private:
  // Lists the rows from `least` outwards, and returns their weight.
  double gather(const std::vector<double>& squares, double least) {
    Index count = 0;
    for (int i = 0; i < rows_.n(); ++i) {
      far_[count] = {squares[i], i};
      count += squares[i] >= least ? 1 : 0;
    }
    count_ = count;
    return weight_between(0, count);
  }

  [[nodiscard]] double weight_between(Index first, Index last) const {
    if (!rows_.weighted()) return static_cast<double>(last - first);
    double weight = 0;
    for (Index i = first; i < last; ++i) weight += rows_.weight(far_[i].second);
    return weight;
  }

  // Narrows the range that holds the boundary row until it is alone there.
  void select() {
    const auto split = [&](Index first, Index at, Index last) {
      std::nth_element(far_.begin() + first, far_.begin() + at, far_.begin() + last,
                       std::greater<>());
    };
    if (!rows_.weighted()) {
      whole_ = std::min(static_cast<Index>(amount_), count_ - 1);
      split(0, whole_, count_);
      return;
    }
    whole_ = 0;
    part_ = amount_;
    for (Index last = count_; last - whole_ > 1;) {
      const Index middle = (whole_ + last) / 2;
      split(whole_, middle, last);
      const double outer = weight_between(whole_, middle);
      if (outer > part_ + slack_) {
        last = middle;
      } else {
        whole_ = middle;
        part_ -= outer;
      }
    }
  }

  const Rows& rows_;
  double amount_;  // the weight to trim
  double slack_;   // for rounding in sums of weights
  double boundary_ = 0;
  // Of the first count_ entries, whole_ are trimmed, and the next loses part_ of its weight.
  std::vector<std::pair<double, int>> far_;
  Index count_ = 0;
  Index whole_ = 0;
  double part_ = 0;
};

// Moves each centre to the mean of its rows. Returns whether an empty cluster was given a row.
bool average(const Rows& kept, const std::vector<int>& labels, std::vector<double> squares,
             Matrix& centers, Team& team) {
  const Index k = centers.rows();
  const Matrix sums = sum_rows(kept, labels, k, team);
  std::vector<double> masses(k);
  std::vector<double> within(k);
  for (Index i = 0; i < kept.n(); ++i) {
    masses[labels[i]] += kept.weight(i);
    within[labels[i]] += kept.weight(i) * squares[i];
  }
  std::vector<int> empty;
  for (int c = 0; c < k; ++c) {
    if (masses[c] == 0) {
      empty.push_back(c);
    } else if (within[c] > 0) {  // rounding would only spoil a perfect fit
      for (Index j = 0; j < kept.d(); ++j) centers[c][j] = sums[c][j] / masses[c];
    }
  }
  if (empty.empty()) return false;
  for (Index i = 0; i < kept.n(); ++i) {
    if (kept.weight(i) == 0) squares[i] = 0;
  }
  return revive(kept, empty, std::move(squares), centers);
}

}  // namespace

double TrimmedSquares::reach(const Rows& rows, const std::vector<double>& squares) const {
  return Trimmer(rows, share_).cut(squares);
}

void TrimmedSquares::to_costs(std::vector<double>& squares, double reach) const {
  for (double& square : squares) square = std::min(square, reach);
}

// Concentration steps: label, trim, average.
Solution TrimmedSquares::descend(const Rows& rows, Matrix start, const Stop& stop,
                                 Team& team) const {
  constexpr Index kPatience = 16;  // steps without gain that show a cycle caused by rounding
  Solution now{std::move(start), {}, {}, {}};
  Assigner assigner(rows, now.centers);
  assigner.start(team);
  now.labels = assigner.labels();
  Trimmer trimmer(rows, share_);
  Rows kept = rows;
  bool relabelled = true;
  for (Index stalls = 0;;) {
    std::vector<double> squares = own_distances(rows, now.labels, now.centers, team);
    trimmer.cut(squares);
    std::vector<double> weights = trimmer.kept_weights();
    const double score = std::inner_product(weights.begin(), weights.end(), squares.begin(), 0.0);
    if (!now.history.empty() && score >= now.score()) ++stalls;
    now.history.push_back(score);
    now.converged = (!relabelled && weights == kept.weights()) || stalls > kPatience;
    kept.set_weights(std::move(weights));
    team.watch().count_pass();
    if (now.converged || stop.reached(now.history)) break;

    relabelled = average(kept, now.labels, std::move(squares), now.centers, team);
    assigner.follow(now.centers, 0, team);
    for (const Move& move : assigner.moves()) {
      now.labels[move.row] = move.to;
      relabelled = relabelled || kept.weight(move.row) > 0;
    }
  }
  now.weights = kept.weights();
  return now;
}

}  // namespace swiftmeans
