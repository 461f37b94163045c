#pragma once

#include <cstddef>
#include <optional>

#include "compiler/program.h"

namespace weir::compiler {

/// For a source that can merge its files and has no `@eventTime`: one downstream, but with the name
/// of the source's own attribute that the time comes from. An attribute comes from the one that is
/// assigned to it, and otherwise from that of the same name and type.
std::optional<EventTimeAnnotation> likelyEventTime(const Program& program, std::size_t source);

}  // namespace weir::compiler
