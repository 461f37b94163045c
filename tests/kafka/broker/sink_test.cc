#include <gmock/gmock.h>

#include "kafka/broker/broker.h"
#include "support/errors.h"
#include "support/live.h"
#include "weir/kafka/kafka.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// Copies a followed file of numbers to a topic.
class KafkaSink : public testing::Test {
 protected:
  KafkaSink() { output.properties["transactional.id"] = topic; }

  void start(RunOptions options = {}) {
    job.emplace();
    job->read<int>(followFile(dir.path("in"), asCsv({.header = false})))
        .map([this](int number) {
          if (number == failAt.load() && failAt.exchange(0) != 0) throw std::runtime_error("once");
          return number;
        })
        .write(toKafka(output, asCsv()));
    options.stateDirectory = dir.path("state");
    options.period = 10ms;
    options.onWarning = warnings.listener();
    job->start(options);
  }

  void add(const std::string& number) const {
    std::ofstream(dir.path("in"), std::ios::app) << number << '\n';
  }
  void untilPublished(const std::string& number) const {
    until([&] { return std::ranges::count(Peer::values(topic), number) > 0; });
  }
  void stop() {
    job->stop();
    job->wait();
  }
  void publish(const std::string& number, const RunOptions& options = {}) {
    add(number);
    start(options);
    untilPublished(number);
    stop();
  }
  std::string refusal() {
    start();
    return messageOf<OperatorError>([&] { job->wait(); });
  }

  Peer peer;
  std::string topic = peer.createTopic();
  KafkaOutput output{.brokers = Broker::get().proxy().address(),
                     .topics = {topic},
                     .markerTopic = topic + "-markers"};
  TempDir dir;
  std::atomic<int> failAt = 0;
  Heard<std::string> warnings;
  std::optional<Job> job;
};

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
