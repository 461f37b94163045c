// KafkaConsumer and KafkaProducer, with the real compiler. The programs are in the folder spl.

#include <gmock/gmock.h>

#include "kafka/broker/broker.h"
#include "project/programs.h"
#include "support/sockets.h"

namespace weir::test {
namespace {

using KafkaSpl = Shell;

std::string program(const std::string& name) {
  return sourceFolder() / "tests/kafka/broker" / name;
}

TEST_F(KafkaSpl, TakesIbmsParametersAndPropertiesFiles) {
  const Peer peer;
  const std::string from = peer.createTopic(2), to = peer.createTopic(2);
  peer.send(from, {{"a", "k", 0, 1000, {{"h", "v"}}}, {"b", "l", 1, 2000}});
  dir.write("app/etc/client.properties",
            "bootstrap.servers=" + Broker::get().address() +
                "\nauto.offset.reset=earliest\nbuffer.memory=5\n"
                "key.serializer=org.apache.kafka.common.serialization.StringSerializer\n");
  dir.write("app/job.spl", contentOf(program("spl/ibm.spl")));
  EXPECT_THAT(weir({"run", "app", "from=" + from, "to=" + to}),
              ends(0, "the property buffer.memory is ignored"));
  EXPECT_THAT(Peer::read(to, 2), testing::ElementsAre(Sent{"b@0", "l", 0, 2000},
                                                      Sent{"a@0", "k", 1, 1000, {{"h", "v"}}}));
}

TEST_F(KafkaSpl, NamesThePartsOfAMessageAndCutsByCount) {
  const Peer peer;
  const std::string from = peer.createTopic(2), to = peer.createTopic(2, from + "-copy");
  peer.send(from, std::vector<Sent>(1600, {"a", "k", 1, 1000, {{"h", "v"}}}));
  const std::string brokers = Broker::get().address();
  const Result result = weir({"run", program("spl/parts.spl"), "fromBrokers=" + brokers,
                              "toBrokers=" + brokers, "from=" + from, "--state", "state"});
  ASSERT_THAT(result, ends(0, R"("appConfigName" has no effect in Weir)"));
  EXPECT_THAT(result, ends(0, R"("userLib" has no effect in Weir)"));
  const std::vector<Sent> copies = Peer::read(to, 2);
  ASSERT_EQ(copies.size(), 1600);
  // The numbers are the partition, the offset and the next cut.
  EXPECT_EQ(copies[999], (Sent{"a [1,999,1]", "k", 0, 1001, {{"h", "v"}}}));
  EXPECT_EQ(copies.back().value, "a [1,1599,2]");
  EXPECT_THAT(Peer::read(from + "-markers"), testing::Not(testing::IsEmpty()));
}

TEST_F(KafkaSpl, TellsTheBrokerItsClientIds) {
  ASSERT_EQ(weir({"check", program("spl/parts.spl")}).status, 0);
  const Peer peer;
  const std::string from = peer.createTopic();
  peer.send(from, 0, {"a"});
  const auto firstRequest = [&](const std::string& heard, const std::string& other) {
    const Socket broker;
    broker.listen();
    const Process job = start({"run", program("spl/parts.spl"), "from=" + from,
                               heard + "=127.0.0.1:" + std::to_string(broker.port()),
                               other + '=' + Broker::get().address()});
    return broker.accept().receive();
  };
  EXPECT_THAT(firstRequest("fromBrokers", "toBrokers"), testing::HasSubstr("the-reader"));
  EXPECT_THAT(firstRequest("toBrokers", "fromBrokers"), testing::HasSubstr("the-writer"));
}

TEST_F(KafkaSpl, StartsWhereItIsTold) {
  const Peer peer;
  const std::string from = peer.createTopic(2), to = peer.createTopic();
  peer.send(from, {{"a", {}, 0, 1000},
                   {"b", {}, 0, 2000},
                   {"c", {}, 0, 3000},
                   {"d", {}, 0, 4000},
                   {"e", {}, 0, 5000},
                   {"other", {}, 1, 1000}});
  peer.deleteBefore(from, 1);
  for (const char* group : {"-beginning", "-end", "-default"})
    Peer({{"group.id", from + group}}, RD_KAFKA_CONSUMER).commitOffset(from, 2);
  const auto run = [&](const std::string& acceptLoss) {
    return weir({"run", program("spl/starts.spl"), "brokers=" + Broker::get().address(),
                 "from=" + from, "to=" + to, "start=Time", "acceptLoss=" + acceptLoss});
  };
  ASSERT_THAT(run("true"), ends(0, "warning: FromLost: "));
  // The group has no offset in the second partition, and so reads all of it.
  EXPECT_THAT(Peer::values(to),
              testing::UnorderedElementsAre("beginning b", "beginning c", "beginning d",
                                            "beginning e", "beginning other", "group c", "group d",
                                            "group e", "group other", "text e", "time d", "time e",
                                            "offset e", "lost b", "lost c", "lost d", "lost e"));
  EXPECT_THAT(run("false"), ends(1, "acceptLoss"));
}

TEST_F(KafkaSpl, TakesAnAttributeForTheHeadersOnlyIfItsTypeSuitsOrItIsNamed) {
  const auto check = [&](const std::string& parameter) {
    return weir({"check", dir.write("job.spl", R"(
      use com.ibm.streamsx.kafka::*;
      composite Main {
        graph
          stream<rstring message, list<rstring> headers> In = KafkaConsumer() {
            param brokers : "b"; topic : "from"; )" +
                                                   parameter + R"(
          }
          () as Sink = KafkaProducer(In) { param brokers : "b"; topic : "to"; }
      })")});
  };
  EXPECT_THAT(check(""), prints(""));
  EXPECT_THAT(check(R"(outputHeadersAttributeName : "headers";)"),
              ends(2, "stands for the headers, so it cannot be list<rstring>"));
}

}  // namespace
}  // namespace weir::test
