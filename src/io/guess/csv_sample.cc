#include "io/guess/csv_sample.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "io/csv/header.h"
#include "io/csv/layout.h"
#include "io/csv/scanner.h"
#include "io/guess/shapes.h"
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

enum class Kind { Missing, Word, Number, Time };
using Kinds = std::vector<Kind>;

Kinds kindsOf(const Fields& fields) {
  static const ValueParser parser({});
  Kinds kinds;
  for (const std::string& text : fields) {
    DateOrder order{};
    ClockReading reading;
    const Outcome problem = parseCalendarText(text, order, {}, reading);
    const bool isTime = (!problem || problem->ambiguous) && !std::ranges::all_of(text, isDigit);
    kinds.push_back(parser.isMissing(text) ? Kind::Missing
                    : isTime               ? Kind::Time
                    : isNumberOrTime(text) ? Kind::Number
                                           : Kind::Word);
  }
  return kinds;
}

bool isValue(Kind kind) { return kind == Kind::Number || kind == Kind::Time; }

/// The commonest kind in each column, below the top. A value wins a tie with a word.
Kinds kindsOfRows(const Shape& shape) {
  std::vector<std::map<Kind, std::size_t>> counts(shape.width, {{Kind::Missing, 0}});
  for (std::size_t row = shape.top + 1; row < shape.records.size(); ++row) {
    const Kinds kinds = kindsOf(shape.records[row]);
    for (std::size_t i = 0; i < std::min(kinds.size(), shape.width); ++i)
      counts[i][kinds[i]] += kinds[i] == Kind::Missing ? 0 : 1;
  }
  Kinds usual;
  for (const auto& column : counts) {
    const auto merit = [](const auto& entry) { return std::pair(entry.second, entry.first); };
    usual.push_back(std::ranges::max_element(column, {}, merit)->first);
  }
  return usual;
}

/// In how many columns a line has the kind `own` where the rows have `usual`.
std::size_t countPairs(const Kinds& line, Kind own, const Kinds& rows, Kind usual) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(line.size(), rows.size()); ++i)
    count += line[i] == own && rows[i] == usual ? 1 : 0;
  return count;
}

std::size_t wordsAboveValues(const Kinds& line, const Kinds& rows) {
  return countPairs(line, Kind::Word, rows, Kind::Number) +
         countPairs(line, Kind::Word, rows, Kind::Time);
}

/// It has a time where the rows have one or, if they have none, half of their numbers.
bool readsAsRow(const Kinds& line, const Kinds& rows) {
  if (std::ranges::count(rows, Kind::Time) > 0)
    return countPairs(line, Kind::Time, rows, Kind::Time) > 0;
  const std::size_t numbers = countPairs(line, Kind::Number, rows, Kind::Number);
  return numbers > 0 && std::cmp_greater_equal(2 * numbers, std::ranges::count(rows, Kind::Number));
}

/// A header has a word above a column of numbers or times, and no time above times. Above text
/// alone one is assumed, unless it starts with a digit as the next line does.
bool looksLikeHeader(const Shape& shape) {
  const Kinds top = kindsOf(shape.records[shape.top]), rows = kindsOfRows(shape);
  if (countPairs(top, Kind::Time, rows, Kind::Time) > 0) return false;
  if (wordsAboveValues(top, rows) > 0) return true;
  const auto startsWithDigit = [&](std::size_t record) {
    return record < shape.records.size() && isDigit(shape.records[record].front()[0]);
  };
  return std::ranges::none_of(top, isValue) &&
         !(startsWithDigit(shape.top) && startsWithDigit(shape.top + 1));
}

/// Lines that describe a file may be as wide as its table. Unlike a row of units they have values,
/// and the header follows them.
void passOverMetadata(Shape& shape) {
  const Kinds rows = kindsOfRows(shape);
  const auto values = static_cast<std::size_t>(std::ranges::count_if(rows, isValue));
  bool followsValues = false;
  for (std::size_t i = shape.top; i < shape.records.size() && values > 0; ++i) {
    const Kinds line = kindsOf(shape.records[i]);
    if (readsAsRow(line, rows)) return;
    const bool hasValue = std::ranges::any_of(line, isValue);
    if (followsValues && !hasValue && wordsAboveValues(line, rows) == values &&
        hasWidth(shape.records[i], shape.width)) {
      shape.top = i;
      return;
    }
    followsValues = hasValue;
  }
}

/// A line that has numbers and times where the rows have them is no title, though it has another
/// width. Above a header that takes two lines with times, since a title may be "Station,42" or
/// "Exported,10:00", or else an earlier header that this one goes on from.
void keepDataAboveTop(Shape& shape) {
  const Fields& top = shape.records[shape.top];
  const Kinds row = kindsOf(shape.records[std::min(shape.top + 1, shape.records.size() - 1)]);
  const bool hasHeader = looksLikeHeader(shape);
  const auto isData = [&](std::size_t record, bool needsTime) {
    const Kinds line = kindsOf(shape.records[record]);
    bool telling = false;
    for (std::size_t i = 0; i < std::min(line.size(), row.size()); ++i) {
      if (line[i] == Kind::Missing || row[i] == Kind::Missing) continue;
      if (isValue(line[i]) != isValue(row[i])) return false;
      telling |= needsTime ? line[i] == Kind::Time : isValue(line[i]);
    }
    return telling && filledIn(shape.records[record]) > 1;
  };
  const auto isEarlierHeader = [&](const Fields& fields) {
    return fields.size() > 1 && top.size() > 1 && fields[0] == top[0] && fields[1] == top[1];
  };
  for (std::size_t i = 0; i < shape.top; ++i) {
    const bool startsRows = !hasHeader || (i > 0 && isEarlierHeader(shape.records[i - 1]))
                                ? isData(i, false)
                                : isData(i, true) && isData(i + 1, true);
    if (!startsRows) continue;
    shape.width = shape.records[i].size();
    shape.top = i > 0 && shape.records[i - 1].size() == shape.width ? i - 1 : i;
    return;
  }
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

void addRecord(Sample& sample, std::uint64_t line, Fields fields, const Fields& top) {
  const std::size_t width = sample.columns.size();
  const bool lacksOnlyBlank = fields.size() + 1 == width && top[width - 1].empty();
  if ((!hasWidth(fields, width) && !lacksOnlyBlank) || (sample.hasHeader && fields == top))
    return sample.badLines.push_back(line);
  fields.resize(width);
  sample.rows.push_back(
      {line, {std::make_move_iterator(fields.begin()), std::make_move_iterator(fields.end())}});
}

/// Adds those of the records in `text` that have a value of a new shape. They have no line.
void addNewShapes(Sample& sample, std::string_view text, ValueShapes& shapes, const Fields& top) {
  constexpr std::size_t sliceBytes = std::size_t{32} << 10;
  std::vector<std::uint32_t> bounds, ends;
  std::string scratch;
  for (std::size_t size = sliceBytes;;) {
    const std::string_view slice = text.substr(0, size);
    bounds.resize(1 + size + csv_text::FieldIndex::slack, ~std::uint32_t{0});
    ends.resize(bounds.size());
    csv_text::FieldIndex index{&bounds[1], ends.data()};
    indexFields(slice, sample.dialect, index);
    const auto fieldAt = [&](std::uint32_t i) {
      const std::uint32_t begin = bounds[i] + 1;
      return std::string_view(slice.data() + begin, bounds[i + 1] - begin);
    };
    std::uint32_t first = 0;
    for (const std::uint32_t end : std::span(ends.data(), index.records)) {
      bool isNew = false;
      if (end - first + 1 >= sample.columns.size() && end - first <= sample.columns.size() + 1) {
        for (std::uint32_t i = first; i < end; ++i) isNew |= shapes.isNew(i - first, fieldAt(i));
      }
      Fields fields;
      for (std::uint32_t i = first; isNew && i < end; ++i)
        fields.emplace_back(unquote(fieldAt(i), sample.dialect, scratch));
      if (isNew) addRecord(sample, 0, std::move(fields), top);
      first = end;
    }
    if (slice.size() == text.size()) return;
    index.records == 0 ? void(size *= 2) : text.remove_prefix(bounds[first] + 1);
  }
}

}  // namespace

Sample sampleCsv(Cutter& cutter, const SampleOptions& options) {
  const std::optional<bool> hasHeader = options.header;
  Shape shape = options.separator ? shapeWith(cutter, *options.separator) : bestShape(cutter);
  std::uint64_t line = 0;
  std::size_t bytes = 0;
  if (shape.records.empty()) {
    // This throws the reason, unless the file is blank.
    takeRecord(cutter, shape.dialect, line, bytes);
    return {};
  }
  keepDataAboveTop(shape);
  passOverMetadata(shape);
  Sample sample{.dialect = shape.dialect,
                .hasHeader = hasHeader ? *hasHeader : looksLikeHeader(shape)};
  const Fields& top = shape.records[shape.top];
  const std::size_t width = std::min(top.size(), shape.width);
  for (std::size_t i = 0; i < width; ++i) {
    sample.columns.push_back({sample.hasHeader ? top[i] : std::to_string(i + 1)});
  }

  for (std::size_t i = 0; i < shape.top; ++i) {
    for (const std::string& field : shape.records[i]) sample.titles += field + ' ';
  }

  for (std::size_t i = 0; i < shape.top + (sample.hasHeader ? 1 : 0); ++i) {
    takeRecord(cutter, shape.dialect, line, bytes);
    sample.linesAbove = cutter.position().line - 1;
    sample.titleLines = line - 1;
  }
  if (options.forTable) {
    ValueShapes shapes;
    for (std::size_t i = 0; i < ValueShapes::firstRows; ++i) {
      std::optional<Fields> fields = takeRecord(cutter, shape.dialect, line, bytes);
      if (fields) addRecord(sample, line, std::move(*fields), top);
    }
    for (TextBuffer piece; cutter.cut(shape.dialect, piece);)
      addNewShapes(sample, piece.text(), shapes, top);
    return sample;
  }
  while (bytes < Sample::bytesMax) {
    std::optional<Fields> fields = takeRecord(cutter, shape.dialect, line, bytes);
    if (!fields) return sample;
    addRecord(sample, line, std::move(*fields), top);
  }
  sample.whole = false;
  return sample;
}

}  // namespace weir::guess
