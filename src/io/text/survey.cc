#include "io/text/survey.h"

#include <algorithm>

#include "io/text/money.h"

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
  // Semicolons are what spreadsheets write where 1.234 is over a thousand.
  if (point == comma) return point || hasSemicolons ? Notation::Unknown : Notation::LikelyPoint;
  if (comma) return hasSemicolons ? Notation::Comma : Notation::Unknown;
  return hasSemicolons ? Notation::LikelyPoint : Notation::Point;
}

bool groupsThousands(std::string_view text, Notation notation) {
  ColumnReading open{Notation::Unknown};
  std::string plain;
  const Outcome problem = readAmount(text, open, plain);
  return problem && problem->ambiguous && isKnown(notation) &&
         text.find(notation == Notation::Comma ? '.' : ',') != std::string_view::npos;
}

}  // namespace weir
