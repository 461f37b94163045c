#include "io/guess/csv_sample.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "io/csv/header.h"
#include "io/csv/layout.h"
#include "io/text/ascii.h"
#include "io/text/value_parser.h"

namespace weir::guess {
namespace {

using csv_text::Cutter;
using csv_text::isNumberOrTime;
using Fields = std::vector<std::string>;

/// The top of the file, as one separator splits it.
struct Shape {
  csv_text::Dialect dialect;
  std::vector<Fields> records;
  /// The commonest number of fields, and how many records have it.
  std::size_t width = 1, fitting = 0;
  /// The first record of the table.
  std::size_t top = 0;
};

/// Some programs end the header with a separator, and some the rows.
bool hasWidth(const Fields& fields, std::size_t width) {
  return fields.size() == width || (fields.size() == width + 1 && fields.back().empty());
}

std::size_t filledIn(const Fields& fields) {
  return std::ranges::count_if(fields, std::not_fn(&std::string::empty));
}

Shape shapeWith(Cutter& cutter, char separator) {
  constexpr std::size_t recordsMax = 200, bytesMax = std::size_t{1} << 20;
  Shape shape{{separator}};
  shape.dialect.escape = detectEscape(cutter, shape.dialect);
  std::map<std::size_t, std::size_t> counts;
  std::size_t mostFilled = 0;
  for (std::size_t offset = 0; shape.records.size() < recordsMax && offset < bytesMax;) {
    auto record = cutter.peek(offset, shape.dialect);
    if (!record) break;
    offset = record->end;
    if (record->blank) continue;
    ++counts[record->fields.size()];
    mostFilled = std::max(mostFilled, filledIn(record->fields));
    shape.records.push_back(std::move(record->fields));
  }
  // Titles may outnumber the rows of a short table, but one comma in a column makes no table.
  if (counts.size() > 1 && shape.records.back().size() > 1) counts.erase(1);
  for (const auto& [width, count] : counts) {
    if (count >= shape.fitting) std::tie(shape.width, shape.fitting) = std::pair(width, count);
  }
  const auto startsTable = [&](const Fields& fields) {
    const bool fits = hasWidth(fields, shape.width) || fields.size() + 1 == shape.width;
    // pandas gives its index no name.
    const std::size_t filled = filledIn(fields) + (fields.size() == 2 && fields[0].empty() ? 1 : 0);
    return fits && 2 * filled > std::min(shape.width, mostFilled);
  };
  const auto top = std::ranges::find_if(shape.records, startsTable);
  shape.top = top == shape.records.end() ? 0 : top - shape.records.begin();
  // A record that lacks a field is a header only if the rows end in a separator.
  while (shape.top + 1 < shape.records.size() && shape.records[shape.top].size() < shape.width &&
         !shape.records.back().back().empty()) {
    ++shape.top;
  }
  return shape;
}

Shape bestShape(Cutter& cutter) {
  const auto merit = [](const Shape& shape) {
    return std::pair(shape.width > 1 ? shape.fitting : 0, shape.dialect.separator != ',');
  };
  Shape best = shapeWith(cutter, ',');
  for (const char separator : {';', '\t', '|'}) {
    Shape other = shapeWith(cutter, separator);
    // Some exports put a tab before a comma, so that a spreadsheet leaves the field alone.
    const bool pads = other.width > 1 && other.records.back().size() > 1 &&
                      other.records.back()[1].starts_with(',');
    if (other.width > 1 && !pads && merit(other) > merit(best)) best = std::move(other);
  }
  return best;
}

/// A header has a word above a column of numbers or times. Above text alone, one is assumed.
bool looksLikeHeader(const Shape& shape) {
  const ValueParser parser({});
  const Fields& top = shape.records[shape.top];
  bool anyValue = false;
  for (std::size_t i = 0; i < top.size(); ++i) {
    if (parser.isMissing(top[i])) continue;
    anyValue = anyValue || isNumberOrTime(top[i]);
    std::size_t values = 0, words = 0;
    for (std::size_t row = shape.top + 1; row < shape.records.size(); ++row) {
      const Fields& fields = shape.records[row];
      if (i >= fields.size() || parser.isMissing(fields[i])) continue;
      ++(isNumberOrTime(fields[i]) ? values : words);
    }
    if (values > words && !isNumberOrTime(top[i])) return true;
  }
  return !anyValue;
}

/// A line that has numbers and times where the rows have them is no title, though it has another
/// width. Above a header that takes two lines with times, since a title may be "Station,42" or
/// "Exported,10:00".
void keepDataAboveTop(Shape& shape) {
  const Fields& row = shape.records[std::min(shape.top + 1, shape.records.size() - 1)];
  const bool needsTime = looksLikeHeader(shape);
  const auto isData = [&](const Fields& fields) {
    bool telling = false;
    for (std::size_t i = 0; i < std::min(fields.size(), row.size()); ++i) {
      if (fields[i].empty() || row[i].empty()) continue;
      const bool isValue = isNumberOrTime(fields[i]);
      if (isValue != isNumberOrTime(row[i])) return false;
      telling |= isValue && (!needsTime || fields[i].find(':') != std::string::npos);
    }
    return telling && filledIn(fields) > 1;
  };
  const std::size_t first = std::ranges::find_if(shape.records, isData) - shape.records.begin();
  if (first >= shape.top || (needsTime && !isData(shape.records[first + 1]))) return;
  shape.width = shape.records[first].size();
  shape.top = first > 0 && shape.records[first - 1].size() == shape.width ? first - 1 : first;
}

/// Takes records up to one that is not blank. Empty at the end.
std::optional<Fields> takeRecord(Cutter& cutter, const csv_text::Dialect& dialect,
                                 std::uint64_t& line, std::size_t& bytes) {
  while (!cutter.atEnd()) {
    csv_text::PeekedRecord record = cutter.peekFirst(dialect);
    line = cutter.position().line;
    bytes += record.end;
    cutter.skip(record.end);
    if (!record.blank) return std::move(record.fields);
  }
  return std::nullopt;
}

}  // namespace

Sample sampleCsv(Cutter& cutter, std::optional<bool> hasHeader) {
  Shape shape = bestShape(cutter);
  std::uint64_t line = 0;
  std::size_t bytes = 0;
  if (shape.records.empty()) {
    // This throws the reason, unless the file is blank.
    takeRecord(cutter, shape.dialect, line, bytes);
    return {};
  }
  keepDataAboveTop(shape);
  Sample sample{.dialect = shape.dialect,
                .hasHeader = hasHeader ? *hasHeader : looksLikeHeader(shape)};
  const Fields& top = shape.records[shape.top];
  const std::size_t width = std::min(top.size(), shape.width);
  for (std::size_t i = 0; i < width; ++i) {
    sample.columns.push_back({sample.hasHeader ? top[i] : std::to_string(i + 1)});
  }

  for (std::size_t i = 0; i < shape.top + (sample.hasHeader ? 1 : 0); ++i) {
    takeRecord(cutter, shape.dialect, line, bytes);
    sample.linesAbove = cutter.position().line - 1;
  }
  while (bytes < Sample::bytesMax) {
    std::optional<Fields> fields = takeRecord(cutter, shape.dialect, line, bytes);
    if (!fields) return sample;
    const bool lacksOnlyBlank = fields->size() + 1 == width && top[width - 1].empty();
    if ((!hasWidth(*fields, width) && !lacksOnlyBlank) || (sample.hasHeader && *fields == top)) {
      sample.badLines.push_back(line);
      continue;
    }
    fields->resize(width);
    sample.rows.push_back(
        {line, {std::make_move_iterator(fields->begin()), std::make_move_iterator(fields->end())}});
  }
  sample.whole = false;
  return sample;
}

}  // namespace weir::guess
