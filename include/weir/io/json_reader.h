#pragma once

#include <cstddef>

#include "weir/io/read_options.h"

namespace weir {

/// For input of one JSON object a line.
struct JsonReadOptions {
  /// Paths such as "user.address.city" and "items[0].id", for members that are not read from the
  /// key of their own name. A member of a nested struct is listed as "outer.inner", and its path
  /// starts at the object that `outer` is read from.
  ColumnMap columns;
  TimeOptions time;
  /// Of numbers that are written as strings. `Detect` stops at "1,234", which has two readings.
  DecimalMark decimalMark = DecimalMark::Detect;
  Encoding encoding = Encoding::Detect;
  BadRows badRows = BadRows::Fail;
  /// A longer line is an error, even if bad rows are skipped. At most 1 GiB.
  std::size_t recordBytesMax = defaultRecordBytesMax;
};

}  // namespace weir
