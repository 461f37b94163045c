// An application as IBM's users write it.

#include <gmock/gmock.h>

#include "kafka/broker/broker.h"

namespace weir::test {
namespace {

using KafkaSpl = Shell;

TEST_F(KafkaSpl, TakesIbmsParametersAndPropertiesFiles) {
  const Peer peer;
  const std::string from = peer.createTopic(2), to = peer.createTopic(2);
  peer.send(from, {{"a", "k", 0, 1000, {{"h", "v"}}}, {"b", "l", 1, 2000}});
  dir.write("app/etc/client.properties",
            "bootstrap.servers=" + Broker::get().address() +
                "\nauto.offset.reset=earliest\nbuffer.memory=5\n"
                "key.serializer=org.apache.kafka.common.serialization.StringSerializer\n");
  dir.write("app/job.spl", R"(
    use com.ibm.streamsx.kafka::*;
    composite Main {
      graph
        @parallel(width = 2)
        stream<MessageType.StringMessage, MessageType.ConsumerMessageMetadata, tuple<map<rstring, rstring> headers>> In = KafkaConsumer() {
          param topic : getSubmissionTimeValue("from"); propertiesFile : "etc/client.properties";
                groupId : "group"; stopAtEnd : true;
        }
        stream<In, tuple<rstring text>> Out = Functor(In) {
          output Out : text = message + "@" + (rstring)offset, partition = 1 - partition;
        }
        () as Sink = KafkaProducer(Out) {
          param topic : getSubmissionTimeValue("to"); propertiesFile : "etc/client.properties";
                messageAttribute : text; consistentRegionPolicy : Transactional;
        }
    })");
  EXPECT_THAT(weir({"run", "app", "from=" + from, "to=" + to}),
              ends(0, "the property buffer.memory is ignored"));
  EXPECT_THAT(Peer::read(to, 2), testing::ElementsAre(Sent{"b@0", "l", 0, 2000},
                                                      Sent{"a@0", "k", 1, 1000, {{"h", "v"}}}));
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
