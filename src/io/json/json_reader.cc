#include "weir/io/json_reader.h"

#include <algorithm>
#include <utility>

#include "io/json/layout.h"
#include "io/json/line_cutter.h"
#include "io/json/record_parser.h"
#include "io/text/ascii.h"
#include "io/text/decode.h"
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

class JsonChunk final : public Chunk {
 public:
  JsonChunk(JsonFile& file, Pool<TextBuffer>::Loan buffer, LinePosition start)
      : file_(file), buffer_(std::move(buffer)), position_(start) {
    buffer_->room(jsonPaddingBytes);
    rest_ = buffer_->text();
  }

  std::size_t read(void* tuples, std::size_t capacity) override {
    if (rest_.empty()) return 0;
    if (!parser_) parser_ = file_.parsers.take();
    std::size_t count = 0;
    try {
      while (count < capacity && !rest_.empty()) {
        if (readLine(static_cast<char*>(tuples) + count * file_.schema.size)) ++count;
      }
    } catch (const DataError&) {
      // The line is still ahead, so the next call meets the same error.
      if (count == 0) throw;
    }
    if (rest_.empty()) parser_.reset();
    return count;
  }

 private:
  /// False if the line is blank or skipped. Moves past it unless it throws.
  bool readLine(void* tuple) {
    const std::size_t end = std::min(rest_.find('\n'), rest_.size());
    std::string_view line = rest_.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::string_view record = recordIn(line);
    checkShape(line, record);
    const bool stored = !record.empty() && parse(line, record, tuple);
    position_ = {position_.line + 1, position_.beforeFirstRecord && record.empty()};
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    return stored;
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

  bool parse(std::string_view line, std::string_view record, void* tuple) {
    const std::optional<JsonFault> fault = parser_->parse(record, position_.line, tuple);
    if (!fault) return true;
    if (fault->problem.ambiguous || file_.options.badRows == BadRows::Fail) {
      throw errorAt(file_.name, position_.line, describe(*fault, line));
    }
    badRows.push_back({file_.name, position_.line, fault->path, fault->text.value_or(""),
                       fault->problem.reason, std::string(line)});
    return false;
  }

  JsonFile& file_;
  Pool<TextBuffer>::Loan buffer_;
  /// Held only while the chunk is being read, so that waiting chunks need none.
  Pool<JsonRecordParser>::Loan parser_{nullptr, {}};
  std::string_view rest_;
  LinePosition position_;
};

class JsonLinesReader final : public ChunkReader {
 public:
  JsonLinesReader(std::unique_ptr<ByteSource> source, const Schema& schema,
                  const JsonReadOptions& options)
      : file_{source->name(), schema, options},
        cutter_(decodeText(std::move(source), options.encoding), options.recordBytesMax) {}

  std::unique_ptr<Chunk> next() override {
    const LinePosition start = cutter_.position();
    Pool<TextBuffer>::Loan buffer = file_.buffers.take();
    if (!cutter_.cut(*buffer)) return nullptr;
    return std::make_unique<JsonChunk>(file_, std::move(buffer), start);
  }

 private:
  JsonFile file_;
  LineCutter cutter_;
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
