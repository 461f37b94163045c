#pragma once

// The type of one column of a sample. Its values are read as a reader of the file will read them.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/guess/sample.h"
#include "io/text/value_parser.h"

namespace weir::guess {

/// The values of a column that are not missing.
using Texts = std::span<const std::string>;

/// What comes of reading a column as numbers or as times.
struct Trial {
  ColumnReading reading;
  /// The values that cannot be read, as far as it has looked, and the first of them.
  std::size_t misfits = 0;
  std::string misfit;
  /// The first value with two readings, and why.
  std::string doubtful;
  std::optional<Problem> doubt;
  /// Some value would have had two readings by itself.
  bool leansOnOthers = false;
  std::vector<Timestamp> times;
};

/// `type` is no text. `reading` is what is known beforehand, and `otherwise` is for numbers that
/// show no notation.
Trial tryAs(Type type, Texts texts, const ValueParser& values, ColumnReading reading = {},
            Notation otherwise = Notation::LikelyPoint);

/// Whether a value would lose something as a number, as a postcode, a part number such as 12E3 or
/// an IP address would.
bool areCodes(Texts texts);

/// Of numbers that can all be read: `Integer`, `Float`, or `Text` if they have too many digits.
Type typeOfNumbers(Texts texts, const ColumnReading& reading);

/// Such as 10.1.12, which is hardly a date.
bool areVersions(Texts texts);

/// Such as 2405131030, which as a count from 1970 lies before 2002 or after 2032.
bool maySpellDates(Texts texts);

bool areBooleans(Texts texts);

}  // namespace weir::guess
