// A job with state that is run again when its topic has grown.

#include <gmock/gmock.h>

#include "kafka/broker/broker.h"
#include "support/errors.h"
#include "support/temp_dir.h"
#include "weir/kafka/kafka.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

class KafkaRerun : public testing::Test {
 protected:
  /// The messages that this run reads.
  std::vector<std::string> run(bool untilCaughtUp) const {
    std::vector<std::string> messages;
    Job job;
    const KafkaInput input{
        .brokers = Broker::get().address(), .topics = {topic}, .stopAtEnd = !untilCaughtUp};
    job.read<std::string>(fromKafka(input, asBytes())).into(messages);
    job.run({.stateDirectory = dir.path("state"), .untilCaughtUp = untilCaughtUp});
    return messages;
  }

  const TempDir dir;
  const Peer peer;
  const std::string topic = peer.createTopic(2);
};

TEST_F(KafkaRerun, CatchesUpAgainAndAgainButOnceFinishedRefusesNewMessages) {
  using testing::ElementsAre;
  peer.send(topic, 0, {"a", "b"});
  EXPECT_THAT(run(true), ElementsAre("a", "b"));
  EXPECT_THAT(run(true), ElementsAre());
  peer.send(topic, 1, {"c"});
  EXPECT_THAT(run(true), ElementsAre("c"));
  peer.send(topic, 0, {"d"});
  EXPECT_THAT(run(false), ElementsAre("d"));
  EXPECT_THAT(run(false), ElementsAre());
  peer.send(topic, 1, {"e"});
  EXPECT_THAT(messageOf<StateError>([&] { run(false); }), testing::HasSubstr("what is new in"));
}

}  // namespace
}  // namespace weir::test
