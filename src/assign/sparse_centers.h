// Centres laid out for exact distances from sparse rows.
#ifndef SWIFTMEANS_ASSIGN_SPARSE_CENTERS_H
#define SWIFTMEANS_ASSIGN_SPARSE_CENTERS_H

#include "data/sparse_row.h"

namespace swiftmeans {

class SparseCenters {
 public:
  SparseCenters(Index k, Index d) : d_(d), centers_(k) {}

  // The values must stay where they are until they are set again.
  void set(Index c, const double* values) {
    Center& center = centers_[c];
    center.values = values;
    center.norm = squares_of(values, d_);
    center.support.resize(d_);
    center.count = 0;
    for (int j = 0; j < d_; ++j) {
      center.support[center.count] = j;
      center.count += static_cast<Index>(values[j] != 0);
    }
  }

  // Squared distances to every centre, each in the time of the row's entries.
  void distances(const SparseRow& row, double* out) const {
    for (const Center& center : centers_) *out++ = row.distance2(center.values, center.norm);
  }

  // Finds again, in R's arithmetic, those `distances` that its rounding could make the least.
  void order_ties(const SparseRow& row, double* distances) const {
    const double error = 4 * kEpsilon * static_cast<double>(d_ + 8);
    const double least = *std::min_element(distances, distances + length(centers_));
    const auto close = [&](Index c) {
      return distances[c] <= least * (1 + error) + square(error) * centers_[c].norm.total();
    };
    Index count = 0;
    for (Index c = 0; c < length(centers_); ++c) count += static_cast<Index>(close(c));
    for (Index c = 0; c < length(centers_) && count > 1; ++c) {
      const Support support{centers_[c].support.data(), centers_[c].count, centers_[c].values};
      if (close(c)) distances[c] = ordered_distance2(row, support);
    }
  }

 private:
  struct Center {
    const double* values = nullptr;
    Tally norm;
    std::vector<int> support;  // starts with the `count` columns that are not zero
    Index count = 0;
  };
  struct Support {
    const int* columns;
    Index count;
    const double* values;

    double operator[](Index e) const { return values[columns[e]]; }
  };

  Index d_;
  std::vector<Center> centers_;
};

}  // namespace swiftmeans
#endif
