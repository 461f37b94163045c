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

class Broker {
 public:
  /// Started at the first call.
  static Broker& get();

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  /// With TLS and SASL, for the user "ann" with `password`.
  std::string secureAddress() const { return "127.0.0.1:" + std::to_string(securePort_); }
  std::string certificate() const { return dir_.path("certificate.pem"); }
  static constexpr const char* password = "hush-hush-42";
  /// A client that starts there stays behind it.
  Proxy& proxy() { return proxy_; }

  void kill() { process_.reset(); }
  void start();

  /// What Java's console consumer reads of the committed messages, a line each.
  Words readWithJava(const std::string& topic) const;

 private:
  Broker();
  static Process launch(Words command);

  TempDir dir_;
  int port_, controllerPort_, securePort_, proxiedPort_;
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
  std::string createTopic(int partitions = 1, std::string name = {}) const;
  void addPartitions(const std::string& topic, int total) const;
  void deleteBefore(const std::string& topic, std::int64_t offset) const;

  void send(const std::string& topic, const std::vector<Sent>& messages) const;
  void send(const std::string& topic, int partition, const Words& values) const;

  /// For one with a transactional.id.
  void fence() const;
  void begin() const;
  void commit() const;
  void abort() const;

  /// All that is committed now, a partition after the other.
  static std::vector<Sent> read(const std::string& topic, int partitions = 1);
  static Words values(const std::string& topic, int partitions = 1);
  static std::int64_t groupOffset(const std::string& group, const std::string& topic);

  void awaitPartitions(const std::string& topic, int count) const;

 private:
  template <class Call>
  void administer(const Call& call) const;

  std::shared_ptr<rd_kafka_t> handle_;
};

}  // namespace weir::test
