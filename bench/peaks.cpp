#include "peaks.h"

namespace {

using Index = std::ptrdiff_t;
using Floats4 = float __attribute__((vector_size(16)));
using Floats8 = float __attribute__((vector_size(32)));
using Floats16 = float __attribute__((vector_size(64)));

// Enough independent sums to hide the latency, and few enough for 16 registers.
constexpr int kChains = 12;
constexpr Index kRounds = 500'000;

template <class Vector>
struct Loops {
  static constexpr int kLanes = sizeof(Vector) / sizeof(float);
  static constexpr double kOperations = 2.0 * kRounds * kChains * kLanes;

  [[gnu::always_inline]] static float multiply_add(float factor) {
    Vector sums[kChains];
#pragma GCC unroll 16
    for (int c = 0; c < kChains; ++c) sums[c] = Vector{} + factor * static_cast<float>(c);
    for (Index round = 0; round < kRounds; ++round) {
#pragma GCC unroll 16
      for (Vector& sum : sums) sum = sum * factor + 1.0F;
    }
    Vector total{};
#pragma GCC unroll 16
    for (const Vector& sum : sums) total += sum;
    float result = 0;
    for (int lane = 0; lane < kLanes; ++lane) result += total[lane];
    return result;
  }

  [[gnu::always_inline]] static void update(float* values, Index count) {
    auto* vectors = reinterpret_cast<Vector*>(values);
#pragma GCC unroll 4
    for (Index i = 0; i < count / kLanes; ++i) vectors[i] += 1.0F;
  }
};

#ifdef __x86_64__
using Avx2 = Loops<Floats8>;
using Avx512 = Loops<Floats16>;
[[gnu::target("avx2,fma")]] float multiply_add_8(float x) { return Avx2::multiply_add(x); }
[[gnu::target("avx2,fma")]] void update_8(float* x, Index n) { Avx2::update(x, n); }
[[gnu::target("avx512f,fma")]] float multiply_add_16(float x) { return Avx512::multiply_add(x); }
[[gnu::target("avx512f,fma")]] void update_16(float* x, Index n) { Avx512::update(x, n); }
#endif

}  // namespace

Peaks peaks_of([[maybe_unused]] const std::string& set) {
#ifdef __x86_64__
  if (set == "avx512") return {Avx512::kOperations, multiply_add_16, update_16};
  if (set == "avx2") return {Avx2::kOperations, multiply_add_8, update_8};
#endif
  return {Loops<Floats4>::kOperations, Loops<Floats4>::multiply_add, Loops<Floats4>::update};
}
