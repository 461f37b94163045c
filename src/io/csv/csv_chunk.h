#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "io/csv/plan.h"
#include "io/csv/row_index.h"
#include "io/csv/text_buffer.h"
#include "weir/runtime/chunk.h"

namespace weir::csv_text {

struct ChunkMemory {
  TextBuffer buffer;
  RowIndex index;
};

/// Keeps the memory of finished chunks for later ones. Any thread may use it.
class MemoryPool {
 public:
  std::unique_ptr<ChunkMemory> take();
  void giveBack(std::unique_ptr<ChunkMemory> memory);

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<ChunkMemory>> spare_;
};

/// Parses the text in `memory`, which starts at `start`, and gives `memory` back to `pool` at last.
std::unique_ptr<Chunk> makeChunk(const Plan& plan, Position start,
                                 std::unique_ptr<ChunkMemory> memory, MemoryPool& pool);

}  // namespace weir::csv_text
