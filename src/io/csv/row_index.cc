#include "io/csv/row_index.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "io/csv/header.h"
#include "io/csv/messages.h"
#include "io/csv/scanner.h"
#include "io/text/ascii.h"
#include "io/text/utf8.h"

namespace weir::csv_text {
namespace {

constexpr std::size_t sliceBytes = std::size_t{16} << 10;
constexpr const char* notUtf8 =
    "is not UTF-8, as the text before it is: set the option encoding, to utf8 if its bytes are to "
    "pass as they are";

template <class T>
void growTo(std::vector<T>& vector, std::size_t size) {
  if (vector.size() < size) vector.resize(size);
}

std::string_view recordOf(const char* text, Row row, std::size_t fields) {
  const std::uint32_t begin = row.bounds[0] + 1;
  return {text + begin, row.bounds[fields] - begin};
}

std::string wrongWidth(std::size_t fields, const Layout& layout) {
  const std::size_t expected = fields < layout.fieldsMin ? layout.fieldsMin : layout.names.size();
  return "has " + std::to_string(fields) + (fields == 1 ? " field" : " fields") + " instead of " +
         std::to_string(expected) +
         (fields > expected ? ": a text that holds the separator needs quotes" : "");
}

/// Whether `line`, with its quotes taken for text, has the table's width and kinds of values.
bool isRowByItself(const Plan& plan, std::string_view line) {
  const Layout& layout = plan.layout;
  if (std::ranges::count(line, layout.dialect.separator) + 1 != std::ssize(layout.names))
    return false;
  std::vector<std::string_view> fields;
  for (const auto field : std::views::split(line, layout.dialect.separator))
    fields.push_back(trimBlanks({field.begin(), field.end()}));
  // Two texts are too little to tell a row from a line of an address.
  bool telling = fields.size() > 2;
  for (std::size_t i = 0; i < layout.columns.size() && !fields.empty(); ++i) {
    const std::string_view text = fields[layout.columns[i].front()];
    if (!hasReading(plan.members.values[i].schema) || plan.values.isMissing(text)) continue;
    if (plan.options.time.format.empty() ? !isNumberOrTime(text)
                                         : std::ranges::none_of(text, isDigit))
      return false;
    telling = true;
  }
  return telling;
}

/// As where two stray quotes, such as one of inches, would swallow the rows between them.
bool readsAsRows(const Plan& plan, std::string_view record) {
  if (plan.options.trustQuotes || plan.layout.quotesAll || std::ranges::none_of(record, isLineEnd))
    return false;
  while (!record.empty()) {
    if (!isRowByItself(plan, consumeWhile(record, std::not_fn(isLineEnd)))) return false;
    consumeWhile(record, isLineEnd);
  }
  return true;
}

}  // namespace

void RowIndex::reset(std::string_view text, Position start, bool checksUtf8) {
  checksUtf8_ = checksUtf8;
  rest_ = text;
  position_ = start;
  rowCount_ = 0;
  flaws_.clear();
}

bool RowIndex::advance(const Plan& plan) {
  reset(rest_, position_, checksUtf8_);
  if (rest_.empty()) return false;
  slice_ = rest_.data();
  for (std::size_t size = sliceBytes;; size *= 2) {
    const std::string_view slice = rest_.substr(0, size);
    growTo(bounds_, 1 + slice.size() + FieldIndex::slack);
    growTo(recordEnds_, slice.size() + FieldIndex::slack);
    // As if a record had ended just before the slice.
    bounds_[0] = ~std::uint32_t{0};
    FieldIndex index{&bounds_[1], recordEnds_.data()};
    indexFields(slice, plan.layout.dialect, index);
    if (index.records > 0) {
      collectRows(plan, {index.recordEnds, index.records}, index.oddQuotes);
      return true;
    }
    if (slice.size() == rest_.size()) {
      refuseUnfinished(plan);
      return true;
    }
  }
}

void RowIndex::collectRows(const Plan& plan, std::span<const std::uint32_t> recordEnds,
                           bool oddQuotes) {
  growTo(rows_, recordEnds.size());
  const std::string_view whole(slice_, bounds_[recordEnds.back()]);
  const bool suspect = oddQuotes || (checksUtf8_ && utf8PrefixSize(whole) < whole.size());
  const std::size_t usualFields = suspect ? 0 : plan.layout.names.size();
  const std::size_t bytesMax = plan.options.recordBytesMax;
  const char separator = plan.layout.dialect.separator;
  const bool hasComments = plan.options.declared && plan.options.declared->comments;
  const char special = !plan.options.declared ? separator : hasComments ? '#' : ' ';
  const char* const text = slice_;
  const std::uint32_t* const bounds = bounds_.data();
  Row* next = rows_.data();
  std::uint64_t line = position_.line;
  std::uint32_t first = 0;
  for (const std::uint32_t end : recordEnds) {
    const Row row{bounds + first, line};
    const std::size_t fields = end - first;
    first = end;
    const std::string_view record = recordOf(text, row, fields);
    if (record.empty()) {
      const char* at = record.data();
      if (!breaksLine(*at, at == text ? position_.afterCr : at[-1] == '\r')) continue;
      if (!plan.layout.hasEmptyRows || (at == text && position_.withinLine)) {
        ++line;
        continue;
      }
    }
    ++line;
    const char start = text[row.bounds[0] + 1];
    const bool mayBeNoRow = start == special || isBlank(start);
    if (fields != usualFields || mayBeNoRow || record.size() > bytesMax) [[unlikely]] {
      if (oddQuotes) line += countLineBreaks(record, false);
      rowCount_ = next - rows_.data();
      if (!inspect(plan, row, fields, oddQuotes)) continue;
    }
    *next++ = row;
  }
  rowCount_ = next - rows_.data();
  position_ = {line, text[bounds[first]] == '\r'};
  rest_.remove_prefix(bounds[first] + 1);
}

// True if the record is a row after all.
bool RowIndex::inspect(const Plan& plan, Row row, std::size_t fields, bool oddQuotes) {
  const std::string_view record = recordOf(slice_, row, fields);
  if (record.size() > plan.options.recordBytesMax) {
    flaws_.push_back({rowCount_, row.line, {}, tooLong(plan.options.recordBytesMax), true});
    return false;
  }
  if (plan.options.declared) return inspectDeclared(plan, row, fields, oddQuotes);
  if (isBlankRecord(record, plan.layout.dialect)) return false;
  std::string reason =
      record == "```" ? "is a Markdown code fence" : flawOf(plan, row, fields, oddQuotes);
  if (checksUtf8_ && utf8PrefixSize(record) < record.size()) reason = notUtf8;
  if (reason.empty() && oddQuotes && readsAsRows(plan, record)) {
    flaws_.push_back(
        {rowCount_, row.line, record,
         "is ambiguous, as its quotes hold lines that read as rows: set the option quote "
         "to \"\" (in C++, std::nullopt) if they are rows, or else trustQuotes",
         true});
    return false;
  }
  if (reason.empty()) return true;
  flaws_.push_back({rowCount_, row.line, record, std::move(reason)});
  return false;
}

bool RowIndex::inspectDeclared(const Plan& plan, Row row, std::size_t fields, bool oddQuotes) {
  const std::string_view record = recordOf(slice_, row, fields), visible = trimBlanks(record);
  if (plan.options.declared->comments && visible.starts_with('#')) {
    if (std::ranges::any_of(record, isLineEnd))
      flaws_.push_back(
          {rowCount_, row.line, record, "is a comment that leaves a quote open", true});
    return false;
  }
  if (visible.empty() && fields == 1 && !plan.layout.hasEmptyRows) return false;
  Flaw flaw{rowCount_, row.line, record, flawOf(plan, row, fields, oddQuotes)};
  if (checksUtf8_ && utf8PrefixSize(record) < record.size()) flaw.reason = notUtf8;
  if (flaw.reason.empty()) return true;
  if (fields < plan.layout.fieldsMin && flaw.reason == wrongWidth(fields, plan.layout)) {
    flaw.shortRow = row;
    flaw.fields = fields;
    if (fields == 1) flaw.reason += ": if another character parts them, set separator";
  }
  flaws_.push_back(std::move(flaw));
  return false;
}

// Quotes are checked in unused columns too: one that lost its partner swallows the rows after it.
std::string RowIndex::flawOf(const Plan& plan, Row row, std::size_t fields, bool oddQuotes) const {
  const Layout& layout = plan.layout;
  for (std::size_t i = 0; oddQuotes && i < fields; ++i) {
    if (!isQuotedRightly(row.field(slice_, i), layout.dialect)) {
      return "has text after the closing quote of field " + std::to_string(i + 1) +
             ": a quote within quotes must be doubled, unless the option escape is a backslash, or "
             "quote is \"\" (in C++, std::nullopt)";
    }
  }
  bool fits = fields >= layout.fieldsMin && fields <= layout.fieldsMax;
  std::string scratch;
  for (std::size_t i = layout.names.size(); fits && i < fields; ++i) {
    fits = unquote(row.field(slice_, i), layout.dialect, scratch).empty();
  }
  return fits ? std::string() : wrongWidth(fields, layout);
}

void RowIndex::refuseUnfinished(const Plan& plan) {
  std::string_view record = std::exchange(rest_, {});
  if (record.size() > plan.options.recordBytesMax) {
    flaws_.push_back({0, position_.line, {}, tooLong(plan.options.recordBytesMax), true});
    return;
  }
  while (isLineEnd(record.back())) record.remove_suffix(1);
  flaws_.push_back({0, position_.line, record, "has a quote that is never closed",
                    std::ranges::any_of(record, isLineEnd)});
}

std::string_view RowIndex::record(Row row) const {
  std::size_t fields = 1;
  while (!isLineEnd(slice_[row.bounds[fields]])) ++fields;
  return recordOf(slice_, row, fields);
}

}  // namespace weir::csv_text
