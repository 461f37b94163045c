#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/functions/casts/scalar_reading.h"
#include "sql/values/zone.h"

namespace weir::sql {

/// A pattern of dates and times in Java's letters, such as "yyyy-MM-dd HH:mm". Names are English,
/// and weeks are those of the United States.
class TimePattern {
 public:
  /// As DateTimeFormatter has it. Throws `Failure`.
  static TimePattern modern(std::string_view pattern) { return {pattern, false}; }
  /// As SimpleDateFormat has it. Reading then lets a field overflow into the next, and ignores
  /// what follows the last.
  static TimePattern legacy(std::string_view pattern) { return {pattern, true}; }

  /// Sets the text to what the zone's clocks show at an instant.
  void print(Moment instant, const Zone& zone, std::string& text) const;
  std::optional<TimestampReading> read(std::string_view text) const;

 private:
  /// A run of one letter, a bracket of an optional part, or with no letter one literal byte.
  struct Element {
    char letter;
    char literal;
    int count;
    bool isNumber;
  };
  class Printer;
  class Reader;

  TimePattern(std::string_view pattern, bool isLegacy);

  static std::string_view monthName(int month, int count);
  /// From 0 for Sunday.
  static std::string_view weekdayName(int weekday, int count);

  std::vector<Element> elements_;
  bool isLegacy_;
  bool showsDate_ = false;
};

}  // namespace weir::sql
