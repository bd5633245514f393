// Exercises the core without R, on Linux, and prints a digest of each result. Every build must
// print the same, with or without the argument.
//
//   core         Uses threads and the widest kernels. Fails unless each case starts threads and can
//                be interrupted, and unless Lloyd equals brute force.
//   core plain   Uses one thread and the baseline kernels.
#include "cases.h"

#include "refine/refine.h"

#include <filesystem>
#include <iostream>
#include <set>

using namespace swiftmeans;

namespace {

constexpr Index kThreads = 3;

// Rounded values make distances tie.
enum class Kind { kPlain, kRounded, kWeighted, kSparse };

struct Shape {
  const char* name;
  Index n;
  Index d;
  Index k;
  Kind kind;
};

// The tall data are many enough to be sampled, and the one column to be sorted in pieces.
constexpr std::array kShapes{Shape{"tall", 36001, 10, 6, Kind::kPlain},
                             Shape{"weighted", 3001, 37, 27, Kind::kWeighted},
                             Shape{"tied", 9001, 4, 14, Kind::kRounded},
                             Shape{"wide", 701, 150, 4, Kind::kPlain},
                             Shape{"one column", 66001, 1, 3, Kind::kWeighted},
                             Shape{"sparse", 9001, 70, 7, Kind::kSparse}};

// Overlapping groups, drawn with no function whose rounding depends on the maths library.
struct Input {
  explicit Input(const Shape& of) : shape(of), columns(of.d, of.n) {
    Random random(7);
    for (Index j = 0; j < shape.d; ++j) {
      std::vector<double> means(shape.k);
      for (double& mean : means) mean = 8 * random.uniform() - 4;
      for (Index i = 0; i < shape.n; ++i) {
        double value = means[i % shape.k];
        for (int term = 0; term < 3; ++term) value += 4 * random.uniform() - 2;
        columns[j][i] = shape.kind == Kind::kRounded ? std::floor(value) + 0.5 : value;
      }
    }
    if (shape.kind == Kind::kWeighted) weights.resize(shape.n);
    for (double& weight : weights) weight = 0.25 + random.uniform();
    if (sparse()) thin_out(random);
  }

  [[nodiscard]] bool sparse() const { return shape.kind == Kind::kSparse; }

  // Keeps a tenth of the values, and at least one in each row.
  void thin_out(Random& random) {
    for (Index j = 0; j < shape.d; ++j) {
      for (int i = 0; i < shape.n; ++i) {
        if (random.below(10) == 0 || i % shape.d == j) {
          values.push_back(columns[j][i]);
          rows.push_back(i);
        } else {
          columns[j][i] = 0;
        }
      }
      starts.push_back(static_cast<int>(rows.size()));
    }
  }

  // What use(job) returns. The job's team has not yet started a thread.
  template <class Use>
  auto with_job(const Kernels& kernels, Index threads, Watch& watch, const Use& use) const {
    const Table table =
        sparse() ? Table::compressed(values.data(), rows.data(), starts.data(), shape.n, shape.d)
                 : Table::by_column(columns[0], shape.n, shape.d);
    Team alone(1, watch);
    const Dataset data(table, Frame(column_ranges(table, kernels, alone), {}, true),
                       weights.empty() ? nullptr : weights.data(), kernels, alone);
    Team team(threads, watch);
    return use(Job{table, data, data.rows(), shape.k, team});
  }

  Shape shape;
  Matrix columns;
  std::vector<double> weights;
  // The sparse form.
  std::vector<double> values;
  std::vector<int> rows;
  std::vector<int> starts{0};
};

bool expect(bool holds, const std::string& claim) {
  if (!holds) std::cerr << "FAILED: " << claim << '\n';
  return holds;
}

std::set<std::filesystem::path> live_threads() {
  return {std::filesystem::directory_iterator("/proc/self/task"), {}};
}

// Returns whether a thread was started.
bool print_digests(const Case& test, const std::vector<Input>& inputs, const Kernels& kernels,
                   Index threads) {
  Watch watch([](Index /*passes*/) {});
  bool threaded = false;
  for (const Input& input : inputs) {
    if (input.sparse() && !test.takes_sparse) continue;
    input.with_job(kernels, threads, watch, [&](const Job& job) {
      const auto before = live_threads();
      const Digest digest = test.run(job);
      for (const auto& thread : live_threads()) threaded |= before.count(thread) == 0;
      std::cout << test.name << ", " << input.shape.name << ": " << digest.value() << std::endl;
    });
  }
  return threaded;
}

// Repeats the case until the watch ticks, so the interrupt falls at a different place in each run.
bool can_be_interrupted(const Case& test, const Input& input) {
  struct Interrupt {};
  bool started = false;
  Watch watch([&](Index /*passes*/) {
    if (started) throw Interrupt();
  });
  try {
    input.with_job(*available_kernels().back(), kThreads, watch, [&](const Job& job) {
      started = true;
      for (int repeat = 0; repeat < 10000; ++repeat) test.run(job);
    });
  } catch (const Interrupt&) {
    return true;
  }
  return expect(false, test.name + " can be interrupted");
}

// One step of Lloyd's algorithm from its definition. Returns the labels, and moves the centres.
std::vector<int> brute_force_step(const Matrix& points, Matrix& centers) {
  std::vector<int> labels(points.rows());
  std::vector<double> sizes(centers.rows());
  Matrix sums(centers.rows(), centers.cols());
  for (Index i = 0; i < points.rows(); ++i) {
    double least = kInfinity;
    for (int c = 0; c < centers.rows(); ++c) {
      double distance = 0;
      for (Index j = 0; j < points.cols(); ++j) distance += square(points[i][j] - centers[c][j]);
      if (distance < least) labels[i] = c;
      least = std::min(least, distance);
    }
    ++sizes[labels[i]];
    for (Index j = 0; j < points.cols(); ++j) sums[labels[i]][j] += points[i][j];
  }
  for (Index c = 0; c < centers.rows(); ++c) {
    for (Index j = 0; j < centers.cols(); ++j) centers[c][j] = sums[c][j] / sizes[c];
  }
  return labels;
}

bool lloyd_is_exact(const Input& input) {
  constexpr Index kSteps = 20;
  const Matrix points = input.columns.transposed();
  const Matrix start = points.take(sequence(0, input.shape.k));
  Matrix centers = start;
  std::vector<int> labels;
  for (Index step = 0; step < kSteps; ++step) labels = brute_force_step(points, centers);

  Watch watch([](Index /*passes*/) {});
  bool passed = true;
  for (const Kernels* kernels : available_kernels()) {
    const Digest found = input.with_job(*kernels, kThreads, watch, [&](const Job& job) {
      const Frame& frame = job.data.frame();
      const Fit fit = lloyd(job.rows, frame.to_working(start), kSteps, job.team);
      return Digest(fit.partition.labels(), frame.to_data(fit.partition.centers()));
    });
    passed &=
        expect(found.value() == Digest(labels, centers).value(),
               std::string("Lloyd is brute force: ") + input.shape.name + ", " + kernels->name);
  }
  return passed;
}

}  // namespace

int main(int count, char** arguments) try {
  const std::vector<Input> inputs(kShapes.begin(), kShapes.end());
  if (count > 1 && std::string(arguments[1]) == "plain") {
    for (const Case& test : all_cases())
      print_digests(test, inputs, *available_kernels().front(), 1);
    return 0;
  }
  bool passed = true;
  for (const Input& input : inputs) {
    if (input.weights.empty()) passed &= lloyd_is_exact(input);
  }
  for (const Case& test : all_cases()) {
    passed &= expect(print_digests(test, inputs, *available_kernels().back(), kThreads),
                     test.name + " starts threads");
    passed &= can_be_interrupted(test, inputs.front());
  }
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "FAILED: " << error.what() << '\n';
  return 1;
}
