#include "kafka/topics.h"

// These came with librdkafka 2.3, so the header may lack them. They are weak so that Weir also
// links with an earlier library.
// NOLINTBEGIN(readability-identifier-naming, readability-redundant-declaration)
extern "C" {
struct rd_kafka_TopicCollection_s;
struct rd_kafka_TopicDescription_s;
struct rd_kafka_Uuid_s;
[[gnu::weak]] rd_kafka_TopicCollection_s* rd_kafka_TopicCollection_of_topic_names(
    const char** topics, size_t topics_cnt);
[[gnu::weak]] void rd_kafka_TopicCollection_destroy(rd_kafka_TopicCollection_s* topics);
[[gnu::weak]] void rd_kafka_DescribeTopics(rd_kafka_t* rk, const rd_kafka_TopicCollection_s* topics,
                                           const rd_kafka_AdminOptions_t* options,
                                           rd_kafka_queue_t* rkqu);
[[gnu::weak]] const rd_kafka_TopicDescription_s** rd_kafka_DescribeTopics_result_topics(
    const rd_kafka_event_t* result, size_t* cntp);
[[gnu::weak]] const rd_kafka_error_t* rd_kafka_TopicDescription_error(
    const rd_kafka_TopicDescription_s* topicdesc);
[[gnu::weak]] const rd_kafka_Uuid_s* rd_kafka_TopicDescription_topic_id(
    const rd_kafka_TopicDescription_s* topicdesc);
[[gnu::weak]] const char* rd_kafka_Uuid_base64str(const rd_kafka_Uuid_s* uuid);
}
// NOLINTEND(readability-identifier-naming, readability-redundant-declaration)

namespace weir::kafka {

std::string topicIdOf(Client& client, const std::string& topic) {
  if (!hasLibrdkafka(2, 3, 0)) return {};
  const Event answer = client.ask([&](rd_kafka_queue_t* answers) {
    const char* name = topic.c_str();
    rd_kafka_TopicCollection_s* topics = rd_kafka_TopicCollection_of_topic_names(&name, 1);
    rd_kafka_DescribeTopics(client.get(), topics, nullptr, answers);
    rd_kafka_TopicCollection_destroy(topics);
  });
  const std::string what = "the topic " + topic;
  if (const Code code = rd_kafka_event_error(answer.get())) client.fail(code, what);
  std::size_t count = 0;
  const auto* const* described = rd_kafka_DescribeTopics_result_topics(answer.get(), &count);
  if (count != 1) client.fail(RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC, what);
  if (const Code code = rd_kafka_error_code(rd_kafka_TopicDescription_error(*described)))
    client.fail(code, what);
  const std::string id = rd_kafka_Uuid_base64str(rd_kafka_TopicDescription_topic_id(*described));
  // A cluster with no ids gives zeros.
  return id.find_first_not_of('A') == std::string::npos ? "" : id;
}

KafkaProperties topicSettingsOf(Client& client, const std::string& topic) {
  const Event answer = client.ask([&](rd_kafka_queue_t* answers) {
    rd_kafka_ConfigResource_t* wanted =
        rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str());
    rd_kafka_DescribeConfigs(client.get(), &wanted, 1, nullptr, answers);
    rd_kafka_ConfigResource_destroy(wanted);
  });
  const std::string what = "the topic " + topic;
  const Code code = rd_kafka_event_error(answer.get());
  if (code == RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE) return {};
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) client.fail(code, what);
  std::size_t count = 0;
  const auto* const* described = rd_kafka_DescribeConfigs_result_resources(answer.get(), &count);
  if (count != 1) return {};
  if (const Code own = rd_kafka_ConfigResource_error(*described); isMissing(own))
    client.fail(own, what);
  KafkaProperties settings;
  const auto* const* entries = rd_kafka_ConfigResource_configs(*described, &count);
  for (const rd_kafka_ConfigEntry_t* entry : std::span(entries, count)) {
    if (const char* value = rd_kafka_ConfigEntry_value(entry))
      settings[rd_kafka_ConfigEntry_name(entry)] = value;
  }
  return settings;
}

std::optional<std::string> createTopic(Client& client, const std::string& topic, int replicas,
                                       const KafkaProperties& settings) {
  const Event answer = client.ask([&](rd_kafka_queue_t* answers) {
    rd_kafka_NewTopic_t* wanted = rd_kafka_NewTopic_new(topic.c_str(), 1, replicas, nullptr, 0);
    for (const auto& [name, value] : settings)
      rd_kafka_NewTopic_set_config(wanted, name.c_str(), value.c_str());
    rd_kafka_CreateTopics(client.get(), &wanted, 1, nullptr, answers);
    rd_kafka_NewTopic_destroy(wanted);
  });
  const std::string what = "creating the topic " + topic;
  if (const Code code = rd_kafka_event_error(answer.get())) client.fail(code, what);
  std::size_t count = 0;
  const rd_kafka_topic_result_t* result =
      *rd_kafka_CreateTopics_result_topics(answer.get(), &count);
  const Code code = rd_kafka_topic_result_error(result);
  if (code == RD_KAFKA_RESP_ERR_NO_ERROR || code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
    return std::nullopt;
  const char* const said = rd_kafka_topic_result_error_string(result);
  const std::string words = said != nullptr ? said : rd_kafka_err2str(code);
  if (code != RD_KAFKA_RESP_ERR_POLICY_VIOLATION && code != RD_KAFKA_RESP_ERR_INVALID_CONFIG &&
      code != RD_KAFKA_RESP_ERR_INVALID_REPLICATION_FACTOR &&
      code != RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION) {
    client.fail(code, what + " (" + words + ')');
  }
  return client.settings().censor(words);
}

}  // namespace weir::kafka
