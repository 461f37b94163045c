#include "kafka/group.h"

namespace weir::kafka {
namespace {

/// A commit fails as a whole only if it does for each partition.
Code firstErrorOf(const Event& answer) {
  if (const auto* list = rd_kafka_event_topic_partition_list(answer.get())) {
    for (const rd_kafka_topic_partition_t& each : std::span(list->elems, list->cnt)) {
      if (each.err != RD_KAFKA_RESP_ERR_NO_ERROR) return each.err;
    }
  }
  return rd_kafka_event_error(answer.get());
}

}  // namespace

Offsets groupOffsetsOf(Client& client, Offsets partitions) {
  for (auto& [id, offset] : partitions) offset = RD_KAFKA_OFFSET_INVALID;
  if (client.settings().group().empty() || partitions.empty()) return partitions;
  const PartitionList list = listOf(partitions);
  if (const Code code = rd_kafka_committed(client.get(), list.get(), callMilliseconds))
    client.fail(code, "the offsets of the group " + client.settings().group());
  return client.offsetsIn(list);
}

std::optional<std::string> commitToGroup(Client& client, const Offsets& offsets) {
  if (offsets.empty()) return std::nullopt;
  const Code code = firstErrorOf(client.ask([&](rd_kafka_queue_t* answers) {
    rd_kafka_commit_queue(client.get(), listOf(offsets).get(), answers, nullptr, nullptr);
  }));
  const std::string what = "the group " + client.settings().group() + " does not take its offsets";
  switch (code) {
    case RD_KAFKA_RESP_ERR_NO_ERROR:
      return std::nullopt;
    case RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID:
    case RD_KAFKA_RESP_ERR_ILLEGAL_GENERATION:
    case RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS:
      return what + ", since another consumer is a member: give the job a groupId of its own";
    case RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS:
    case RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE:
    case RD_KAFKA_RESP_ERR_NOT_COORDINATOR:
    case RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT:
      client.fail(code, what);
    default:
      // The client's own errors are below those of the broker.
      if (code < RD_KAFKA_RESP_ERR_UNKNOWN || isMissing(code)) client.fail(code, what);
      return what + ": " + rd_kafka_err2str(code);
  }
}

}  // namespace weir::kafka
