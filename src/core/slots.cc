#include "weir/core/detail/slots.h"

#include <sys/mman.h>

#include <new>

namespace weir::detail {
namespace {

constexpr std::size_t hugePage = std::size_t{2} << 20;
constexpr std::align_val_t cacheLine{64};

}  // namespace

// Large tables are mapped, not allocated: the allocator would keep each outgrown one resident.
void* allocateTable(std::size_t bytes) {
  if (bytes < hugePage) return ::operator new(bytes, cacheLine);
  void* mapped =
      mmap(nullptr, bytes + hugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  // Slides the table to a huge page's edge, and notes how far in the word before it.
  const std::size_t gap = hugePage - reinterpret_cast<std::uintptr_t>(mapped) % hugePage;
  char* table = static_cast<char*>(mapped) + gap;
  std::memcpy(table - sizeof gap, &gap, sizeof gap);
  madvise(table, bytes, MADV_HUGEPAGE);
  return table;
}

void freeTable(void* memory, std::size_t bytes) {
  if (bytes < hugePage) return ::operator delete(memory, cacheLine);
  char* table = static_cast<char*>(memory);
  std::size_t gap = 0;
  std::memcpy(&gap, table - sizeof gap, sizeof gap);
  munmap(table - gap, bytes + hugePage);
}

}  // namespace weir::detail
