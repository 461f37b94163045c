// SIGKILLs of examples/spl/kafka-totals.spl, at chosen points of its talk with the broker.

#include <gmock/gmock.h>

#include <csignal>
#include <random>

#include "kafka/broker/broker.h"
#include "project/programs.h"
#include "support/live.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using testing::IsEmpty;
using testing::UnorderedElementsAreArray;
using Lose = Proxy::Lose;

class KafkaCrash : public Shell {
 protected:
  ~KafkaCrash() override { proxy.mend(); }

  Process launch(Words more = {"--period", "0.05"}) const {
    more.insert(more.begin(), {"run", sourceFolder() / "examples/spl/kafka-totals.spl",
                               "brokers=" + proxy.address(), "from=" + from, "to=" + to, "file=out",
                               "--state", "state"});
    return start(more);
  }

  void kill(Process& job) const {
    job.signalGroup(SIGKILL);
    const Result result = job.wait();
    EXPECT_EQ(result.status, -SIGKILL) << result;
    proxy.mend();
  }

  /// Sends each partition some minutes of orders, a little out of order and now and then late.
  void order(int minutes) {
    for (int partition = 0; partition < partitions; ++partition) {
      Words messages;
      for (const std::int64_t end = clocks[partition] + 60L * minutes; clocks[partition] < end;) {
        clocks[partition] += random() % 4;
        const std::int64_t time = clocks[partition] - random() % (random() % 10 == 0 ? 40 : 5),
                           count = 1 + random() % 9;
        const std::string item(1, static_cast<char>('a' + random() % 5));
        messages.push_back("{\"time\":" + std::to_string(time) + R"(,"item":")" + item +
                           R"(","count":)" + std::to_string(count) + "}");
        const std::int64_t start = time - time % 60;
        start + 60 <= greatest[partition] - 5 ? ++late : totals[{start, item}] += count;
        greatest[partition] = std::max(greatest[partition], time);
      }
      peer.send(from, partition, messages);
    }
  }

  /// Runs the job to the end of its input, and gives the rows that it should have made.
  Words finish() const {
    const Result result = launch({"stopAtEnd=true"}).wait();
    EXPECT_THAT(result, ends(0, std::to_string(totals.size() * 2) + " out, " +
                                    std::to_string(late) + " late"));
    Words rows;
    for (const auto& [key, total] : totals)
      rows.push_back(toString(Timestamp(std::chrono::seconds(key.first))) + ',' + key.second + ',' +
                     std::to_string(total));
    EXPECT_THAT(split(dir.read("out"), '\n'), UnorderedElementsAreArray(rows));
    // The broker shows a commit a moment after it has answered.
    until([&] { return published().size() >= rows.size(); });
    EXPECT_THAT(published(), UnorderedElementsAreArray(rows));
    return rows;
  }

  Words published() const { return Peer::values(to, partitions); }

  static constexpr int partitions = 3;
  Proxy& proxy = Broker::get().proxy();
  Peer peer;
  std::string from = peer.createTopic(partitions), to = peer.createTopic(partitions);

  std::minstd_rand seeded{7};
  std::int64_t random() { return static_cast<std::int64_t>(seeded()); }
  std::vector<std::int64_t> clocks = std::vector<std::int64_t>(partitions, 1'700'000'000),
                            greatest = std::vector<std::int64_t>(partitions);
  std::map<std::pair<std::int64_t, std::string>, std::int64_t> totals;
  std::int64_t late = 0;
};

TEST_F(KafkaCrash, BeforeTheCheckpointIsDurableNothingIsVisible) {
  order(3);
  const int port = reservePort();
  Process job = launch({"--period", "1000000", "--http", std::to_string(port)});
  until([&] {
    const std::string metrics = httpRequest(port, "GET /metrics"),
                      name = R"(weir_tuples_in_total{operator="Topic",port="0"} )";
    return metrics.find(name) != std::string::npos && metrics.find(name + '0') == std::string::npos;
  });
  kill(job);
  EXPECT_THAT(published(), IsEmpty());
  EXPECT_FALSE(fs::exists(dir.path("out")));
  finish();
}

TEST_F(KafkaCrash, BeforeOrInsideTheTransactionWithTheFileWrittenItPublishesAgain) {
  order(3);
  for (const Request request :
       {Request::InitProducerId, Request::AddPartitionsToTxn, Request::Produce, Request::EndTxn}) {
    proxy.arm(request, Lose::Request);
    Process job = launch();
    proxy.awaitLoss();
    if (request != Request::InitProducerId) until([&] { return fs::exists(dir.path("out")); });
    kill(job);
    EXPECT_THAT(published(), IsEmpty());
  }
  finish();
}

TEST_F(KafkaCrash, WithTheCommitsReplyLostAndTheFileNotWrittenEachSinkDoesItsOwnPart) {
  order(3);
  proxy.arm(Request::EndTxn, Lose::Reply);
  // The next cut is seconds away, so the last one is that which made the file.
  Process job = launch({"--period", "64"});
  proxy.awaitLoss();
  kill(job);
  until([&] { return !published().empty(); });
  fs::remove(dir.path("out"));
  finish();
}

TEST_F(KafkaCrash, AfterTheCommitWithItsRowsStillInTheCheckpointItSkipsThem) {
  order(3);
  Process job = launch({"--period", "64"});
  until([&] { return !published().empty(); });
  kill(job);
  finish();
}

TEST_F(KafkaCrash, TwentyKillsAndABrokerRestartGiveEachResultOnce) {
  constexpr std::array requests{
      Request::Fetch,   Request::InitProducerId, Request::AddPartitionsToTxn,
      Request::Produce, Request::EndTxn,         Request::EndTxn};
  for (int kills = 0; kills < 20; ++kills) {
    const Request request = requests[random() % requests.size()];
    const Lose lose = random() % 2 == 0 ? Lose::Request : Lose::Reply;
    order(2);
    if (kills != 10)
      proxy.arm(request, lose, request == Request::Fetch ? 1 + static_cast<int>(random() % 8) : 1);
    // Counted before the launch, since the job may be quicker than the count.
    const std::size_t before = kills == 10 ? published().size() : 0;
    Process job = launch();
    if (kills == 10) {
      until([&] { return published().size() > before; });
      order(2);
      Broker::get().kill();
      Broker::get().start();
      peer.awaitPartitions(from, partitions);
      proxy.arm(Request::EndTxn, lose);
    }
    order(2);
    proxy.awaitLoss();
    kill(job);
  }
  EXPECT_GT(published().size(), totals.size() / 2);
  EXPECT_GT(late, 0);
  const Words rows = finish();
  EXPECT_THAT(readWithJava(Broker::get().address(), to), UnorderedElementsAreArray(rows));
}

}  // namespace
}  // namespace weir::test
