#include "io/csv/top_rows.h"

#include <algorithm>

#include "io/csv/scanner.h"
#include "io/text/survey.h"

namespace weir::csv_text {

TopRows::TopRows(Cutter& cutter, const Dialect& dialect) : dialect_(dialect) {
  const std::size_t indexed = cutter.live() ? 0 : index(cutter.look(surveyBytes));
  for (std::size_t offset = indexed; offset < surveyBytes && !last_;) {
    last_ = cutter.peek(offset, dialect);
    if (!last_) break;
    offset = last_->end;
    if (last_->blank) last_.reset();
  }
  // Peeking may have moved the text.
  if (indexed > 0) text_ = cutter.look(indexed);
}

/// Returns the size of the whole records.
std::size_t TopRows::index(std::string_view text) {
  const std::size_t entries = 1 + text.size() + FieldIndex::slack;
  bounds_ = std::make_unique_for_overwrite<std::uint32_t[]>(2 * entries);
  // As if a record had ended just before the text.
  bounds_[0] = ~std::uint32_t{0};
  FieldIndex fields{&bounds_[1], &bounds_[entries]};
  indexFields(text, dialect_, fields);
  hasOddQuotes_ = fields.oddQuotes;
  std::uint32_t first = 0;
  for (const std::uint32_t last : std::span(fields.recordEnds, fields.records)) {
    const std::uint32_t begin = bounds_[first] + 1;
    if (!isBlankRecord(text.substr(begin, bounds_[last] - begin), dialect_))
      rows_.emplace_back(&bounds_[first], last - first + 1);
    first = last;
  }
  return bounds_[first] + 1;
}

std::size_t TopRows::widthOf(std::size_t row) const {
  return row == rows_.size() && last_ ? last_->fields.size() : rows_[row].size() - 1;
}

std::string_view TopRows::rawField(Bounds row, std::size_t column) const {
  const std::uint32_t begin = row[column] + 1;
  return text_.substr(begin, row[column + 1] - begin);
}

std::string_view TopRows::field(std::size_t row, std::size_t column) {
  if (row == rows_.size() && last_) return last_->fields[column];
  return unquote(rawField(rows_[row], column), dialect_, scratch_);
}

bool TopRows::anyMisquoted() const {
  const auto isMisquoted = [this](Bounds row) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      if (!isQuotedRightly(rawField(row, column), dialect_)) return true;
    }
    return false;
  };
  return (last_ && !last_->quotedRightly) ||
         (hasOddQuotes_ && std::ranges::any_of(rows_, isMisquoted));
}

}  // namespace weir::csv_text
