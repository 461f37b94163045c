#pragma once

#include "weir/io/schema.h"
#include "weir/io/spl_format.h"

namespace weir::detail {

/// A struct of the members that records hold. Throws `UsageError` if they do not suit the format.
Schema recordLayout(const Schema& tuple, const SplRecords& records);

inline bool isBinary(SplFormat format) {
  return format == SplFormat::Bin || format == SplFormat::Block;
}

/// What leads a record of `Bin` if markers are records too.
enum class RecordTag : char { Tuple, WindowMarker, FinalMarker };

}  // namespace weir::detail
