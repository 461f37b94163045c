#pragma once

#include <memory>

#include "io/csv/plan.h"
#include "io/csv/row_index.h"
#include "io/text/pool.h"
#include "io/text/text_buffer.h"
#include "weir/runtime/chunk.h"

namespace weir::csv_text {

struct ChunkMemory {
  TextBuffer buffer;
  RowIndex index;
};

/// Parses the text in `memory`, which starts at `start`.
std::unique_ptr<Chunk> makeChunk(const Plan& plan, Position start, Pool<ChunkMemory>::Loan memory);

}  // namespace weir::csv_text
