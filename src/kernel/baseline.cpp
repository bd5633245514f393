// The kernels on 128-bit vectors: SSE2, NEON, or whatever the compiler makes of them.
#include "kernel/kernels.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace swiftmeans::baseline {

constexpr const char* kName = "baseline";
constexpr int kLanes = 4;
#include "kernel/vectors_body.h"

inline Floats multiply_add(Floats a, Floats b, Floats c) { return a * b + c; }
inline Doubles load_widened(const float* from) { return Doubles{from[0], from[1]}; }
inline Floats permute(Floats table, Ints at) {
  return Floats{table[at[0] & 3], table[at[1] & 3], table[at[2] & 3], table[at[3] & 3]};
}
inline Floats load_fours(const float* const* rows, Index j) { return load<Floats>(rows[0] + j); }

#ifdef __SSE2__
inline Floats root(Floats x) { return _mm_sqrt_ps(x); }
inline Doubles root(Doubles x) { return _mm_sqrt_pd(x); }
inline unsigned bits(Ints mask) { return _mm_movemask_ps(bit_cast<__m128>(mask)); }
inline unsigned bits(Longs mask) { return _mm_movemask_pd(bit_cast<__m128d>(mask)); }
#else
inline Doubles root(Doubles x) { return Doubles{std::sqrt(x[0]), std::sqrt(x[1])}; }
inline Floats root(Floats x) {
  return Floats{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
}
inline unsigned bits(Ints mask) {
  return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
}
inline unsigned bits(Longs mask) { return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2)); }
#endif

#include "kernel/body.h"

}  // namespace swiftmeans::baseline
