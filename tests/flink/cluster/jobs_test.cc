#include <set>

#include "flink/cluster/cluster.h"
#include "kafka/broker/broker.h"
#include "project/programs.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using Lines = std::multiset<std::string>;

Lines linesIn(const Words& lines) { return {lines.begin(), lines.end()}; }

/// Of the files that Flink has committed. Each must start with `header`, if that is given.
Lines committedIn(const std::string& folder, const std::string& header = {}) {
  Lines all;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    const Words lines = split(contentOf(entry.path()), '\n');
    if (!header.empty()) {
      EXPECT_EQ(lines.at(0), header);
    }
    all.insert(lines.begin() + (header.empty() ? 0 : 1), lines.end());
  }
  return all;
}

class OnFlink : public Shell {
 protected:
  static std::string example(const std::string& name) {
    return sourceFolder() / "examples/spl" / (name + ".spl");
  }

  std::string pack(const std::string& program) const {
    const Result result = weir({"flink", program, "-o", dir.path("job.jar")});
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.err, "");
    return dir.path("job.jar");
  }
};

TEST_F(OnFlink, TheExamplesGiveTheRowsOfOneMachine) {
  const fs::path data = sourceFolder() / "../shared/data";
  if (!exists(data)) GTEST_SKIP() << "there is no " << data;
  for (const auto& [name, input] : {std::pair{"trades-ohlc", "TradesAndQuotes.csv.gz"},
                                    {"flights-sliding", "flights-2013-03.csv.gz"},
                                    {"coffee-sessions", "elasticoffee-data.bulk"}}) {
    const std::string in = "in=" + (data / input).string(), out = dir.path(name);
    Words expected = split(weir({"run", example(name), in, "out=-"}).out, '\n');
    ASSERT_GT(expected.size(), 10U);
    const Result run =
        Cluster::get().flink({"run", "-p", "3", pack(example(name)), in, "out=" + out});
    ASSERT_EQ(run.status, 0) << run;
    EXPECT_TRUE(committedIn(out, expected[0]) == Lines(expected.begin() + 1, expected.end()))
        << name;
  }
}

TEST_F(OnFlink, KafkaToKafkaIsExactAcrossTheDeathOfATaskManager) {
  const Peer peer;
  const std::string from = peer.createTopic(3), to = peer.createTopic(), alone = peer.createTopic();
  const auto send = [&](int firstSecond, int endSecond) {
    for (int partition = 0; partition < 3; ++partition) {
      Words orders;
      // Every eleventh is 70 seconds behind, and so is late.
      for (int second = firstSecond; second < endSecond; ++second) {
        orders.push_back(R"({"time":)" +
                         std::to_string(1'700'000'040 + second - (second % 11 == 10 ? 70 : 0)) +
                         R"(,"item":"item)" + std::to_string((second + partition) % 50) +
                         R"(","count":)" + std::to_string(second) + "}");
      }
      peer.send(from, partition, orders);
    }
  };
  const Words values{"brokers=" + Broker::get().address(), "from=" + from};
  const std::string jar = pack(example("kafka-totals"));
  Cluster& cluster = Cluster::get();
  send(0, 3030);
  const std::string job = cluster.submit({"-p", "3", "-Dweir.max-drift=20min", jar, values[0],
                                          values[1], "to=" + to, "file=" + dir.path("live")});
  cluster.await("results", [&] { return !Peer::values(to).empty(); });
  send(3030, 6030);
  cluster.killTaskManager(job);
  send(6030, 9000);
  cluster.awaitCheckpoint(job);

  const Result one = weir({"run", example("kafka-totals"), values[0], values[1], "to=" + alone,
                           "file=-", "stopAtEnd=true"});
  const Lines expected = linesIn(split(one.out, '\n'));
  ASSERT_EQ(expected.size(), 150U * 50) << one.err;
  const Result bounded = cluster.flink(
      {"run", "-p", "1", "-Dweir.max-drift=1h",
       "-Dexecution.checkpointing.checkpoints-after-tasks-finish=false", jar, values[0], values[1],
       "to=" + peer.createTopic(), "file=" + dir.path("bounded"), "stopAtEnd=true"});
  ASSERT_EQ(bounded.status, 0) << bounded;
  EXPECT_TRUE(committedIn(dir.path("bounded")) == expected);

  cluster.await("all but the last minute",
                [&] { return Peer::values(to).size() >= expected.size() - 50; });
  const Result stop = cluster.flink({"stop", "--drain", job});
  ASSERT_EQ(stop.status, 0) << stop;
  EXPECT_TRUE(linesIn(Peer::values(to)) == expected);
  EXPECT_TRUE(committedIn(dir.path("live")) == expected);
}

TEST_F(OnFlink, AMillionKeysAreExactAfterAKillAndARescale) {
  constexpr std::int64_t keys = 1'000'000, start = 1'700'002'800;
  // A short hour that ends before the kill. Then each key once, a stretch that can be slowed, and
  // each key again.
  std::array<std::string, 3> files;
  std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> sums;
  std::int64_t rows = 0;
  const auto add = [&](std::int64_t time, std::int64_t key) {
    ++rows;
    files[rows % 3] +=
        std::to_string(time) + ',' + std::to_string(key) + ',' + std::to_string(rows % 1000) + '\n';
    sums[{time / 3600 * 3600, key}] += rows % 1000;
  };
  for (std::int64_t key = 0; key < 1000; ++key) add(start - 1, key);
  for (std::int64_t key = 0; key < keys; ++key) add(start + key / 1000, key);
  for (std::int64_t i = 0; i < 3 * keys; ++i) add(start + 1001 + i / 3000, i % 23 == 0 ? -1 : 0);
  for (std::int64_t key = 0; key < keys; ++key) add(start + 2002 + key / 1000, key);
  for (std::size_t i = 0; i < 3; ++i)
    dir.write("in" + std::to_string(i) + ".csv", "time,key,value\n" + files[i]);
  dir.write("brake", "");

  Cluster& cluster = Cluster::get();
  const auto submit = [&](Words words) {
    words.insert(words.end(), {folderNamedBy("WEIR_BIN") / "../tests/flink-totals.jar",
                               "in=" + dir.path("in*.csv"), "out=" + dir.path("out"),
                               "brake=" + dir.path("brake")});
    return cluster.submit(words);
  };
  const auto awaitKeys = [&](const std::string& job) {
    const std::string vertex = cluster.ask(
        "/jobs/" + job, R"re("id":"(\w+)","slotSharingGroupId":"\w+","name":"window)re");
    cluster.await("a million open windows", [&] {
      return std::stod("0" + cluster.ask(
                                 "/jobs/" + job + "/vertices/" + vertex +
                                     "/subtasks/metrics?agg=sum&get=window.weir.window.openWindows",
                                 R"("sum":([\d.E]+))")) >= keys;
    });
  };
  const std::string killed = submit({"-p", "3", "-Dexecution.checkpointing.mode=AT_LEAST_ONCE",
                                     "-Dexecution.checkpointing.unaligned.enabled=true"});
  awaitKeys(killed);
  EXPECT_THAT(cluster.ask("/jobs/" + killed + "/checkpoints/config", R"((\{"mode.*))"),
              AllOf(HasSubstr("exactly_once"), HasSubstr(R"("unaligned_checkpoints":false)")));
  cluster.awaitCheckpoint(killed);
  cluster.killTaskManager(killed);
  cluster.awaitCheckpoint(killed);
  const auto stop = [&](const std::string& job) {
    const Result result = cluster.flink({"stop", job});
    EXPECT_EQ(result.status, 0) << result;
    return split(result.out.substr(result.out.rfind("file:")), '\n')[0];
  };
  const std::string two = submit({"-p", "2", "-s", stop(killed)});
  awaitKeys(two);
  const std::string savepoint = stop(two);
  EXPECT_EQ(committedIn(dir.path("out")).size(), 1000U);
  fs::remove(dir.path("brake"));
  const std::string three = submit({"-p", "3", "-s", savepoint});
  cluster.await("the end", [&] {
    return cluster.ask("/jobs/" + three + "/status", "(FINISHED)") == "FINISHED";
  });

  Lines expected;
  for (const auto& [row, sum] : sums)
    expected.insert(std::to_string(row.first) + ',' + std::to_string(row.second) + ',' +
                    std::to_string(sum));
  EXPECT_TRUE(committedIn(dir.path("out")) == expected);
}

TEST_F(OnFlink, WhatCannotBeDistributedLeavesNoJar) {
  dir.write("job.spl", R"(composite Main { graph
    stream<int32 n> In = TCPSource() { param role : server; port : 0u; }
    () as Out = CsvSink(In) { param file : getSubmissionTimeValue("out"); } })");
  const Result result = weir({"flink", "job.spl"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("\"In\" cannot run on Flink"), HasSubstr("whole files or Kafka")));
  EXPECT_FALSE(fs::exists(dir.path("Main.jar")));
}

}  // namespace
}  // namespace weir::test
