#pragma once

#include <string>

#include "weir/io/file_sink.h"

namespace weir::detail {

/// Everything that must stay the same for a job to go on writing its output.
std::string describeOutput(const OutputFile& file, const Schema& schema);

}  // namespace weir::detail
