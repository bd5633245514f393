#include "validity/resample.h"

#include "data/dataset.h"
#include "support/passes.h"
#include "validity/sweep.h"

namespace swiftmeans {
namespace {

void draw_column(const Box& box, Index j, Random& random, double* column) {
  double sum = 0;
  double squares = 0;
  for (Index i = 0; i < box.n; ++i) {
    column[i] = random.uniform() - 0.5;
    sum += column[i];
    squares += square(column[i]);
  }
  const auto n = static_cast<double>(box.n);
  const double stretch = box.exact_variances ? std::sqrt(n / 12 / (squares - sum * sum / n)) : 1;
  for (Index i = 0; i < box.n; ++i) column[i] *= stretch * box.sides[j];
}

// Uniform rows have no deep optimum to miss, so the sweep's two descents at each k stand in for
// the search.
void fit_reference(const Box& box, const std::vector<int>& ks, const Kernels& kernels,
                   Random random, Team& team, double* squares) {
  const Index d = length(box.sides);
  Matrix columns(d, box.n);
  std::vector<Range> ranges;
  for (Index j = 0; j < d; ++j) {
    draw_column(box, j, random, columns[j]);
    ranges.push_back(kernels.range(columns[j], box.n));
  }
  const Dataset data(Table::by_column(columns[0], box.n, d), Frame(ranges, {}, false), nullptr,
                     kernels, team);
  for (const Step& step : sweep_k(data.rows(), ks, 0, random, team))
    *squares++ = data.unscale_squares(step.indices.within_total);
}

}  // namespace

Matrix reference_squares(const Box& box, const std::vector<int>& ks,
                         const std::vector<int>& replicates, const Kernels& kernels,
                         const Random& random, Team& team) {
  Matrix squares(length(replicates), length(ks));
  run_jobs(std::vector<Index>(replicates.size(), 1000 * box.n), team, [&](Index r, Team& own) {
    fit_reference(box, ks, kernels, random.branch(replicates[r]), own, squares[r]);
  });
  return squares;
}

std::vector<std::vector<int>> refit(const Rows& rows, const std::vector<Resample>& resamples,
                                    double effort, const Random& random, Team& team) {
  std::vector<std::vector<int>> labels(resamples.size());
  run_jobs(std::vector<Index>(resamples.size(), 1000 * rows.n()), team, [&](Index r, Team& own) {
    const Resample& resample = resamples[r];
    const Rows members = rows.subset(resample.members);
    const Fit fit = fit_kmeans(members, default_options(resample.k, effort),
                               random.branch(resample.replicate), own);
    labels[r] = fit.partition.labels();
  });
  return labels;
}

}  // namespace swiftmeans
