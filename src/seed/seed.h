// Starting centres by every method except Forgy's, whose draws R makes.
#ifndef SWIFTMEANS_SEED_SEED_H
#define SWIFTMEANS_SEED_SEED_H

#include <string>

#include "seed/sampling.h"

namespace swiftmeans {

// `method` is a name that seed_centers() takes. There are at least k rows.
Matrix seed_centers(const Rows& rows, Index k, const std::string& method, double power,
                    Random random, Team& team);

// Up to `count` different rows, drawn uniformly, in row order.
std::vector<int> uniform_sample(Index n, Index count, Random& random);

// These three return k rows, which may be equal in value.
std::vector<int> sorted_seeds(const Rows& rows, Index k, Random& random, Team& team);
std::vector<int> projected_seeds(const Rows& rows, Index k, Random& random, Team& team);
std::vector<int> density_peaks(const Rows& rows, Index k, Random& random, Team& team);

Matrix bradley_fayyad(const Rows& rows, Index k, Random& random, Team& team);
Matrix oversampled_seeds(const Rows& rows, Index k, Random& random, Team& team);

}  // namespace swiftmeans
#endif
