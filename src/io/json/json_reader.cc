#include "weir/io/detail/json.h"

#include <algorithm>
#include <utility>

#include "io/json/layout.h"
#include "io/json/line_cutter.h"
#include "io/json/record_parser.h"
#include "io/text/ascii.h"
#include "io/text/pool.h"
#include "io/text/problem.h"

namespace weir {
namespace detail {
namespace {

/// What the chunks of one file share.
struct JsonFile {
  std::string name;
  Schema schema;
  JsonReadOptions options;
  Pool<TextBuffer> buffers{[] { return std::make_unique<TextBuffer>(); },
                           [](const TextBuffer& buffer) { return buffer.worthKeeping(); }};
  Pool<JsonRecordParser> parsers{[this] { return jsonRecordParser(schema, options); }};
};

/// Without its line end.
std::string_view firstLineOf(std::string_view text) {
  std::string_view line = text.substr(0, text.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

/// `line` without what may stand around a record.
std::string_view recordIn(std::string_view line) {
  // Files that were joined with cat each bring their byte order mark.
  consume(line, "\xEF\xBB\xBF");
  const auto isSpace = [](char c) { return isBlank(c) || c == '\r'; };
  consumeWhile(line, isSpace);
  while (!line.empty() && isSpace(line.back())) line.remove_suffix(1);
  return line;
}

std::string describe(const JsonFault& fault, std::string_view line) {
  if (fault.path.empty()) return "the row " + excerpt(line) + " " + fault.problem.reason;
  const std::string text = fault.text ? ": " + excerpt(*fault.text) : "";
  return "key " + excerpt(fault.path) + text + " " + fault.problem.reason;
}

TextPosition positionOf(const TextTrail& trail, LinePosition position) {
  TextPosition end = trail.end(TextFormat::JsonLines, position.line);
  end.beforeFirstRecord = position.beforeFirstRecord;
  return end;
}

class JsonChunk final : public Chunk {
 public:
  JsonChunk(JsonFile& file, Pool<TextBuffer>::Loan buffer, LinePosition start, TextTrail trail)
      : file_(file),
        buffer_(std::move(buffer)),
        trail_(std::move(trail)),
        start_(start),
        position_(start) {
    buffer_->room(jsonPaddingBytes);
    rest_ = buffer_->text();
  }

  std::size_t read(void* tuples, std::size_t capacity) override {
    if (rest_.empty()) return 0;
    if (!parser_) parser_ = file_.parsers.take();
    std::size_t count = 0;
    try {
      while (count < capacity && !rest_.empty()) {
        const Line line =
            readLine(static_cast<char*>(tuples) + count * file_.schema.size, count == 0);
        if (line == Line::Left) break;
        if (line == Line::Stored) ++count;
      }
    } catch (const DataError&) {
      // The line is still ahead, so the next call meets the same error.
      if (count == 0) throw;
    }
    if (rest_.empty()) parser_.reset();
    return count;
  }

  // The position is before the record's line end, which a file's last record may lack.
  std::string positionAfter(std::size_t records) const override {
    const std::string_view text = buffer_->text();
    LinePosition position = start_;
    std::size_t end = 0;
    for (std::size_t begin = 0; records > 0; ++position.line) {
      const std::string_view line = firstLineOf(text.substr(begin));
      if (!recordIn(line).empty() && --records == 0) {
        end = begin + line.size();
        position.beforeFirstRecord = false;
        break;
      }
      begin = text.find('\n', begin) + 1;
      if (begin == 0)
        throw UsageError("positionAfter was asked about more records than the chunk has");
    }
    TextTrail trail = trail_;
    trail.add(text.substr(0, end));
    return positionOf(trail, position).save();
  }

 private:
  enum class Line { Stored, Passed, Left };

  /// Moves past the line unless it throws, or is bad and may not be skipped yet.
  Line readLine(void* tuple, bool maySkip) {
    const std::string_view line = firstLineOf(rest_);
    const std::string_view record = recordIn(line);
    checkShape(line, record);
    Line outcome = Line::Passed;
    if (!record.empty()) {
      const std::optional<JsonFault> fault = parser_->parse(record, position_.line, tuple);
      if (fault && !maySkip) return Line::Left;
      if (fault) {
        skip(line, *fault);
      } else {
        outcome = Line::Stored;
      }
    }
    position_ = {position_.line + 1, position_.beforeFirstRecord && record.empty()};
    rest_.remove_prefix(line.size());
    consume(rest_, "\r");
    consume(rest_, "\n");
    return outcome;
  }

  void checkShape(std::string_view line, std::string_view record) const {
    const std::size_t bytesMax = file_.options.recordBytesMax;
    const bool whole = line.size() <= bytesMax;
    if (position_.beforeFirstRecord) {
      const std::string_view cause = wrongLayout(record.substr(0, bytesMax), whole);
      if (!cause.empty()) throw errorAt(file_.name, position_.line, std::string(cause));
    }
    if (whole) return;
    throw errorAt(file_.name, position_.line,
                  "the line is longer than " + std::to_string(bytesMax) +
                      " bytes: raise the option recordBytesMax if it is one record");
  }

  void skip(std::string_view line, const JsonFault& fault) {
    if (fault.problem.ambiguous || file_.options.badRows == BadRows::Fail) {
      throw errorAt(file_.name, position_.line, describe(fault, line));
    }
    badRows.push_back({file_.name, position_.line, fault.path, fault.text.value_or(""),
                       fault.problem.reason, std::string(line)});
  }

  JsonFile& file_;
  Pool<TextBuffer>::Loan buffer_;
  /// Held only while the chunk is being read, so that waiting chunks need none.
  Pool<JsonRecordParser>::Loan parser_{nullptr, {}};
  std::string_view rest_;
  TextTrail trail_;
  LinePosition start_, position_;
};

class JsonLinesReader final : public ChunkReader {
 public:
  JsonLinesReader(std::unique_ptr<ByteSource> source, const Schema& schema,
                  const JsonReadOptions& options)
      : file_{source->name(), schema, options},
        input_(std::move(source), options.encoding),
        cutter_(input_, options.recordBytesMax) {}

  std::unique_ptr<Chunk> next() override {
    if (finished_) return nullptr;
    const LinePosition start = cutter_.position();
    TextTrail trail = input_.trail();
    Pool<TextBuffer>::Loan buffer = file_.buffers.take();
    if (!cutter_.cut(*buffer)) return nullptr;
    trail.findings = input_.findings();
    return std::make_unique<JsonChunk>(file_, std::move(buffer), start, std::move(trail));
  }

  bool resume(const std::string& position) override {
    const std::optional<TextPosition> saved = input_.expect(position, TextFormat::JsonLines);
    if (input_.unchangedAndFinished()) {
      finished_ = position;
    } else if (saved) {
      cutter_.forward(*saved);
    }
    return true;
  }

  std::string position() const override {
    if (finished_) return *finished_;
    TextPosition end = positionOf(input_.trail(), cutter_.position());
    end.finished = cutter_.spent();
    return end.save();
  }

  std::string version() override { return input_.version(); }

 private:
  JsonFile file_;
  TextInput input_;
  LineCutter cutter_;
  /// The position, if it is the end of a file that need not be read at all.
  std::optional<std::string> finished_;
};

}  // namespace
}  // namespace detail

void checkJsonOptions(const Schema& schema, const JsonReadOptions& options) {
  // simdjson indexes a record with 32 bits.
  if (options.recordBytesMax == 0 || options.recordBytesMax > std::size_t{1} << 30) {
    throw UsageError("the option recordBytesMax must be from 1 byte to 1 GiB");
  }
  detail::jsonRecordParser(schema, options);
}

std::unique_ptr<ChunkReader> readJsonLines(std::unique_ptr<ByteSource> source, const Schema& schema,
                                           const JsonReadOptions& options) {
  checkJsonOptions(schema, options);
  return std::make_unique<detail::JsonLinesReader>(std::move(source), schema, options);
}

}  // namespace weir
