#include "sql/connectors/message_codec.h"

#include <algorithm>
#include <memory>

#include "io/hosting.h"
#include "io/text/utf8.h"
#include "sql/connectors/reader_options.h"

namespace weir::sql {
namespace {

using detail::MessageView;

constexpr std::int64_t ticksPerMillisecond = 1'000'000;

void setHeaders(const MessageView& message, const Type& type, Value& value) {
  Value::Items& items = value.editItems();
  items.resize(2 * message.headers.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i].setText(i % 2 == 0 ? message.headers[i / 2].first : message.headers[i / 2].second);
    if (type.partAt(i).isString()) mendUtf8(items[i].editText());
  }
  sortEntries(items);
}

Value metadataOfMessage(const MessageView& message, std::string_view key) {
  if (key == "topic") return Value::ofText(message.topic);
  if (key == "partition") return Value::ofInteger(message.partition);
  if (key == "offset") return Value::ofInteger(message.offset);
  if (key == "leader-epoch")
    return message.leaderEpoch < 0 ? Value() : Value::ofInteger(message.leaderEpoch);
  if (key == "timestamp-type") {
    return Value::ofText(message.timestamp < 0  ? "NoTimestampType"
                         : message.isAppendTime ? "LogAppendTime"
                                                : "CreateTime");
  }
  return Value::ofMoment(Moment::ofNanoseconds(Int128{message.timestamp} * ticksPerMillisecond));
}

class RowsOfMessages final : public detail::MessageReader {
 public:
  RowsOfMessages(MessageParts parts, const detail::Records& records)
      : my_(std::move(parts)),
        value_(my_.value.codec->readMessages(records)),
        valueRecord_(records.schema) {
    if (my_.key) key_ = detail::Records(*my_.key, my_.keyRecord).readMessages();
  }

  Result read(std::string_view message, void* row) override { return value_->read(message, row); }
  bool skips() const override { return value_->skips(); }
  bool needsHeaders() const override {
    return std::ranges::any_of(
        my_.metadata, [](const Place& place) { return place.column.metadata == "headers"; });
  }

  // A column that both have is taken from the value.
  std::optional<Result> readWhole(const MessageView& message, void* row) override {
    const bool deletes = my_.upserts && !message.value;
    if (deletes) clear(valueRecord_, row);
    std::optional<Result> result = readKey(message, row);
    if (!result->bad && !deletes) result = value_->readWhole(message, row);
    if (result && result->bad) result->bad->reason = inWordsOfSql(result->bad->reason);
    if (!result || result->bad) return result;
    if (my_.upserts)
      my_.rows->setKind(cellsOf(row), deletes ? ChangeKind::Delete : ChangeKind::Insert);
    for (const auto& [column, cell] : my_.metadata) {
      const std::string& key = column.metadata.value();
      if (key == "headers") {
        setHeaders(message, column.type, cellsOf(row)[cell]);
      } else {
        convertMetadata(metadataOfMessage(message, key), messageMetadata().at(key), column.type,
                        my_.zone, cellsOf(row)[cell]);
      }
    }
    return result;
  }

 private:
  static void clear(const Schema& record, void* row) {
    for (const Schema::Field& field : record.fields)
      cellsOf(row)[field.offset / sizeof(Value)].setNull();
  }

  Result readKey(const MessageView& message, void* row) {
    if (my_.upserts && !message.key)
      return {.bad = BadRow{.reason = "has no key, which upsert-kafka needs"}, .fatal = !skips()};
    if (!message.key) clear(my_.keyRecord, row);
    if (!message.key || !key_) return {};
    Result result = key_->read(*message.key, row);
    if (result.bad) result.bad->reason += " (in the message's key)";
    return result;
  }

  MessageParts my_;
  std::unique_ptr<detail::MessageReader> key_, value_;
  Schema valueRecord_;
};

class MessagesOfRows final : public detail::RecordPrinter {
 public:
  MessagesOfRows(MessageParts parts, const Schema& record)
      : my_(std::move(parts)), value_(my_.value.codec->print(record)) {
    if (my_.key) key_ = my_.key->codec->print(my_.keyRecord);
  }

  void appendHeader(std::string& /*bytes*/) override {}
  void append(const void* rows, std::size_t count, std::string& bytes) override {
    value_->append(rows, count, bytes);
  }

  std::optional<std::string> message(const void* row) override {
    if (my_.upserts && !adds(my_.rows->kindOf(cellsOf(row)))) return std::nullopt;
    return value_->message(row);
  }

  void addOtherParts(const void* row, MessageView& message) override {
    if (key_) message.key = keyBytes_ = key_->message(row);
    message.partition = my_.partition;
    for (const auto& [column, cell] : my_.metadata) {
      const Value& value = cellsOf(row)[cell];
      if (value.isNull()) continue;
      if (column.metadata == "topic") message.topic = value.text();
      if (column.metadata == "timestamp") message.timestamp = millisecondsOf(value, column.type);
      for (std::size_t i = 0; column.metadata == "headers" && i < value.items().size(); i += 2) {
        const Value &name = value.items()[i], &text = value.items()[i + 1];
        if (!name.isNull())
          message.headers.emplace_back(name.text(),
                                       text.isNull() ? std::string_view() : text.text());
      }
    }
    if (message.topic.empty() && my_.topics.size() == 1) return;
    if (message.topic.empty()) throw DataError("a row names no topic, and its table has several");
    if (std::ranges::count(my_.topics, message.topic) == 0)
      throw DataError("a row names the topic " + quote(message.topic) +
                      ", which is not among its table's");
  }

 private:
  std::int64_t millisecondsOf(const Value& value, const Type& type) const {
    const Moment time =
        type.is(Type::Timestamp) ? my_.zone.toInstant(value.moment()) : value.moment();
    if (time.seconds < 0) throw DataError("a message's timestamp cannot be before 1970");
    return time.seconds * 1000 + time.nanoseconds / ticksPerMillisecond;
  }

  MessageParts my_;
  std::unique_ptr<detail::RecordPrinter> key_, value_;
  std::optional<std::string> keyBytes_;
};

class WholeMessageCodec final : public detail::Codec {
 public:
  explicit WholeMessageCodec(MessageParts parts) : parts_(std::move(parts)) {}

  std::unique_ptr<detail::RecordStream> readStream(
      std::unique_ptr<ByteSource> /*source*/, const detail::Records& /*records*/) const override {
    throw UsageError("a stream of bytes has no keys or headers");
  }
  std::unique_ptr<detail::MessageReader> readMessages(
      const detail::Records& records) const override {
    return std::make_unique<RowsOfMessages>(parts_, records);
  }
  std::unique_ptr<detail::RecordPrinter> print(const Schema& record) const override {
    return std::make_unique<MessagesOfRows>(parts_, record);
  }

 private:
  MessageParts parts_;
};

}  // namespace

const std::map<std::string, Type>& messageMetadata() {
  static const std::map<std::string, Type> all{
      {"topic", Type::string()},
      {"partition", Type::Int},
      {"offset", Type::BigInt},
      {"timestamp", {Type::TimestampLtz, 3}},
      {"timestamp-type", Type::string()},
      {"leader-epoch", Type::Int},
      {"headers", Type::mapOf(Type::string(), Type::bytes())}};
  return all;
}

std::map<std::string, Type> writableMessageMetadata() {
  std::map<std::string, Type> some;
  for (const char* key : {"topic", "timestamp", "headers"})
    some.emplace(key, messageMetadata().at(key));
  return some;
}

RecordFormat asWholeMessages(MessageParts parts) {
  return {std::make_shared<WholeMessageCodec>(std::move(parts))};
}

}  // namespace weir::sql
