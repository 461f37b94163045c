#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "runtime/source/fetcher.h"

namespace weir::detail {

/// Opens a reader at a position.
using ReaderAt = std::function<std::unique_ptr<ChunkReader>(const std::string& position)>;

/// For one of very many `partitions` that are merged. A reader's buffers dwarf a small file, so
/// this fetcher opens one for each batch and keeps only the tuples. It holds on to a reader once
/// the partition has proved long.
std::unique_ptr<Fetcher> makeSparingFetcher(ReaderAt open, std::string position, const Chain& chain,
                                            std::size_t partitions);

}  // namespace weir::detail
