#include "io/spl/record_encoder.h"

#include <array>

#include "io/spl/binary.h"
#include "io/spl/record_layout.h"
#include "io/text/ascii.h"
#include "weir/io/spl_text.h"

namespace weir::detail {
namespace {

const std::string& stringAt(const void* tuple, const Schema::Field& field) {
  return *reinterpret_cast<const std::string*>(static_cast<const char*>(tuple) + field.offset);
}

}  // namespace

RecordEncoder::RecordEncoder(const Schema& tuple, const SplWriteOptions& options)
    : options_(options), layout_(recordLayout(tuple, options.records)) {}

void RecordEncoder::setTime(Timestamp now) {
  now_ = now;
  if (!previous_) previous_ = now;
}

void RecordEncoder::append(const void* tuple, std::string& bytes) {
  const SplRecords& records = options_.records;
  if (records.hasDelayField) appendDelay(bytes);
  switch (records.format) {
    case SplFormat::Csv:
      return appendCsv(static_cast<const char*>(tuple), bytes);
    case SplFormat::Txt:
      appendSplText(layout_, tuple, bytes);
      bytes += '\n';
      return;
    case SplFormat::Line:
      bytes.append(stringAt(tuple, layout_.fields.front())) += records.eolMarker;
      return;
    case SplFormat::Block:
      bytes += stringAt(tuple, layout_.fields.front());
      return;
    case SplFormat::Bin:
      if (records.hasPunctuations) bytes += static_cast<char>(RecordTag::Tuple);
      return appendBinary(layout_, tuple, bytes);
  }
}

void RecordEncoder::append(Punctuation punctuation, std::string& bytes) {
  if (!options_.records.hasPunctuations) return;
  if (options_.records.hasDelayField) appendDelay(bytes);
  const bool window = punctuation == Punctuation::WindowMarker;
  if (options_.records.format == SplFormat::Bin) {
    bytes += static_cast<char>(window ? RecordTag::WindowMarker : RecordTag::FinalMarker);
  } else {
    bytes.append("Punctuation received: ") += window ? "WindowMarker\n" : "FinalMarker\n";
  }
}

std::string RecordEncoder::describe() const {
  constexpr std::array names{"csv", "txt", "line", "block", "bin"};
  const SplRecords& records = options_.records;
  std::string text = splTypeName(layout_) + " in SPL's " + names[static_cast<int>(records.format)];
  if (records.separator != ',') text += ", separated by " + excerpt({&records.separator, 1});
  if (records.eolMarker != "\n") text += ", ended by " + excerpt(records.eolMarker);
  if (records.hasDelayField) text += ", with delays";
  if (records.hasPunctuations) text += ", with punctuation";
  return options_.quoteStrings ? text : text + ", without quotes";
}

void RecordEncoder::appendDelay(std::string& bytes) {
  const double seconds = std::chrono::duration<double>(now_ - previous_.value_or(now_)).count();
  previous_ = now_;
  if (options_.records.format == SplFormat::Bin) {
    return appendBinary(schemaOf<double>(), &seconds, bytes);
  }
  appendSplText(seconds, bytes);
  bytes += ',';
}

void RecordEncoder::appendCsv(const char* tuple, std::string& bytes) const {
  for (const Schema::Field& field : layout_.fields) {
    if (!options_.quoteStrings && field.schema.kind == Schema::Kind::String) {
      bytes += stringAt(tuple, field);
    } else {
      appendSplText(field.schema, tuple + field.offset, bytes);
    }
    bytes += options_.records.separator;
  }
  bytes.back() = '\n';
}

}  // namespace weir::detail
