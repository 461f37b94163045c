#pragma once

#include "io/identity/file_start.h"
#include "weir/io/schema.h"
#include "weir/io/spl_format.h"

namespace weir::detail {

/// Tells whether a csv file has the lines that `headerLines` passes over. Null if there are none.
/// It overwrites the tuple `scratch`, which must outlive it.
ExamineStart examinerOfHeaderLines(const Schema& tuple, SplReadOptions options,
                                   const void* defaults, void* scratch);

}  // namespace weir::detail
