#include "kafka/client.h"

#include <algorithm>
#include <array>

#include "io/text/ascii.h"

namespace weir::kafka {
namespace {

using ErrorText = std::array<char, 512>;

constexpr const char* noAnswer = "no answer";

/// A stray line of a properties file may be a secret.
std::string showName(const std::string& name) {
  const auto fits = [](char c) { return (c >= 'a' && c <= 'z') || c == '.'; };
  const bool plain = name.find('.') != std::string::npos && std::ranges::all_of(name, fits);
  return plain ? "the property " + name : "a property with an odd name";
}

}  // namespace

bool isTopicName(const std::string& name) {
  const auto fits = [](char c) {
    return isLetter(c) || isDigit(c) || c == '.' || c == '-' || c == '_';
  };
  return !name.empty() && name.size() <= 249 && name != "." && name != ".." &&
         std::ranges::all_of(name, fits);
}

std::string nameOf(const PartitionId& partition) {
  return partition.first + '/' + std::to_string(partition.second);
}

PartitionList listOf(const Offsets& offsets) {
  PartitionList list(rd_kafka_topic_partition_list_new(static_cast<int>(offsets.size())));
  for (const auto& [id, offset] : offsets)
    rd_kafka_topic_partition_list_add(list.get(), id.first.c_str(), id.second)->offset = offset;
  return list;
}

void Outage::begin(const std::string& cause) {
  const std::lock_guard lock(mutex_);
  // librdkafka reports a connection's error once, and that says more.
  if (cause == noAnswer && !reason_.empty()) return;
  if (!std::exchange(reason_, "Kafka at " + brokers_ + ": " + cause).empty()) return;
  // With its time, a later outage is a warning of its own.
  const Timestamp now = std::chrono::floor<std::chrono::seconds>(owner_.now());
  owner_.warn(reason_ + "; it goes on trying, since " + toString(now));
}

void Outage::end() {
  const std::lock_guard lock(mutex_);
  reason_.clear();
}

std::string Outage::reason() const {
  const std::lock_guard lock(mutex_);
  return reason_;
}

Client::Client(rd_kafka_type_t type, const Settings& settings, const KafkaProperties& defaults,
               const KafkaProperties& fixed, const Owner& owner)
    : settings_(settings) {
  Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
  const KafkaProperties common{{"client.id", "weir"},
                               {"reconnect.backoff.max.ms", "1000"},
                               {"socket.keepalive.enable", "true"},
                               {"socket.nagle.disable", "true"}};
  for (const KafkaProperties* each : {&common, &defaults, &settings.properties, &fixed})
    configure(conf.get(), *each, owner);
  listen(conf.get(), type);
  ErrorText why{};
  handle_.reset(rd_kafka_new(type, conf.get(), why.data(), why.size()));
  if (!handle_) throw UsageError("Kafka's client cannot start: " + settings.censor(why.data()));
  // The client owns it now.
  static_cast<void>(conf.release());  // NOLINT(bugprone-unused-return-value)
}

Client::~Client() {
  if (rd_kafka_type(get()) != RD_KAFKA_PRODUCER) return;
  rd_kafka_purge(
      get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT | RD_KAFKA_PURGE_F_NON_BLOCKING);
  poll();
}

void Client::configure(rd_kafka_conf_t* conf, const KafkaProperties& properties,
                       const Owner& owner) const {
  for (const auto& [name, value] : properties) {
    ErrorText why{};
    const auto result =
        rd_kafka_conf_set(conf, name.c_str(), value.c_str(), why.data(), why.size());
    if (result == RD_KAFKA_CONF_UNKNOWN)
      owner.warn(showName(name) + " is ignored: librdkafka does not have it");
    if (result == RD_KAFKA_CONF_INVALID)
      throw UsageError(showName(name) + " is wrong: " + settings_.censor(why.data()));
  }
}

void Client::listen(rd_kafka_conf_t* conf, rd_kafka_type_t type) {
  rd_kafka_conf_set_opaque(conf, this);
  rd_kafka_conf_set_log_cb(conf, nullptr);
  rd_kafka_conf_set_error_cb(conf, [](rd_kafka_t*, int code, const char* reason, void* opaque) {
    // That one only sums up the others.
    if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) return;
    Client& self = *static_cast<Client*>(opaque);
    const std::string text = reason;
    const std::lock_guard lock(self.mutex_);
    self.connectionError_ = self.settings_.censor(text.substr(0, text.rfind(" (after ")));
  });
  if (type != RD_KAFKA_PRODUCER) return;
  rd_kafka_conf_set_dr_msg_cb(
      conf, [](rd_kafka_t*, const rd_kafka_message_t* message, void* opaque) {
        std::optional<Trouble>& first = static_cast<Client*>(opaque)->deliveryError_;
        if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR || first) return;
        first = {message->err, std::string("the topic ") + rd_kafka_topic_name(message->rkt) +
                                   ": " + rd_kafka_err2str(message->err)};
      });
}

std::string Client::takeConnectionError() {
  const std::lock_guard lock(mutex_);
  return std::exchange(connectionError_, {});
}

rd_kafka_topic_t* Client::topic(const std::string& name) {
  const std::lock_guard lock(mutex_);
  auto& handle = topics_[name];
  if (!handle && !name.empty()) handle.reset(rd_kafka_topic_new(get(), name.c_str(), nullptr));
  if (!handle) throw DataError(excerpt(name) + " cannot be the name of a topic");
  return handle.get();
}

void Client::fail(Code code, const std::string& what) {
  poll();
  const bool unanswered =
      code == RD_KAFKA_RESP_ERR__TRANSPORT || code == RD_KAFKA_RESP_ERR__TIMED_OUT ||
      code == RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE || code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN;
  if (!unanswered)
    throw Trouble{code,
                  settings_.censor((what.empty() ? "" : what + ": ") + rd_kafka_err2str(code))};
  const std::string cause = takeConnectionError();
  throw Trouble{code, cause.empty() ? noAnswer : cause};
}

std::int32_t Client::partitionCount(const std::string& topicName) {
  const rd_kafka_metadata_t* answer = nullptr;
  if (const Code code = rd_kafka_metadata(get(), 0, topic(topicName), &answer, callMilliseconds))
    fail(code);
  const Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
  const Code code =
      metadata->topic_cnt == 1 ? metadata->topics->err : RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC;
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) fail(code, "the topic " + topicName);
  return metadata->topics->partition_cnt;
}

Offsets Client::offsetsAt(const Offsets& times) {
  if (times.empty()) return {};
  const PartitionList list = listOf(times);
  if (const Code code = rd_kafka_offsets_for_times(get(), list.get(), callMilliseconds)) fail(code);
  return offsetsIn(list);
}

Offsets Client::offsetsIn(const PartitionList& list) {
  Offsets offsets;
  for (const rd_kafka_topic_partition_t& each : std::span(list->elems, list->cnt)) {
    const PartitionId id(each.topic, each.partition);
    if (each.err != RD_KAFKA_RESP_ERR_NO_ERROR) fail(each.err, "the partition " + nameOf(id));
    offsets[id] = each.offset;
  }
  return offsets;
}

Fetcher::Fetcher(Client& client, const PartitionId& partition, std::int64_t offset, int wake)
    : topic_(client.topic(partition.first)),
      number_(partition.second),
      queue_(rd_kafka_queue_new(client.get())) {
  const std::uint64_t one = 1;
  if (wake >= 0) rd_kafka_queue_io_event_enable(queue_.get(), wake, &one, sizeof one);
  if (rd_kafka_consume_start_queue(topic_, number_, offset, queue_.get()) != 0)
    throw IoError("cannot read " + nameOf(partition) + ": " +
                  rd_kafka_err2str(rd_kafka_last_error()));
}

Fetcher::~Fetcher() {
  rd_kafka_consume_stop(topic_, number_);
  rd_kafka_queue_io_event_enable(queue_.get(), -1, nullptr, 0);
}

KafkaProperties fetcherProperties() {
  return {{"enable.partition.eof", "true"},
          {"auto.offset.reset", "error"},
          {"enable.auto.commit", "false"},
          {"enable.auto.offset.store", "false"},
          {"topic.auto.commit.enable", "false"}};
}

std::optional<std::string_view> bytesAt(const void* data, std::size_t size) {
  if (data == nullptr) return std::nullopt;
  return std::string_view(static_cast<const char*>(data), size);
}

}  // namespace weir::kafka
