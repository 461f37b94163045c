// A job in sections must give the rows that it gives on one machine. None of this needs Java.

#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "flink/simulated_cluster.h"
#include "native/plan.h"
#include "support/errors.h"
#include "support/temp_dir.h"
#include "weir/kafka/kafka.h"
#include "weir/runtime/detail/operator_logic.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;

struct Sale {
  Timestamp time;
  std::string shop;
  std::int64_t price = 0;
};
WEIR_FIELDS(Sale, time, shop, price);

std::multiset<std::string> linesOf(const std::string& text) {
  std::multiset<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.insert(line);
  return lines;
}

class Sections : public testing::Test {
 protected:
  using Build = std::function<void(Job&)>;

  /// Out of order by more than the lag, so some are late. Each file starts a little later.
  void writeFiles(int count, int rows) {
    std::mt19937 random(5);
    for (int file = 0; file < count; ++file) {
      std::string text = "time,shop,price\n";
      for (int row = 0; row < rows; ++row) {
        const auto time = 1'700'000'000'000 + file * 2000L + row * 10L + random() % 300;
        text += toString(Timestamp(std::chrono::milliseconds(time))) + ",shop" +
                std::to_string(random() % 40) + ',' + std::to_string(random() % 1000) + '\n';
      }
      dir.write("in" + std::to_string(file) + ".csv", text);
    }
  }

  Stream<Sale> untimed(Job& job) const { return job.read(csv<Sale>(dir.path("in*.csv"))); }
  Stream<Sale> sales(Job& job) const { return untimed(job).eventTime(&Sale::time, {.lag = 100ms}); }

  template <class T>
  void write(const Stream<T>& stream, const std::string& name) const {
    stream.graph().rename(stream.write(csv(dir.path(name), {.header = false})), name);
  }

  flink::Builder builderOf(const Build& build) const {
    return {[build](const FileChoice& choice) {
              const auto job = std::make_shared<Job>();
              job->chooseFilesBy(choice);
              build(*job);
              return job;
            },
            dir.path("")};
  }

  std::string kindsOf(const Build& build) const {
    std::string kinds;
    for (const flink::Section& section : deploymentOf(flink::Blueprint(builderOf(build))).sections)
      kinds += "WFTKS"[static_cast<int>(section.kind)];
    return kinds;
  }

  /// `kinds` has a letter for each section: Whole, Files, Topics, Keyed or Single.
  void expectTheRowsOfOneMachine(const std::string& kinds, const Build& build) const {
    EXPECT_EQ(kindsOf(build), kinds);
    Job alone;
    build(alone);
    std::set<std::string> files;
    for (const OperatorReport& op : alone.run().operators) {
      if (op.out.empty()) files.insert(op.name);
    }
    EXPECT_FALSE(files.empty());
    int saves = 0;
    for (unsigned seed = 0; seed < 3; ++seed) {
      SimulatedCluster cluster(builderOf(build), seed);
      auto sinks = cluster.run();
      for (const std::string& name : files) {
        EXPECT_NE(dir.read(name), "") << name;
        EXPECT_TRUE(linesOf(sinks[name]) == linesOf(dir.read(name))) << name << ", seed " << seed;
      }
      saves += cluster.savesUnderWay;
    }
    EXPECT_GE(saves, 3);
  }

  std::string refusalOf(const Build& build) const {
    return messageOf<GraphError>([&] { kindsOf(build); });
  }

  TempDir dir;
};

TEST_F(Sections, AWrongYearCostsNeitherRowsNorParallelism) {
  writeFiles(3, 3000);
  std::string text = dir.read("in1.csv");
  for (const std::size_t from : {std::size_t{0}, text.size() / 2})
    text.replace(text.find("\n2023", from), 5, "\n2123");
  dir.write("in1.csv", text);
  expectTheRowsOfOneMachine("FK", [&](Job& job) {
    write(sales(job).keyBy(&Sale::shop).window(tumbling(1s)).aggregate(collect(&Sale::price)),
          "out");
  });
  EXPECT_GT(linesOf(dir.read("out")).size(), 1000U);
}

TEST_F(Sections, AKeyedProcessRunsAsOneInstance) {
  struct Totals : KeyedProcess<std::string, std::int64_t, Sale> {
    static void onTuple(const Sale& sale, Context& key) {
      if (key.state() == 0) key.setTimer(key.time() + 1s);
      key.state() += sale.price;
    }
    static void onTimer(Context& key) {
      key.submit({key.time(), key.key(), std::exchange(key.state(), 0)});
    }
  };
  writeFiles(3, 3000);
  expectTheRowsOfOneMachine(
      "W", [&](Job& job) { write(sales(job).keyBy(&Sale::shop).process(Totals()), "totals"); });
}

TEST_F(Sections, FilesKeepTheirOrderAndLatenessThroughAShuffle) {
  for (const int files : {1, 3}) {
    writeFiles(files, 10'000);
    expectTheRowsOfOneMachine("FK", [&](Job& job) {
      const auto bars = sales(job)
                            .keyBy(&Sale::shop)
                            .window(sliding(2s, 1s))
                            .aggregate(first(&Sale::price), last(&Sale::price), count());
      write(bars, "bars");
    });
  }
}

TEST_F(Sections, SessionsAndTriggersSeeTheWatermarkOfEachTuple) {
  writeFiles(3, 3000);
  expectTheRowsOfOneMachine("FKK", [&](Job& job) {
    const auto shops = sales(job).keyBy(&Sale::shop);
    const auto visits = shops.window(sessions(50ms)).aggregate(sum(&Sale::price));
    write(visits, "visits");
    write(visits.late(), "late");
    write(shops.window(tumbling(1s))
              .trigger(CountTrigger(3))
              .lateness(50ms)
              .aggregate(last(&Sale::price)),
          "thirds");
  });
}

TEST_F(Sections, EarlyTimersAreAsOnOneMachineForOneFileAndNeverDependOnTiming) {
  const Build build = [&](Job& job) {
    write(sales(job)
              .keyBy(&Sale::shop)
              .window(tumbling(1s))
              .trigger(ContinuousEventTimeTrigger(100ms))
              .aggregate(count()),
          "tenths");
  };
  writeFiles(1, 3000);
  expectTheRowsOfOneMachine("FK", build);
  writeFiles(3, 3000);
  const auto rows = [&](unsigned seed) {
    return linesOf(SimulatedCluster(builderOf(build), seed).run().at("tenths"));
  };
  EXPECT_TRUE(rows(0) == rows(1));
}

TEST_F(Sections, KeyedStagesFollowEachOtherAndEndInOneInstance) {
  writeFiles(2, 3000);
  expectTheRowsOfOneMachine("FKKS", [&](Job& job) {
    const auto value = [](const auto& result) { return result.value; };
    write(sales(job)
              .keyBy(&Sale::shop)
              .window(tumbling(1s))
              .aggregate(count())
              .map(value)
              .keyBy(std::identity())
              .window(tumbling(5s))
              .aggregate(count())
              .map(value)
              .window(tumbling(10s))
              .aggregate(max(std::identity())),
          "most");
  });
}

TEST_F(Sections, CountWindowsGetTheOrderOfOneMachine) {
  writeFiles(3, 3000);
  for (const bool timed : {true, false}) {
    expectTheRowsOfOneMachine(timed ? "FKK" : "WKK", [&](Job& job) {
      const auto shops = (timed ? sales(job) : untimed(job)).keyBy(&Sale::shop);
      write(shops.window(sliding(Count(5))).aggregate(sum(&Sale::price)), "sliding");
      write(shops.window(tumbling(Count(7))).aggregate(sum(&Sale::price)), "tumbling");
    });
  }
}

TEST_F(Sections, PunctuationWindowsStayWithTheirSource) {
  writeFiles(2, 1000);
  expectTheRowsOfOneMachine("W", [&](Job& job) {
    write(sales(job)
              .keyBy(&Sale::shop)
              .window(tumbling(1s))
              .punctuate()
              .aggregate(count())
              .window(tumbling(Punct()))
              .aggregate(count()),
          "shops");
  });
}

TEST_F(Sections, AnOperatorWhoseLogicHearsPunctuationHasOneInstance) {
  struct Logic : OperatorLogic {
    bool hearsPunctuation() const override { return hears; }
    bool hears = false;
  } logic;
  writeFiles(2, 1);
  const auto build = [&](Job& job) {
    const auto prices = job.add<Map<Sale, std::int64_t Sale::*>>("prices", &Sale::price);
    untimed(job).to(prices.in());
    detail::attachLogic(job, prices, logic);
    write(job.stream(prices.out()), "out");
  };
  EXPECT_EQ(kindsOf(build), "F");
  logic.hears = true;
  EXPECT_EQ(kindsOf(build), "W");
}

TEST_F(Sections, WhatCannotBeDistributedIsRefusedByName) {
  EXPECT_THAT(
      refusalOf([&](Job& job) {
        untimed(job)
            .keyBy(&Sale::shop)
            .window(tumbling(Count(2)))
            .aggregate(count())
            .named("pairs")
            .window(tumbling(Count(2)))
            .aggregate(count())
            .named("fours");
      }),
      AllOf(HasSubstr("\"fours\" cannot run on Flink"), HasSubstr("what comes from \"pairs\"")));
  EXPECT_THAT(
      refusalOf([&](Job& job) { untimed(job).map([n = 0](const Sale&) mutable { return ++n; }); }),
      HasSubstr("\"map\" cannot run on Flink: any state that its function keeps"));
  EXPECT_THAT(refusalOf([](Job& job) { job.inlet<int>(); }), HasSubstr("a thread of its own"));
  EXPECT_THAT(refusalOf([&](Job& job) { untimed(job).write(csv(dir.path("out.gz"))); }),
              HasSubstr("no rolling, compression"));
  struct Plain {
    int key = 0;
  };
  EXPECT_THAT(refusalOf([](Job& job) {
                job.generate(1, [](std::uint64_t) { return Plain(); })
                    .keyBy(&Plain::key)
                    .window(tumbling(Count(2)))
                    .aggregate(count());
              }),
              HasSubstr("WEIR_FIELDS"));
}

TEST_F(Sections, AKafkaSourceCannotHaveAShare) {
  const auto planWith = [&](std::int32_t shares) {
    const auto build = [&](Job& job) {
      job.read<Sale>(fromKafka({.brokers = "unused", .topics = {"t"}, .shares = shares}, asJson()));
    };
    return flink::planOf(builderOf(build), true);
  };
  EXPECT_THAT(planWith(1), HasSubstr("topics"));
  EXPECT_THAT(messageOf<UsageError>([&] { planWith(2); }), HasSubstr("has no shares"));
}

TEST_F(Sections, APartitionThatIsAheadIsPausedUntilTheOthersComeNear) {
  flink::Task task(builderOf([&](Job& job) {
                     job.read<Sale>(fromKafka({.brokers = "unused", .topics = {"t"}}, asJson()))
                         .eventTime(&Sale::time)
                         .keyBy(&Sale::shop)
                         .window(tumbling(1s))
                         .aggregate(count());
                   }),
                   0, false);
  task.limitDrift(60s);
  const auto aheadAfter = [&](std::uint32_t partition, int second) {
    const std::string sale =
        R"({"shop":"a","price":1,"time":)" + std::to_string(1'700'000'000 + second) + '}';
    std::string messages;
    flink::putMessage(messages, {.topic = "t", .value = sale});
    // A partition's first time counts once a second confirms it.
    task.pushMessages(partition, messages + messages);
    return task.poll().ahead;
  };
  for (const std::uint32_t partition : {0, 1, 2}) task.add(partition, "", "");
  aheadAfter(0, 0);
  aheadAfter(1, 50);
  EXPECT_THAT(aheadAfter(2, 100), testing::ElementsAre(2));
  EXPECT_THAT(aheadAfter(1, 70), testing::ElementsAre(1, 2));
  EXPECT_THAT(aheadAfter(0, 39), testing::ElementsAre(2));
  task.end(0);
  EXPECT_THAT(task.poll().ahead, testing::IsEmpty());
}

TEST_F(Sections, ADrainFiresTheWindowsThatRunWithTheirSource) {
  flink::Task task(builderOf([&](Job& job) {
                     write(job.generate(UINT64_MAX, [](std::uint64_t) { return 7; })
                               .eventTime([](int) { return Timestamp(); })
                               .window(tumbling(1h))
                               .aggregate(max([](int value) { return value; }))
                               .map([](const auto& result) { return result.value; }),
                           "greatest");
                   }),
                   0, false);
  task.add(0, "", "");
  EXPECT_THAT(task.poll().packets, testing::IsEmpty());
  task.end(0);
  const flink::Poll last = task.poll();
  EXPECT_THAT(last.packets, testing::ElementsAre(flink::headerFor({0}) + "7\n"));
  EXPECT_TRUE(last.ended);
}

TEST_F(Sections, ATaskRefusesAnotherJobsStateAndAnotherTasksPacket) {
  const auto taskFor = [&](Duration size) {
    return flink::Task(builderOf([this, size](Job& job) {
                         sales(job).keyBy(&Sale::shop).window(tumbling(size)).aggregate(count());
                       }),
                       1, false);
  };
  flink::Task task = taskFor(1s);
  task.add(7, "", "");
  EXPECT_THAT(messageOf<StateError>([&] { taskFor(2s).add(7, "", task.save(7)); }),
              HasSubstr("has changed at \"window\""));
  EXPECT_THAT(messageOf<StateError>([&] { task.push(flink::headerFor({0, 8})); }),
              HasSubstr("does not have key group or partition 8"));
}

TEST_F(Sections, AJumpLimitOfItsOwnKeepsFilesTogetherEvenIfItEqualsTheDefault) {
  const auto kindWith = [&](const EventTimeOptions& options) {
    const flink::Blueprint graph(
        builderOf([&](Job& job) { write(untimed(job).eventTime(&Sale::time, options), "out"); }));
    return flink::deploymentOf(graph).sections.front().kind;
  };
  EXPECT_EQ(kindWith({}), flink::Section::Kind::Files);
  EXPECT_EQ(kindWith({.jumpLimit = std::chrono::days(7)}), flink::Section::Kind::Whole);
}

TEST_F(Sections, ATaskIsNotSavedWithPacketsThatTheHostHasNotTaken) {
  writeFiles(1, 1000);
  const flink::Builder builder = builderOf([&](Job& job) {
    write(untimed(job).keyBy(&Sale::shop).window(tumbling(Count(1))).aggregate(count()), "ones");
  });
  flink::Task source(builder, 0, false), window(builder, 1, false);
  source.add(0, "", "");
  const std::string packet = source.poll().packets.at(0);
  const std::uint32_t group = flink::addressOf(packet).group;
  window.add(group, "", "");
  window.push(packet);
  EXPECT_THAT(messageOf<Error>([&] { window.save(group); }), HasSubstr("has not polled"));
  EXPECT_EQ(window.poll().packets.size(), 1U);
  EXPECT_NE(window.save(group), "");
}

TEST_F(Sections, ATupleThatWaitsForItsTurnStillClosesItsWindow) {
  dir.write("in.csv", "time,shop,price\n1970-01-01T00:00:00Z,a,1\n1970-01-01T00:00:10Z,a,2\n");
  const flink::Builder builder = builderOf([&](Job& job) {
    write(sales(job).keyBy(&Sale::shop).window(tumbling(1s)).aggregate(count()), "counts");
  });
  flink::Task source(builder, 0, false), window(builder, 1, true);
  source.add(0, dir.path("in.csv"), "");
  const std::string packet = source.poll().packets.at(0);
  window.add(flink::addressOf(packet).group, "", "");
  window.push(packet);
  window.advance(Timestamp(9900ms) - tick);
  EXPECT_EQ(window.poll().packets.size(), 1U);
  EXPECT_EQ(window.metrics().at({"window", "waitingTuples"}), 1);
}

TEST_F(Sections, AnOperatorsFailureNamesItAndItsCause) {
  dir.write("in.csv", "time,shop,price\n2024-01-01,a,many\n");
  flink::Task task(builderOf([&](Job& job) { write(untimed(job), "copy"); }), 0, false);
  task.add(0, dir.path("in.csv"), "");
  EXPECT_THAT(messageOf<OperatorError>([&] { task.poll(); }),
              AllOf(HasSubstr("in.csv:2"), HasSubstr("many")));
}

}  // namespace
}  // namespace weir::test
