#pragma once

#include <memory>

#include "io/csv/plan.h"
#include "io/csv/row_index.h"
#include "io/text/pool.h"
#include "io/text/text_buffer.h"
#include "io/text/text_position.h"
#include "weir/runtime/chunk.h"

namespace weir::csv_text {

struct ChunkMemory {
  TextBuffer buffer;
  RowIndex index;
};

/// Parses the text in `memory`, which starts at `start`, after `trail`.
std::unique_ptr<Chunk> makeChunk(const Plan& plan, Ledger& ledger, Position start, TextTrail trail,
                                 Pool<ChunkMemory>::Loan memory);

/// Where `trail` ends, which is at `position`.
TextPosition positionOf(const TextTrail& trail, Position position, const Layout& layout);

}  // namespace weir::csv_text
