#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "weir/io/read_options.h"

namespace weir {

/// The form of a file of which nothing is guessed, as SQL declares one. Strings keep their blanks,
/// and an empty one is missing only if `missing` lists it. Numbers are plain and times are ISO
/// 8601, unless an option says otherwise. Digits that a time has no room for are dropped.
struct DeclaredCsv {
  /// All that the file has, in order. The members are some of them.
  std::vector<std::string> columns;
  /// Whether the first line is a header. If empty, it is one if it names all the columns. It stands
  /// in for the option of that name.
  std::optional<bool> header;
  /// A line that starts with # is no row.
  bool comments = false;
  /// Between the items of a list, or the members of an optional struct, that have no parts.
  std::string itemSeparator = ";";
  /// An optional member whose field is bad or absent is left empty.
  bool lenient = false;
};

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
  std::optional<DeclaredCsv> declared;
};

}  // namespace weir
