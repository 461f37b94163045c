// TLS, SCRAM and access rules.

#include <regex>

#include "kafka/broker/fixtures.h"
#include "kafka/client.h"

namespace weir::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class KafkaSecurity : public KafkaSink {
 protected:
  void logIn(const std::string& mechanism, const std::string& password = Broker::password) {
    output.brokers = Broker::get().secureAddress();
    output.properties = {
        {"security.protocol", "SASL_SSL"},
        {"sasl.mechanism", mechanism},
        {"ssl.ca.location", Broker::get().certificate()},
        {"sasl.jaas.config",
         R"(ScramLoginModule required username="ann" password=")" + password + "\";"}};
  }

  /// Starts a job that reads the sink's topic with the sink's properties.
  void startReading(std::vector<std::string>& values) {
    const KafkaInput input{.brokers = output.brokers,
                           .topics = output.topics,
                           .properties = output.properties,
                           .stopAtEnd = true};
    job.emplace().read<std::string>(fromKafka(input, asBytes())).into(values);
    job->start();
  }

  void expectRoundTrip(const std::string& state) {
    output.topics = {peer.createTopic()};
    // The client's own zstd and OpenSSL then work beside the system's, which this program links.
    output.properties["compression.type"] = "zstd";
    const Words sent{"a", std::string(1000, 'b')};
    writeAll(sent, dir.path(state));
    expectPublished(sent);
    startReading(read);
    job->wait();
    EXPECT_EQ(std::exchange(read, {}), sent);
  }

  void expectFault(const std::string& reason) {
    startReading(read);
    untilWaiting(*job, "read", reason);
    stop();
    EXPECT_THAT(read, testing::IsEmpty());
  }

  Words read;
};

TEST_F(KafkaSecurity, LogsInWithScramOrSaysThatItsLibrdkafkaIsTooOld) {
  for (const std::string mechanism : {"SCRAM-SHA-256", "SCRAM-SHA-512"}) {
    Broker::get().configure({"--alter", "--user", "ann", "--add-config",
                             mechanism + "=[password=" + Broker::password + ']'});
    logIn(mechanism);
    if (kafka::hasLibrdkafka(2, 6, 1)) {
      expectRoundTrip(mechanism);
    } else {
      expectFault("cannot log in to Kafka 4 with SCRAM");
    }
  }
  logIn("SCRAM-SHA-512", "wrong");
  expectFault("invalid credentials");
}

TEST_F(KafkaSecurity, ShowsAChainOfCertificatesThatJavasPropertiesHoldInline) {
  const auto continued = [](const std::string& pem) {
    return std::regex_replace(pem, std::regex("\n"), " \\\n    ") + '\n';
  };
  const Broker& broker = Broker::get();
  std::filesystem::copy(broker.certificate(), dir.path("ca"));
  output.brokers = broker.mutualAddress();
  output.properties = readKafkaProperties(dir.write(
      "properties",
      "security.protocol=SSL\nssl.truststore.type=PEM\nssl.keystore.type=PEM\n"
      "ssl.truststore.certificates=" +
          continued(dir.read("ca")) + "ssl.keystore.certificate.chain=" +
          continued(broker.clientChain()) + "ssl.keystore.key=" + continued(broker.clientKey())));
  expectRoundTrip("state");
}

TEST_F(KafkaSecurity, TrustsNoBrokerThatItsCertificatesDoNotVouchFor) {
  peer.send(topic, 0, {"a"});
  logIn("PLAIN");
  output.properties.erase("ssl.ca.location");
  expectFault("certificate verify failed");
}

TEST_F(KafkaSecurity, SendsNothingInTheClearForASlipInTheProtocolsName) {
  output.properties = {{"security.protocl", "SSL"},
                       {"ssl.ca.location", Broker::get().certificate()}};
  EXPECT_THAT(messageOf<OperatorError>([&] { writeAll({"a"}, ""); }),
              HasSubstr("set security.protocol"));
  EXPECT_THAT(Peer::values(topic), testing::IsEmpty());
}

TEST_F(KafkaSecurity, AMissingRightStopsTheJobAndIsNamed) {
  logIn("PLAIN");
  const auto denial = testing::AllOf(HasSubstr(topic), HasSubstr("authorization failed"));
  peer.send(topic, 0, {"a"});
  peer.allowOnly(topic, RD_KAFKA_ACL_OPERATION_DESCRIBE);
  for (const std::string& state : {std::string(), dir.path("state")})
    EXPECT_THAT(messageOf<OperatorError>([&] { writeAll(Words(5000, "b"), state); }), denial);
  startReading(read);
  EXPECT_THAT(messageOf<OperatorError>([&] { job->wait(); }), denial);

  output.topics = {peer.createTopic()};
  for (const auto only : {RD_KAFKA_ACL_OPERATION_READ, RD_KAFKA_ACL_OPERATION_WRITE}) {
    output.markerTopic = peer.createTopic(1, topic + "-only-" + std::to_string(only),
                                          {{"cleanup.policy", "compact"}});
    peer.send(output.markerTopic, {{"x", "other"}});
    peer.allowOnly(output.markerTopic, only);
    EXPECT_THAT(messageOf<OperatorError>([&] { writeAll({"b"}, dir.path(output.markerTopic)); }),
                denial);
  }
  EXPECT_THAT(Peer::values(topic), ElementsAre("a"));
}

}  // namespace
}  // namespace weir::test
