#include "io/live/raw_member.h"

#include <algorithm>

#include "io/live/codec.h"
#include "io/record_schema.h"
#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "io/text/utf8.h"

namespace weir {
namespace detail {

Schema::Field memberNamed(const Schema& tuple, const std::string& name) {
  for (const Schema::Field& field : asRecord(tuple).fields) {
    if (field.name == name) return field;
  }
  throw UsageError("the tuple has no member " + excerpt(name));
}

RawMember::RawMember(Schema::Field field) : field_(std::move(field)) {
  using enum Schema::Kind;
  if (isString() || scalar().kind == Signed || scalar().kind == Unsigned || scalar().kind == Float)
    return;
  throw UsageError(excerpt(name()) + " must be a string, bytes or a number to be a message or key");
}

bool RawMember::isString() const {
  return scalar().kind == Schema::Kind::String || scalar().kind == Schema::Kind::Bytes;
}

Outcome RawMember::store(std::optional<std::string_view> bytes, void* tuple) const {
  void* value = static_cast<char*>(tuple) + field_.offset;
  if (isOptional()) value = field_.schema.sequence.resize(value, bytes ? 1 : 0);
  if (value == nullptr) return {};
  if (isString()) {
    std::string& text = *static_cast<std::string*>(value) = bytes.value_or("");
    if (scalar().unicode) mendUtf8(text);
    return {};
  }
  if (bytes && bytes->size() != scalar().size) {
    return Problem{"has " + std::to_string(bytes->size()) + " bytes, where a binary number has " +
                   std::to_string(scalar().size)};
  }
  std::uint64_t bits = 0;
  for (const char byte : bytes.value_or("")) bits = bits << 8 | static_cast<unsigned char>(byte);
  storeBits(bits, value, scalar().size);
  return {};
}

std::optional<std::string> RawMember::load(const void* tuple) const {
  const void* value = static_cast<const char*>(tuple) + field_.offset;
  if (isOptional()) value = field_.schema.sequence.data(value);
  if (value == nullptr) return std::nullopt;
  if (isString()) return *static_cast<const std::string*>(value);
  const std::uint64_t bits = loadBits(value, scalar().size);
  std::string bytes;
  for (std::size_t left = scalar().size; left-- > 0;) bytes += static_cast<char>(bits >> 8 * left);
  return bytes;
}

namespace {

class RawMessages final : public MessageReader, public RecordPrinter {
 public:
  explicit RawMessages(Schema::Field field) : member_(std::move(field)) {}

  Result read(std::string_view bytes, void* tuple) override {
    const Outcome problem = member_.store(bytes, tuple);
    if (!problem) return {};
    return {.bad = BadRow{.column = member_.name(), .reason = problem->reason}, .fatal = true};
  }
  bool readNull(void* tuple) override { return !member_.store(std::nullopt, tuple); }

  void appendHeader(std::string& /*bytes*/) override {
    throw UsageError("asBytes is for messages: a stream needs asSpl with SplFormat::Block");
  }
  void append(const void* tuple, std::size_t /*one*/, std::string& bytes) override {
    bytes += message(tuple).value_or("");
  }
  std::optional<std::string> message(const void* tuple) override { return member_.load(tuple); }

 private:
  RawMember member_;
};

class RawCodec final : public Codec {
 public:
  explicit RawCodec(std::string member) : member_(std::move(member)) {}

  std::unique_ptr<RecordStream> readStream(std::unique_ptr<ByteSource> /*source*/,
                                           const Records& /*records*/) const override {
    throw UsageError("asBytes is for messages: a stream needs asSpl with SplFormat::Block");
  }
  std::unique_ptr<MessageReader> readMessages(const Records& records) const override {
    return std::make_unique<RawMessages>(fieldIn(records.schema));
  }
  std::unique_ptr<RecordPrinter> print(const Schema& schema) const override {
    return std::make_unique<RawMessages>(fieldIn(schema));
  }

 private:
  Schema::Field fieldIn(const Schema& schema) const {
    if (!member_.empty()) return memberNamed(schema, member_);
    const Schema record = asRecord(schema);
    if (record.fields.size() == 1) return record.fields.front();
    throw UsageError("asBytes needs the name of the member that is the message");
  }

  std::string member_;
};

}  // namespace
}  // namespace detail

RecordFormat asBytes(std::string member) {
  return {std::make_shared<detail::RawCodec>(std::move(member))};
}

}  // namespace weir
