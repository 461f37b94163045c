// A source that starts at its group's offsets.

#include "kafka/broker/fixtures.h"

namespace weir::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class KafkaGroup : public KafkaSource {
 protected:
  KafkaGroup() {
    input.start = KafkaStart::Group;
    input.groupId = topic;
    peer.send(topic, 0, {"1", "2", "3"});
  }

  std::string refusal() const {
    return messageOf<OperatorError>([&] { readToEnd(input); });
  }

  KafkaInput input = inputOf(1);
  Peer other{{{"group.id", topic}, {"enable.auto.commit", "false"}}, RD_KAFKA_CONSUMER};
};

TEST_F(KafkaGroup, AnotherMemberStopsAJobWhosePositionIsTheGroupsAndOtherwiseGetsAWarning) {
  input.properties["auto.offset.reset"] = "earliest";
  other.join(topic);
  EXPECT_THAT(refusal(), HasSubstr("another consumer is a member"));
  EXPECT_THAT(
      readToEnd(input, {.stateDirectory = dir.path("state"), .onWarning = warnings.listener()}),
      ElementsAre(1, 2, 3));
  EXPECT_THAT(warnings.await(), Contains(HasSubstr("another consumer is a member")));
}

TEST_F(KafkaGroup, AMemberThatJoinsLaterStopsTheJobToo) {
  Job job;
  job.read<int>(fromKafka(input, asCsv())).forEach(heard.listener());
  job.start();
  untilWaiting(job, "read", "has read all");
  other.join(topic);
  peer.send(topic, 0, {"4"});
  EXPECT_THAT(messageOf<OperatorError>([&] { job.wait(); }),
              HasSubstr("another consumer is a member"));
}

TEST_F(KafkaGroup, AnOffsetThatIsGoneGivesWayToAutoOffsetReset) {
  peer.deleteBefore(topic, 2);
  for (const std::int64_t gone : {1, 99}) {
    other.commitOffset(topic, gone);
    for (const char* word : {"", "none"}) {
      input.properties["auto.offset.reset"] = word;
      EXPECT_THAT(refusal(), HasSubstr("offset " + std::to_string(gone) + " of " + topic));
    }
    input.properties["auto.offset.reset"] = "earliest";
    EXPECT_THAT(readToEnd(input), ElementsAre(3));
    other.commitOffset(topic, gone);
    input.properties["auto.offset.reset"] = "latest";
    EXPECT_THAT(readToEnd(input), IsEmpty());
    EXPECT_EQ(Peer::groupOffset(topic, topic), 3);
  }
}

TEST_F(KafkaGroup, APartitionThatIsNewToTheGroupIsReadFromItsBeginning) {
  EXPECT_THAT(readToEnd(input), IsEmpty());
  peer.addPartitions(topic, 2);
  Peer().send(topic, 1, {"4"});
  EXPECT_THAT(readToEnd(input), ElementsAre(4));
}

TEST_F(KafkaGroup, ARunThatFailsDoesNotMoveThePosition) {
  other.commitOffset(topic, 1);
  input.stopAtEnd = true;
  Job job;
  job.read<int>(fromKafka(input, asCsv())).forEach([](int) { throw std::runtime_error("full"); });
  EXPECT_THAT(messageOf<OperatorError>([&] { job.run(); }), HasSubstr("full"));
  EXPECT_THAT(readToEnd(input), ElementsAre(2, 3));
  EXPECT_THAT(readToEnd(input), IsEmpty());
}

TEST_F(KafkaGroup, AStopLosesNoRowThatWasOnItsWay) {
  other.commitOffset(topic, 0);
  Job job;
  job.read<int>(fromKafka(input, asCsv())).forEach([&](int number) {
    if (number != 3) return;
    // The source submits the 4 while the job is still busy here, and counts the null after it.
    peer.send(topic, {{"4"}, {std::nullopt}});
    until([&] { return job.progress().total("tombstones") == 1; });
    job.stop();
  });
  job.run();
  EXPECT_THAT(readToEnd(input), Contains(4));
}

}  // namespace
}  // namespace weir::test
