#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "weir/io/read_options.h"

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
  /// The words for a missing value. An empty field is always one.
  std::vector<std::string> missing = defaultMissingWords();
  TimeOptions time;
  Encoding encoding = Encoding::Detect;
  BadRows badRows = BadRows::Fail;
  /// A longer record is an error, even if bad rows are skipped. At most 1 GiB.
  std::size_t recordBytesMax = defaultRecordBytesMax;
  /// Takes off the apostrophe with which a file's writer guards a formula, as in '=1+1.
  bool guardFormulas = true;
  /// Makes text of a quote, separator or line end that follows it, and of itself. If empty: a
  /// backslash where the first rows can be read in no other way.
  std::optional<char> escape;
  /// Takes a quoted field for one even if its lines would read as rows, which is otherwise an
  /// error.
  bool trustQuotes = false;
};

}  // namespace weir
