#pragma once

#include <string>

#include "compiler/program.h"

namespace weir::cli {

enum class DrawingFormat { Dot, Mermaid };

/// The program's graph. A parallel region is a frame, a consistent region a colour, and a stream
/// says whether it carries window markers.
std::string draw(const compiler::Program& program, DrawingFormat format);

}  // namespace weir::cli
