#include "kafka/marker.h"

#include <array>
#include <cinttypes>
#include <cstdio>
#include <locale>
#include <random>
#include <sstream>

#include "io/text/ascii.h"
#include "kafka/topics.h"

namespace weir::kafka {
namespace {

std::optional<ProgressMarker> markerIn(const rd_kafka_message_t& message) {
  const std::optional<std::string_view> value = bytesAt(message.payload, message.len);
  if (!value) return std::nullopt;
  std::istringstream words{std::string(*value)};
  words.imbue(std::locale::classic());
  ProgressMarker marker;
  int version = 0;
  if (words >> version >> marker.lineage >> marker.next && version == 1) return marker;
  throw StateError("its marker in Kafka is " + excerpt(*value) +
                   ", which this version cannot read");
}

void createMarkerTopic(Client& client, const std::string& topic) {
  // Kafka's default is one replica, and a job whose marker is lost cannot resume.
  const int replicas = client.brokerCount(topic) >= 3 ? 3 : -1;
  // The segment in use is never compacted, and each start reads it.
  if (!createTopic(client, topic, replicas,
                   {{"cleanup.policy", "compact"}, {"segment.bytes", "4194304"}}))
    return;
  // A hosted cluster has rules of its own for both.
  if (const auto objection = createTopic(client, topic, -1, {{"cleanup.policy", "compact"}}))
    throw UsageError("Kafka refuses to create the topic " + topic + " (" + *objection +
                     "): create it with cleanup.policy=compact, or name another as markerTopic");
}

/// It is not Weir's to change a topic that it has not made, which may hold anything.
void checkMarkersLast(Client& client, const std::string& topic, OperatorContext& owner) {
  KafkaProperties settings = topicSettingsOf(client, topic);
  if (!settings.contains("cleanup.policy")) {
    return owner.warn("it may not read the settings of the topic " + topic +
                      ": see to it that cleanup.policy is compact");
  }
  const std::string policy = settings["cleanup.policy"];
  if (policy.find("delete") == std::string::npos ||
      (settings["retention.ms"] == "-1" && settings["retention.bytes"] == "-1"))
    return;
  throw UsageError("the topic " + topic + " has cleanup.policy=" + policy +
                   ", so its markers would expire, and the job could not resume: set that to "
                   "compact, or name another topic as markerTopic");
}

void ensureMarkerTopic(Client& client, const std::string& topic, OperatorContext& owner) {
  try {
    client.partitionCount(topic);
  } catch (const Trouble& trouble) {
    if (!isMissing(trouble.code)) throw;
    return createMarkerTopic(client, topic);
  }
  checkMarkersLast(client, topic, owner);
}

/// The last message with that key, once the client has read up to the offset `end`.
Message lastBefore(std::int64_t end, Client& client, const std::string& topic,
                   const std::string& key, const std::function<void(const Trouble&)>& wait) {
  client.findLeaders(topic);
  Fetcher fetcher(client, {topic, 0}, RD_KAFKA_OFFSET_BEGINNING);
  Message last;
  for (std::int64_t next = 0; next < end;) {
    Message message = fetcher.next(callMilliseconds);
    if (!message) {
      client.partitionCount(topic);
      wait({RD_KAFKA_RESP_ERR__TIMED_OUT,
            "another job's open transaction hides the end of " + topic});
    } else if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      next = message->offset;
    } else if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      client.fail(message->err, "the topic " + topic);
    } else {
      next = message->offset + 1;
      if (bytesAt(message->key, message->key_len) == key) last = std::move(message);
    }
  }
  return last;
}

}  // namespace

std::string ProgressMarker::text() const { return "1 " + lineage + ' ' + std::to_string(next); }

std::string newLineage() {
  const Duration now = std::chrono::system_clock::now().time_since_epoch();
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64 "%08x", now.count(),
                std::random_device()());
  return text.data();
}

std::optional<ProgressMarker> readMarker(const Settings& settings, OperatorContext& owner,
                                         const std::string& topic, const std::string& key,
                                         const std::function<void(const Trouble&)>& wait) {
  const auto reader = [&](const char* isolation) {
    const KafkaProperties fixed{{"fetch.wait.max.ms", "20"}, {"isolation.level", isolation}};
    return Client(RD_KAFKA_CONSUMER, settings, fetcherDefaults(1), fetcherProperties(fixed), owner);
  };
  // Another job's open transaction hides all that follows it from a reader of committed messages.
  // So this first finds how far that reader must come: to this sink's last attempt at a marker.
  Client all = reader("read_uncommitted");
  ensureMarkerTopic(all, topic, owner);
  const std::int64_t end = all.offsetsAt({{{topic, 0}, RD_KAFKA_OFFSET_END}}).at({topic, 0});
  const Message attempt = lastBefore(end, all, topic, key, wait);
  if (!attempt) return std::nullopt;
  Client committed = reader("read_committed");
  const Message last = lastBefore(attempt->offset + 1, committed, topic, key, wait);
  return last ? markerIn(*last) : std::nullopt;
}

}  // namespace weir::kafka
