// Loops that run at the processor's limits. They are built apart from the core, whose headers
// forbid the fusing of multiplication and addition.
#ifndef SWIFTMEANS_BENCH_PEAKS_H
#define SWIFTMEANS_BENCH_PEAKS_H

#include <cstddef>
#include <string>

struct Peaks {
  double operations;  // in one call of `multiply_add`
  float (*multiply_add)(float factor);
  // Reads and writes each value. They are whole, aligned vectors.
  void (*update)(float* values, std::ptrdiff_t count);
};

// On the vectors of the instruction set of that name.
Peaks peaks_of(const std::string& set);

#endif
