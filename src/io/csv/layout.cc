#include "io/csv/layout.h"

#include <algorithm>
#include <utility>

#include "io/csv/declared.h"
#include "io/csv/header.h"
#include "io/csv/top_rows.h"
#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "io/text/survey.h"

namespace weir::csv_text {
namespace {

// Some programs end the header with a separator, some every row, and some both.
void setWidths(Layout& layout) {
  layout.fieldsMin = layout.fieldsMax = layout.names.size();
  while (layout.fieldsMin > 1 && layout.names[layout.fieldsMin - 1].empty()) --layout.fieldsMin;
  for (const auto& columns : layout.columns) {
    layout.fieldsMin = std::max(layout.fieldsMin, std::ranges::max(columns) + 1);
  }
}

void surveyColumns(Layout& layout, const Members& members, const CsvReadOptions& options,
                   TopRows& rows) {
  const ValueParser values({.missing = options.missing, .time = options.time});
  layout.states.resize(members.values.size());
  std::string text;
  for (std::size_t i = 0; i < members.values.size(); ++i) {
    ColumnReading& reading = layout.states[i].reading;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (!isOpen(reading, members.values[i].schema)) break;
      if (rows.widthOf(row) < layout.fieldsMin || rows.widthOf(row) > layout.fieldsMax) continue;
      const auto textOf = [&](std::size_t column) { return rows.field(row, column); };
      joinColumns(layout.columns[i], false, values, textOf, text);
      values.survey(text, members.values[i].schema, reading);
    }
  }
}

void warnOfBorrowing(Layout& layout, const Members& members, TopRows& rows,
                     const std::string& file) {
  for (std::size_t i = 0; i < members.values.size() && isKnown(layout.notation); ++i) {
    const Schema& schema = members.values[i].scalar();
    if (detail::isTemporal(schema) || !isOpen(layout.states[i].reading, schema)) continue;
    const std::size_t column = layout.columns[i].front();
    const auto hasThousands = [&](std::size_t row) {
      return column < rows.widthOf(row) &&
             groupsThousands(rows.field(row, column), layout.notation);
    };
    std::size_t row = 0;
    while (row < rows.size() && !hasThousands(row)) ++row;
    if (row == rows.size()) continue;
    layout.warnings.push_back(
        file + ": " + excerpt(rows.field(row, column)) + " in the column " +
        excerpt(layout.names[column]) +
        " is taken for thousands, going by other columns: the option decimalMark settles it");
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
  if (!TopRows(cutter, dialect).anyMisquoted()) return std::nullopt;
  dialect.escape = '\\';
  const TopRows rows(cutter, dialect);
  return rows.size() > 0 && !rows.anyMisquoted() ? dialect.escape : std::nullopt;
}

std::optional<Layout> readLayout(Cutter& cutter, const Members& members,
                                 const CsvReadOptions& options,
                                 const std::optional<TextPosition>& saved) {
  if (options.declared) return readDeclaredLayout(cutter, members, options);
  std::optional<Layout> layout = readHeader(cutter, members, options);
  if (!layout) return std::nullopt;
  Dialect& dialect = layout->dialect;
  if (!dialect.escape && saved) dialect.escape = saved->escape;
  TopRows rows(cutter, dialect);
  // A pipe is not read on to see whether another dialect would close a quote.
  if (!dialect.escape && !saved && !cutter.live() && rows.anyMisquoted()) {
    dialect.escape = detectEscape(cutter, dialect);
    rows = TopRows(cutter, dialect);
  }
  setWidths(*layout);
  if (rows.size() > 0 && rows.field(0, rows.widthOf(0) - 1).empty())
    layout->fieldsMax = std::max(layout->fieldsMax, rows.widthOf(0));
  surveyColumns(*layout, members, options, rows);
  const bool recalled = saved && saved->notation != Notation::Unknown;
  layout->notation = notationOf(
      options.decimalMark,
      recalled ? saved->notation : sharedNotation(layout->states, dialect.separator == ';'));
  if (options.decimalMark == DecimalMark::Detect && !saved)
    warnOfBorrowing(*layout, members, rows, cutter.name());
  for (ColumnState& state : layout->states) {
    Notation& own = state.reading.notation;
    if (!isKnown(own) || isKnown(layout->notation)) own = layout->notation;
  }
  return layout;
}

Layout fixedLayout(const Members& members, const CsvReadOptions& options) {
  if (options.declared) return declaredLayout(members, options);
  Layout layout{.dialect = {options.separator.value_or(','), options.quote, options.escape},
                .columns = numberedColumns(members)};
  for (const auto& columns : layout.columns) {
    while (layout.names.size() <= std::ranges::max(columns))
      layout.names.push_back(std::to_string(layout.names.size() + 1));
  }
  setWidths(layout);
  layout.notation = notationOf(options.decimalMark, sharedNotation({}, options.separator == ';'));
  return layout;
}

}  // namespace weir::csv_text
