#include "io/csv/layout.h"

#include <algorithm>
#include <utility>

#include "io/csv/header.h"
#include "io/text/survey.h"

namespace weir::csv_text {
namespace {

using Rows = std::vector<PeekedRecord>;

// The rows that start in the first 64 KiB, or on live input the first row alone. Neither depends on
// how reads or chunks fall.
Rows peekRows(Cutter& cutter, const Dialect& dialect) {
  Rows rows;
  for (std::size_t offset = 0; offset < surveyBytes && (rows.empty() || !cutter.live());) {
    std::optional<PeekedRecord> record = cutter.peek(offset, dialect);
    if (!record) break;
    offset = record->end;
    if (!record->blank) rows.push_back(std::move(*record));
  }
  return rows;
}

std::ptrdiff_t misquotedIn(const Rows& rows) {
  return std::ranges::count(rows, false, &PeekedRecord::quotedRightly);
}

// Some programs end the header with a separator, some every row, and some both.
void setWidths(Layout& layout, const Rows& rows) {
  layout.fieldsMin = layout.fieldsMax = layout.names.size();
  while (layout.fieldsMin > 1 && layout.names[layout.fieldsMin - 1].empty()) --layout.fieldsMin;
  for (const auto& columns : layout.columns) {
    layout.fieldsMin = std::max(layout.fieldsMin, std::ranges::max(columns) + 1);
  }
  if (!rows.empty() && rows.front().fields.back().empty()) {
    layout.fieldsMax = std::max(layout.fieldsMax, rows.front().fields.size());
  }
}

void surveyColumns(Layout& layout, const Members& members, const CsvReadOptions& options,
                   const Rows& rows) {
  const ValueParser values({.missing = options.missing, .time = options.time});
  layout.states.resize(members.values.size());
  std::string text;
  for (std::size_t i = 0; i < members.values.size(); ++i) {
    ColumnReading& reading = layout.states[i].reading;
    for (const PeekedRecord& row : rows) {
      if (!isOpen(reading, members.values[i].schema)) break;
      if (row.fields.size() < layout.fieldsMin || row.fields.size() > layout.fieldsMax) continue;
      const auto textOf = [&](std::size_t column) -> std::string_view {
        return row.fields[column];
      };
      joinColumns(layout.columns[i], false, values, textOf, text);
      values.survey(text, members.values[i].schema, reading);
    }
  }
}

}  // namespace

std::string Layout::nameOf(std::size_t member, const char* between) const {
  std::string name;
  for (const std::size_t column : columns[member])
    name += (name.empty() ? "" : between) + names[column];
  return name;
}

std::optional<char> detectEscape(Cutter& cutter, Dialect dialect) {
  if (misquotedIn(peekRows(cutter, dialect)) == 0) return std::nullopt;
  dialect.escape = '\\';
  const Rows rows = peekRows(cutter, dialect);
  return !rows.empty() && misquotedIn(rows) == 0 ? dialect.escape : std::nullopt;
}

std::optional<Layout> readLayout(Cutter& cutter, const Members& members,
                                 const CsvReadOptions& options,
                                 const std::optional<TextPosition>& saved) {
  std::optional<Layout> layout = readHeader(cutter, members, options);
  if (!layout) return std::nullopt;
  Dialect& dialect = layout->dialect;
  if (!dialect.escape && saved) dialect.escape = saved->escape;
  Rows rows = peekRows(cutter, dialect);
  // A pipe is not read on to see whether another dialect would close a quote.
  if (!dialect.escape && !saved && !cutter.live() && misquotedIn(rows) > 0) {
    dialect.escape = detectEscape(cutter, dialect);
    rows = peekRows(cutter, dialect);
  }
  setWidths(*layout, rows);
  surveyColumns(*layout, members, options, rows);
  const bool recalled = saved && saved->notation != Notation::Unknown;
  layout->notation = notationOf(
      options.decimalMark,
      recalled ? saved->notation : sharedNotation(layout->states, dialect.separator == ';'));
  for (ColumnState& state : layout->states) {
    Notation& own = state.reading.notation;
    if (!isKnown(own) || isKnown(layout->notation)) own = layout->notation;
  }
  return layout;
}

Layout fixedLayout(const Members& members, const CsvReadOptions& options) {
  Layout layout{.dialect = {options.separator.value_or(','), options.quote, options.escape},
                .columns = numberedColumns(members)};
  for (const auto& columns : layout.columns) {
    while (layout.names.size() <= std::ranges::max(columns))
      layout.names.push_back(std::to_string(layout.names.size() + 1));
  }
  setWidths(layout, {});
  layout.notation = notationOf(options.decimalMark, sharedNotation({}, options.separator == ';'));
  return layout;
}

}  // namespace weir::csv_text
