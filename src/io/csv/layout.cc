#include "io/csv/layout.h"

#include <algorithm>
#include <utility>

#include "io/csv/header.h"

namespace weir::csv_text {
namespace {

using Fields = std::vector<std::string>;

// The rows that start in the first 64 KiB, or on live input the first row alone. Neither depends on
// how reads or chunks fall.
std::vector<Fields> peekRows(Cutter& cutter, const Dialect& dialect) {
  constexpr std::size_t sampleBytes = std::size_t{64} << 10;
  std::vector<Fields> rows;
  for (std::size_t offset = 0; offset < sampleBytes && (rows.empty() || !cutter.live());) {
    std::optional<PeekedRecord> record = cutter.peek(offset, dialect);
    if (!record) break;
    if (!record->blank) rows.push_back(std::move(record->fields));
    offset = record->end;
  }
  return rows;
}

// Some programs end the header with a separator, some every row, and some both.
void setWidths(Layout& layout, const std::vector<Fields>& rows) {
  layout.fieldsMin = layout.fieldsMax = layout.names.size();
  while (layout.fieldsMin > 1 && layout.names[layout.fieldsMin - 1].empty()) --layout.fieldsMin;
  for (const auto& columns : layout.columns) {
    layout.fieldsMin = std::max(layout.fieldsMin, std::ranges::max(columns) + 1);
  }
  if (!rows.empty() && rows.front().back().empty()) {
    layout.fieldsMax = std::max(layout.fieldsMax, rows.front().size());
  }
}

bool isNumber(const Member& member) {
  const Schema::Kind kind = member.scalar().kind;
  return kind == Schema::Kind::Float || kind == Schema::Kind::Signed ||
         kind == Schema::Kind::Unsigned;
}

// Numbers that have one reading, such as 12,5, tell how to read those that have two.
Notation detectNotation(const Layout& layout, const Members& members,
                        const std::vector<Fields>& rows) {
  std::size_t points = 0, commas = 0;
  for (const Fields& row : rows) {
    if (row.size() < layout.fieldsMin || row.size() > layout.fieldsMax) continue;
    for (std::size_t i = 0; i < members.values.size(); ++i) {
      if (!isNumber(members.values[i])) continue;
      const std::optional<Notation> shown = notationShownBy(row[layout.columns[i].front()]);
      if (shown) ++(shown == Notation::Point ? points : commas);
    }
  }
  if ((points == 0) != (commas == 0)) return points > 0 ? Notation::Point : Notation::Comma;
  // Semicolons are what spreadsheets write where 1.234 is over a thousand.
  return layout.dialect.separator == ';' || commas > points ? Notation::Unknown
                                                            : Notation::LikelyPoint;
}

Notation notationOf(const Layout& layout, const Members& members, const CsvReadOptions& options,
                    const std::vector<Fields>& rows) {
  if (options.decimalMark == DecimalMark::Detect) return detectNotation(layout, members, rows);
  return options.decimalMark == DecimalMark::Point ? Notation::Point : Notation::Comma;
}

}  // namespace

std::optional<Layout> readLayout(Cutter& cutter, const Members& members,
                                 const CsvReadOptions& options) {
  std::optional<Layout> layout = readHeader(cutter, members, options);
  if (!layout) return std::nullopt;
  const std::vector<Fields> rows = peekRows(cutter, layout->dialect);
  setWidths(*layout, rows);
  layout->notation = notationOf(*layout, members, options, rows);
  return layout;
}

Layout fixedLayout(const Members& members, const CsvReadOptions& options) {
  Layout layout{.dialect = {options.separator.value_or(','), options.quote},
                .columns = numberedColumns(members)};
  for (const auto& columns : layout.columns) {
    while (layout.names.size() <= std::ranges::max(columns))
      layout.names.push_back(std::to_string(layout.names.size() + 1));
  }
  setWidths(layout, {});
  layout.notation = notationOf(layout, members, options, {});
  return layout;
}

}  // namespace weir::csv_text
