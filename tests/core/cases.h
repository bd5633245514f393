// Seeded calls of the core, each of which reduces its results to one number.
#ifndef SWIFTMEANS_TESTS_CASES_H
#define SWIFTMEANS_TESTS_CASES_H

#include "data/dataset.h"
#include "support/random.h"

#include <string>

namespace swiftmeans {

// A hash of every bit of some results.
class Digest {
 public:
  template <class... Parts>
  Digest(const Parts&... parts) {
    (add(parts), ...);
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  void add(double number) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    value_ = mix(value_ + bits + 1);
  }
  void add(const Matrix& points) { add(std::vector<double>(points[0], points[points.rows()])); }
  template <class T>
  void add(const std::vector<T>& items) {
    for (const T& item : items) add(item);
  }

  std::uint64_t value_ = 0;
};

struct Job {
  const Table& table;
  const Dataset& data;
  const Rows& rows;
  Index k;
  Team& team;
};

struct Case {
  std::string name;
  std::function<Digest(const Job&)> run;
  bool takes_sparse = false;
};

std::vector<Case> all_cases();

}  // namespace swiftmeans
#endif
