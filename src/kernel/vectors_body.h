// Vector types of kLanes floats, and the operations that need no intrinsic.
using Floats = float __attribute__((vector_size(4 * kLanes)));
using Ints = std::int32_t __attribute__((vector_size(4 * kLanes)));
using HalfFloats = float __attribute__((vector_size(2 * kLanes)));
using Doubles = double __attribute__((vector_size(4 * kLanes)));
using Longs = decltype(Doubles{} < Doubles{});
constexpr int kDoubleLanes = kLanes / 2;

template <class To, class From>
inline To bit_cast(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

template <class Vector, class T>
inline Vector load(const T* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class Vector, class T>
inline void store(T* to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

// Subtracting zero changes no value, so only the broadcast is left.
template <class Vector, class T>
inline Vector splat(T value) {
  return value - Vector{};
}

template <class Vector>
inline Vector lesser(Vector a, Vector b) {
  return a < b ? a : b;
}

template <class Vector>
inline Vector greater(Vector a, Vector b) {
  return a > b ? a : b;
}

// Lanes of a and b, numbered as one vector of twice the length.
template <int... Lane, class Vector>
inline Vector shuffle(Vector a, Vector b) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Lane...);
#else
  return __builtin_shuffle(a, b, decltype(a < b){Lane...});
#endif
}

template <int... Lane>
inline Ints numbered(std::integer_sequence<int, Lane...> /*lanes*/) {
  return Ints{Lane...};
}
using AllLanes = std::make_integer_sequence<int, kLanes>;
inline Ints lane_numbers() { return numbered(AllLanes{}); }

template <class Vector, class T, int... Lane>
[[gnu::always_inline]] inline Vector gather(const T* table, const int* at,
                                            std::integer_sequence<int, Lane...> /*lanes*/) {
  return Vector{table[at[Lane]]...};
}
