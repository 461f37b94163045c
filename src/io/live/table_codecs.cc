// CSV, JSON and logs.

#include <array>

#include "io/csv/columns.h"
#include "io/json/json_parser.h"
#include "io/live/codec.h"
#include "io/live/outlet.h"
#include "io/log/log_parser.h"
#include "io/text/decode.h"
#include "io/transport/bytes_in_memory.h"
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
      outlet.warn(std::exchange(chunk_->warnings, {}));
      rows_ += count;
    }
    // Live input may never end.
    constexpr std::size_t rowsEnough = 1000;
    if (rows_ >= rowsEnough && !std::exchange(warned_, true)) outlet.warn(reader_->lastWarnings());
  }

 private:
  std::unique_ptr<ChunkReader> reader_;
  std::unique_ptr<Chunk> chunk_;
  std::size_t rows_ = 0;
  bool warned_ = false;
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

/// Makes `message` UTF-8, in `scratch` if need be. One message is too little to detect anything by.
Outcome decodeMessage(std::string_view& message, const Encoding& encoding, std::size_t bytesMax,
                      std::string& scratch) {
  if (encoding != Encoding::Detect && encoding != Encoding::Utf8) {
    const auto text = decodeText(std::make_unique<BytesInMemory>(message), encoding);
    std::array<char, 4096> buffer{};
    scratch.clear();
    try {
      while (const std::size_t count = text->read(buffer)) scratch.append(buffer.data(), count);
    } catch (const DataError&) {
      return Problem{"cannot be decoded: " + text->fault()};
    }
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
        members_(csv_text::membersOf(schema, options_.columns, options_.declared.has_value())),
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
    if (message.empty() || !csv_text::isLineEnd(message.back())) text_.append("\n");
    index_.reset(text_.text(), {});
    std::size_t rows = 0;
    while (index_.advance(plan_)) {
      for (const csv_text::Flaw& flaw : index_.flaws()) {
        if (!parseShortRow(plan_, index_.text(), flaw, tuple, nullptr)) return bad(flaw.reason);
      }
      rows += index_.rows().size() + index_.flaws().size();
      if (rows > 1) return bad("has several rows, where a message has one");
      if (const auto field = parseRows(plan_, index_.text(), index_.rows(), tuple, nullptr))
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
    options.trustQuotes = true;
    checkCsvOptions(records.schema, options);
    return std::make_unique<CsvMessages>(records.schema, std::move(options));
  }

  std::unique_ptr<RecordPrinter> print(const Schema& schema) const override {
    if (options_.declared)
      return std::make_unique<TablePrinter>(writeDeclaredCsv(schema, options_));
    return std::make_unique<TablePrinter>(
        writeCsv(schema, {.header = options_.header,
                          .separator = options_.separator.value_or(','),
                          .guardFormulas = false}));
  }

  ExamineStart headerExaminer(const Records& records) const override {
    if (!options_.header) return nullptr;
    return examinerOfNames([&records](std::unique_ptr<ByteSource> source) {
      return records.readStream(std::move(source))->await();
    });
  }

  bool needsHeader() const override { return options_.header; }

 private:
  CsvReadOptions options_;
};

class RecordMessages final : public MessageReader {
 public:
  explicit RecordMessages(RecordRules rules)
      : rules_(std::move(rules)), parser_(rules_.makeParser()) {
    if (!rules_.jsonRows.value_or("").empty())
      throw UsageError("a message is one row, so the option rows does not apply to it");
  }

  bool skips() const override { return rules_.badRows == BadRows::Skip; }

  Result read(std::string_view message, void* tuple) override {
    if (const Outcome problem =
            decodeMessage(message, rules_.encoding, rules_.recordBytesMax, decoded_))
      return badMessage(rules_.badRows, {}, {}, *problem);
    consume(message, "\xEF\xBB\xBF");
    if (std::ranges::all_of(message, isSpace))
      return badMessage(rules_.badRows, {}, {}, {"is empty"});
    while (csv_text::isLineEnd(message.back())) message.remove_suffix(1);
    text_.clear();
    text_.append(message);
    text_.room(recordPaddingBytes);
    const std::optional<RecordFault> fault = parser_->parse(text_.text(), 1, tuple, nullptr);
    if (!fault) return {};
    return badMessage(rules_.badRows, fault->path, fault->text.value_or(""), fault->problem);
  }

 private:
  RecordRules rules_;
  std::unique_ptr<RecordParser> parser_;
  std::string decoded_;
  TextBuffer text_;
};

class RecordCodec final : public Codec {
 public:
  using Write = std::function<std::unique_ptr<RecordWriter>(const Schema&)>;

  RecordCodec(std::function<RecordRules(const Schema&)> rulesFor, Write write)
      : rulesFor_(std::move(rulesFor)), write_(std::move(write)) {}

  std::unique_ptr<RecordStream> readStream(std::unique_ptr<ByteSource> source,
                                           const Records& records) const override {
    return std::make_unique<ChunkStream>(readRecords(std::move(source), rulesFor_(records.schema)));
  }
  std::unique_ptr<MessageReader> readMessages(const Records& records) const override {
    return std::make_unique<RecordMessages>(rulesFor_(records.schema));
  }
  std::unique_ptr<RecordPrinter> print(const Schema& schema) const override {
    return std::make_unique<TablePrinter>(write_(schema));
  }

 private:
  std::function<RecordRules(const Schema&)> rulesFor_;
  Write write_;
};

}  // namespace
}  // namespace detail

RecordFormat asCsv(CsvReadOptions options) {
  return {std::make_shared<detail::CsvCodec>(std::move(options))};
}

RecordFormat asJson(JsonReadOptions options) {
  const auto write = [form = options.declared.value_or(DeclaredJson())](const Schema& schema) {
    return writeDeclaredJson(schema, form);
  };
  const auto rulesFor = [options = std::move(options)](const Schema& schema) {
    return detail::jsonRules(schema, options);
  };
  return {std::make_shared<detail::RecordCodec>(rulesFor, write)};
}

RecordFormat asLog(LogReadOptions options) {
  const auto rulesFor = [options = std::move(options)](const Schema& schema) {
    return detail::logRules(schema, options);
  };
  const auto refuse = [](const Schema&) -> std::unique_ptr<RecordWriter> {
    throw UsageError("asLog can only read");
  };
  return {std::make_shared<detail::RecordCodec>(rulesFor, refuse)};
}

}  // namespace weir
