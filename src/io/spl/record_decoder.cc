#include "io/spl/record_decoder.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/spl/binary.h"
#include "io/spl/record_layout.h"
#include "io/text/ascii.h"
#include "io/text/text_buffer.h"
#include "io/text/utf8.h"

namespace weir::detail {
namespace {

using RecordKind = RecordDecoder::Record::Kind;

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t mebibyte = std::size_t{1} << 20;

std::string longerThan(std::size_t bytes) {
  return "longer than " + (bytes % mebibyte == 0 ? std::to_string(bytes / mebibyte) + " MiB"
                                                 : std::to_string(bytes) + " bytes");
}

bool endsLine(char c) { return c == '\n' || c == '\r'; }

std::size_t findLineEnd(std::string_view text) {
  const auto found = std::ranges::find_if(text, endsLine);
  return found == text.end() ? npos : found - text.begin();
}

/// With a counter of one byte, a vector instruction takes 16 at a step, where `std::count` takes 2.
std::uint64_t countLines(std::string_view text) {
  constexpr std::size_t stepBytes = 240;
  std::uint64_t total = 0;
  for (std::size_t start = 0; start < text.size(); start += stepBytes) {
    std::uint8_t count = 0;
    for (const char c : text.substr(start, stepBytes))
      count = static_cast<std::uint8_t>(count + (c == '\n' ? 1 : 0));
    total += count;
  }
  return total;
}

}  // namespace

RecordDecoder::RecordDecoder(const Schema& tuple, const SplReadOptions& options,
                             const void* defaults)
    : options_(options), layout_(recordLayout(tuple, options.records)) {
  const SplFormat format = options.records.format;
  if (options.records.hasPunctuations && format != SplFormat::Bin) {
    throw UsageError("only the format bin can read punctuation");
  }
  if (format == SplFormat::Csv) csv_.emplace(layout_, options, defaults);
  start({});
}

void RecordDecoder::start(std::string name) {
  name_ = std::move(name);
  settled_ = begin_ = end_ = tooShort_ = 0;
  ended_ = false;
  progress_ = {};
  trail_ = {};
  append({});
}

void RecordDecoder::append(std::string_view bytes) {
  if (progress_.lost) return;
  if (begin_ > 0) {
    settle();
    std::memmove(bytes_.data(), bytes_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    settled_ = begin_ = 0;
  }
  bytes_.resize(std::max(bytes_.size(), end_ + bytes.size() + paddingBytes));
  end_ += bytes.copy(bytes_.data() + end_, bytes.size());
  bytes_[end_] = '\n';
}

void RecordDecoder::settle() {
  const std::string_view passed(bytes_.data() + settled_, begin_ - settled_);
  trail_.add(passed);
  progress_.line += countLines(passed);
  progress_.offset += passed.size();
  settled_ = begin_;
}

RecordDecoder::Progress RecordDecoder::progress() {
  settle();
  progress_.hash = trail_.hash();
  return progress_;
}

void RecordDecoder::resumeAt(const Progress& progress) {
  settle();
  progress_ = progress;
}

bool RecordDecoder::returnTo(const Progress& place, const std::function<std::string_view()>& more) {
  for (std::uint64_t left = place.offset; left > 0;) {
    const std::string_view bytes = more();
    if (bytes.empty()) return false;
    const std::size_t passed = std::min<std::uint64_t>(left, bytes.size());
    append(bytes);
    begin_ += passed;
    left -= passed;
  }
  if (progress().hash != place.hash) return false;
  resumeAt(place);
  return true;
}

RecordDecoder::Record RecordDecoder::peek(void* tuple) {
  if (begin_ == end_) return {};
  switch (options_.records.format) {
    case SplFormat::Line:
      return peekLine(tuple);
    case SplFormat::Block:
      return peekBlock(tuple);
    case SplFormat::Bin:
      return peekBinary(tuple);
    default:
      return peekText(tuple);
  }
}

void RecordDecoder::pass(const Record& record) {
  begin_ += record.size;
  tooShort_ = 0;
  if (record.kind == RecordKind::Tuple || record.kind == RecordKind::Bad) ++progress_.records;
  if (record.kind == RecordKind::Bad) progress_.lost = options_.records.format == SplFormat::Bin;
}

std::string RecordDecoder::describe(const Record& record) {
  settle();
  if (options_.records.format == SplFormat::Bin) {
    return name_ + ": record " + std::to_string(progress_.records + 1) + ", at byte " +
           std::to_string(progress_.offset) + ": " + fault_;
  }
  const bool firstRow = csv_ && progress_.records == 0;
  return name_ + ':' + std::to_string(progress_.line) + ": " + fault_ + ", in the row " +
         excerpt(unread().substr(0, record.size)) +
         (firstRow ? ", which is the first: check hasHeaderLine and separator" : "");
}

RecordDecoder::Record RecordDecoder::tupleOf(std::string_view bytes, std::size_t size,
                                             void* tuple) const {
  const Schema::Field& field = layout_.fields.front();
  auto& value = *reinterpret_cast<std::string*>(static_cast<char*>(tuple) + field.offset);
  value = bytes;
  if (field.schema.unicode) mendUtf8(value);
  return {RecordKind::Tuple, size};
}

RecordDecoder::Record RecordDecoder::peekLine(void* tuple) {
  const std::string_view text = unread(), marker = options_.records.eolMarker;
  const std::size_t from = tooShort_ - std::min(tooShort_, marker.size());
  const std::size_t size =
      marker.size() == 1 ? text.find(marker[0], from) : text.find(marker, from);
  if (size != npos) return tupleOf(text.substr(0, size), size + marker.size(), tuple);
  return ended_ ? tupleOf(text, text.size(), tuple) : awaitText();
}

RecordDecoder::Record RecordDecoder::peekBlock(void* tuple) {
  const std::size_t size = options_.blockSize > 0 ? options_.blockSize : npos;
  const std::string_view block = unread().substr(0, size);
  return block.size() == size || ended_ ? tupleOf(block, block.size(), tuple) : Record();
}

RecordDecoder::Record RecordDecoder::peekBinary(void* tuple) {
  const std::string_view bytes = unread();
  if (!ended_ && bytes.size() <= tooShort_) return {};
  BinaryScanner scanner(bytes);
  Record record{RecordKind::Tuple};
  std::uint8_t tag = 0;
  bool good =
      (!options_.records.hasDelayField || scanner.read(schemaOf<double>(), &record.delay)) &&
      (!options_.records.hasPunctuations || scanner.read(schemaOf<std::uint8_t>(), &tag));
  switch (static_cast<RecordTag>(tag)) {
    case RecordTag::Tuple:
      good = good && scanner.read(layout_, tuple);
      break;
    case RecordTag::WindowMarker:
      record.kind = RecordKind::WindowMarker;
      break;
    case RecordTag::FinalMarker:
      record.kind = RecordKind::FinalMarker;
      break;
    default:
      good = false;
      scanner.fault = "it starts with " + std::to_string(tag) + ", which is no tuple and no marker";
  }
  record.size = bytes.size() - scanner.rest.size();
  if (good) return record;
  const std::size_t allowed = options_.recordBytesMax;
  if (scanner.fault.empty() && scanner.lacking > allowed - std::min(allowed, bytes.size())) {
    scanner.fault = "it would be " + longerThan(allowed);
  }
  if (scanner.fault.empty() && !ended_) {
    tooShort_ = bytes.size() + std::min<std::uint64_t>(scanner.lacking, UINT32_MAX) - 1;
    return {};
  }
  fault_ = scanner.fault.empty() ? "the data ends within it" : scanner.fault;
  return {RecordKind::Bad, bytes.size()};
}

/// Passes header lines, blank lines and comments. False if the input runs out.
bool RecordDecoder::skipToRecord() {
  for (;;) {
    const std::string_view text = unread();
    if (text.empty()) return false;
    if (text[0] == byteOrderMark[0] && progress_.offset + (begin_ - settled_) == 0) {
      if (!ended_ && text.size() < 3 && byteOrderMark.starts_with(text)) return false;
      if (text.starts_with(byteOrderMark)) {
        begin_ += byteOrderMark.size();
        continue;
      }
    }
    const bool header = progress_.headerLinesPassed < options_.headerLines;
    // Tabs that separate fields are no blanks.
    std::size_t first = 0;
    while (isBlank(text.data()[first]) && text[first] != options_.records.separator) ++first;
    const char lead = text.data()[first];
    if (!header && lead != '#' && !endsLine(lead)) return true;
    const std::size_t end = std::min(findLineEnd(text), text.size());
    const std::string_view lineEnd = text.substr(end, 2);
    // An LF that is yet to come must not pass for a header line of its own.
    if (!ended_ && (lineEnd.empty() || lineEnd == "\r")) return false;
    begin_ += end + (lineEnd == "\r\n" || lineEnd.empty() ? lineEnd.size() : 1);
    if (header) ++progress_.headerLinesPassed;
    comments_ += !header && lead == '#';
  }
}

bool RecordDecoder::readText(TextScanner& scanner, void* tuple, double& delay) const {
  if (options_.records.hasDelayField) {
    if (!scanner.read(schemaOf<double>(), &delay)) {
      scanner.fault.insert(0, "the delay field: ");
      return false;
    }
    consumeWhile(scanner.rest, [](char c) { return c == ' '; });
    // Writers put a comma here, whatever the separator.
    if (!consume(scanner.rest, ",") && !consume(scanner.rest, {&options_.records.separator, 1})) {
      return scanner.failExpecting("a comma after the delay field");
    }
  }
  return csv_ ? csv_->read(scanner, tuple) : scanner.read(layout_, tuple);
}

RecordDecoder::Record RecordDecoder::awaitText(char openQuote) {
  const std::string_view text = unread();
  if (text.size() > options_.recordBytesMax) {
    fault_ = "the record is " + longerThan(options_.recordBytesMax) +
             (openQuote != 0 ? ", with a quote that is not closed" : "");
    throw DataError(describe({.size = findLineEnd(text)}));
  }
  tooShort_ = text.size();
  openQuote_ = openQuote;
  return {};
}

/// Looks only at what has come since `awaitText`, or a long record would cost quadratic time.
bool RecordDecoder::mayHaveEnded() const {
  const std::string_view text = unread();
  if (openQuote_ == 0) {
    // A long record may have a brace in every piece.
    const bool endsAtBrace = !csv_ && tooShort_ < mebibyte;
    const std::string_view fresh = text.substr(tooShort_);
    return findLineEnd(fresh) != npos || (endsAtBrace && fresh.find('}') != npos);
  }
  for (std::size_t at = tooShort_; (at = text.find(openQuote_, at)) != npos; ++at) {
    const std::size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) return true;
  }
  return false;
}

RecordDecoder::Record RecordDecoder::peekText(void* tuple) {
  if (tooShort_ > 0) {
    if (!ended_ && unread().size() <= options_.recordBytesMax && !mayHaveEnded()) {
      return awaitText(openQuote_);
    }
    tooShort_ = 0;
  }
  if (!skipToRecord()) return awaitText();
  const std::string_view text = unread();
  TextScanner scanner(text);
  Record record{RecordKind::Tuple};
  if (!readText(scanner, tuple, record.delay) || (csv_ && scanner.rest.empty() && !ended_)) {
    return judgeFailure(scanner);
  }
  if (scanner.rest.starts_with('\n')) scanner.rest.remove_prefix(1);
  record.size = text.size() - scanner.rest.size();
  return record;
}

/// Until the line on which the scanner stopped is whole, more input may yet make the record right.
RecordDecoder::Record RecordDecoder::judgeFailure(TextScanner& scanner) {
  const std::string_view text = unread();
  if (!ended_ && findLineEnd(scanner.rest) == npos) return awaitText(scanner.openQuote);
  fault_ = std::move(scanner.fault);
  return {RecordKind::Bad, std::min(findLineEnd(text), text.size())};
}

}  // namespace weir::detail
