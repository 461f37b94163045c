#include "kafka/broker/fixtures.h"
#include "status/counting_job.h"
#include "status/views.h"

namespace weir::test {
namespace {

using namespace std::literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Whole {
  std::optional<std::string> text;
  std::optional<std::int32_t> key;
  Timestamp time;
  Properties headers;
  std::string topic;
  std::int32_t partition = 0;
  std::int64_t offset = 0;
  bool operator==(const Whole&) const = default;
};
WEIR_FIELDS(Whole, text, key, time, headers, topic, partition, offset);

struct Stamped {
  std::string text;
  Timestamp time;
};
WEIR_FIELDS(Stamped, text, time);

TEST_F(KafkaSource, GivesEveryPartOfAMessage) {
  KafkaInput input = inputOf(2);
  input.members = {"key", "time", "headers", "topic", "partition", "offset"};
  input.stopAtEnd = true;
  peer.send(topic, {{"a\0b"s, "\0\0\1\2"s, 1, 1500, {{"h", "v"}}},
                    {std::nullopt, std::nullopt, 1, 2000},
                    {"", std::nullopt, 1, 3000}});
  std::vector<Whole> all;
  Job job;
  job.read<Whole>(fromKafka(input, asBytes())).into(all);
  job.run();
  EXPECT_THAT(all, ElementsAre(Whole{"a\0b"s, 258, Timestamp(1500ms), {{"h", "v"}}, topic, 1, 0},
                               Whole{{}, {}, Timestamp(2s), {}, topic, 1, 1},
                               Whole{"", {}, Timestamp(3s), {}, topic, 1, 2}));
}

TEST_F(KafkaSource, ReadsWhatIsCommittedAndStepsOverGaps) {
  const KafkaInput input = inputOf(1);
  const Peer writer({{"transactional.id", topic}});
  writer.fence();
  for (const std::string number : {"1", "2", "3", "4"}) {
    writer.begin();
    writer.send(topic, 0, {number});
    number == "2" || number == "4" ? writer.abort() : writer.commit();
  }
  writer.begin();
  writer.send(topic, 0, {"5"});
  EXPECT_THAT(readToEnd(input), ElementsAre(1, 3));
}

TEST_F(KafkaSource, StartsWhereItIsTold) {
  KafkaInput input = inputOf(1);
  peer.send(topic, {{"1", {}, 0, 1000}, {"2", {}, 0, 2000}, {"3", {}, 0, 3000}});
  input.start = KafkaStart::End;
  EXPECT_THAT(readToEnd(input), IsEmpty());
  input.start = KafkaStart::Time;
  input.startTime = Timestamp(1001ms);
  EXPECT_THAT(readToEnd(input), ElementsAre(2, 3));
  input.startTime = Timestamp(1h);
  EXPECT_THAT(readToEnd(input), IsEmpty());
  input.start = KafkaStart::Offsets;
  input.partitions = {0};
  input.startOffsets = {2};
  EXPECT_THAT(readToEnd(input), ElementsAre(3));

  input.start = KafkaStart::Group;
  input.groupId = topic;
  input.properties["auto.offset.reset"] = "first";
  EXPECT_THROW(readToEnd(input), UsageError);
  input.properties["auto.offset.reset"] = "none";
  EXPECT_THAT(messageOf<OperatorError>([&] { readToEnd(input); }), HasSubstr("has no offset"));
  input.properties["auto.offset.reset"] = "smallest";
  EXPECT_THAT(readToEnd(input, {.stateDirectory = dir.path("state")}), ElementsAre(1, 2, 3));
  EXPECT_EQ(Peer::groupOffset(topic, topic), 3);
  peer.send(topic, 0, {"4"});
  EXPECT_THAT(readToEnd(input), ElementsAre(4));
}

TEST_F(KafkaSource, TheEndAtWhichItStartsIsDurableBeforeItsFirstTuple) {
  KafkaInput input = inputOf(1);
  input.start = KafkaStart::End;
  Job job;
  job.read<int>(fromKafka(input, asCsv())).consistent({.period = 1h}).forEach(heard.listener());
  job.start({.stateDirectory = dir.path("running")});
  untilWaiting(job, "read", "has read all");
  peer.send(topic, 0, {"1"});
  heard.await(1);
  // What a crash would leave.
  std::filesystem::copy(dir.path("running"), dir.path("state"));
  readUntil(input, 2);
  EXPECT_THAT(heard.await(), ElementsAre(1, 1));
}

TEST_F(KafkaSource, PicksUpNewPartitionsAsItRunsAndWhenItResumes) {
  KafkaInput input = inputOf(1);
  input.discoveryPeriod = 50ms;
  peer.send(topic, 0, {"1"});
  const std::jthread adder([&] {
    heard.await(1);
    peer.addPartitions(topic, 2);
    Peer().send(topic, 1, {"2"});
  });
  readUntil(input, 2);
  peer.addPartitions(topic, 3);
  Peer().send(topic, 2, {"3"});
  input.start = KafkaStart::End;
  readUntil(input, 3);
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 3));
}

TEST_F(KafkaSource, StopsLoudlyIfRetentionHasRemovedItsOffset) {
  KafkaInput input = inputOf(1);
  peer.send(topic, 0, {"1"});
  readUntil(input, 1);
  peer.send(topic, 0, {"2", "3"});
  peer.deleteBefore(topic, 2);
  EXPECT_THAT(messageOf<OperatorError>([&] { readUntil(input, 0); }),
              HasSubstr("offset 1 of " + topic + "/0 is not in Kafka"));
  input.acceptLoss = true;
  EXPECT_THAT(readUntil(input, 2).warnings, Contains(HasSubstr("retention")));
  EXPECT_THAT(heard.await(), ElementsAre(1, 3));
}

TEST_F(KafkaSource, ABadMessageIsNamedOrSkipped) {
  KafkaInput input = inputOf(1);
  peer.send(topic, {{"1"}, {"x"}, {std::nullopt}, {"2"}});
  EXPECT_THAT(messageOf<OperatorError>([&] { readToEnd(input); }),
              HasSubstr(topic + "/0 at offset 1: \"1\": \"x\" is not"));
  Job job;
  input.stopAtEnd = true;
  job.read<int>(fromKafka(input, asCsv({.badRows = BadRows::Skip}))).forEach(heard.listener());
  const Report report = job.run();
  EXPECT_THAT(heard.await(), ElementsAre(1, 2));
  EXPECT_EQ(report.skipped(), 1);
  EXPECT_EQ(report.total("tombstones"), 1);
}

TEST_F(KafkaSource, JudgesLatenessByEachPartitionsOwnWatermark) {
  KafkaInput input = inputOf(2);
  input.stopAtEnd = true;
  peer.send(topic, 0, {"1", "25", "3", "1000000", "26", "31"});
  peer.send(topic, 1, {"2", "4", "-1", "15", "27", "45"});
  Job job;
  countByTens(job.read<int>(fromKafka(input, asCsv()))
                  .filter([](int n) { return n > 0; })
                  .eventTime(atSecond, {.jumpLimit = 100s}),
              results);
  EXPECT_EQ(job.run().late(), 1);
  EXPECT_THAT(results.await(), ElementsAre("[0,10)=3", "[10,20)=1", "[20,30)=3", "[30,40)=1",
                                           "[40,50)=1", "[1000000,1000010)=1"));
}

/// Steps that the source cannot try ahead of their turn.
Stream<int> throughADecoder(const Stream<int>& numbers) {
  const std::function<std::string(int)> encode = [](int number) { return std::to_string(number); };
  return numbers.map(encode).map([](const std::string& text) { return std::stoi(text); });
}

TEST_F(KafkaSource, MergesPartitionsThroughADecoderAndAcrossResumes) {
  KafkaInput input = inputOf(2);
  input.stopAtEnd = true;
  // Each partition has one number that is out of order, and so late.
  std::vector<int> all;
  for (const int partition : {0, 1}) {
    Words values{"x"};
    for (int i = 0; i < 1500; ++i) {
      all.push_back(i == 700 ? partition : 2 * i + partition + 2);
      values.push_back(std::to_string(all.back()));
    }
    peer.send(topic, partition, values);
  }
  std::vector<std::vector<int>> orders;
  for (const std::size_t legSize : {5000U, 300U}) {
    std::vector<int>& order = orders.emplace_back();
    Report report;
    do {
      Job job;
      const auto timed =
          throughADecoder(job.read<int>(fromKafka(input, asCsv({.badRows = BadRows::Skip}))))
              .eventTime(atSecond);
      timed.forEach([&, stopAt = order.size() + legSize](int number) {
        order.push_back(number);
        if (order.size() == stopAt) job.stop();
      });
      countByTens(timed, results);
      report = job.run({.stateDirectory = dir.path(std::to_string(legSize))});
    } while (report.stopped);
    EXPECT_EQ(report.late(), 2);
    EXPECT_EQ(report.skipped(), 2);
    EXPECT_THAT(report.warnings, Not(Contains(HasSubstr("not merged"))));
    EXPECT_TRUE(std::ranges::is_permutation(order, all));
  }
  EXPECT_TRUE(orders[0] == orders[1]);
}

TEST_F(KafkaSource, ASilentPartitionMayGoIdleBehindADecoder) {
  const KafkaInput input = inputOf(2);
  peer.send(topic, 0, {"1", "2", "12"});
  peer.send(topic, 1, {"3", "4"});
  ManualClock clock;
  Job job;
  countByTens(throughADecoder(job.read<int>(fromKafka(input, asCsv())))
                  .eventTime(atSecond, {.idleTimeout = 5s}),
              results);
  job.start({.clock = &clock});
  untilWaiting(job, "read", topic + "/1 has nothing newer");
  EXPECT_THAT(results.await(), IsEmpty());
  clock.advance(5s);
  EXPECT_THAT(results.await(1), ElementsAre("[0,10)=4"));
}

TEST_F(KafkaSource, AWrongFirstTimeOrSparseTimesMakeNothingLate) {
  KafkaInput input = inputOf(3);
  input.stopAtEnd = true;
  peer.send(topic, 0, {"9000000", "1", "12", "23"});
  peer.send(topic, 1, {"2", "3000", "6000", "9000", "12000", "15000", "18000", "21000"});
  peer.send(topic, 2, {"3", "2900", "3100", "3300", "3500", "3700", "3900", "4100", "4300"});
  Job job;
  countByTens(job.read<int>(fromKafka(input, asCsv())).eventTime(atSecond, {.jumpLimit = 100s}),
              results);
  EXPECT_EQ(job.run().late(), 0);
}

TEST_F(KafkaSource, FollowsAHistoryOfFilesWithOneWatermark) {
  KafkaInput input = inputOf(2);
  input.stopAtEnd = true;
  dir.write("old1.csv", "1\n12\n");
  dir.write("old2.csv", "2\n21\n");
  peer.send(topic, 0, {"5", "22", "41"});
  peer.send(topic, 1, {"23", "35"});
  Job job;
  const auto timed = job.read(csv<int>(dir.path("old*"), {.header = false}))
                         .followedBy(job.read<int>(fromKafka(input, asCsv())))
                         .eventTime(atSecond);
  timed.forEach(heard.listener());
  countByTens(timed, results);
  EXPECT_EQ(job.run().late(), 1);
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 12, 21, 5, 22, 23, 35, 41));
}

TEST_F(KafkaSource, Pitfall2ASilentPartitionIsNamed) {
  const KafkaInput input = inputOf(2);
  peer.send(topic, 0, {"1", "12"});
  ManualClock clock;
  Job job;
  countByTens(job.read<int>(fromKafka(input, asCsv())).eventTime(atSecond), results);
  job.start({.clock = &clock, .onWarning = warnings.listener()});
  untilWaiting(job, "read", topic + "/1 has nothing newer");
  clock.advance(1h);
  EXPECT_THAT(warnings.await(1),
              ElementsAre(HasSubstr("/1 has nothing newer, and holds back the others")));
  EXPECT_THAT(status::explainWindows(job.status(), 2),
              HasSubstr("read (the partition " + topic + "/1 has nothing newer)"));
  EXPECT_THAT(results.await(), IsEmpty());
  EXPECT_EQ(job.progress().total("lag"), 2);
  peer.send(topic, 1, {"13"});
  EXPECT_THAT(results.await(1), ElementsAre("[0,10)=1"));
}

TEST_F(KafkaSource, Pitfall2ASilentPartitionMayGoIdle) {
  const KafkaInput input = inputOf(2);
  peer.send(topic, 0, {"1", "12"});
  ManualClock clock;
  Job job;
  countByTens(job.read<int>(fromKafka(input, asCsv())).eventTime(atSecond, {.idleTimeout = 5s}),
              results);
  job.start({.clock = &clock});
  untilWaiting(job, "read", topic + "/1 has nothing newer");
  EXPECT_THAT(results.await(), IsEmpty());
  clock.advance(5s);
  EXPECT_THAT(results.await(1), ElementsAre("[0,10)=1"));
  peer.send(topic, 1, {"3"});
  until([&] { return job.progress().late() == 1; });
}

TEST_F(KafkaSource, UsesTlsAndSaslAndKeepsThePasswordToItself) {
  KafkaInput input = inputOf(1);
  peer.send(topic, 0, {"1"});
  const auto login = [&](const std::string& password) {
    input.brokers = Broker::get().secureAddress();
    input.properties = {
        {"security.protocol", "SASL_SSL"},
        {"sasl.mechanism", "PLAIN"},
        {"ssl.ca.location", Broker::get().certificate()},
        {password, ""},
        {"sasl.jaas.config",
         R"(PlainLoginModule required username="ann" password=")" + password + "\";"}};
  };
  login(Broker::password);
  EXPECT_THAT(readUntil(input, 1).summary(), Not(HasSubstr(Broker::password)));
  for (const auto& file : std::filesystem::directory_iterator(dir.path("state")))
    EXPECT_THAT(dir.read("state" / file.path().filename()), Not(HasSubstr(Broker::password)));

  login("hush-wrong");
  Job job;
  job.read<int>(fromKafka(input, asCsv())).forEach(heard.listener());
  job.start();
  untilWaiting(job, "read", "Authentication failed");
  EXPECT_THAT(status::jsonText(job.status(), ""), Not(HasSubstr("hush")));
}

TEST_F(KafkaSource, ReportsWhatItCannotReach) {
  const Socket closed, mute;
  mute.listen();
  const auto at = [](const Socket& socket) { return "127.0.0.1:" + std::to_string(socket.port()); };
  for (const auto& [brokers, cause] :
       {std::pair{at(closed), "Connection refused"},
        {at(mute), "no answer"},
        {Broker::get().address(), "the topic absent: Broker: Unknown topic"}}) {
    Heard<std::string> said;
    Job job;
    job.read<int>(fromKafka({.brokers = brokers, .topics = {"absent"}}, asCsv()))
        .forEach(heard.listener());
    job.start({.onWarning = said.listener()});
    EXPECT_THAT(said.await(1), ElementsAre(HasSubstr(cause)));
    until([&] { return statusOf(job, "read").wait == Wait::Fault; });
    job.stop();
    const Report report = job.wait();
    EXPECT_TRUE(report.stopped);
    EXPECT_FALSE(report.operators.front().counters.contains("lag"));
  }
}

TEST_F(KafkaSource, AJobThatShouldEndFailsOnATopicThatDoesNotExist) {
  const KafkaInput input{.brokers = Broker::get().address(),
                         .topics = {peer.createTopic(), "mistyped"},
                         .properties = {{"allow.auto.create.topics", "true"}}};
  EXPECT_THAT(messageOf<OperatorError>([&] { readToEnd(input); }),
              testing::ContainsRegex("the topic mistyped.*does not exist"));
}

TEST_F(KafkaSource, StopsIfItsTopicWasMadeAnewBetweenTwoRuns) {
  KafkaInput input = inputOf(2);
  peer.send(topic, 0, {"1"});
  readUntil(input, 1);
  peer.deleteTopic(topic);
  Peer().send(Peer().createTopic(1, topic), 0, {"1", "2"});
  EXPECT_THAT(messageOf<OperatorError>([&] { readUntil(input, 0); }), HasSubstr("made anew"));
  input.acceptLoss = true;
  EXPECT_THAT(readUntil(input, 3).warnings, Contains(HasSubstr("new topic's beginning")));
  EXPECT_THAT(heard.await(), ElementsAre(1, 1, 2));
}

TEST_F(KafkaSource, StopsIfItsTopicIsMadeAnewAsItRuns) {
  KafkaInput input = inputOf(1);
  Proxy& proxy = Broker::get().proxy();
  input.brokers = proxy.address();
  input.discoveryPeriod = 200ms;
  peer.send(topic, 0, {"1"});
  const std::jthread remaker([&] {
    heard.await(1);
    // The job must not see the new topic while that is shorter than the old.
    proxy.arm(Request::Fetch, Proxy::Lose::Request);
    proxy.awaitLoss();
    peer.deleteTopic(topic);
    Peer().send(Peer().createTopic(1, topic), 0, {"2", "3"});
    proxy.mend();
  });
  EXPECT_THAT(messageOf<OperatorError>([&] { readUntil(input, 0); }), HasSubstr("made anew"));
}

TEST_F(KafkaSource, AFetchThatWaitsLongIsNoOutage) {
  KafkaInput input = inputOf(1);
  input.properties["fetch.max.wait.ms"] = "30000";
  input.discoveryPeriod = 50ms;
  peer.send(topic, 0, {"1"});
  Job job;
  job.read<int>(fromKafka(input, asCsv())).forEach(heard.listener());
  job.start({.onWarning = warnings.listener()});
  heard.await(1);
  peer.addPartitions(topic, 2);
  Peer().send(topic, {{"2", {}, 0}, {"3", {}, 1}});
  // Whichever fetch is waiting by now, this ends it.
  until([&] {
    peer.send(topic, 0, {"0"});
    return std::ranges::count(heard.await(), 3) == 1;
  });
  EXPECT_THAT(warnings.await(), IsEmpty());
}

TEST_F(KafkaSource, WhatItFetchesAheadIsBoundedForAllPartitionsTogether) {
  constexpr int partitions = 20;
  KafkaInput input = inputOf(partitions + 1);
  Proxy& proxy = Broker::get().proxy();
  input.brokers = proxy.address();
  input.members.timestamp = "time";
  input.properties["fetch.max.wait.ms"] = "10";
  const Peer writer(Properties{{"batch.size", "200000"}});
  for (int partition = 0; partition < partitions; ++partition)
    writer.send(topic, partition, Words(50, std::string(100'000, 'x')));
  const std::size_t before = proxy.replyBytes();
  // All wait for the last partition, which is empty. Twenty fetches could bring all 100 MB.
  proxy.arm(Request::Fetch, Proxy::Lose::Request, 60);
  Job job;
  job.read<Stamped>(fromKafka(input, asBytes())).eventTime(&Stamped::time).forEach([](const auto&) {
  });
  job.start();
  proxy.awaitLoss();
  EXPECT_LT(proxy.replyBytes() - before, std::size_t{32 + 16} << 20);
  proxy.mend();
}

TEST_F(KafkaSource, TakesTheValuesOfJavasClient) {
  KafkaInput input = inputOf(1);
  input.groupId = topic;
  input.properties = {
      {"send.buffer.bytes", "-1"},
      {"receive.buffer.bytes", "-1"},
      {"max.poll.interval.ms", "2147483647"},
      {"session.timeout.ms", "600000"},
      {"group.instance.id", "one"},
      {"group.protocol", "CONSUMER"},
      {"partition.assignment.strategy", "org.apache.kafka.clients.consumer.StickyAssignor"},
      {"connections.max.idle.ms", "-1"},
      {"metadata.max.age.ms", "9223372036854775807"},
      {"request.timeout.ms", "2147483647"},
      {"max.partition.fetch.bytes", "2147483647"},
      {"fetch.max.bytes", "65536"},
      {"reconnect.backoff.ms", "5000"},
      {"retry.backoff.ms", "0"},
      {"batch.size", "0"}};
  Job job;
  job.from({7}).write(toKafka(
      {.brokers = input.brokers, .topics = {topic}, .properties = input.properties}, asCsv()));
  job.run();
  EXPECT_THAT(readToEnd(input, {.onWarning = warnings.listener()}), ElementsAre(7));
  EXPECT_THAT(warnings.await(), IsEmpty());
}

}  // namespace
}  // namespace weir::test
