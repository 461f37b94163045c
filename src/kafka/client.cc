#include "kafka/client.h"

#include <algorithm>
#include <array>

#include "io/text/ascii.h"
#include "kafka/zero_timestamp.h"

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

/// Both of Kafka's clients would connect in the clear, as they would after a slip in the name.
void checkProtocol(const KafkaProperties& properties) {
  if (properties.contains("security.protocol")) return;
  for (const auto& [name, value] : properties) {
    const auto isSecurity = [&name = name](const char* start) { return name.starts_with(start); };
    if (!value.empty() &&
        std::ranges::any_of(std::array{"ssl.ca.", "ssl.key", "sasl.username"}, isSecurity))
      throw UsageError(
          "the properties name certificates or a login, but nothing would use them: set "
          "security.protocol to SSL, SASL_SSL or SASL_PLAINTEXT, or else to PLAINTEXT");
  }
}

/// What lies behind an error of the connection, if that is the age of librdkafka.
std::string blameOfVersion(int code, const Settings& settings) {
  if (code != RD_KAFKA_RESP_ERR__AUTHENTICATION || !settings.mechanism().starts_with("SCRAM") ||
      hasLibrdkafka(2, 6, 1))
    return {};
  return std::string(" (even with the right password, librdkafka ") + rd_kafka_version_str() +
         " cannot log in to Kafka 4 with SCRAM: build Weir with 2.6.1 or later, as "
         "WEIR_BUNDLE_RDKAFKA does)";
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

bool hasLibrdkafka(int major, int minor, int revision) {
  return rd_kafka_version() >= (major << 24 | minor << 16 | revision << 8);
}

bool isUnanswered(Code code) {
  return code == RD_KAFKA_RESP_ERR__TRANSPORT || code == RD_KAFKA_RESP_ERR__TIMED_OUT ||
         code == RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE || code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN;
}

bool isMissing(Code code) {
  return code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART ||
         code == RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC || code == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION;
}

void throwTrouble(Trouble trouble) {
  switch (trouble.code) {
    case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED:
      throw UsageError(trouble.text);
    default:
      if (isMissing(trouble.code)) trouble.text += " (it does not exist: check the name)";
      throw trouble;  // NOLINT(misc-throw-by-value-catch-by-reference)
  }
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
               const KafkaProperties& fixed, OperatorContext& owner)
    : settings_(settings) {
  Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
  checkProtocol(settings.properties);
  const std::int64_t backoff = settings.number("reconnect.backoff.ms", 0);
  const KafkaProperties common{
      {"client.id", "weir"},
      {"reconnect.backoff.max.ms", std::to_string(std::max<std::int64_t>(backoff, 1000))},
      {"socket.keepalive.enable", "true"},
      {"socket.nagle.disable", "true"}};
  for (const KafkaProperties* each : {&common, &defaults, &settings.properties, &fixed})
    configure(conf.get(), *each, owner);
  listen(conf.get(), type);
  ErrorText why{};
  handle_.reset(rd_kafka_new(type, conf.get(), why.data(), why.size()));
  if (!handle_) {
    const bool lacksKerberos =
        std::string_view(why.data()).starts_with("No provider for SASL mechanism GSSAPI");
    throw UsageError("Kafka's client cannot start: " +
                     (lacksKerberos
                          ? "this librdkafka has no Kerberos: set sasl.mechanism to another "
                            "than GSSAPI, or build Weir with -DWEIR_BUNDLE_RDKAFKA=OFF"
                          : settings.censor(why.data())));
  }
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
                       OperatorContext& owner) const {
  for (const auto& [name, value] : properties) {
    ErrorText why{};
    const auto result =
        rd_kafka_conf_set(conf, name.c_str(), value.c_str(), why.data(), why.size());
    // Some of Weir's own defaults are for later versions only.
    if (result == RD_KAFKA_CONF_UNKNOWN && settings_.properties.contains(name))
      owner.warn(showName(name) + " is ignored: librdkafka does not have it");
    if (result == RD_KAFKA_CONF_INVALID)
      throw UsageError("the property " + name + " is wrong: " + settings_.censor(why.data()));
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
    self.connectionError_ = self.settings_.censor(text.substr(0, text.rfind(" (after "))) +
                            blameOfVersion(code, self.settings_);
  });
  if (type != RD_KAFKA_PRODUCER) return;
  allowZeroTimestamps(conf, hasWrongTimestamp_);
  rd_kafka_conf_set_dr_msg_cb(
      conf, [](rd_kafka_t*, const rd_kafka_message_t* message, void* opaque) {
        Client& self = *static_cast<Client*>(opaque);
        const bool isPurge = message->err == RD_KAFKA_RESP_ERR__PURGE_QUEUE ||
                             message->err == RD_KAFKA_RESP_ERR__PURGE_INFLIGHT;
        self.hasPurged_ |= isPurge;
        if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR || isPurge || self.deliveryError_) return;
        self.deliveryError_ = {message->err, std::string("the topic ") +
                                                 rd_kafka_topic_name(message->rkt) + ": " +
                                                 rd_kafka_err2str(message->err)};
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
  if (!isUnanswered(code))
    throwTrouble(
        {code, settings_.censor((what.empty() ? "" : what + ": ") + rd_kafka_err2str(code))});
  const std::string cause = takeConnectionError();
  throw Trouble{code, cause.empty() ? noAnswer : cause};
}

Client::Metadata Client::metadataOf(const std::string& topicName) {
  const rd_kafka_metadata_t* answer = nullptr;
  if (const Code code = rd_kafka_metadata(get(), 0, topic(topicName), &answer, callMilliseconds))
    fail(code);
  return Metadata(answer);
}

int Client::brokerCount(const std::string& topicName) { return metadataOf(topicName)->broker_cnt; }

std::int32_t Client::partitionCount(const std::string& topicName) {
  const Metadata metadata = metadataOf(topicName);
  const Code code =
      metadata->topic_cnt == 1 ? metadata->topics->err : RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC;
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) fail(code, "the topic " + topicName);
  return metadata->topics->partition_cnt;
}

std::vector<std::string> Client::topicNames() {
  const rd_kafka_metadata_t* all = nullptr;
  if (const Code code = rd_kafka_metadata(get(), 1, nullptr, &all, callMilliseconds)) fail(code);
  const Metadata metadata(all);
  std::vector<std::string> names;
  for (const auto& topic : std::span(all->topics, all->topic_cnt)) names.emplace_back(topic.topic);
  return names;
}

void Client::findLeaders(const std::string& topicName) {
  try {
    metadataOf(topicName);
  } catch (const Trouble&) {
    return;
  }
}

Offsets Client::offsetsAt(const Offsets& times) {
  if (times.empty()) return {};
  const PartitionList list = listOf(times);
  if (const Code code = rd_kafka_offsets_for_times(get(), list.get(), callMilliseconds)) fail(code);
  Offsets offsets = offsetsIn(list);
  for (const auto& [id, offset] : offsets) {
    // A beginning or end that is not known must not pass for that of an empty partition.
    if (offset < 0 && times.at(id) < 0)
      fail(RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE, "the partition " + nameOf(id));
  }
  return offsets;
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

Event Client::ask(const std::function<void(rd_kafka_queue_t*)>& call) {
  const Queue answers(rd_kafka_queue_new(get()));
  call(answers.get());
  Event answer(rd_kafka_queue_poll(answers.get(), callMilliseconds));
  if (!answer) fail(RD_KAFKA_RESP_ERR__TIMED_OUT);
  return answer;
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

KafkaProperties fetcherProperties(KafkaProperties others) {
  // A topic that a reader makes by asking for it is empty, and has the broker's default settings.
  others.insert({{"allow.auto.create.topics", "false"},
                 {"enable.partition.eof", "true"},
                 {"auto.offset.reset", "error"},
                 {"enable.auto.commit", "false"},
                 {"enable.auto.offset.store", "false"},
                 {"topic.auto.commit.enable", "false"}});
  return others;
}

KafkaProperties fetcherDefaults(std::size_t fetchers) {
  // librdkafka's limits are for each queue, and a queue overshoots them by what one fetch brings.
  const auto share = [&](std::size_t total, std::size_t least, std::size_t most) {
    return std::to_string(std::clamp(total / std::max<std::size_t>(fetchers, 1), least, most));
  };
  return {{"queued.max.messages.kbytes", share(32 << 10, 1, 8 << 10)},
          {"queued.min.messages", share(400'000, 1, 100'000)},
          {"fetch.message.max.bytes", share(16 << 20, 16 << 10, 1 << 20)},
          // By default a partition whose queue was full is left alone for a second.
          {"fetch.queue.backoff.ms", "10"},
          // While a fetch waits for quiet partitions, the others of that broker get nothing.
          {"fetch.wait.max.ms", "100"},
          // Java's client checks them too. Otherwise a damaged message would be taken as it is.
          {"check.crcs", "true"}};
}

std::optional<std::string_view> bytesAt(const void* data, std::size_t size) {
  if (data == nullptr) return std::nullopt;
  return std::string_view(static_cast<const char*>(data), size);
}

}  // namespace weir::kafka
