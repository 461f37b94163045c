#pragma once

#include <string>

#include "compiler/program.h"
#include "sql/build/plan.h"

namespace weir::cli {

enum class DrawingFormat { Dot, Mermaid };

/// The program's graph. A parallel region is a frame, a consistent region a colour, and a stream
/// says whether it carries window markers.
std::string draw(const compiler::Program& program, DrawingFormat format);

/// An operator that keeps state says for how long, and a stream whether it carries changes.
std::string draw(const sql::Plan& plan, const std::string& name, DrawingFormat format);

}  // namespace weir::cli
