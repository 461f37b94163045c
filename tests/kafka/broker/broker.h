#pragma once

// The real broker that these tests share, and a plain librdkafka client for it.

#include <librdkafka/rdkafka.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/shell.h"
#include "kafka/broker/proxy.h"

namespace weir::test {

using Properties = std::map<std::string, std::string>;

/// Runs a script of tools/kafka.
Process launchKafkaTool(Words command);

/// What Java's console consumer reads of the committed messages, a line each.
Words readWithJava(const std::string& brokers, const std::string& topic);

class Broker {
 public:
  /// Started at the first call.
  static Broker& get();

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  /// With TLS and SASL, for the user "ann" with `password`.
  std::string secureAddress() const { return "127.0.0.1:" + std::to_string(securePort_); }
  /// With TLS, for a client that shows a chain of certificates which leads to the broker's own.
  std::string mutualAddress() const { return "127.0.0.1:" + std::to_string(mutualPort_); }
  /// The path of the broker's certificate.
  std::string certificate() const { return dir_.path("broker.pem"); }
  /// The text of such a chain, which is two long, and of its key.
  std::string clientChain() const { return dir_.read("client.pem") + dir_.read("issuer.pem"); }
  std::string clientKey() const { return dir_.read("client.key"); }
  static constexpr const char* password = "hush-hush-42";
  /// A client that starts there stays behind it.
  Proxy& proxy() { return proxy_; }

  void kill() { process_.reset(); }
  void start();

  /// Runs Kafka's tool for settings, quotas and SCRAM's passwords, and returns what it prints.
  std::string configure(Words arguments) const;

 private:
  Broker();
  void certify(const std::string& name, const std::string& issuer) const;

  TempDir dir_;
  int port_, controllerPort_, securePort_, mutualPort_, proxiedPort_;
  Proxy proxy_;
  std::unique_ptr<Process> process_;
};

struct Sent {
  std::optional<std::string> value, key;
  int partition = 0;
  std::int64_t timestamp = 0;
  Properties headers;
  bool operator==(const Sent&) const = default;
};

/// Its calls throw if they fail.
class Peer {
 public:
  explicit Peer(const Properties& properties = {}, rd_kafka_type_t type = RD_KAFKA_PRODUCER);

  /// By default with a new name. Returns the name once the topic can be written.
  std::string createTopic(int partitions = 1, std::string name = {},
                          const Properties& settings = {}, int replicas = 1) const;
  /// Returns once the topic is gone.
  void deleteTopic(const std::string& topic) const;
  /// Lets "ann" do this with the topic. Once there is such a rule, she may do nothing else with it.
  void allowOnly(const std::string& topic, rd_kafka_AclOperation_t operation) const;
  void addPartitions(const std::string& topic, int total) const;
  void deleteBefore(const std::string& topic, std::int64_t offset) const;

  void send(const std::string& topic, const std::vector<Sent>& messages) const;
  void send(const std::string& topic, int partition, const Words& values) const;

  /// For one with a transactional.id.
  void fence() const;
  void begin() const;
  void commit() const;
  void abort() const;

  /// For a consumer with a group.id. The first returns once it is a member that has partitions.
  void join(const std::string& topic) const;
  void commitOffset(const std::string& topic, std::int64_t offset) const;

  /// It is 0 while the cluster does not answer.
  int brokerCount() const;
  struct Replicas {
    int leader = -1, inSync = 0;
  };
  /// Of the first partition. There is no leader while the topic or the cluster is not there.
  Replicas replicasOf(const std::string& topic) const;

  /// All that is committed now, a partition after the other.
  static std::vector<Sent> read(const std::string& topic, int partitions = 1,
                                const std::string& brokers = Broker::get().address());
  static Words values(const std::string& topic, int partitions = 1);
  static std::int64_t groupOffset(const std::string& group, const std::string& topic);

  void awaitPartitions(const std::string& topic, int count) const;

 private:
  /// Null if there is no answer.
  std::shared_ptr<const rd_kafka_metadata_t> metadata() const;
  template <class Call>
  void administer(const Call& call) const;

  std::shared_ptr<rd_kafka_t> handle_;
};

}  // namespace weir::test
