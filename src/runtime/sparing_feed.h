#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "runtime/feed.h"

namespace weir::detail {

/// Opens a reader at a position.
using ReaderAt = std::function<std::unique_ptr<ChunkReader>(const std::string& position)>;

/// For one of very many `partitions` that are merged. A reader's buffers dwarf a small file, so
/// this feed opens one for each piece and keeps only the tuples. It holds on to a reader once the
/// partition has proved long.
std::unique_ptr<Feed> makeSparingFeed(ReaderAt open, std::string position, const Chain& chain,
                                      std::size_t partitions);

}  // namespace weir::detail
