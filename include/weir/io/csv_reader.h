#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weir/io/detail/bytes.h"
#include "weir/io/read_options.h"
#include "weir/io/schema.h"
#include "weir/runtime/chunk.h"

namespace weir {

/// The defaults read most files. An error about an ambiguous file names the option that settles it.
struct CsvReadOptions {
  /// A member of a nested struct is "outer.inner", and a tuple that is one scalar is "value".
  ColumnMap columns;
  /// If empty: comma, semicolon, tab or `|`, whichever the header uses.
  std::optional<char> separator;
  /// If empty, no character quotes a field.
  std::optional<char> quote = '"';
  /// Without a header, members take the columns in order, and `columns` calls them "1", "2"...
  bool header = true;
  /// Lines to pass over unread. A title above a header is passed over without this.
  std::size_t skipLines = 0;
  DecimalMark decimalMark = DecimalMark::Detect;
  std::vector<std::string> missing = defaultMissingWords();
  TimeOptions time;
  Encoding encoding = Encoding::Detect;
  BadRows badRows = BadRows::Fail;
  /// A longer record is an error, even if bad rows are skipped. At most 1 GiB.
  std::size_t recordBytesMax = defaultRecordBytesMax;
};

/// Throws `UsageError` if no file could be read into `schema` with these options.
void checkCsvOptions(const Schema& schema, const CsvReadOptions& options);

/// Checks the options, and reads nothing until the first `next`. The arguments need not outlive it.
std::unique_ptr<ChunkReader> readCsv(std::unique_ptr<ByteSource> source, const Schema& schema,
                                     const CsvReadOptions& options);

}  // namespace weir
