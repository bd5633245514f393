#include "validity/silhouette.h"

#include "kernel/center_table.h"
#include "partition/squares.h"
#include "validity/pairs.h"

namespace swiftmeans {
namespace {

using Panel = SortedRows::Panel;

// One row's mean distances to its own cluster and to the nearest other one.
class Standing {
 public:
  // `company` is the cluster's weight without the row itself.
  void add_own(double sum, double company) {
    alone_ = !(company > 0);
    if (!alone_) inside_ = sum / company;
  }

  // The lowest number wins a tie, if clusters come in order.
  void add_other(Index cluster, double mean) {
    if (!(mean < outside_)) return;
    outside_ = mean;
    neighbour_ = static_cast<int>(cluster);
  }

  [[nodiscard]] int neighbour() const { return neighbour_; }
  [[nodiscard]] double width() const {
    if (outside_ == kInfinity) return std::numeric_limits<double>::quiet_NaN();
    return alone_ || inside_ == outside_ ? 0 : (outside_ - inside_) / std::max(inside_, outside_);
  }

 private:
  double inside_ = 0;
  double outside_ = kInfinity;
  int neighbour_ = 0;
  bool alone_ = false;
};

// The mean distance from x to a cluster with mean m and variance v is at least |x - m| and at most
// sqrt(|x - m|^2 + v), both by Jensen's inequality. So most clusters cannot be a row's neighbour.
class Shortlist {
 public:
  Shortlist(const Partition& partition, Team& team)
      : partition_(partition),
        table_(partition.rows().kernels(), partition.centers()),
        variances_(sums_of_squares(partition, team).within) {
    for (Index c = 0; c < partition.k(); ++c) variances_[c] /= partition.masses()[c];
    const Rows& rows = partition.rows();
    slack_ =
        8 * kEpsilon * static_cast<double>(rows.n() + rows.d()) * rows.points().frame().magnitude();
  }

  // By cluster and then by likely neighbour, so that the rows of a panel want the same clusters.
  [[nodiscard]] std::vector<int> order(Team& team) const {
    const Rows& rows = partition_.rows();
    std::vector<std::pair<int, int>> keys(rows.n());
    team.run_blocks(rows.n(), kBlockRows, rows.d() * partition_.k(), [&](Index first, Index last) {
      Scratch scratch = new_scratch();
      for (Index i = first; i < last; ++i) keys[i] = {partition_.labels()[i], likely(i, scratch)};
    });
    std::vector<int> order = sequence(0, rows.n());
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    return order;
  }

  // For each cluster, whether some row of the panel is in it or may have it as its neighbour.
  [[nodiscard]] std::vector<bool> wanted(const Panel& panel) const {
    std::vector<bool> wanted(partition_.k());
    Scratch scratch = new_scratch();
    for (Index lane = 0; lane < panel.count; ++lane) {
      const int best = likely(panel.rows[lane], scratch);
      const double reach = square(std::sqrt(scratch.squares[best] + variances_[best]) + slack_);
      for (Index c = 0; c < partition_.k(); ++c) {
        if (scratch.squares[c] <= reach) wanted[c] = true;
      }
      wanted[partition_.labels()[panel.rows[lane]]] = true;
    }
    return wanted;
  }

 private:
  struct Scratch {
    std::vector<double> row;
    std::vector<double> squares;
  };
  [[nodiscard]] Scratch new_scratch() const {
    return {std::vector<double>(partition_.rows().d()), std::vector<double>(table_.padded())};
  }

  // The other cluster with the least upper bound. Leaves the squared distances in `scratch`.
  int likely(Index row, Scratch& scratch) const {
    partition_.rows().read(row, scratch.row.data());
    table_.distances(scratch.row.data(), scratch.squares.data());
    Standing standing;
    for (Index c = 0; c < partition_.k(); ++c) {
      if (c != partition_.labels()[row]) standing.add_other(c, scratch.squares[c] + variances_[c]);
    }
    return standing.neighbour();
  }

  const Partition& partition_;
  CenterTable table_;
  std::vector<double> variances_;
  double slack_;  // covers the rounding of the means and of the sums
};

// The clusters of several labellings, numbered in one sequence, and the runs of rows that share
// every label. A run's sum of distances serves one cluster of each labelling.
struct Overlay {
  Overlay(const Rows& rows, const std::vector<std::vector<int>>& labellings)
      : order(sequence(0, rows.n())) {
    for (const std::vector<int>& labels : labellings) {
      const Index offset = offsets.back();
      offsets.push_back(offset + *std::max_element(labels.begin(), labels.end()) + 1);
      masses.resize(offsets.back());
      for (Index i = 0; i < rows.n(); ++i) masses[offset + labels[i]] += rows.weight(i);
    }
    const auto before = [&](int a, int b) {
      for (const std::vector<int>& labels : labellings) {
        if (labels[a] != labels[b]) return labels[a] < labels[b];
      }
      return false;
    };
    std::stable_sort(order.begin(), order.end(), before);
    for (Index i = 0; i < rows.n(); ++i) {
      if (i > 0 && !before(order[i - 1], order[i])) continue;
      starts.push_back(i);
      for (Index l = 0; l < length(labellings); ++l)
        run_clusters.push_back(offsets[l] + labellings[l][order[i]]);
    }
    starts.push_back(rows.n());
  }

  // Row c of `sums` gets the panel's sums of distances to cluster c.
  void sum_clusters(const SortedRows& sorted, const Panel& panel, Matrix& sums) const {
    std::fill_n(sums[0], sums.rows() * kPairRows, 0.0);
    const Index* cluster = run_clusters.data();
    PairSums found;
    for (Index run = 0; run + 1 < length(starts); ++run) {
      sorted.measure(panel, starts[run], starts[run + 1], found);
      for (Index l = 0; l + 1 < length(offsets); ++l)
        update_row(sums[*cluster++], found.sums(), kPairRows, std::plus<>());
    }
  }

  std::vector<int> order;
  std::vector<Index> offsets{0};  // by labelling: its first cluster
  std::vector<double> masses;
  std::vector<Index> starts;        // by run: its first position in `order`
  std::vector<Index> run_clusters;  // [run][labelling]
};

}  // namespace

Silhouette silhouette(const Partition& partition, double unit, Extremes extremes, Team& team) {
  const Rows& rows = partition.rows();
  const Shortlist shortlist(partition, team);
  const SortedRows sorted(rows, shortlist.order(team));
  Silhouette result{std::vector<double>(rows.n()), std::vector<int>(rows.n()),
                    std::vector<double>(rows.n()), std::vector<double>(rows.n(), kInfinity)};
  sorted.for_panels(team, [&](const Panel& panel) {
    const std::vector<bool> wanted = shortlist.wanted(panel);
    std::array<Standing, kPairRows> standings;
    PairSums found;
    for (Index c = 0, first = 0; c < partition.k(); first += partition.sizes()[c++]) {
      if (!wanted[c] && extremes == Extremes::kSkip) continue;
      sorted.measure(panel, first, first + partition.sizes()[c], found);
      const double mass = partition.masses()[c];
      for (Index lane = 0; lane < panel.count; ++lane) {
        const int row = panel.rows[lane];
        if (partition.labels()[row] == c) {
          standings[lane].add_own(found.sums()[lane], mass - std::min(unit, rows.weight(row)));
          result.farthest_inside[row] = found.greatest(lane);
        } else {
          standings[lane].add_other(c, found.sums()[lane] / mass);
          result.nearest_outside[row] = std::min(result.nearest_outside[row], found.least(lane));
        }
      }
    }
    for (Index lane = 0; lane < panel.count; ++lane) {
      result.widths[panel.rows[lane]] = standings[lane].width();
      result.neighbours[panel.rows[lane]] = standings[lane].neighbour();
    }
  });
  return result;
}

std::vector<double> mean_silhouettes(const Rows& rows,
                                     const std::vector<std::vector<int>>& labellings, double unit,
                                     Team& team) {
  const Index count = length(labellings);
  const Overlay overlay(rows, labellings);
  const SortedRows sorted(rows, overlay.order);
  std::vector<Matrix> scratch(team.size());
  Matrix totals(sorted.panels(), count);
  sorted.for_panels(team, [&](const Panel& panel) {
    Matrix& sums = scratch[panel.worker];
    if (sums.rows() == 0) sums = Matrix(length(overlay.masses), kPairRows);
    overlay.sum_clusters(sorted, panel, sums);
    for (Index l = 0; l < count; ++l) {
      for (Index lane = 0; lane < panel.count; ++lane) {
        const double weight = rows.weight(panel.rows[lane]);
        const Index own = overlay.offsets[l] + labellings[l][panel.rows[lane]];
        Standing standing;
        standing.add_own(sums[own][lane], overlay.masses[own] - std::min(unit, weight));
        for (Index c = overlay.offsets[l]; c < overlay.offsets[l + 1]; ++c) {
          const double mass = overlay.masses[c];
          if (c != own && mass > 0) standing.add_other(c, sums[c][lane] / mass);
        }
        totals[panel.number][l] += weight * standing.width();
      }
    }
  });
  double mass = 0;
  for (Index i = 0; i < rows.n(); ++i) mass += rows.weight(i);
  std::vector<double> means(count);
  for (Index p = 0; p < totals.rows(); ++p) add_row(means.data(), totals[p], 1, count);
  for (double& mean : means) mean /= mass;
  return means;
}

}  // namespace swiftmeans
