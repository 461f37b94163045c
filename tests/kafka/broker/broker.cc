#include "kafka/broker/broker.h"

#include <array>
#include <span>

#include "project/programs.h"
#include "support/live.h"

namespace weir::test {
namespace {

constexpr int limitMilliseconds = 60'000;

void check(rd_kafka_resp_err_t code) {
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw std::runtime_error(rd_kafka_err2str(code));
}
void check(rd_kafka_error_t* error) {
  if (error != nullptr) throw std::runtime_error(rd_kafka_error_string(error));
}

using PartitionList = std::shared_ptr<rd_kafka_topic_partition_list_t>;

PartitionList firstPartitionOf(const std::string& topic,
                               std::int64_t offset = RD_KAFKA_OFFSET_INVALID) {
  PartitionList list(rd_kafka_topic_partition_list_new(1), rd_kafka_topic_partition_list_destroy);
  rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), 0)->offset = offset;
  return list;
}

std::optional<std::string> textAt(const void* data, std::size_t size) {
  return data == nullptr ? std::nullopt
                         : std::optional(std::string(static_cast<const char*>(data), size));
}

Sent sentOf(const rd_kafka_message_t& message) {
  Sent sent{textAt(message.payload, message.len), textAt(message.key, message.key_len),
            message.partition, rd_kafka_message_timestamp(&message, nullptr)};
  rd_kafka_headers_t* headers = nullptr;
  rd_kafka_message_headers(&message, &headers);
  for (std::size_t i = 0; headers != nullptr && i < rd_kafka_header_cnt(headers); ++i) {
    const char* name = nullptr;
    const void* value = nullptr;
    std::size_t size = 0;
    rd_kafka_header_get_all(headers, i, &name, &value, &size);
    sent.headers[name] = textAt(value, size).value_or("");
  }
  return sent;
}

}  // namespace

Broker& Broker::get() {
  static Broker broker;
  return broker;
}

Process launchKafkaTool(Words command) {
  auto environment = usersCache();
  // The saved state of tests/compatibility is that of this cluster.
  environment["CLUSTER_ID"] = "WeirTestsWeirTestsWeiA";
  return {std::move(command), sourceFolder() / "tools/kafka", environment, STDERR_FILENO};
}

Broker::Broker()
    : port_(reservePort()),
      controllerPort_(reservePort()),
      securePort_(reservePort()),
      mutualPort_(reservePort()),
      proxiedPort_(reservePort()),
      proxy_(proxiedPort_) {
  certify("broker", "");
  certify("issuer", "broker");
  certify("client", "issuer");
  dir_.write("store.pem", dir_.read("broker.key") + dir_.read("broker.pem"));
  start();
}

/// With no issuer, the certificate signs itself.
void Broker::certify(const std::string& name, const std::string& issuer) const {
  Words command = split(
      "/usr/bin/env openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -addext "
      "subjectAltName=IP:127.0.0.1 -subj /CN=" +
          name + " -keyout " + name + ".key -out " + name + ".pem",
      ' ');
  if (!issuer.empty())
    command.insert(command.end(), {"-CA", issuer + ".pem", "-CAkey", issuer + ".key"});
  if (const Result result = Process(command, dir_.path(""), {}).wait(); result.status != 0)
    throw std::runtime_error(result.err);
}

void Broker::start() {
  const auto at = [](int port) { return "://127.0.0.1:" + std::to_string(port); };
  const std::string common = "PLAINTEXT" + at(port_) + ",SECURE" + at(securePort_) + ",MUTUAL" +
                             at(mutualPort_) + ",PROXIED";
  const std::string protocols =
      "PLAINTEXT:PLAINTEXT,PROXIED:PLAINTEXT,CONTROLLER:PLAINTEXT,SECURE:SASL_SSL,MUTUAL:SSL";
  const auto login = [](const std::string& mechanism, const std::string& module) {
    return "listener.name.secure." + mechanism +
           ".sasl.jaas.config=org.apache.kafka.common.security." + module + ';';
  };
  // NOLINTNEXTLINE(modernize-make-unique): a process cannot be moved
  process_.reset(new Process(launchKafkaTool(
      {"./broker",
       dir_.path("broker"),
       std::to_string(port_),
       std::to_string(controllerPort_),
       "listeners=" + common + at(proxiedPort_) + ",CONTROLLER" + at(controllerPort_),
       "advertised.listeners=" + common + at(proxy_.port()),
       "listener.security.protocol.map=" + protocols,
       "ssl.keystore.type=PEM",
       "ssl.keystore.location=" + dir_.path("store.pem"),
       "ssl.truststore.type=PEM",
       "ssl.truststore.location=" + certificate(),
       "listener.name.mutual.ssl.client.auth=required",
       "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
       login("plain", "plain.PlainLoginModule required user_ann=\"" + std::string(password) + '"'),
       login("scram-sha-256", "scram.ScramLoginModule required"),
       login("scram-sha-512", "scram.ScramLoginModule required"),
       "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
       "super.users=User:ANONYMOUS",
       "allow.everyone.if.no.acl.found=true",
       "quota.window.num=2",
       "log.retention.ms=-1"})));
}

std::string Broker::configure(Words arguments) const {
  arguments.insert(arguments.begin(),
                   {"./java", "kafka.admin.ConfigCommand", "--bootstrap-server", address()});
  const Result result = launchKafkaTool(arguments).wait();
  if (result.status != 0) throw std::runtime_error(result.out);
  return result.out;
}

Words readWithJava(const std::string& brokers, const std::string& topic) {
  return split(launchKafkaTool({"./java", "org.apache.kafka.tools.consumer.ConsoleConsumer",
                                "--bootstrap-server", brokers, "--topic", topic, "--from-beginning",
                                "--isolation-level", "read_committed", "--timeout-ms", "8000"})
                   .wait()
                   .out,
               '\n');
}

Peer::Peer(const Properties& properties, rd_kafka_type_t type) {
  Properties all = properties;
  if (!all.contains("bootstrap.servers")) all["bootstrap.servers"] = Broker::get().address();
  all.insert({{"allow.auto.create.topics", "false"},
              {"log_level", "0"},
              {"reconnect.backoff.max.ms", "200"},
              {"enable.idempotence", "true"}});
  rd_kafka_conf_t* conf = rd_kafka_conf_new();
  for (const auto& [name, value] : all)
    rd_kafka_conf_set(conf, name.c_str(), value.c_str(), nullptr, 0);
  std::array<char, 256> why{};
  rd_kafka_t* handle = rd_kafka_new(type, conf, why.data(), why.size());
  if (handle == nullptr) throw std::runtime_error(why.data());
  handle_.reset(handle, rd_kafka_destroy);
}

template <class Call>
void Peer::administer(const Call& call) const {
  const std::shared_ptr<rd_kafka_queue_t> answers(rd_kafka_queue_new(handle_.get()),
                                                  rd_kafka_queue_destroy);
  call(answers.get());
  const std::shared_ptr<rd_kafka_event_t> answer(rd_kafka_queue_poll(answers.get(), -1),
                                                 rd_kafka_event_destroy);
  check(rd_kafka_event_error(answer.get()));
}

void Peer::awaitPartitions(const std::string& topic, int count) const {
  for (int partition = 0; partition < count; ++partition) {
    std::int64_t low = 0, high = 0;
    until([&] {
      if (rd_kafka_query_watermark_offsets(handle_.get(), topic.c_str(), partition, &low, &high,
                                           300) == 0)
        return true;
      // Otherwise it goes by what it has once heard of the topic.
      metadata();
      return false;
    });
  }
}

std::string Peer::createTopic(int partitions, std::string name, const Properties& settings,
                              int replicas) const {
  static int made = 0;
  if (name.empty()) name = "t" + std::to_string(++made);
  rd_kafka_NewTopic_t* topic =
      rd_kafka_NewTopic_new(name.c_str(), partitions, replicas, nullptr, 0);
  for (const auto& [setting, value] : settings)
    rd_kafka_NewTopic_set_config(topic, setting.c_str(), value.c_str());
  administer(
      [&](auto* answers) { rd_kafka_CreateTopics(handle_.get(), &topic, 1, nullptr, answers); });
  rd_kafka_NewTopic_destroy(topic);
  awaitPartitions(name, partitions);
  return name;
}

void Peer::deleteTopic(const std::string& topic) const {
  rd_kafka_DeleteTopic_t* doomed = rd_kafka_DeleteTopic_new(topic.c_str());
  administer(
      [&](auto* answers) { rd_kafka_DeleteTopics(handle_.get(), &doomed, 1, nullptr, answers); });
  rd_kafka_DeleteTopic_destroy(doomed);
  until([&] { return brokerCount() > 0 && replicasOf(topic).leader < 0; });
}

void Peer::allowOnly(const std::string& topic, rd_kafka_AclOperation_t operation) const {
  rd_kafka_AclBinding_t* rule = rd_kafka_AclBinding_new(
      RD_KAFKA_RESOURCE_TOPIC, topic.c_str(), RD_KAFKA_RESOURCE_PATTERN_LITERAL, "User:ann", "*",
      operation, RD_KAFKA_ACL_PERMISSION_TYPE_ALLOW, nullptr, 0);
  administer(
      [&](auto* answers) { rd_kafka_CreateAcls(handle_.get(), &rule, 1, nullptr, answers); });
  rd_kafka_AclBinding_destroy(rule);
  // The broker applies changes in order, so it has the rule once it has a later topic.
  createTopic();
}

std::shared_ptr<const rd_kafka_metadata_t> Peer::metadata() const {
  const rd_kafka_metadata_t* answer = nullptr;
  if (rd_kafka_metadata(handle_.get(), 1, nullptr, &answer, 1000) != 0) return nullptr;
  return {answer, rd_kafka_metadata_destroy};
}

int Peer::brokerCount() const {
  const auto answer = metadata();
  return answer ? answer->broker_cnt : 0;
}

Peer::Replicas Peer::replicasOf(const std::string& topic) const {
  const auto answer = metadata();
  if (!answer) return {};
  for (const rd_kafka_metadata_topic_t& each : std::span(answer->topics, answer->topic_cnt)) {
    for (const auto& partition : std::span(each.partitions, each.partition_cnt)) {
      if (each.topic == topic && partition.id == 0) return {partition.leader, partition.isr_cnt};
    }
  }
  return {};
}

void Peer::join(const std::string& topic) const {
  check(rd_kafka_subscribe(handle_.get(), firstPartitionOf(topic).get()));
  until([&] {
    if (rd_kafka_message_t* message = rd_kafka_consumer_poll(handle_.get(), 50))
      rd_kafka_message_destroy(message);
    rd_kafka_topic_partition_list_t* own = nullptr;
    check(rd_kafka_assignment(handle_.get(), &own));
    return PartitionList(own, rd_kafka_topic_partition_list_destroy)->cnt > 0;
  });
}

void Peer::commitOffset(const std::string& topic, std::int64_t offset) const {
  const PartitionList list = firstPartitionOf(topic, offset);
  until([&] { return rd_kafka_commit(handle_.get(), list.get(), 0) == 0; });
}

void Peer::addPartitions(const std::string& topic, int total) const {
  rd_kafka_NewPartitions_t* more = rd_kafka_NewPartitions_new(topic.c_str(), total, nullptr, 0);
  administer(
      [&](auto* answers) { rd_kafka_CreatePartitions(handle_.get(), &more, 1, nullptr, answers); });
  rd_kafka_NewPartitions_destroy(more);
  awaitPartitions(topic, total);
}

void Peer::deleteBefore(const std::string& topic, std::int64_t offset) const {
  rd_kafka_DeleteRecords_t* records =
      rd_kafka_DeleteRecords_new(firstPartitionOf(topic, offset).get());
  administer(
      [&](auto* answers) { rd_kafka_DeleteRecords(handle_.get(), &records, 1, nullptr, answers); });
  rd_kafka_DeleteRecords_destroy(records);
}

void Peer::send(const std::string& topic, const std::vector<Sent>& messages) const {
  for (const auto& [value, key, partition, timestamp, headers] : messages) {
    rd_kafka_headers_t* own = rd_kafka_headers_new(headers.size());
    for (const auto& [name, text] : headers)
      rd_kafka_header_add(own, name.c_str(), -1, text.c_str(), -1);
    check(rd_kafka_producev(
        handle_.get(), RD_KAFKA_VTYPE_TOPIC, topic.c_str(), RD_KAFKA_VTYPE_PARTITION, partition,
        RD_KAFKA_VTYPE_TIMESTAMP, timestamp, RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY,
        RD_KAFKA_VTYPE_VALUE, value ? value->data() : nullptr, value ? value->size() : 0,
        RD_KAFKA_VTYPE_KEY, key ? key->data() : nullptr, key ? key->size() : 0,
        RD_KAFKA_VTYPE_HEADERS, own, RD_KAFKA_VTYPE_END));
  }
  check(rd_kafka_flush(handle_.get(), limitMilliseconds));
}

void Peer::send(const std::string& topic, int partition, const Words& values) const {
  std::vector<Sent> messages;
  for (const std::string& value : values)
    messages.push_back({.value = value, .partition = partition});
  send(topic, messages);
}

void Peer::fence() const { check(rd_kafka_init_transactions(handle_.get(), limitMilliseconds)); }
void Peer::begin() const { check(rd_kafka_begin_transaction(handle_.get())); }
void Peer::commit() const { check(rd_kafka_commit_transaction(handle_.get(), -1)); }
void Peer::abort() const { check(rd_kafka_abort_transaction(handle_.get(), -1)); }

std::vector<Sent> Peer::read(const std::string& topic, int partitions, const std::string& brokers) {
  const Peer consumer({{"bootstrap.servers", brokers},
                       {"enable.partition.eof", "true"},
                       {"isolation.level", "read_committed"},
                       {"fetch.wait.max.ms", "10"}},
                      RD_KAFKA_CONSUMER);
  const std::shared_ptr<rd_kafka_topic_t> handle(
      rd_kafka_topic_new(consumer.handle_.get(), topic.c_str(), nullptr), rd_kafka_topic_destroy);
  std::vector<Sent> all;
  for (int partition = 0; partition < partitions; ++partition) {
    rd_kafka_consume_start(handle.get(), partition, RD_KAFKA_OFFSET_BEGINNING);
    for (bool ended = false; !ended;) {
      rd_kafka_message_t* message = rd_kafka_consume(handle.get(), partition, limitMilliseconds);
      if (message == nullptr) throw std::runtime_error("cannot read " + topic);
      if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) all.push_back(sentOf(*message));
      ended = message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
      rd_kafka_message_destroy(message);
    }
    rd_kafka_consume_stop(handle.get(), partition);
  }
  return all;
}

Words Peer::values(const std::string& topic, int partitions) {
  Words all;
  for (const Sent& message : read(topic, partitions)) all.push_back(message.value.value_or("null"));
  return all;
}

std::int64_t Peer::groupOffset(const std::string& group, const std::string& topic) {
  const Peer consumer({{"group.id", group}}, RD_KAFKA_CONSUMER);
  const PartitionList list = firstPartitionOf(topic);
  check(rd_kafka_committed(consumer.handle_.get(), list.get(), limitMilliseconds));
  return list->elems->offset;
}

}  // namespace weir::test
