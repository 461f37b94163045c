#include "kafka/broker/fixtures.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct Order {
  std::string item;
  Timestamp time;
  Properties headers;
};
WEIR_FIELDS(Order, item, time, headers);

TEST_F(KafkaSink, WritesEveryPartOfAMessageInOrOutOfARegion) {
  for (const std::string& state : {""s, dir.path("state")}) {
    output.topics = {peer.createTopic(11)};
    output.members = {.key = "item", .timestamp = "time", .headers = "headers"};
    Job orders;
    orders.from({Order{"foobar", Timestamp(2s), {{"h", "v"}}}}).write(toKafka(output, asJson()));
    orders.run({.stateDirectory = state});
    // Java's murmur2 of "foobar" is -790332482, which without its sign bit is 1357151166.
    until([&] { return !Peer::read(output.topics[0], 9).empty(); });
    EXPECT_THAT(Peer::read(output.topics[0], 9),
                ElementsAre(Sent{R"({"item":"foobar","time":"1970-01-01T00:00:02Z"})",
                                 "foobar",
                                 8,
                                 2000,
                                 {{"h", "v"}}}));
  }
}

TEST_F(KafkaSink, PublishesMoreThanOneTransactionHolds) {
  constexpr std::uint64_t count = 250'000;
  Job many;
  output.brokers = Broker::get().address();
  many.generate(count, [](std::uint64_t index) { return index; }).write(toKafka(output, asCsv()));
  many.run({.stateDirectory = dir.path("state")});
  Words values;
  until([&] { return (values = Peer::values(topic)).size() >= count; });
  ASSERT_EQ(values.size(), count);
  for (std::uint64_t index = 0; index < count; ++index)
    ASSERT_EQ(values[index], std::to_string(index));
}

TEST_F(KafkaSink, AMessageThatKafkaCannotTakeReachesNoCheckpoint) {
  output.topics.clear();
  output.members.topic = "item";
  const auto run = [&](const Order& order) {
    job.emplace().from({order}).write(toKafka(output, asJson()));
    job->run({.stateDirectory = dir.path("state")});
  };
  const Order large{topic, {}, {{"h", std::string(2'000'000, 'x')}}};
  EXPECT_THAT(messageOf<OperatorError>([&] { run(large); }), HasSubstr("too large"));
  EXPECT_THAT(messageOf<OperatorError>([&] { run({"a b"}); }), HasSubstr("name of a topic"));
  run({topic});
  until([&] { return !Peer::values(topic).empty(); });
  EXPECT_EQ(Peer::values(topic).size(), 1U);
}

TEST_F(KafkaSink, ARefusalByTheBrokerStopsAJobThatHasNoMoreInput) {
  output.properties["message.max.bytes"] = "3000000";
  for (const std::string& state : {""s, dir.path("state")}) {
    job.emplace()
        .read<std::string>(followFile(dir.write("in", std::string(2'000'000, 'x') + '\n'),
                                      asCsv({.header = false})))
        .write(toKafka(output, asBytes()));
    EXPECT_THAT(messageOf<OperatorError>([&] { job->run({.stateDirectory = state}); }),
                HasSubstr("too large"));
  }
}

TEST_F(KafkaSink, PublishesTheTimestampZeroAsItIs) {
  for (const std::string& state : {""s, dir.path("state")}) {
    output.topics = {peer.createTopic()};
    output.members.timestamp = "time";
    job.emplace()
        .from({Order{"a", Timestamp(0s)}, Order{"b", Timestamp(1ms)}, Order{"c", Timestamp(1us)}})
        .write(toKafka(output, asBytes("item")));
    job->run({.stateDirectory = state});
    until([&] { return Peer::read(output.topics[0]).size() >= 3; });
    EXPECT_THAT(Peer::read(output.topics[0]),
                ElementsAre(Sent{"a", {}, 0, 0}, Sent{"b", {}, 0, 1}, Sent{"c", {}, 0, 0}));
  }
}

TEST_F(KafkaSink, AMessageAtTheLimitIsPublishedAndOneByteMoreIsNeverSaved) {
  output.members.headers = "headers";
  output.properties["message.max.bytes"] = "10000";
  const auto run = [&](std::size_t valueBytes) {
    const Properties headers{{"h", std::string(64, 'x')}, {"i", std::string(8192, 'x')}};
    job.emplace()
        .from({Order{std::string(valueBytes, 'x'), {}, headers}})
        .write(toKafka(output, asBytes("item")));
    job->run({.stateDirectory = dir.path("state")});
  };
  // librdkafka allows 36 for the framing. The lengths 1, 64 and 8192 take 1, 2 and 3 bytes.
  constexpr std::size_t room = 10'000 - 36 - (1 + 1 + 2 + 64) - (1 + 1 + 3 + 8192);
  EXPECT_THAT(messageOf<OperatorError>([&] { run(room + 1); }),
              HasSubstr("10001 bytes is too large"));
  run(room);
  untilPublished(std::string(room, 'x'));
}

TEST_F(KafkaSink, FitsItsBatchesToATopicWithALowLimit) {
  Words values;
  for (int number = 0; number < 5000; ++number)
    values.push_back(std::to_string(number) + std::string(number < 4 ? 60'000 : 100, 'x'));
  for (const std::string& state : {""s, dir.path("state")}) {
    output.topics = {peer.createTopic(1, "", {{"max.message.bytes", "100000"}})};
    writeAll(values, state);
    expectPublished(values);
  }
}

TEST_F(KafkaSink, MakesItsTransactionsSmallerForASlowBroker) {
  Broker::get().configure(
      {"--alter", "--client", topic, "--add-config", "producer_byte_rate=100000"});
  output.properties.insert(
      {{"client.id", topic}, {"transaction.timeout.ms", "3000"}, {"batch.size", "20000"}});
  Words values;
  for (int number = 0; number < 700; ++number)
    values.push_back(std::to_string(number) + std::string(1000, 'x'));
  writeAll(values, dir.path("state"));
  expectPublished(values);
}

TEST_F(KafkaSink, ResumesFromAMarkerInTheMidstOfWhatItHadSavedTogether) {
  Proxy& proxy = Broker::get().proxy();
  output.brokers = proxy.address();
  // The job is stopped with three messages in its checkpoint, and none published.
  proxy.arm(Request::EndTxn, Proxy::Lose::Request);
  dir.write("in", "1\n2\n3\n");
  start();
  proxy.awaitLoss();
  fs::copy(dir.path("state"), dir.path("crashed"));
  proxy.mend();
  untilPublished("3");
  stop();
  fs::remove_all(dir.path("state"));
  fs::rename(dir.path("crashed"), dir.path("state"));
  // This is the marker that a transaction of only the first would have left.
  Sent marker = Peer::read(output.markerTopic).back();
  marker.value->back() = '1';
  peer.send(output.markerTopic, {marker});
  publish("4");
  EXPECT_THAT(Peer::values(topic), ElementsAre("1", "2", "3", "2", "3", "4"));
}

TEST_F(KafkaSink, LeavesNoTransactionOpenWhenItFails) {
  output.topics.push_back(peer.createTopic(1, "", {{"max.message.bytes", "1000"}}));
  output.properties["transaction.timeout.ms"] = "900000";
  EXPECT_THAT(
      messageOf<OperatorError>([&] { writeAll({std::string(2000, 'x')}, dir.path("state")); }),
      HasSubstr("too large"));
  // An open transaction would hide these for a quarter of an hour.
  for (const std::string& each : {topic, output.markerTopic}) {
    peer.send(each, {{"later", "other"}});
    until([&] { return Peer::values(each) == Words{"later"}; });
  }
}

TEST_F(KafkaSink, AJobThatShouldEndFailsOnATopicThatDoesNotExist) {
  output.topics = {"mistyped"};
  output.properties.insert(
      {{"allow.auto.create.topics", "false"}, {"topic.metadata.propagation.max.ms", "200"}});
  for (const std::string& state : {""s, dir.path("state")}) {
    EXPECT_THAT(messageOf<OperatorError>([&] { writeAll({"1"}, state); }),
                testing::ContainsRegex("mistyped.*does not exist"));
  }
}

TEST_F(KafkaSink, MakesItsMarkerTopicItselfThoughTheBrokerWould) {
  output.properties["allow.auto.create.topics"] = "true";
  publish("1");
  EXPECT_THAT(Broker::get().configure({"--describe", "--topic", output.markerTopic}),
              HasSubstr(" cleanup.policy=compact "));
}

TEST_F(KafkaSink, RefusesAMarkerTopicWhoseMessagesExpire) {
  add("1");
  for (const char* policy : {"delete", "compact,delete"}) {
    output.markerTopic =
        peer.createTopic(1, "", {{"cleanup.policy", policy}, {"retention.ms", "604800000"}});
    EXPECT_THAT(refusal(), HasSubstr("its markers would expire"));
  }
  EXPECT_THAT(Peer::values(topic), testing::IsEmpty());
}

TEST_F(KafkaSink, LeavesOutASettingThatTheClusterRefusesOrElseGivesItsWords) {
  Proxy& proxy = Broker::get().proxy();
  proxy.rewrite(Request::CreateTopics, "compact", "compost");
  add("1");
  EXPECT_THAT(refusal(), HasSubstr("Invalid value compost for configuration cleanup.policy"));
  // The broker refuses a segment this small, as a hosted cluster does one of 4 MiB.
  proxy.rewrite(Request::CreateTopics, "4194304", "0000001");
  publish("2");
  proxy.mend();
  EXPECT_THAT(Peer::values(topic), ElementsAre("1", "2"));
}

TEST_F(KafkaSink, DoesNotWaitForAnOpenTransactionThatFollowsItsMarker) {
  publish("1");
  const Peer other({{"transactional.id", topic + "-other"}, {"transaction.timeout.ms", "900000"}});
  other.fence();
  other.begin();
  other.send(output.markerTopic, {{"x", "other"}});
  peer.send(output.markerTopic, {{"x", "third"}});
  publish("2");
  other.abort();
  EXPECT_THAT(Peer::values(topic), ElementsAre("1", "2"));
}

TEST_F(KafkaSink, ReportsAnUnreachableBrokerBeforeItHasAMessage) {
  const Socket closed;
  output.brokers = "127.0.0.1:" + std::to_string(closed.port());
  job.emplace().inlet<int>().write(toKafka(output, asCsv()));
  job->start();
  untilWaiting(*job, "write", "Connection refused");
  EXPECT_EQ(statusOf(*job, "write").wait, Wait::Fault);
}

TEST_F(KafkaSink, TwoSinksMayShareTheirProperties) {
  job.emplace();
  for (const int number : {1, 2}) job->from({number}).write(toKafka(output, asCsv()));
  job->run({.stateDirectory = dir.path("state")});
  until([&] { return Peer::values(topic).size() >= 2; });
  EXPECT_THAT(Peer::values(topic), testing::UnorderedElementsAre("1", "2"));
}

TEST_F(KafkaSink, IsExactlyOnceThroughAResetALostReplyAndFencing) {
  Proxy& proxy = Broker::get().proxy();
  failAt = 2;
  start();
  for (const std::string number : {"1", "2"}) {
    add(number);
    untilPublished(number);
  }
  proxy.arm(Request::EndTxn, Proxy::Lose::Reply);
  add("3");
  proxy.awaitLoss();
  add("4");
  untilWaiting(*job, "write", "no answer");
  proxy.mend();
  untilPublished("4");
  Peer({{"transactional.id", topic + "-write"}}).fence();
  add("5");
  untilPublished("5");
  stop();
  EXPECT_THAT(Peer::values(topic), ElementsAre("1", "2", "3", "4", "5"));
  EXPECT_THAT(warnings.await(), testing::Contains(HasSubstr("its region was reset")));
}

TEST_F(KafkaSink, RefusesAMarkerThatIsAheadOfItsCheckpoint) {
  publish("1");
  fs::copy(dir.path("state"), dir.path("backup"));
  publish("2");
  fs::remove_all(dir.path("state"));
  fs::rename(dir.path("backup"), dir.path("state"));
  EXPECT_THAT(refusal(), HasSubstr("is ahead of the checkpoint"));
  EXPECT_THAT(Peer::values(topic), ElementsAre("1", "2"));
}

TEST_F(KafkaSink, RefusesAMarkerThatIsBehindOrMissing) {
  for (const char* number : {"1", "2", "3"}) publish(number);
  add("4");
  peer.send(output.markerTopic, {Peer::read(output.markerTopic).front()});
  EXPECT_THAT(refusal(), HasSubstr("is behind the checkpoint"));
  peer.send(output.markerTopic, {{std::nullopt, topic + "-write"}});
  EXPECT_THAT(refusal(), HasSubstr("is missing"));
  EXPECT_THAT(Peer::values(topic), ElementsAre("1", "2", "3"));
}

TEST_F(KafkaSink, AFreshStartTakesOverAndTheOldJobIsRefused) {
  publish("1");
  fs::copy(dir.path("state"), dir.path("backup"));
  dir.write("in", "");
  publish("2", {.fresh = true});
  fs::remove_all(dir.path("state"));
  fs::rename(dir.path("backup"), dir.path("state"));
  EXPECT_THAT(refusal(), HasSubstr("is another job's"));
  EXPECT_THAT(Peer::values(topic), ElementsAre("1", "2"));
}

TEST_F(KafkaSink, WaitsForAnOpenTransactionThatHidesItsMarker) {
  publish("1");
  const Peer other(Properties{{"transactional.id", "other"}});
  other.fence();
  start();
  add("2");
  untilPublished("2");
  other.begin();
  other.send(output.markerTopic, {{"x", "other"}});
  add("3");
  untilPublished("3");
  stop();
  add("4");
  start();
  untilWaiting(*job, "write", "open transaction");
  other.abort();
  untilPublished("4");
  stop();
  EXPECT_THAT(Peer::values(topic), ElementsAre("1", "2", "3", "4"));
}

}  // namespace
}  // namespace weir::test
