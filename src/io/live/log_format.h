#pragma once

// What the sources of log files need to know of their format.

#include "io/identity/file_content.h"
#include "io/identity/file_start.h"
#include "io/live/codec.h"

namespace weir::detail {

FileKind fileKindOf(const Records& records);

/// Asks the format's own reader where a header ends. Null unless the format has lines. `records`
/// must outlive it.
ExamineStart startExaminerOf(const Records& records);

}  // namespace weir::detail
