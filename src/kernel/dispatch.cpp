#include "kernel/kernels.h"

namespace swiftmeans {

std::vector<const Kernels*> available_kernels() {
  std::vector<const Kernels*> sets{&baseline::kernels()};
#ifdef SWIFTMEANS_WIDE_VECTORS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back(&avx2::kernels());
    if (__builtin_cpu_supports("avx512f")) sets.push_back(&avx512::kernels());
  }
#endif
  return sets;
}

const Kernels& choose_kernels(const std::string& cap) {
  static const std::vector<const Kernels*> sets = available_kernels();
  for (const Kernels* set : sets) {
    if (cap == set->name) return *set;
  }
  return *sets.back();
}

}  // namespace swiftmeans
