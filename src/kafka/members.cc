#include "kafka/members.h"

#include <algorithm>
#include <bit>

#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "io/text/utf8.h"

namespace weir::kafka {
namespace {

using Kind = Schema::Kind;
constexpr std::int64_t perMillisecond = 1'000'000;

bool isText(const Schema& type) { return type.kind == Kind::String || type.kind == Kind::Bytes; }
bool isInteger(const Schema& type, std::size_t bytesMin) {
  return (type.kind == Kind::Signed || type.kind == Kind::Unsigned) && type.size >= bytesMin;
}

void* placeOf(const Schema::Field& field, void* tuple) {
  return static_cast<char*>(tuple) + field.offset;
}
const void* placeOf(const Schema::Field& field, const void* tuple) {
  return static_cast<const char*>(tuple) + field.offset;
}

void storeInteger(std::int64_t value, const Schema::Field& field, void* tuple) {
  detail::storeBits(value, placeOf(field, tuple), field.schema.size);
}

std::int64_t loadInteger(const Schema::Field& field, const void* tuple) {
  return static_cast<std::int64_t>(detail::loadBits(placeOf(field, tuple), field.schema.size));
}

/// A negative number lets the key choose.
std::int32_t loadPartition(const Schema::Field& field, const void* tuple) {
  const std::uint64_t bits = detail::loadBits(placeOf(field, tuple), field.schema.size);
  if (field.schema.kind == Kind::Signed && (bits >> (8 * field.schema.size - 1)) != 0) return -1;
  if (bits > INT32_MAX) throw DataError("no topic has a partition " + std::to_string(bits));
  return static_cast<std::int32_t>(bits);
}

void storeText(std::string_view bytes, const Schema& type, void* value) {
  std::string& text = *static_cast<std::string*>(value) = bytes;
  if (type.unicode) mendUtf8(text);
}

}  // namespace

std::size_t Record::bytes() const {
  std::size_t size =
      sizeof(Record) + topic.size() + (key ? key->size() : 0) + (value ? value->size() : 0);
  for (const auto& [name, text] : headers)
    size += 2 * sizeof(std::string) + name.size() + text.size();
  return size;
}

std::size_t Record::wireBytes() const {
  // A length has a sign bit, and is written seven bits to a byte.
  const auto withLength = [](const std::string& text) {
    return text.size() + static_cast<std::size_t>(std::bit_width(text.size())) / 7 + 1;
  };
  constexpr std::size_t framing = 36;
  std::size_t size = framing + (key ? key->size() : 0) + (value ? value->size() : 0);
  for (const auto& [name, text] : headers) size += withLength(name) + withLength(text);
  return size;
}

Members::Members(const KafkaMembers& names, const Schema& tuple) {
  const auto find = [&](const std::string& name, const char* role, const auto& suits) -> Member {
    if (name.empty()) return std::nullopt;
    Schema::Field field = detail::memberNamed(tuple, name);
    if (!suits(field.schema)) throw UsageError(excerpt(name) + " holds the " + role);
    return field;
  };
  if (!names.key.empty()) key_.emplace(detail::memberNamed(tuple, names.key));
  timestamp_ =
      find(names.timestamp, "timestamp, so it must be a time or a 64-bit integer",
           [](const Schema& type) { return type.kind == Kind::Time || isInteger(type, 8); });
  headers_ = find(names.headers, "headers, so it must be a map of strings", [](const Schema& type) {
    return type.kind == Kind::Map && isText(*type.element) && isText(*type.mapped);
  });
  topic_ = find(names.topic, "topic, so it must be a string", isText);
  partition_ = find(names.partition, "partition, so it must be an integer of 32 or 64 bits",
                    [](const Schema& type) { return isInteger(type, 4); });
  offset_ = find(names.offset, "offset, so it must be a 64-bit integer",
                 [](const Schema& type) { return isInteger(type, 8); });
}

Outcome Members::store(const detail::MessageView& message, void* tuple) const {
  if (timestamp_) {
    const std::int64_t milliseconds = message.timestamp;
    if (timestamp_->schema.kind != Kind::Time) {
      storeInteger(milliseconds, *timestamp_, tuple);
    } else if (milliseconds < INT64_MAX / perMillisecond) {
      const Timestamp time{std::chrono::milliseconds(std::max<std::int64_t>(milliseconds, -1))};
      detail::storeTime(time, timestamp_->schema, placeOf(*timestamp_, tuple));
    } else {
      return Problem{"has a timestamp after the year 2261"};
    }
  }
  if (headers_) storeHeaders(message, tuple);
  if (topic_) *static_cast<std::string*>(placeOf(*topic_, tuple)) = message.topic;
  if (partition_) storeInteger(message.partition, *partition_, tuple);
  if (offset_) storeInteger(message.offset, *offset_, tuple);
  Outcome problem = key_ ? key_->store(message.key, tuple) : Outcome();
  if (problem) problem->reason.insert(0, "has a key that ");
  return problem;
}

void Members::storeHeaders(const detail::MessageView& message, void* tuple) const {
  auto next = message.headers.begin();
  detail::fillCollection(headers_->schema, placeOf(*headers_, tuple), [&](void* name, void* value) {
    if (next == message.headers.end()) return false;
    storeText(next->first, *headers_->schema.element, name);
    storeText(next++->second, *headers_->schema.mapped, value);
    return true;
  });
}

detail::MessageView Members::viewOf(const rd_kafka_message_t& message,
                                    const detail::MessageReader& parser) const {
  rd_kafka_timestamp_type_t clock{};
  detail::MessageView view{rd_kafka_topic_name(message.rkt),
                           message.partition,
                           message.offset,
                           rd_kafka_message_timestamp(&message, &clock),
                           bytesAt(message.key, message.key_len),
                           bytesAt(message.payload, message.len)};
  view.isAppendTime = clock == RD_KAFKA_TIMESTAMP_LOG_APPEND_TIME;
#if RD_KAFKA_VERSION >= 0x02010000
  view.leaderEpoch = rd_kafka_message_leader_epoch(&message);
#endif
  rd_kafka_headers_t* all = nullptr;
  if ((!headers_ && !parser.needsHeaders()) ||
      rd_kafka_message_headers(&message, &all) != RD_KAFKA_RESP_ERR_NO_ERROR)
    return view;
  const char* name = nullptr;
  const void* data = nullptr;
  std::size_t size = 0;
  while (rd_kafka_header_get_all(all, view.headers.size(), &name, &data, &size) ==
         RD_KAFKA_RESP_ERR_NO_ERROR) {
    view.headers.emplace_back(name, bytesAt(data, size).value_or(""));
  }
  return view;
}

Record Members::load(const void* tuple) const {
  Record record;
  if (key_) record.key = key_->load(tuple);
  if (topic_) record.topic = *static_cast<const std::string*>(placeOf(*topic_, tuple));
  if (partition_) record.partition = loadPartition(*partition_, tuple);
  if (timestamp_ && timestamp_->schema.kind == Kind::Time) {
    const Schema::SplitTime time =
        detail::loadTime(timestamp_->schema, placeOf(*timestamp_, tuple));
    record.timestamp = std::clamp<std::int64_t>(time.seconds, -1, INT64_MAX / 2000) * 1000 +
                       time.nanoseconds / perMillisecond;
  } else if (timestamp_) {
    record.timestamp = loadInteger(*timestamp_, tuple);
  }
  if (record.timestamp < 0) throw DataError("a message's timestamp cannot be before 1970");
  if (timestamp_ && record.timestamp == 0) record.timestamp = zeroTimestamp;
  if (!headers_) return record;
  detail::forEachEntry(headers_->schema, placeOf(*headers_, tuple),
                       [&](const void* name, const void* value) {
                         record.headers.emplace_back(*static_cast<const std::string*>(name),
                                                     *static_cast<const std::string*>(value));
                       });
  return record;
}

std::optional<detail::MessageReader::Result> parseMessage(const detail::MessageView& message,
                                                          detail::MessageReader& parser,
                                                          const Members& members, void* tuple) {
  std::optional<detail::MessageReader::Result> result = parser.readWhole(message, tuple);
  if (!result || result->bad || result->marker) return result;
  if (const Outcome problem = members.store(message, tuple))
    *result = {.bad = BadRow{.reason = problem->reason}, .fatal = !parser.skips()};
  return result;
}

detail::TopicEnd::Options optionsOf(const std::string& brokers,
                                    const std::vector<std::string>& topics,
                                    const KafkaProperties& properties) {
  detail::TopicEnd::Options options;
  for (const std::string& topic : topics) options.emplace_back("topic", topic);
  for (const auto& [name, value] : properties) options.emplace_back("property", name + '=' + value);
  if (!brokers.empty()) options.emplace_back("property", "bootstrap.servers=" + brokers);
  return options;
}

std::vector<std::string> namesIn(const KafkaMembers& members) {
  std::vector<std::string> names{members.key,   members.timestamp, members.headers,
                                 members.topic, members.partition, members.offset};
  std::erase(names, "");
  return names;
}

}  // namespace weir::kafka
