// The state of a Kafka source and sink, as release 0.1 wrote it.

#include <gmock/gmock.h>

#include "compatibility/0.1/saved.h"
#include "kafka/broker/broker.h"
#include "weir/kafka/kafka.h"

namespace weir::test {
namespace {

TEST(SavedKafkaState, GoesOnAtItsOffsetAndPublishesWhatItHadStaged) {
  const Peer peer;
  const std::string from = peer.createTopic(1, "saved-from"), to = peer.createTopic(1, "saved-to");
  const auto copyUntil = [&](int last) {
    const std::string brokers = Broker::get().address();
    Job job;
    const auto numbers = job.read<int>(fromKafka({.brokers = brokers, .topics = {from}}, asCsv()));
    numbers.write(toKafka({.brokers = brokers, .topics = {to}}, asCsv()));
    numbers.forEach([&](int number) {
      if (number == last) job.stop();
    });
    job.run({.stateDirectory = "state", .period = std::chrono::hours(999)});
  };
  const saved::Copy copy("kafka", [&] {
    peer.send(from, 0, Words{"1", "2", "3"});
    copyUntil(3);
    throw std::runtime_error("the state is recorded: run the test again, on a new broker");
  });
  // The first three would show if they were read again.
  peer.send(from, 0, Words{"7", "8", "9", "4", "5"});
  copyUntil(5);
  EXPECT_THAT(Peer::values(to), testing::ElementsAre("1", "2", "3", "4", "5"));
}

}  // namespace
}  // namespace weir::test
