#pragma once

#include <cstddef>
#include <span>

namespace weir::detail {

inline constexpr std::size_t cacheLineBytes = 64;

/// Asks for the cache lines of at least 1 byte, to be written.
inline void prefetchBytes(const void* first, std::size_t size) {
  const char* const bytes = static_cast<const char*>(first);
  for (std::size_t at = 0; at < size; at += cacheLineBytes) __builtin_prefetch(bytes + at, 1);
  __builtin_prefetch(bytes + size - 1, 1);
  // Without this, g++ takes a function that only prefetches to do nothing, and drops calls to it.
  asm volatile("");
}

/// All of a few small elements, and otherwise the start and the end.
template <class T, std::size_t Extent>
void prefetchEndsOf(std::span<T, Extent> elements) {
  if (elements.empty()) return;
  constexpr std::size_t endBytes = 2 * cacheLineBytes;
  const auto bytes = std::as_bytes(elements);
  if (bytes.size() <= 3 * endBytes) return prefetchBytes(bytes.data(), bytes.size());
  prefetchBytes(bytes.data(), endBytes);
  prefetchBytes(bytes.last(endBytes).data(), endBytes);
}

}  // namespace weir::detail
