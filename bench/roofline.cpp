// Times the distance kernel and the bound pass of the R-free core, each beside the peak that
// limits it. Prints the achieved rate and the peak, in units a second.
//
//   roofline kernel|bounds N D K THREADS
#include "assign/assigner.h"
#include "data/dataset.h"
#include "peaks.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <stdexcept>

namespace swiftmeans {
namespace {

constexpr int kRepeats = 7;

template <class Run>
double least_seconds(const Run& run, int repeats = kRepeats) {
  double least = kInfinity;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto began = std::chrono::steady_clock::now();
    run();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    least = std::min(least, taken.count());
  }
  return least;
}

// Rows that lie within `noise` of one of k random centres in the unit cube.
class Problem {
 public:
  Problem(Index n, Index d, Index k, double noise, const Kernels& kernels, Team& team)
      : values_(n * d), centers_(k, d) {
    std::minstd_rand generator(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto draw = [&] { return static_cast<double>(generator()) / std::minstd_rand::max(); };
    std::generate_n(centers_[0], k * d, draw);
    for (Index j = 0; j < d; ++j) {
      for (Index i = 0; i < n; ++i) values_[j * n + i] = centers_[i % k][j] + noise * draw();
    }
    const Table table = Table::by_column(values_.data(), n, d);
    const Frame frame(column_ranges(table, kernels, team), {}, true);
    data_ = std::make_unique<Dataset>(table, frame, nullptr, kernels, team);
  }

  [[nodiscard]] const Rows& rows() const { return data_->rows(); }
  // In working units, with the first column moved by `shift`.
  [[nodiscard]] Matrix centers(double shift = 0) const {
    Matrix moved = centers_;
    for (Index c = 0; c < moved.rows(); ++c) moved[c][0] += shift;
    return data_->frame().to_working(moved);
  }

 private:
  Buffer<double> values_;
  Matrix centers_;
  std::unique_ptr<Dataset> data_;
};

// The first pass has no bounds, so it multiplies every row with every centre. Only those products
// count as work; transposing the rows and keeping the best two count as time.
void time_kernel(Index n, Index d, Index k, const Kernels& kernels, Team& team) {
  const Problem problem(n, d, k, 0.3, kernels, team);
  Assigner assigner(problem.rows(), problem.centers(), one_group(k));
  const double seconds = least_seconds([&] { assigner.start(team); });

  const Peaks peaks = peaks_of(kernels.name);
  volatile float opaque = 0.5F;
  const double peak_seconds =
      least_seconds([&] { opaque = peaks.multiply_add(opaque) * 1e-3F; }, 300);
  const double peak = peaks.operations / peak_seconds;
  std::printf("%g %g\n", 2.0 * static_cast<double>(n * d * k) / seconds,
              peak * static_cast<double>(team.size()));
}

std::vector<double> leads_of(const Assigner& assigner, Index n) {
  std::vector<double> leads(n);
  assigner.leads(leads.data());
  return leads;
}

// The centres move so little that the bounds pin every row. A pass then reads each row's slot, and
// reads and writes its bounds. The peak is that of updating as many bytes in place.
void time_bounds(Index n, Index d, Index k, const Kernels& kernels, Team& team) {
  const Problem problem(n, d, k, 1e-4, kernels, team);
  const Matrix centers[] = {problem.centers(), problem.centers(1e-5)};
  Assigner assigner(problem.rows(), centers[0]);
  assigner.start(team);
  const std::vector<double> before = leads_of(assigner, n);
  int pass = 0;
  const double seconds = least_seconds([&] { assigner.follow(centers[++pass % 2], 0, team); });

  // A scan would have renewed the row's bounds, and a skipped row would have kept them.
  const std::vector<double> after = leads_of(assigner, n);
  const double drift = kRepeats * (centers[1][0][0] - centers[0][0][0]);
  for (Index row = 0; row < n; ++row) {
    if (!(after[row] > 0 && before[row] - after[row] > drift)) {
      throw std::runtime_error("the passes did something other than loosen every row's bounds");
    }
  }

  const Index groups = ceil_div(k, group_size_for(problem.rows(), k));
  const Index count = round_up(n * (2 + groups), kMaxLanes);
  Buffer<float> stream(count, 0.0F);
  const Peaks peaks = peaks_of(kernels.name);
  const double peak_seconds = least_seconds([&] {
    team.run_blocks(count, Index{1} << 18U, 1, [&](Index first, Index last) {
      peaks.update(stream.data() + first, last - first);
    });
  });
  std::printf("%g %g\n", static_cast<double>(n * (12 + 8 * groups)) / seconds,
              8.0 * static_cast<double>(count) / peak_seconds);
}

}  // namespace
}  // namespace swiftmeans

int main(int count, char** arguments) try {
  if (count != 6) throw std::runtime_error("usage: roofline kernel|bounds N D K THREADS");
  const auto number = [&](int at) { return std::stol(arguments[at]); };
  const char* cap = std::getenv("SWIFTMEANS_SIMD");
  swiftmeans::Watch watch([](swiftmeans::Index /*passes*/) {});
  swiftmeans::Team team(number(5), watch);
  const bool kernel = std::strcmp(arguments[1], "kernel") == 0;
  (kernel ? swiftmeans::time_kernel : swiftmeans::time_bounds)(
      number(2), number(3), number(4), swiftmeans::choose_kernels(cap == nullptr ? "" : cap), team);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
