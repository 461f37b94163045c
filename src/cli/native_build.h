#pragma once

#include "cli/toolchain.h"

namespace weir::cli {

/// Runs the operators' templates and the libraries' commands, which are the toolkits' own code.
/// Throws `UsageError` if one of them refuses.
NativeBuild prepareNativeBuild(const compiler::GeneratedCode& code, const Toolchain& toolchain,
                               const spl::ScratchFolder& folder);

}  // namespace weir::cli
