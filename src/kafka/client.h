#pragma once

// librdkafka's objects, and what a source and a sink both need of a client.

#include <librdkafka/rdkafka.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "kafka/properties.h"
#include "weir/runtime/operator_context.h"

namespace weir::kafka {

using Code = rd_kafka_resp_err_t;

template <auto Destroy>
struct Destroyer {
  void operator()(auto* object) const { Destroy(object); }
};
template <class T, auto Destroy>
using Owned = std::unique_ptr<T, Destroyer<Destroy>>;

using Message = Owned<rd_kafka_message_t, rd_kafka_message_destroy>;
using Queue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using Event = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
using PartitionList = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

/// A topic and a number.
using PartitionId = std::pair<std::string, std::int32_t>;
using Offsets = std::map<PartitionId, std::int64_t>;

/// 1 to 249 letters, digits, dots, hyphens and underscores.
bool isTopicName(const std::string& name);

/// "topic/3"
std::string nameOf(const PartitionId& partition);
PartitionList listOf(const Offsets& offsets);

/// The longest that one call waits, and so how soon a stop is noticed.
inline constexpr int callMilliseconds = 2000;

/// How long a topic that has just been made may be unknown to some brokers.
inline constexpr std::chrono::milliseconds topicPropagation(5000);

/// Whether the library that has been loaded is of this version, or later.
bool hasLibrdkafka(int major, int minor, int revision);

/// Whether the code says only that no broker has answered.
bool isUnanswered(Code code);
/// Whether the code says that a topic or partition does not exist.
bool isMissing(Code code);

/// A call has failed in a way that may pass.
struct Trouble {
  Code code;
  std::string text;
};

/// Throws `UsageError` if access rules have refused the call, since trying again cannot help, and
/// otherwise the trouble itself.
[[noreturn]] void throwTrouble(Trouble trouble);

/// Warns once of each time that Kafka cannot be reached. Any thread may use it.
class Outage {
 public:
  Outage(OperatorContext& owner, std::string brokers)
      : owner_(owner), brokers_(std::move(brokers)) {}

  void begin(const std::string& cause);
  void end();
  /// Empty while all is well.
  std::string reason() const;

 private:
  OperatorContext& owner_;
  std::string brokers_;
  mutable std::mutex mutex_;
  std::string reason_;
};

class Client {
 public:
  /// `defaults` yield to the settings, and those to `fixed`. Throws `UsageError` for a bad value.
  Client(rd_kafka_type_t type, const Settings& settings, const KafkaProperties& defaults,
         const KafkaProperties& fixed, OperatorContext& owner);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  rd_kafka_t* get() const { return handle_.get(); }
  rd_kafka_topic_t* topic(const std::string& name);

  /// Calls `throwTrouble`, with what the connection last met if the call only ran out of time.
  [[noreturn]] void fail(Code code, const std::string& what = {});

  /// These throw as `fail` does. A time may also be `RD_KAFKA_OFFSET_BEGINNING` or `_END`.
  std::int32_t partitionCount(const std::string& topicName);
  std::vector<std::string> topicNames();
  /// It asks about a topic, which need not exist, since a call that names none may create some.
  int brokerCount(const std::string& topicName);
  Offsets offsetsAt(const Offsets& times);
  /// By the numbers of a list that a call has filled in.
  Offsets offsetsIn(const PartitionList& list);
  /// Makes a call that puts its answer in a queue, and waits for that answer.
  Event ask(const std::function<void(rd_kafka_queue_t*)>& call);

  /// A fetcher that starts before its leader is known waits half a second to ask again. This saves
  /// that time, if the cluster answers.
  void findLeaders(const std::string& topicName);

  /// Serves the callbacks. Each of the next two gives what they have heard since it was last asked.
  void poll(int milliseconds = 0) const { rd_kafka_poll(get(), milliseconds); }
  std::string takeConnectionError();
  std::optional<Trouble> takeDeliveryError() { return std::exchange(deliveryError_, std::nullopt); }
  /// Whether a message has been dropped for the failure of another, or of its transaction.
  bool hasPurged() const { return hasPurged_; }
  /// Whether a message has been queued with a timestamp other than its own.
  bool hasWrongTimestamp() const { return hasWrongTimestamp_; }

  const Settings& settings() const { return settings_; }

 private:
  using Metadata = Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy>;

  Metadata metadataOf(const std::string& topicName);
  void configure(rd_kafka_conf_t* conf, const KafkaProperties& properties,
                 OperatorContext& owner) const;
  void listen(rd_kafka_conf_t* conf, rd_kafka_type_t type);

  const Settings& settings_;
  std::mutex mutex_;
  std::string connectionError_;
  std::optional<Trouble> deliveryError_;
  bool hasPurged_ = false, hasWrongTimestamp_ = false;
  Owned<rd_kafka_t, rd_kafka_destroy> handle_;
  std::map<std::string, Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>> topics_;
};

/// Reads one partition from an offset, into a queue of its own, with no consumer group.
class Fetcher {
 public:
  /// If given, the eventfd `wake` is written when the queue gets something after being empty.
  Fetcher(Client& client, const PartitionId& partition, std::int64_t offset, int wake = -1);
  Fetcher(const Fetcher&) = delete;
  Fetcher& operator=(const Fetcher&) = delete;
  ~Fetcher();

  /// A message, an error, or the news that it is at the end. Null if there is none.
  Message next(int milliseconds = 0) {
    return Message(rd_kafka_consume_queue(queue_.get(), milliseconds));
  }

 private:
  rd_kafka_topic_t* topic_;
  std::int32_t number_;
  Queue queue_;
};

/// What a `Fetcher` needs of its client, added to `others`.
KafkaProperties fetcherProperties(KafkaProperties others = {});

/// Defaults for a client with this many fetchers, which share a bound on what they fetch ahead.
KafkaProperties fetcherDefaults(std::size_t fetchers);

/// Empty for null.
std::optional<std::string_view> bytesAt(const void* data, std::size_t size);

}  // namespace weir::kafka
