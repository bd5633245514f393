// Aligned, uninitialised storage for the long arrays, which their threads touch first.
#ifndef SWIFTMEANS_SUPPORT_BUFFER_H
#define SWIFTMEANS_SUPPORT_BUFFER_H

#include "support/common.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace swiftmeans {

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
#ifdef MADV_HUGEPAGE
    // Faulting in small pages costs more than filling them.
    if (bytes >= kHugePage) madvise(data_, bytes, MADV_HUGEPAGE);
#endif
  }
  Buffer(Index count, T value) : Buffer(count) { std::fill_n(data_, count, value); }

  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  T& operator[](Index i) { return data_[i]; }
  const T& operator[](Index i) const { return data_[i]; }

 private:
  static constexpr std::size_t kCacheLine = 64;
  static constexpr std::size_t kHugePage = std::size_t{1} << 21U;
  std::unique_ptr<char[]> storage_;
  T* data_ = nullptr;
};

}  // namespace swiftmeans
#endif
