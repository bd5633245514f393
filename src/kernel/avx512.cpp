// The kernels on 512-bit vectors.
#include "kernel/kernels.h"

#ifdef SWIFTMEANS_WIDE_VECTORS
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx2,fma")
#endif

namespace swiftmeans::avx512 {

constexpr const char* kName = "avx512";
constexpr int kLanes = 16;
#include "kernel/vectors_body.h"

inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
inline Floats root(Floats x) { return _mm512_maskz_sqrt_ps(0xFFFF, x); }
inline unsigned bits(Ints mask) {
  return _mm512_test_epi32_mask(bit_cast<__m512i>(mask), bit_cast<__m512i>(mask));
}
inline unsigned bits(Longs mask) {
  return _mm512_test_epi64_mask(bit_cast<__m512i>(mask), bit_cast<__m512i>(mask));
}
inline Doubles root(Doubles x) { return _mm512_maskz_sqrt_pd(0xFF, x); }
inline Doubles load_widened(const float* from) {
  return _mm512_maskz_cvtps_pd(0xFF, _mm256_loadu_ps(from));
}
inline Floats permute(Floats table, Ints at) {
  return _mm512_maskz_permutexvar_ps(0xFFFF, bit_cast<__m512i>(at), table);
}
inline Floats load_fours(const float* const* rows, Index j) {
  __m512 all = _mm512_maskz_broadcast_f32x4(0xFFFF, _mm_loadu_ps(rows[0] + j));
  all = _mm512_mask_broadcast_f32x4(all, 0x00F0, _mm_loadu_ps(rows[4] + j));
  all = _mm512_mask_broadcast_f32x4(all, 0x0F00, _mm_loadu_ps(rows[8] + j));
  return _mm512_mask_broadcast_f32x4(all, 0xF000, _mm_loadu_ps(rows[12] + j));
}

#include "kernel/body.h"

}  // namespace swiftmeans::avx512

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
