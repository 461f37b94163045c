#include "io/records/record_cutter.h"

#include <algorithm>

#include "io/records/record_parser.h"
#include "io/text/ascii.h"
#include "io/text/problem.h"

namespace weir::detail {
namespace {

std::uint64_t lineEndsIn(std::string_view text) {
  std::uint64_t count = 0;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1))
    ++count;
  return count;
}

bool isBlankLine(std::string_view line) {
  // Files that were joined with cat each bring their byte order mark.
  consume(line, "\xEF\xBB\xBF");
  return std::ranges::all_of(line, [](char c) { return isBlank(c) || c == '\r'; });
}

}  // namespace

std::string recordTooLong(std::size_t recordBytesMax, bool isLine) {
  return (isLine ? "the line" : "the row, or the text between two rows,") +
         (" is longer than " + std::to_string(recordBytesMax)) +
         " bytes: raise the option recordBytesMax if it is one record";
}

bool RecordCursor::advance() {
  if (splitter_) {
    const std::string_view before = rest_, row = splitter_->next(rest_, true);
    if (row.empty()) return false;
    line_ += lineEndsIn(record_) + lineEndsIn(before.substr(0, row.data() - before.data()));
    record_ = row;
    return true;
  }
  for (line_ += record_.empty() ? 0 : 1; !rest_.empty(); ++line_) {
    const std::size_t size = std::min(rest_.find('\n'), rest_.size());
    record_ = rest_.substr(0, size);
    rest_.remove_prefix(std::min(size + 1, rest_.size()));
    if (record_.ends_with('\r')) record_.remove_suffix(1);
    if (!isBlankLine(record_)) return true;
  }
  record_ = rest_;
  return false;
}

RecordCutter::RecordCutter(TextInput& input, std::size_t recordBytesMax,
                           std::optional<std::string> jsonRows)
    : input_(input), recordBytesMax_(recordBytesMax), jsonRows_(std::move(jsonRows)) {}

void RecordCutter::findLayout(const std::optional<TextPosition>& saved) {
  if (!jsonRows_) return;
  std::optional<bool> splits;
  if (!jsonRows_->empty()) splits = true;
  if (saved && !saved->beforeFirstRecord) splits = saved->nesting.has_value();
  while (!splits) {
    const std::size_t size = ahead_.text().size();
    const std::size_t limit = recordBytesMax_ + recordPaddingBytes;
    splits =
        JsonSplitter::isNeeded(ahead_.text().substr(0, limit), !input_.ended() && size < limit);
    if (!splits) input_.readInto(ahead_, std::max(chunkBytes_, 2 * size));
  }
  if (*splits) splitter_.emplace(*jsonRows_, "");
}

RecordCursor RecordCutter::peek(std::size_t size) {
  std::optional<JsonSplitter> splitter = splitter_;
  std::size_t whole = fill(size, splitter);
  if (input_.endedWell()) whole = ahead_.text().size();
  ahead_.room(recordPaddingBytes);
  return {ahead_.text().substr(0, whole), line_, splitter_};
}

void RecordCutter::forward(const TextPosition& position) {
  input_.forward(ahead_);
  line_ = position.line;
  anyRow_ = !position.beforeFirstRecord;
  if (splitter_) splitter_.emplace(jsonRows_.value_or(""), position.nesting.value_or(""));
}

bool RecordCutter::cut(TextBuffer& piece) {
  std::size_t size = fill(chunkBytes_, splitter_);
  anyRow_ |= size > 0;
  if (size == 0) {
    input_.throwIfFailed(line_);
    size = splitter_ ? takeLastOfJson() : ahead_.text().size();
    input_.stop();
  }
  std::swap(ahead_, piece);
  ahead_.clear();
  ahead_.append(piece.text().substr(size));
  piece.truncate(size);
  input_.take(piece.text());
  line_ += lineEndsIn(piece.text());
  return size > 0;
}

std::size_t RecordCutter::fill(std::size_t wanted, std::optional<JsonSplitter>& splitter) {
  for (std::size_t whole = 0, searched = 0;;) {
    const std::string_view text = ahead_.text();
    const bool enough = text.size() >= wanted || input_.live() || input_.ended();
    if (enough && splitter) {
      std::string_view rest = text.substr(whole);
      while (!splitter->next(rest, true).empty()) whole = text.size() - rest.size();
    } else if (enough &&
               text.find('\n', std::exchange(searched, text.size())) != std::string_view::npos) {
      // The search from the front is the faster way through the middle of a long line.
      whole = text.rfind('\n') + 1;
    }
    // The last byte may be the CR of a line end.
    if (whole > 0 || input_.ended() || (enough && text.size() > recordBytesMax_ + 1)) return whole;
    input_.readInto(ahead_, splitter ? std::max(chunkBytes_, 2 * text.size()) : chunkBytes_);
  }
}

/// What follows the last row must close all that is open.
std::size_t RecordCutter::takeLastOfJson() {
  const std::string_view text = ahead_.text();
  std::string_view rest = text;
  if (splitter_) splitter_->next(rest, false);
  const auto refuse = [&](const std::string& what) {
    throw errorAt(input_.name(), line_ + lineEndsIn(text.substr(0, text.size() - rest.size())),
                  what);
  };
  if (!input_.ended()) refuse(recordTooLong(recordBytesMax_, false));
  if (!rest.empty() || (splitter_ && !splitter_->nesting().empty()))
    refuse("the JSON ends in the middle: it has been cut off, or has other text after its rows");
  const std::string path = jsonRows_.value_or("");
  const std::string lastKey = '"' + path.substr(path.rfind('.') + 1) + '"';
  if (!anyRow_ && !path.empty() && !text.empty() && text.find(lastKey) == std::string_view::npos)
    throw DataError(input_.name() + " has no key " + excerpt(path) +
                    ", which the option rows names");
  return text.size();
}

}  // namespace weir::detail
