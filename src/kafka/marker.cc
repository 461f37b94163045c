#include "kafka/marker.h"

#include <array>
#include <cinttypes>
#include <cstdio>
#include <random>
#include <sstream>

#include "io/text/ascii.h"

namespace weir::kafka {
namespace {

std::optional<ProgressMarker> markerIn(const rd_kafka_message_t& message) {
  const std::optional<std::string_view> value = bytesAt(message.payload, message.len);
  if (!value) return std::nullopt;
  std::istringstream words{std::string(*value)};
  ProgressMarker marker;
  int version = 0;
  if (words >> version >> marker.lineage >> marker.next && version == 1) return marker;
  throw StateError("its marker in Kafka is " + excerpt(*value) +
                   ", which this version cannot read");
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

void ensureMarkerTopic(Client& client, const std::string& topic) {
  try {
    client.partitionCount(topic);
    return;
  } catch (const Trouble& trouble) {
    if (trouble.code != RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) throw;
  }
  const Owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> wanted(
      rd_kafka_NewTopic_new(topic.c_str(), 1, -1, nullptr, 0));
  rd_kafka_NewTopic_set_config(wanted.get(), "cleanup.policy", "compact");
  // The segment in use is never compacted, and each start reads it.
  rd_kafka_NewTopic_set_config(wanted.get(), "segment.bytes", "4194304");
  const Queue answers(rd_kafka_queue_new(client.get()));
  rd_kafka_NewTopic_t* list = wanted.get();
  rd_kafka_CreateTopics(client.get(), &list, 1, nullptr, answers.get());
  const Event answer(rd_kafka_queue_poll(answers.get(), callMilliseconds));
  if (!answer) client.fail(RD_KAFKA_RESP_ERR__TIMED_OUT);
  Code code = rd_kafka_event_error(answer.get());
  if (std::size_t count = 0; code == RD_KAFKA_RESP_ERR_NO_ERROR)
    code = rd_kafka_topic_result_error(*rd_kafka_CreateTopics_result_topics(
        rd_kafka_event_CreateTopics_result(answer.get()), &count));
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR && code != RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
    client.fail(code, "creating the topic " + topic);
}

std::optional<ProgressMarker> readMarker(const Settings& settings, const Owner& owner,
                                         const std::string& topic, const std::string& key,
                                         const std::function<void(const Trouble&)>& wait) {
  const PartitionId partition(topic, 0);
  KafkaProperties fixed = fetcherProperties();
  fixed["fetch.wait.max.ms"] = "20";
  // Another job's open transaction hides all that follows it from a reader of committed messages.
  fixed["isolation.level"] = "read_uncommitted";
  Client all(RD_KAFKA_CONSUMER, settings, {}, fixed, owner);
  fixed["isolation.level"] = "read_committed";
  Client committed(RD_KAFKA_CONSUMER, settings, {}, fixed, owner);
  ensureMarkerTopic(all, topic);
  const std::int64_t end = all.offsetsAt({{partition, RD_KAFKA_OFFSET_END}}).at(partition);
  if (end == 0) return std::nullopt;

  Fetcher fetcher(committed, partition, RD_KAFKA_OFFSET_BEGINNING);
  Message last;
  for (std::int64_t next = 0; next < end;) {
    Message message = fetcher.next(callMilliseconds);
    if (!message) {
      committed.partitionCount(topic);
      wait({RD_KAFKA_RESP_ERR__TIMED_OUT,
            "another job's open transaction hides the end of " + topic});
    } else if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      next = message->offset;
    } else if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      committed.fail(message->err, "the topic " + topic);
    } else {
      next = message->offset + 1;
      if (bytesAt(message->key, message->key_len) == key) last = std::move(message);
    }
  }
  return last ? markerIn(*last) : std::nullopt;
}

}  // namespace weir::kafka
