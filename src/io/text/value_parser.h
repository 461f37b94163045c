#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/column_reading.h"
#include "io/text/problem.h"
#include "io/text/time_parser.h"
#include "weir/io/read_options.h"
#include "weir/io/schema.h"

namespace weir {

struct ValueRules {
  Notation notation = Notation::LikelyPoint;
  std::vector<std::string> missing = defaultMissingWords();
  TimeOptions time;
  /// As `DeclaredCsv` describes. Numbers are then plain, unless `hasDecimalMark`.
  bool declared = false, hasDecimalMark = false;
};

/// Turns text into a member of a tuple. It never changes, so threads may share one.
class ValueParser {
 public:
  /// Throws `UsageError` for a bad zone or time format.
  explicit ValueParser(const ValueRules& rules);

  /// Stores `text` in `value`, a value without parts or an optional one. A string takes the
  /// text as it is, even a missing-value word; other kinds ignore blanks around it.
  Outcome parse(std::string_view text, const Schema& schema, void* value,
                ValueContext& context) const;

  /// For a value that stands in no column.
  Outcome parse(std::string_view text, const Schema& schema, void* value) const {
    ValueContext context{.reading = {.notation = notation_}, .alone = true};
    return parse(text, schema, value, context);
  }

  /// For a value that is not optional, and text that stands for no missing value.
  Outcome parsePresent(std::string_view text, const Schema& schema, void* value,
                       ValueContext& context) const;

  /// Fills in what `text` shows of the reading of a column of `schema`. It takes no likely reading
  /// for a sure one.
  void survey(std::string_view text, const Schema& schema, ColumnReading& reading) const;

  bool guessesYears() const { return times_.guessesYears(); }

  /// True for no text and for the missing-value words.
  bool isMissing(std::string_view text) const;
  /// Whether it leaves an optional `content` empty. Of a declared form, no text may be a string,
  /// and is a list.
  bool isMissing(std::string_view text, const Schema& content) const;

 private:
  Outcome readPlain(std::string_view text, ColumnReading& reading, std::string& plain) const;
  Outcome parseNumber(std::string_view text, const Schema& schema, void* value,
                      ColumnReading& reading) const;
  Outcome parseTemporal(std::string_view text, const Schema& schema, void* value,
                        ValueContext& context) const;

  bool declared_, plainNumbers_, isoTimes_;
  Notation notation_;
  std::vector<std::string> missing_;
  TimeParser times_;
};

/// By the default rules, for a value that is not optional and stands in no column. Returns the text
/// and what is wrong with it, or nothing.
std::string parseLoneValue(std::string_view text, const Schema& schema, void* value);

/// A number or a time, or an optional one: its column has a reading.
bool hasReading(const Schema& schema);

/// Stores `number` in a `Signed` or `Unsigned` member, if it fits.
Outcome storeInteger(WideInteger number, const Schema& schema, void* value);

}  // namespace weir
