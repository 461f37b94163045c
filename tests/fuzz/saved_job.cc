#include "fuzz/saved_job.h"

#include <gtest/gtest.h>

#include <memory>

#include "store/store.h"
#include "support/simulated_file_system.h"
#include "support/temp_dir.h"
#include "weir/io/spl_readers.h"
#include "weir/operators/key_filters.h"
#include "weir/operators/merging.h"
#include "weir/operators/pacing.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;

struct Reading {
  int id = 0, key = 0;
};
WEIR_FIELDS(Reading, id, key);

constexpr int readingCount = 24;
Reading readingAt(std::uint64_t index) {
  return {static_cast<int>(index), static_cast<int>(index * index % 7 % 3)};
}

/// Stops the job after so many turns, whatever the others have come to believe.
class Stopper : public Operator<Inputs<>, Outputs<int>> {
 public:
  Stopper(Job& job, ManualClock& clock, int turns) : job_(job), clock_(clock), turns_(turns) {}

  bool produce() override {
    clock_.advance(1s);
    if (--turns_ == 0) job_.stop();
    return true;
  }

 private:
  Job& job_;
  ManualClock& clock_;
  int turns_;
};

void addFileSources(Job& job, const TempDir& dir) {
  job.read(csv<Reading>(dir.path("*.csv"))).eventTime([](const Reading& reading) {
    return Timestamp(reading.id * 1s);
  });
  job.read(jsonLines<Reading>(dir.path("all.jsonl")));
  job.add<SplFileSource<Reading>>("spl", SplFileInput{.path = dir.path("all.txt")});
}

void addAggregates(const Stream<Reading>& readings) {
  constexpr auto id = &Reading::id, key = &Reading::key;
  readings.keyBy(key).window(sliding(Count(3))).aggregate(sum(id));
  readings.window(sliding(Delta(id, 6)))
      .aggregate(sum(id), countDistinct(key), collect(id), collectArgMax(key, id),
                 groupBy(key, sum(id)));
}

void addStoringOperators(Job& job, const Stream<Reading>& readings) {
  const Selectors<Reading> id{descending(&Reading::id)}, key{&Reading::key};
  readings.through<Sort<Reading>>("sort", tumbling(Count(5)), id, key);
  readings.through<Sort<Reading>>("sliding sort", sliding(Count(2)), id, key);
  readings.through<Delay<Reading>>("delay", 5s);
  readings.through<DeDuplicate<Reading, Count, int Reading::*>>("dedupe", Count(2), &Reading::key);

  const JoinSide<Reading> side{.window = sliding(Count(4)), .equality = key, .outer = true};
  const auto join = job.add<Join<Reading, Reading, int>>(
      "join", side, side, [](int& out, const Reading& left, const Reading&) { out = left.id; });
  const auto pair = job.add<Pair<Inputs<Reading, Reading>>>("pair");
  const auto some = readings.filter([](const Reading& reading) { return reading.key != 1; });
  readings.to(join.in());
  readings.to(pair.in());
  some.to(join.in<1>());
  some.to(pair.in<1>());
}

Report runJob(const TempDir& dir, SimulatedFileSystem& files, int turns) {
  ManualClock clock;
  Job job;
  job.add<Stopper>("stopper", job, clock, turns);
  addFileSources(job, dir);
  const auto readings = job.generate(readingCount, readingAt);
  addAggregates(readings);
  addStoringOperators(job, readings);
  readings.write(csv("/out.csv"));
  return job.run({.batchSize = 1,
                  .clock = &clock,
                  .stateDirectory = "state",
                  .period = 999h,
                  .fileSystem = &files,
                  .runInBackground = [](const std::function<void()>& task) { task(); }});
}

void writeInputs(const TempDir& dir) {
  std::string even = "id,key\n", odd = even, json, text;
  for (int i = 0; i < readingCount; ++i) {
    const std::string id = std::to_string(i);
    (i % 2 == 0 ? even : odd) += id + ",1\n";
    json += R"({"key":1,"id":)" + id + "}\n";
    text += id + ",1\n";
  }
  dir.write("even.csv", even);
  dir.write("odd.csv", odd);
  dir.write("all.jsonl", json);
  dir.write("all.txt", text);
}

}  // namespace

Trial savedJob() {
  const auto dir = std::make_shared<TempDir>();
  writeInputs(*dir);
  SimulatedFileSystem original;
  runJob(*dir, original, readingCount / 2);
  const auto saved = detail::Store(original, "state").load().operators;
  const auto resume = [dir, out = original.peek("/out.csv")](const auto& operators) {
    SimulatedFileSystem files;
    files.put("/out.csv", out);
    {
      detail::Store store(files, "state");
      store.load();
      store.commit(operators, {});
    }
    return runJob(*dir, files, 2 * readingCount);
  };
  const Report whole = resume(saved);
  EXPECT_TRUE(whole.resumed);
  EXPECT_EQ(whole["generate"].out.at(0), readingCount);

  return [saved, resume](Mutator& mutator) {
    auto operators = saved;
    auto& [name, description, cut, parts] = operators[mutator.below(operators.size())];
    if (name == "stopper") return true;
    std::string& part = parts.at(mutator.below(parts.size()));
    part = mutator.binary(part);
    resume(operators);
    return true;
  };
}

}  // namespace weir::test
