#pragma once

#include "cli/toolchain.h"

namespace weir::cli {

/// The path of an executable for the code, which is built unless the cache has it. It stays there
/// for at least a minute. Any number of processes may do this at once, and be killed at any moment.
fs::path cachedExecutable(const compiler::GeneratedCode& code, const BuildOptions& options);

}  // namespace weir::cli
