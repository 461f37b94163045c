#pragma once

// Settings that the text formats share.

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace weir {

/// What a source does with a record that it cannot read.
enum class BadRows {
  Fail,  ///< Stop the job, naming the file, line, column and text.
  Skip,  ///< Count the row, offer it on the source's second output, and go on.
};

/// Of input text. A byte order mark overrides it. `Detect` takes a message for UTF-8.
struct Encoding {
  enum Common { Detect, Utf8, Utf16LittleEndian, Utf16BigEndian, Windows1252 };

  Encoding(Common common = Detect) noexcept;
  /// Any name that `iconv -l` lists, such as "Shift_JIS".
  Encoding(std::string text) : name(std::move(text)) {}
  Encoding(const char* text) : name(text) {}
  bool operator==(const Encoding&) const = default;

  /// Empty for `Detect`.
  std::string name;
};

/// How to read 03/04/2024 and 03/04/24. With `Unknown` a column's own dates must show it.
enum class DateOrder { Unknown, DayFirst, MonthFirst, YearFirst };

/// `Detect` takes the unit that puts a column's first number from March 1973 on.
enum class EpochUnit { Detect, Seconds, Milliseconds, Microseconds, Nanoseconds };

/// What stands before a number's fraction. The other mark may group its thousands.
enum class DecimalMark { Detect, Point, Comma };

/// How text becomes a `Timestamp`.
struct TimeOptions {
  /// A `strptime` pattern. Empty accepts ISO 8601, other unambiguous spellings and epoch numbers.
  std::string format;
  /// The zone of a time that names none: a name such as "Europe/Paris", or an offset as "-04:00".
  std::string zone = "UTC";
  /// Settles 03/04/2024.
  DateOrder dateOrder = DateOrder::Unknown;
  /// What a bare number counts, from 1970.
  EpochUnit epochUnit = EpochUnit::Detect;
  /// The year of the first time, where times name none. It moves on at each New Year.
  std::optional<int> year;
};

/// The column, or JSON path, that a member is read from. The texts of several are joined with a
/// space, for a date and a time of day that stand apart.
struct ColumnNames {
  ColumnNames(const char* name) : names{name} {}
  ColumnNames(std::string name) : names{std::move(name)} {}
  ColumnNames(std::initializer_list<const char*> all) : names(all.begin(), all.end()) {}
  ColumnNames(std::vector<std::string> all) : names(std::move(all)) {}

  std::vector<std::string> names;
};

/// By member name. A member that is not listed is read from the column of its own name.
using ColumnMap = std::map<std::string, ColumnNames>;

/// The words that leave a `std::optional` member empty, as an empty field does: NA, N/A, n/a,
/// #N/A, null, NULL and \N.
std::vector<std::string> defaultMissingWords();

/// The longest record of CSV, JSON or a log, unless the options say otherwise.
inline constexpr std::size_t defaultRecordBytesMax = std::size_t{16} << 20;

}  // namespace weir
