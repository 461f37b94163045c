#include "io/csv/cutter.h"

#include <algorithm>
#include <utility>

#include "io/csv/messages.h"
#include "io/csv/scanner.h"
#include "io/text/problem.h"

namespace weir::csv_text {

Cutter::Cutter(TextInput& input, std::size_t recordBytesMax, std::size_t chunkBytes)
    : input_(input), recordBytesMax_(recordBytesMax), chunkBytes_(chunkBytes) {}

bool Cutter::readMore() { return !input_.readInto(ahead_, chunkBytes_).empty(); }

bool Cutter::reaches(std::size_t offset) {
  while (offset >= ahead_.text().size()) {
    if (!readMore()) return false;
  }
  return true;
}

void Cutter::forward(const TextPosition& position) {
  input_.forward(ahead_);
  position_ = {position.line, position.afterCr, position.withinLine};
}

bool Cutter::atEnd() {
  if (reaches(0)) return false;
  input_.throwIfFailed(position_.line);
  return true;
}

std::optional<PeekedRecord> Cutter::peek(std::size_t offset, const Dialect& dialect) {
  if (!reaches(offset)) return std::nullopt;
  PeekedRecord record;
  std::string scratch;
  Place place = Place::FieldStart;
  for (std::size_t at = offset, field = offset; at - offset <= recordBytesMax_; ++at) {
    const bool last = !reaches(at);
    if (last && input_.failed()) break;
    const std::string_view text = ahead_.text();
    if (last || endsField(place, text[at], dialect)) {
      const std::string_view raw = text.substr(field, at - field);
      if (record.fields.size() <= fileColumnsMax) {
        record.fields.emplace_back(unquote(raw, dialect, scratch));
      }
      record.allQuoted = record.allQuoted && opensQuote(raw, dialect);
      record.quotedRightly = record.quotedRightly && isQuotedRightly(raw, dialect);
      field = at + 1;
      if (last || isLineEnd(text[at])) {
        record.end = last ? at : at + 1;
        record.blank = isBlankRecord(text.substr(offset, at - offset), dialect);
        return record;
      }
    }
    place = placeAfter(place, text[at], dialect);
  }
  return std::nullopt;
}

PeekedRecord Cutter::peekFirst(const Dialect& dialect) {
  if (std::optional<PeekedRecord> record = peek(0, dialect)) return std::move(*record);
  input_.throwIfFailed(position_.line);
  throw errorAt(name(), position_.line, tooLong(recordBytesMax_));
}

std::string_view Cutter::look(std::size_t size) {
  reaches(size - 1);
  return ahead_.text().substr(0, size);
}

void Cutter::skip(std::size_t size) {
  const std::string_view taken = ahead_.text().substr(0, size);
  position_ = {position_.line + countLineBreaks(taken, position_.afterCr), taken.ends_with('\r'),
               !taken.empty() && !isLineEnd(taken.back())};
  input_.take(taken);
  ahead_.removePrefix(size);
  if (ahead_.text().empty()) ahead_.clear();
}

void Cutter::skipLine() {
  const std::uint64_t line = position_.line;
  while (position_.line == line && !atEnd()) {
    skip(std::min(ahead_.text().find_first_of("\r\n"), ahead_.text().size() - 1) + 1);
  }
}

bool Cutter::cut(const Dialect& dialect, TextBuffer& into) {
  if (!live()) reaches(chunkBytes_ - 1);
  Cut cut{.afterCr = position_.afterCr};
  do {
    extendCut(ahead_.text(), dialect, cut);
  } while (cut.size == 0 && cut.scanned <= recordBytesMax_ && readMore());

  const bool lacksLineEnd = cut.size == 0;
  if (lacksLineEnd) {
    input_.throwIfFailed(position_.line);
    if (cut.scanned == 0) return false;
    input_.take(ahead_.text());
    // An escape would take the line end for text, but a blank is trimmed.
    if (cut.place == Place::Escaped) ahead_.append(" ");
    if (cut.place == Place::Escaped || !isSheltered(cut.place)) ahead_.append("\n");
    cut.size = ahead_.text().size();
    input_.stop();
  } else {
    input_.take(ahead_.text().substr(0, cut.size));
  }
  std::swap(ahead_, into);
  ahead_.clear();
  ahead_.append(into.text().substr(cut.size));
  into.truncate(cut.size);
  position_ = {position_.line + cut.lineBreaks, into.text().ends_with('\r'), lacksLineEnd};
  return true;
}

}  // namespace weir::csv_text
