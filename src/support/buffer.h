// Storage for the long arrays.
#ifndef SWIFTMEANS_SUPPORT_BUFFER_H
#define SWIFTMEANS_SUPPORT_BUFFER_H

#include "support/common.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace swiftmeans {

constexpr std::size_t kHugePage = std::size_t{1} << 21U;

// For memory that is not yet touched. Faulting in small pages costs more than filling them.
inline void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

// Zeros, for a vector that may have an item for each row.
template <class T>
std::vector<T> long_vector(Index count) {
  std::vector<T> items;
  items.reserve(count);
  prefer_huge_pages(items.data(), count * sizeof(T));
  items.resize(count);
  return items;
}

// Aligned and uninitialised, so that the threads touch it first.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Index count) {
    const std::size_t bytes = count * sizeof(T);
    const std::size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
    std::size_t space = bytes + alignment;
    storage_.reset(new char[space]);
    void* start = storage_.get();
    data_ = static_cast<T*>(std::align(alignment, bytes, start, space));
    prefer_huge_pages(data_, bytes);
#ifdef __SANITIZE_ADDRESS__
    // The room for alignment would hide a vector that runs past the end.
    __asan_poison_memory_region(storage_.get(), bytes + alignment);
    __asan_unpoison_memory_region(data_, bytes);
#endif
  }
  Buffer(Index count, T value) : Buffer(count) { std::fill_n(data_, count, value); }

  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  T& operator[](Index i) { return data_[i]; }
  const T& operator[](Index i) const { return data_[i]; }

 private:
  static constexpr std::size_t kCacheLine = 64;
  std::unique_ptr<char[]> storage_;
  T* data_ = nullptr;
};

}  // namespace swiftmeans
#endif
