// The format `raw`: a message, or a line of a file, is the value of one column.

#include "io/csv/syntax.h"
#include "io/live/codec.h"
#include "io/schema_access.h"
#include "io/text/utf8.h"
#include "sql/connectors/kinds.h"
#include "weir/pipeline/formats.h"

namespace weir::sql {
namespace {

struct RawRules {
  Type type;
  bool bigEndian = true;

  /// Of a boolean or a number. Otherwise 0.
  std::size_t size() const {
    if (type.isInteger()) return type.bits() / 8;
    return type.is(Type::Boolean) ? 1 : type.is(Type::Float) ? 4 : type.is(Type::Double) ? 8 : 0;
  }
};

class RawValues final : public detail::MessageReader, public detail::RecordPrinter {
 public:
  RawValues(RawRules rules, const Schema& record)
      : rules_(std::move(rules)), rowBytes_(record.size) {
    if (!record.fields.empty()) cell_ = record.fields.front().offset / sizeof(Value);
  }

  Result read(std::string_view message, void* row) override {
    const std::size_t size = rules_.size();
    if (size != 0 && message.size() != size) {
      return {.bad = BadRow{.reason = "is not the " + std::to_string(size) + " bytes of a " +
                                      rules_.type.text()},
              .fatal = true};
    }
    if (cell_) store(message, cellsOf(row)[*cell_]);
    return {};
  }

  bool readNull(void* row) override {
    if (cell_) cellsOf(row)[*cell_].setNull();
    return true;
  }

  std::optional<std::string> message(const void* row) override {
    const Value& value = cellsOf(row)[cell_.value()];
    if (value.isNull()) return std::nullopt;
    if (rules_.size() == 0) return value.text();
    return inOrder({reinterpret_cast<const char*>(&value), rules_.size()});
  }

  void appendHeader(std::string& /*bytes*/) override {}
  void append(const void* rows, std::size_t count, std::string& bytes) override {
    for (std::size_t i = 0; i < count; ++i)
      bytes.append(message(static_cast<const char*>(rows) + i * rowBytes_).value_or("")) += '\n';
  }

 private:
  /// A cell starts with the lowest byte of its number.
  std::string inOrder(std::string_view bytes) const {
    return rules_.bigEndian ? std::string(bytes.rbegin(), bytes.rend()) : std::string(bytes);
  }

  void store(std::string_view message, Value& value) const {
    const Type& type = rules_.type;
    if (rules_.size() == 0) {
      value.setText(message);
      if (type.isString()) mendUtf8(value.editText());
      return;
    }
    const std::string bytes = inOrder(message);
    if (type.isInteger()) return value.setInteger(detail::loadSigned(bytes.data(), bytes.size()));
    if (type.is(Type::Boolean)) return value.setBoolean(bytes.front() != 0);
    type.is(Type::Float) ? value.setSingle(detail::loadAs<float>(bytes.data()))
                         : value.setReal(detail::loadAs<double>(bytes.data()));
  }

  RawRules rules_;
  std::size_t rowBytes_;
  /// Empty if the query does not read the column.
  std::optional<std::size_t> cell_;
};

class RawValueCodec final : public detail::Codec {
 public:
  RawValueCodec(RawRules rules, RecordFormat lines)
      : rules_(std::move(rules)), lines_(std::move(lines)) {}

  std::unique_ptr<detail::RecordStream> readStream(std::unique_ptr<ByteSource> source,
                                                   const detail::Records& records) const override {
    return lines_.codec->readStream(std::move(source), records);
  }
  std::unique_ptr<detail::MessageReader> readMessages(
      const detail::Records& records) const override {
    return std::make_unique<RawValues>(rules_, records.schema);
  }
  std::unique_ptr<detail::RecordPrinter> print(const Schema& record) const override {
    return std::make_unique<RawValues>(rules_, record);
  }

 private:
  RawRules rules_;
  RecordFormat lines_;
};

class RawFormat final : public Format {
 public:
  explicit RawFormat(const Payload& payload) {
    const StoredColumn& column = payload.columns.back();
    if (payload.columns.size() > 1)
      throw Mistake(column.span, "the format raw holds one column, and this is a further one");
    rules_ = {column.type,
              payload.options.choice("endianness", {"big-endian", "little-endian"}) == 0};
    if (!column.type.isString() && !column.type.isBytes() &&
        !(payload.inMessages && rules_.size() > 0)) {
      throw Mistake(column.span, "the format raw cannot hold a " + column.type.text() + " here",
                    "declare the column as STRING or BYTES");
    }
    payload.options.choice("charset", {"UTF-8", "UTF8", "US-ASCII"});
    lines_ = {.separator = csv_text::noSeparator,
              .quote = std::nullopt,
              .header = false,
              .missing = {},
              .encoding = Encoding::Utf8,
              .guardFormulas = false,
              .declared = DeclaredCsv{.columns = {column.name}, .header = false}};
    spelling_.mendsText = column.type.isString();
  }

  RecordFormat records(const Schema& /*record*/) const override {
    return {std::make_shared<RawValueCodec>(rules_, asCsv(lines_))};
  }
  ReadFormat files(const Schema& record) const override {
    return detail::csvFormat(record, lines_);
  }

  // The bytes of a line are taken as they are, like those of a string.
  Coding reading(Layouts& /*layouts*/, const RowLayout& rows,
                 std::span<const Place> places) const override {
    std::vector<Place> asText(places.begin(), places.end());
    for (Place& place : asText) place.column.type = Type::string();
    return direct(rows, asText);
  }

 private:
  RawRules rules_;
  CsvReadOptions lines_;
};

}  // namespace

const FormatKind rawFormatKind{"raw", "charset endianness", false, makeFormat<RawFormat>};

}  // namespace weir::sql
