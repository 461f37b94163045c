#pragma once

// What the tests of the source and those of the sink start from.

#include <gmock/gmock.h>

#include "kafka/broker/broker.h"
#include "support/errors.h"
#include "support/live.h"
#include "weir/kafka/kafka.h"
#include "weir/weir.h"

namespace weir::test {

class KafkaSource : public testing::Test {
 protected:
  KafkaInput inputOf(int partitions) {
    return {.brokers = Broker::get().address(), .topics = {topic = peer.createTopic(partitions)}};
  }

  static std::vector<int> readToEnd(KafkaInput input, const RunOptions& options = {}) {
    std::vector<int> numbers;
    Job job;
    input.stopAtEnd = true;
    job.read<int>(fromKafka(input, asCsv())).into(numbers);
    job.run(options);
    return numbers;
  }

  /// With a state directory.
  Report readUntil(const KafkaInput& input, std::size_t count) {
    Job job;
    job.read<int>(fromKafka(input, asCsv())).forEach(heard.listener());
    job.start({.stateDirectory = dir.path("state")});
    if (count > 0) {
      heard.await(count);
      job.stop();
    }
    return job.wait();
  }

  TempDir dir;
  Peer peer;
  std::string topic;
  Heard<int> heard;
  Heard<std::string> results, warnings;
};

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
    options.period = std::chrono::milliseconds(10);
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
  /// Runs a job that writes these, and then ends.
  void writeAll(const Words& values, const std::string& stateDirectory) {
    job.emplace().from(values).write(toKafka(output, asBytes()));
    job->run({.stateDirectory = stateDirectory});
  }
  void expectPublished(const Words& values) const {
    Words published;
    // The broker shows a commit a moment after it has answered.
    until([&] { return (published = Peer::values(output.topics[0])).size() >= values.size(); });
    EXPECT_TRUE(published == values) << published.size() << " were published";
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

}  // namespace weir::test
