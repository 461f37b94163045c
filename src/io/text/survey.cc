#include "io/text/survey.h"

#include <algorithm>

namespace weir {

bool isOpen(const ColumnReading& reading, const Schema& schema) {
  // A column has numbers or times, so one of the parts is all that it can show.
  return hasReading(schema) && !isKnown(reading.notation) && !reading.digitsAreDates &&
         reading.dateOrder == DateOrder::Unknown && reading.epochUnit == EpochUnit::Detect;
}

Notation sharedNotation(const ColumnStates& columns, bool hasSemicolons) {
  const auto anyHas = [&](Notation notation) {
    return std::ranges::any_of(
        columns, [&](const ColumnState& column) { return column.reading.notation == notation; });
  };
  const bool point = anyHas(Notation::Point), comma = anyHas(Notation::Comma);
  if (point != comma) return point ? Notation::Point : Notation::Comma;
  // Semicolons are what spreadsheets write where 1.234 is over a thousand.
  return comma || hasSemicolons ? Notation::Unknown : Notation::LikelyPoint;
}

}  // namespace weir
