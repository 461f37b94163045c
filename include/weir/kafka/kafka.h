#pragma once

// Apache Kafka as a source and a sink, exactly once in a consistent region. Link `Weir::kafka`.

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weir/io/live.h"

namespace weir {

/// Settings of the client, as librdkafka or Java's client names them.
using KafkaProperties = std::map<std::string, std::string>;

/// Reads a Java properties file. Throws `IoError` or `UsageError`.
KafkaProperties readKafkaProperties(const std::string& path);

/// The members of a tuple that stand for the other parts of a message. Any may be left out.
struct KafkaMembers {
  /// Of a type that `asBytes` takes.
  std::string key;
  /// A `Timestamp`, or milliseconds in a 64-bit integer.
  std::string timestamp;
  /// A map of strings.
  std::string headers;
  /// A string, and an integer of 32 or 64 bits. In a sink, a negative partition lets the key
  /// choose.
  std::string topic, partition;
  /// For a source: a 64-bit integer.
  std::string offset;
};

/// Where a job with no checkpoint starts.
enum class KafkaStart {
  Beginning,
  End,
  Time,     ///< At the first message with `startTime` or later.
  Offsets,  ///< At `startOffsets`.
  Group,    ///< Where the group has committed, or else as `auto.offset.reset` says: at the end.
};

/// What `fromKafka` reads. A checkpoint overrides where it starts.
struct KafkaInput {
  /// As "host:9092,other:9092". If empty, the property `bootstrap.servers`.
  std::string brokers;
  /// At least one, unless there is a `topicPattern`.
  std::vector<std::string> topics;
  /// The format's records do not hold these.
  KafkaMembers members;
  KafkaProperties properties;

  KafkaStart start = KafkaStart::Beginning;
  Timestamp startTime;
  /// One for each of `partitions`.
  std::vector<std::int64_t> startOffsets;
  /// If empty, all of them, and those that are added later.
  std::vector<std::int32_t> partitions;
  /// Of every `shares` partitions, it reads the one of this number.
  std::int32_t share = 0, shares = 1;

  /// Ends the stream where the partitions ended when the job first ran.
  bool stopAtEnd = false;
  /// If the next offset is gone, or the topic was made anew, warns and goes on at the partition's
  /// beginning. Otherwise it stops.
  bool acceptLoss = false;
  /// Offsets are committed under this name, or the property `group.id`. They serve monitoring, and
  /// `KafkaStart::Group`.
  std::string groupId;
  /// Between two looks for new partitions.
  Duration discoveryPeriod = std::chrono::seconds(5);
  /// As the start of an operator-driven region, it cuts once it has sent this many.
  std::int64_t triggerCount = 1;

  /// A regular expression. The topics whose whole names match are read too, and later ones.
  std::string topicPattern;
  /// By partition: where it starts, whatever `start` says, and where `stopAtEnd` ends it.
  std::map<std::int32_t, std::int64_t> startsAt, stopsAt;
  /// These have `stopAtEnd` end a partition before the first message of that time or later, or
  /// where the group had committed.
  std::optional<Timestamp> stopTime;
  bool stopsAtGroup = false;
};

/// Where `toKafka` writes.
struct KafkaOutput {
  /// As in `KafkaInput`.
  std::string brokers;
  /// Each gets every tuple. If empty, `members.topic` names one.
  std::vector<std::string> topics;
  /// The format's records hold these too, but for the headers.
  KafkaMembers members;
  KafkaProperties properties;
  /// A compacted topic that says how far each sink has published. It is created if need be.
  std::string markerTopic = "weir-markers";
};

/// Reads committed messages, a record each, and joins no consumer group. Throws `UsageError` for
/// bad options. It connects when the job runs, and waits out an outage.
Origin fromKafka(KafkaInput input, RecordFormat format);
/// In a region, publishes in a transaction once the cut is durable, and otherwise at once. Throws
/// `UsageError` for bad options.
Destination toKafka(KafkaOutput output, RecordFormat format);

}  // namespace weir
