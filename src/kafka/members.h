#pragma once

// Between a tuple's members and the parts of a message.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/hosting.h"
#include "io/live/raw_member.h"
#include "kafka/client.h"
#include "kafka/zero_timestamp.h"

namespace weir::kafka {

/// A message to publish. Checkpoints hold these, so the members are part of the state's format.
struct Record {
  std::string topic;
  /// If negative, the key chooses.
  std::int32_t partition = -1;
  /// In milliseconds. If 0, the time of publishing; `zeroTimestamp` stands for 0 itself.
  std::int64_t timestamp = 0;
  std::optional<std::string> key, value;
  std::vector<std::pair<std::string, std::string>> headers;

  /// Roughly, in memory.
  std::size_t bytes() const;
  /// As librdkafka counts it against `message.max.bytes`.
  std::size_t wireBytes() const;
};
WEIR_FIELDS(Record, topic, partition, timestamp, key, value, headers);

class Members {
 public:
  /// Throws `UsageError` for a name that is no member, or a type that does not suit.
  Members(const KafkaMembers& names, const Schema& tuple);

  /// Fails if the key is no number of the member's size.
  Outcome store(const detail::MessageView& message, void* tuple) const;
  /// With the headers only if a member holds them, or the parser needs them.
  detail::MessageView viewOf(const rd_kafka_message_t& message,
                             const detail::MessageReader& parser) const;
  /// All but the value.
  Record load(const void* tuple) const;

 private:
  using Member = std::optional<Schema::Field>;

  void storeHeaders(const detail::MessageView& message, void* tuple) const;

  std::optional<detail::RawMember> key_;
  Member timestamp_, headers_, topic_, partition_, offset_;
};

/// Fills the tuple. Empty for a null message that no tuple stands for.
std::optional<detail::MessageReader::Result> parseMessage(const detail::MessageView& message,
                                                          detail::MessageReader& parser,
                                                          const Members& members, void* tuple);

/// What a host's client needs of both a source and a sink.
detail::TopicEnd::Options optionsOf(const std::string& brokers,
                                    const std::vector<std::string>& topics,
                                    const KafkaProperties& properties);

/// Those that are not empty.
std::vector<std::string> namesIn(const KafkaMembers& members);

}  // namespace weir::kafka
