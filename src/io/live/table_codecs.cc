// CSV and JSON.

#include <array>

#include "io/csv/columns.h"
#include "io/json/record_parser.h"
#include "io/live/codec.h"
#include "io/live/outlet.h"
#include "io/text/decode.h"
#include "weir/io/detail/csv.h"
#include "weir/io/detail/json.h"

namespace weir {
namespace detail {
namespace {

class ChunkStream final : public RecordStream {
 public:
  explicit ChunkStream(std::unique_ptr<ChunkReader> reader) : reader_(std::move(reader)) {}

  void resume(const std::string& position) override { reader_->resume(position); }
  std::string position() override { return reader_->position(); }

  bool await() override {
    chunk_.reset();
    chunk_ = reader_->next();
    return chunk_ != nullptr;
  }

  void deliver(Outlet& outlet) override {
    for (std::size_t count = 1; count > 0; outlet.add(count)) {
      count = chunk_->read(outlet.free(), outlet.room());
      for (const BadRow& row : std::exchange(chunk_->badRows, {})) outlet.reject(row);
    }
  }

 private:
  std::unique_ptr<ChunkReader> reader_;
  std::unique_ptr<Chunk> chunk_;
};

class TablePrinter final : public RecordPrinter {
 public:
  explicit TablePrinter(std::unique_ptr<RecordWriter> writer) : writer_(std::move(writer)) {}

  void appendHeader(std::string& bytes) override { writer_->appendHeader(bytes); }
  void append(const void* tuples, std::size_t count, std::string& bytes) override {
    writer_->append(tuples, count, bytes);
  }

 private:
  std::unique_ptr<RecordWriter> writer_;
};

MessageReader::Result badMessage(BadRows policy, std::string column, std::string text,
                                 const Problem& problem) {
  return {
      .bad = BadRow{.column = std::move(column), .text = std::move(text), .reason = problem.reason},
      .fatal = policy == BadRows::Fail || problem.ambiguous};
}

class MessageBytes final : public ByteSource {
 public:
  explicit MessageBytes(std::string_view bytes) : rest_(bytes) {}

  std::string name() const override { return "a message"; }
  bool live() const override { return false; }
  void interrupt() override {}
  std::size_t read(std::span<char> into) override {
    const std::size_t count = rest_.copy(into.data(), into.size());
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
};

/// Makes `message` UTF-8, in `scratch` if need be. One message is too little to detect anything by.
Outcome decodeMessage(std::string_view& message, Encoding encoding, std::size_t bytesMax,
                      std::string& scratch) {
  if (encoding != Encoding::Detect && encoding != Encoding::Utf8) {
    const auto text = decodeText(std::make_unique<MessageBytes>(message), encoding);
    std::array<char, 4096> buffer{};
    scratch.clear();
    while (const std::size_t count = text->read(buffer)) scratch.append(buffer.data(), count);
    message = scratch;
  }
  if (message.size() <= bytesMax) return {};
  return Problem{"is longer than " + std::to_string(bytesMax) +
                 " bytes: raise the option recordBytesMax"};
}

/// Nothing is learnt from earlier messages, since a resumed job has not seen them.
class CsvMessages final : public MessageReader {
 public:
  CsvMessages(const Schema& schema, CsvReadOptions options)
      : options_(std::move(options)),
        members_(csv_text::membersOf(schema, options_.columns)),
        plan_{{}, options_, members_, csv_text::fixedLayout(members_, options_)} {}

  bool skips() const override { return options_.badRows == BadRows::Skip; }

  Result read(std::string_view message, void* tuple) override {
    const auto bad = [&](std::string reason) {
      return badMessage(options_.badRows, {}, {}, {std::move(reason)});
    };
    if (const Outcome problem =
            decodeMessage(message, options_.encoding, options_.recordBytesMax, decoded_))
      return bad(problem->reason);
    text_.clear();
    text_.append(message);
    text_.append("\n");
    index_.reset(text_.text(), {});
    std::size_t rows = 0;
    while (index_.advance(plan_)) {
      if (!index_.flaws().empty()) return bad(index_.flaws().front().reason);
      rows += index_.rows().size();
      if (rows > 1) return bad("has several rows, where a message has one");
      if (const auto field = parseRows(plan_, index_.text(), index_.rows(), tuple))
        return badMessage(options_.badRows, field->column, field->text, field->problem);
    }
    return rows == 0 ? bad("is empty") : Result{};
  }

 private:
  CsvReadOptions options_;
  csv_text::Members members_;
  csv_text::Plan plan_;
  std::string decoded_;
  TextBuffer text_;
  csv_text::RowIndex index_;
};

class CsvCodec final : public Codec {
 public:
  explicit CsvCodec(CsvReadOptions options) : options_(std::move(options)) {}

  std::unique_ptr<RecordStream> readStream(std::unique_ptr<ByteSource> source,
                                           const Records& records) const override {
    CsvReadOptions options = options_;
    options.guardFormulas &= records.areOfFiles;
    return std::make_unique<ChunkStream>(readCsv(std::move(source), records.schema, options));
  }

  std::unique_ptr<MessageReader> readMessages(const Records& records) const override {
    CsvReadOptions options = options_;
    options.header = options.guardFormulas = false;
    checkCsvOptions(records.schema, options);
    return std::make_unique<CsvMessages>(records.schema, std::move(options));
  }

  std::unique_ptr<RecordPrinter> print(const Schema& schema) const override {
    return std::make_unique<TablePrinter>(
        writeCsv(schema, {.header = options_.header,
                          .separator = options_.separator.value_or(','),
                          .guardFormulas = false}));
  }

 private:
  CsvReadOptions options_;
};

class JsonMessages final : public MessageReader {
 public:
  JsonMessages(Schema schema, JsonReadOptions options)
      : schema_(std::move(schema)),
        options_(std::move(options)),
        parser_(jsonRecordParser(schema_, options_)) {}

  bool skips() const override { return options_.badRows == BadRows::Skip; }

  Result read(std::string_view message, void* tuple) override {
    if (const Outcome problem =
            decodeMessage(message, options_.encoding, options_.recordBytesMax, decoded_))
      return badMessage(options_.badRows, {}, {}, *problem);
    consume(message, "\xEF\xBB\xBF");
    const auto isSpace = [](char c) { return isBlank(c) || c == '\r' || c == '\n'; };
    consumeWhile(message, isSpace);
    while (!message.empty() && isSpace(message.back())) message.remove_suffix(1);
    if (message.empty()) return badMessage(options_.badRows, {}, {}, {"is empty"});
    text_.clear();
    text_.append(message);
    text_.room(jsonPaddingBytes);
    const std::optional<JsonFault> fault = parser_->parse(text_.text(), 1, tuple);
    if (!fault) return {};
    return badMessage(options_.badRows, fault->path, fault->text.value_or(""), fault->problem);
  }

 private:
  Schema schema_;
  JsonReadOptions options_;
  std::unique_ptr<JsonRecordParser> parser_;
  std::string decoded_;
  TextBuffer text_;
};

class JsonCodec final : public Codec {
 public:
  explicit JsonCodec(JsonReadOptions options) : options_(std::move(options)) {}

  std::unique_ptr<RecordStream> readStream(std::unique_ptr<ByteSource> source,
                                           const Records& records) const override {
    return std::make_unique<ChunkStream>(
        readJsonLines(std::move(source), records.schema, options_));
  }
  std::unique_ptr<MessageReader> readMessages(const Records& records) const override {
    checkJsonOptions(records.schema, options_);
    return std::make_unique<JsonMessages>(records.schema, options_);
  }
  std::unique_ptr<RecordPrinter> print(const Schema& schema) const override {
    return std::make_unique<TablePrinter>(writeJsonLines(schema));
  }

 private:
  JsonReadOptions options_;
};

}  // namespace
}  // namespace detail

RecordFormat asCsv(CsvReadOptions options) {
  return {std::make_shared<detail::CsvCodec>(std::move(options))};
}

RecordFormat asJson(JsonReadOptions options) {
  return {std::make_shared<detail::JsonCodec>(std::move(options))};
}

}  // namespace weir
