#pragma once

#include <memory>
#include <string>

#include "weir/io/compression.h"
#include "weir/io/detail/bytes.h"

namespace weir::detail {

enum class Opening { Empty, Keep };

/// As `createFile`. Each write goes to the file's end, so several sinks do not overwrite each
/// other. Messages call it `name`, if that is given.
std::unique_ptr<ByteSink> openOutput(const std::string& path, Opening opening,
                                     Compression compression, const std::string& name = {});

}  // namespace weir::detail
