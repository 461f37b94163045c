#include <pthread.h>

#include <algorithm>
#include <cstdint>

#include "weir/spl/detail/operations.h"

namespace weir::spl::op {
namespace {

/// The lowest address to which this thread's stack may safely grow, or 0 if that is unknown.
std::uintptr_t stackFloor() {
  // A main thread's stack may have no limit but memory.
  constexpr std::size_t sizeMax = std::size_t{1} << 30;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(lowest) + size - std::min(size, sizeMax) / 8 * 7;
}

}  // namespace

void checkStack(const char* place) {
  thread_local const std::uintptr_t floor = stackFloor();
  if (reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) >= floor) return;
  throw RuntimeError(std::string(place) + ": the stack is full: calls are nested too deep", true);
}

}  // namespace weir::spl::op
