#include "io/live/codec.h"

#include "io/hosting.h"
#include "io/live/outlet.h"
#include "io/record_schema.h"
#include "io/text/ascii.h"

namespace weir::detail {
namespace {

struct NoBytes final : ByteSource {
  std::string name() const override { return {}; }
  bool live() const override { return true; }
  std::size_t read(std::span<char> /*into*/) override { return 0; }
  void interrupt() override {}
};

}  // namespace

std::optional<MessageReader::Result> MessageReader::readWhole(const MessageView& message,
                                                              void* tuple) {
  if (message.value) return read(*message.value, tuple);
  return readNull(tuple) ? std::optional(Result()) : std::nullopt;
}

std::optional<std::string> RecordPrinter::message(const void* tuple) {
  std::string bytes;
  append(tuple, 1, bytes);
  if (bytes.ends_with('\n')) bytes.pop_back();
  return bytes;
}

Records::Records(const RecordFormat& format, const Schema& tuple)
    : codec(format.codec), schema(format.omit.empty() ? tuple : asRecord(tuple)) {
  if (!codec) throw UsageError("a format comes from asCsv, asJson, asSpl or asBytes");
  for (const std::string& name : format.omit) {
    if (std::ranges::count(asRecord(tuple).fields, name, &Schema::Field::name) == 0)
      throw UsageError("the tuple has no member " + excerpt(name));
    std::erase_if(schema.fields, [&](const Schema::Field& field) { return field.name == name; });
  }
}

Records::Records(const RecordFormat& format, const LiveInput::Ports& ports)
    : Records(format, ports.schema) {
  blank = {ports.type.create(1), ports.type.destroy};
  scratch = {ports.type.create(1), ports.type.destroy};
}

void Records::checkStreams() const { readStream(std::make_unique<NoBytes>()); }

ExamineStart Records::startExaminer() const {
  if (!codec->hasLines()) return nullptr;
  if (ExamineStart examine = codec->headerExaminer(*this)) return examine;
  return [](std::string_view start, const std::string&) { return FileStart::under({}, start); };
}

std::string describeBadRow(const BadRow& row) {
  const std::string place = row.file + (row.line > 0 ? ':' + std::to_string(row.line) : "") + ": ";
  if (row.column.empty()) return place + "the record " + excerpt(row.record) + ' ' + row.reason;
  return place + excerpt(row.column) + (row.text.empty() ? "" : ": " + excerpt(row.text)) + ' ' +
         row.reason;
}

BadRow badRowOf(MessageReader::Result result, std::string place, std::string_view message) {
  result.bad->file = std::move(place);
  result.bad->record = message;
  if (result.fatal) throw DataError(describeBadRow(*result.bad));
  return std::move(*result.bad);
}

}  // namespace weir::detail
