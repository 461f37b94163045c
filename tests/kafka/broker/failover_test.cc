// A job on three brokers, whose leaders are killed in mid-stream. It takes minutes, so it is
// disabled but for `./dev failover`.

#include <array>
#include <iostream>

#include "kafka/broker/fixtures.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;

/// Each broker is a controller too, so any one may fail. As by Kafka's default, a topic has only
/// one replica unless its maker asks for more.
class Cluster {
 public:
  static constexpr int size = 3;

  Cluster() {
    for (int id = 0; id < size; ++id) start(id);
  }

  std::string addresses() const {
    std::string all;
    for (const Node& node : nodes_) all += ",127.0.0.1:" + node.port;
    return all.substr(1);
  }

  void kill(int id) { nodes_.at(id).process.reset(); }

  void start(int id) {
    std::string voters;
    for (int each = 0; each < size; ++each)
      voters += ',' + std::to_string(each) + "@127.0.0.1:" + nodes_[each].controllerPort;
    Node& node = nodes_.at(id);
    // NOLINTNEXTLINE(modernize-make-unique): a process cannot be moved
    node.process.reset(new Process(launchKafkaTool(
        {"./broker", dir_.path(std::to_string(id)), node.port, node.controllerPort,
         "node.id=" + std::to_string(id), "controller.quorum.voters=" + voters.substr(1),
         "min.insync.replicas=2", "offsets.topic.replication.factor=3",
         "transaction.state.log.replication.factor=3", "transaction.state.log.min.isr=2"})));
  }

 private:
  struct Node {
    std::string port = std::to_string(reservePort()),
                controllerPort = std::to_string(reservePort());
    std::unique_ptr<Process> process;
  };

  TempDir dir_;
  std::array<Node, size> nodes_;
};

struct Numbered {
  std::int32_t partition = 0;
  std::int64_t number = 0;
};
WEIR_FIELDS(Numbered, partition, number);

constexpr int partitions = 3;

/// Sends the next numbers to each partition, and adds them to `sent`.
void feed(const Peer& peer, std::vector<Words>& sent) {
  std::vector<Sent> messages;
  for (int partition = 0; partition < partitions; ++partition) {
    for (int count = 0; count < 3; ++count) {
      Words& own = sent[partition];
      own.push_back(std::to_string(partition) + ',' + std::to_string(own.size()));
      messages.push_back({.value = own.back(), .partition = partition});
    }
  }
  peer.send("from", messages);
}

TEST(KafkaFailover, EachRowComesOnceAndInOrderThoughLeadersAreKilled) {
  Cluster cluster;
  const std::string brokers = cluster.addresses();
  const Peer peer(Properties{{"bootstrap.servers", brokers}});
  until([&] { return peer.brokerCount() == Cluster::size; });
  for (const char* topic : {"from", "to"}) peer.createTopic(partitions, topic, {}, Cluster::size);

  const TempDir dir;
  std::optional<Job> job;
  const auto start = [&] {
    const auto stream = job.emplace().read<Numbered>(
        fromKafka({.brokers = brokers, .topics = {"from"}, .groupId = "group"}, asCsv()));
    stream.write(toKafka(
        {.brokers = brokers, .topics = {"to"}, .members = {.partition = "partition"}}, asCsv()));
    job->start(
        {.stateDirectory = dir.path("state"),
         .period = 50ms,
         .onWarning = [](const std::string& text) { std::cout << "warning: " << text << '\n'; }});
  };
  const auto rows = [&] { return job->progress().operators.front().out.front(); };
  const auto untilPublished = [&](std::int64_t count) {
    until([&] { return rows() >= count; });
    until([&] {
      return Peer::read("to", partitions, brokers).size() >= static_cast<std::size_t>(count);
    });
  };

  std::vector<Words> sent(partitions);
  std::jthread feeder([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) feed(peer, sent);
  });
  start();
  for (const std::string topic : {"from", "to", "weir-markers", "__transaction_state"}) {
    untilPublished(rows() + 2000);
    Peer::Replicas replicas;
    until([&] { return (replicas = peer.replicasOf(topic)).inSync == Cluster::size; });
    std::cout << "killing broker " << replicas.leader << ", which leads " << topic << ", after "
              << rows() << " rows\n"
              << std::flush;
    cluster.kill(replicas.leader);
    if (topic == "weir-markers") {
      // It must also find its place while the cluster elects new leaders.
      job->stop();
      job->wait();
      start();
    }
    untilPublished(rows() + 2000);
    cluster.start(replicas.leader);
    for (const char* each : {"from", "to", "weir-markers", "__transaction_state"})
      until([&] { return peer.replicasOf(each).inSync == Cluster::size; });
  }
  feeder = {};
  untilPublished(partitions * std::ssize(sent[0]));
  job->stop();
  job->wait();

  std::vector<Words> published(partitions);
  for (const std::string& row : readWithJava(brokers, "to"))
    published.at(row[0] - '0').push_back(row);
  for (int partition = 0; partition < partitions; ++partition) {
    std::cout << "partition " << partition << ": " << sent[partition].size() << " sent, "
              << published[partition].size() << " published\n";
    EXPECT_TRUE(published[partition] == sent[partition]);
  }
}

}  // namespace
}  // namespace weir::test
