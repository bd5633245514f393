// The kernels on 256-bit vectors.
#include "kernel/kernels.h"

#ifdef SWIFTMEANS_WIDE_VECTORS
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

namespace swiftmeans::avx2 {

constexpr const char* kName = "avx2";
constexpr int kLanes = 8;
#include "kernel/vectors_body.h"

inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
inline Floats root(Floats x) { return _mm256_sqrt_ps(x); }
inline unsigned bits(Ints mask) { return _mm256_movemask_ps(bit_cast<__m256>(mask)); }
inline unsigned bits(Longs mask) { return _mm256_movemask_pd(bit_cast<__m256d>(mask)); }
inline Doubles root(Doubles x) { return _mm256_sqrt_pd(x); }
inline Doubles load_widened(const float* from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
inline Floats permute(Floats table, Ints at) {
  return _mm256_permutevar8x32_ps(table, bit_cast<__m256i>(at));
}
inline Floats load_fours(const float* const* rows, Index j) {
  return _mm256_loadu2_m128(rows[4] + j, rows[0] + j);
}

#include "kernel/body.h"

}  // namespace swiftmeans::avx2

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
