#pragma once

#include <string>

#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// Deletes a file that has been read to its end, or moves it to `destination` if that is not empty.
/// A job whose output is taken back at a failure has the file back then too, since the next run
/// needs its rows. As in IBM Streams, what cannot be done is only a warning: nothing is lost.
void disposeOf(OperatorContext& reader, const std::string& path, const std::string& destination);

}  // namespace weir::detail
