// Pipelines with a state directory. Rows are times in seconds.

#include <gmock/gmock.h>

#include "support/errors.h"
#include "support/rows.h"
#include "support/simulated_file_system.h"

namespace weir::test {
namespace {

using namespace std::chrono;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Crash = SimulatedFileSystem::Crash;

constexpr int cut = -1, halt = -2;

/// Submits rows one at a time, and does as `cut` and `halt` among them say.
class Rows final : public Operator<Inputs<>, Outputs<int>> {
 public:
  explicit Rows(std::vector<int> script) : script_(std::move(script)) { declareState(submitted_); }

  bool produce() override {
    auto step = script_.begin();
    for (std::size_t rows = 0; step != script_.end(); ++step) {
      if (*step >= 0 && rows++ == submitted_) break;
    }
    if (step == script_.end()) return false;
    submit(*step);
    ++submitted_;
    const int next = ++step == script_.end() ? 0 : *step;
    if (next == halt) requestShutdown();
    if (next == cut) {
      consistentRegion()->cutSoon();
      consistentRegion()->makeConsistentNonBlocking();
    }
    return true;
  }

 private:
  std::vector<int> script_;
  std::size_t submitted_ = 0;
};

using Build = std::function<void(const Stream<int>&)>;

template <class Key = int>
void countBy(const Stream<int>& rows, Duration size) {
  rows.eventTime(atSecond)
      .keyBy([](int) { return Key{}; })
      .window(tumbling(size))
      .aggregate(count())
      .map([](const auto& r) { return toText(r.window) + "=" + std::to_string(r.value); })
      .write(csv("out", {.header = false, .separator = ';'}));
}

void countInTens(const Stream<int>& rows) { countBy(rows, 10s); }

class State : public testing::Test {
 protected:
  Report run(std::vector<int> script, const Build& build = countInTens) {
    Job job;
    build(job.stream(job.add<Rows>("rows", std::move(script)).out()));
    return job.run({.threads = threads,
                    .stateDirectory = "state",
                    .period = 1h,
                    .fileSystem = files.get(),
                    .runInBackground = [](const auto& task) { task(); }});
  }

  std::string output() const { return files->peek("out").value_or("no file"); }

  std::unique_ptr<SimulatedFileSystem> files = std::make_unique<SimulatedFileSystem>();
  std::size_t threads = 1;
};

TEST_F(State, AStopIsNotTheEndOfInputSoTheLastWindowStaysOpen) {
  EXPECT_THAT(run({1, 2, 12, halt}).warnings, IsEmpty());
  EXPECT_EQ(output(), "[0,10)=2\n");
  run({1, 2, 12, 13});
  EXPECT_EQ(output(), "[0,10)=2\n[10,20)=2\n");
}

TEST_F(State, AKillAtAnyInstantLosesAndDoublesNothingThoughTheRerunCutsElsewhere) {
  bool killed = true;
  for (std::int64_t call = 1; killed; ++call) {
    for (const Crash crash : {Crash::Process, Crash::PowerCut}) {
      SCOPED_TRACE(call);
      files = std::make_unique<SimulatedFileSystem>(call);
      files->killAt(call);
      try {
        EXPECT_EQ(run({1, 12, cut, 3, 25}).cuts, 2);
      } catch (const Error&) {
        ASSERT_TRUE(files->killed());
      }
      killed = files->killed();
      ASSERT_TRUE(killed || call > 30);
      files->restart(crash);
      EXPECT_EQ(run({1, cut, 12, 3, cut, 25, cut}).late(), 1);
      EXPECT_EQ(output(), "[0,10)=1\n[10,20)=1\n[20,30)=1\n");
    }
  }
}

TEST_F(State, TheWatermarkOutlivesAnEditOfTheStatelessSteps) {
  run({1, 12, halt});
  threads = 2;
  const Report report = run({1, 12, 3, 25}, [](const Stream<int>& rows) {
    countInTens(rows.map([](int row) { return row; }).filter([](int row) { return row < 99; }));
  });
  EXPECT_EQ(report.late(), 1);
  EXPECT_EQ(output(), "[0,10)=1\n[10,20)=1\n[20,30)=1\n");
}

TEST_F(State, AChangedJobResumesOnlyIfItsStateStillFits) {
  files->put("out", "an older file\n");
  run({1, 2, halt});
  const std::string before = output();
  const std::int64_t written = files->bytesWritten();
  const auto refusal = [&](const Build& build) {
    return messageOf<StateError>([&] { run({1, 2, 3, 12}, build); });
  };
  EXPECT_THAT(refusal([](const Stream<int>& rows) { countBy(rows, 20s); }),
              AllOf(HasSubstr("\"window\" has changed"), HasSubstr("10s"), HasSubstr("20s")));
  EXPECT_THAT(
      refusal([](const Stream<int>& rows) { countBy<std::string>(rows, 10s); }),
      AllOf(HasSubstr("\"window\" has changed"), HasSubstr("(int32)"), HasSubstr("(string)")));
  EXPECT_THAT(refusal([](const Stream<int>& rows) { rows.eventTime(atSecond).write(csv("out")); }),
              HasSubstr("\"window\" is gone"));
  EXPECT_EQ(output(), before);
  EXPECT_EQ(files->bytesWritten(), written);

  run({1, 2, 3, 12}, [](const Stream<int>& rows) { countInTens(rows.filter(std::identity())); });
  EXPECT_EQ(output(), "[0,10)=3\n[10,20)=1\n");
}

TEST_F(State, AnotherTriggerOrEvictorIsRefused) {
  const auto with = [](std::int64_t every, std::int64_t kept) {
    return [=](const Stream<int>& rows) {
      textOf(rows.eventTime(atSecond)
                 .window(tumbling(10s))
                 .trigger(purging(CountTrigger(every)))
                 .evictor(CountEvictor(kept))
                 .aggregate(count()));
    };
  };
  run({1, halt}, with(2, 5));
  EXPECT_THAT(messageOf<StateError>([&] { run({1}, with(3, 5)); }),
              AllOf(HasSubstr("purging(CountTrigger(2))"), HasSubstr("purging(CountTrigger(3))")));
  EXPECT_THAT(messageOf<StateError>([&] { run({1}, with(2, 6)); }), HasSubstr("CountEvictor(6)"));
  EXPECT_TRUE(run({1}, with(2, 5)).resumed);
}

TEST_F(State, DamageToAnyFileGivesTheRightResultOrAClearRefusal) {
  int refused = 0, resumed = 0;
  // In the first, the latest checkpoint has published nothing, so the one before it will do.
  for (const std::vector<int>& script :
       {std::vector{1, 12, cut, 13, halt}, std::vector{1, cut, 12, 13, halt},
        std::vector{1, 12, 13, 25}}) {
    files = std::make_unique<SimulatedFileSystem>();
    run(script);
    std::map<std::string, std::string> whole{{"out", output()}};
    for (const std::string& name : files->peekNames("state")) {
      whole["state/" + name] = *files->peek("state/" + name);
    }
    const auto attempt = [&](const std::string& path, const std::optional<std::string>& content) {
      files = std::make_unique<SimulatedFileSystem>();
      for (const auto& [each, bytes] : whole) files->put(each, bytes);
      files->put(path, content);
      try {
        run({1, 12, 13, 25});
        ++resumed;
        EXPECT_EQ(output(), "[0,10)=1\n[10,20)=2\n[20,30)=1\n") << path;
      } catch (const StateError& error) {
        ++refused;
        EXPECT_THAT(error.what(), HasSubstr(path));
        EXPECT_EQ(output(), whole["out"]);
      }
    };
    for (const auto& [path, bytes] : whole) {
      if (path == "out") continue;
      attempt(path, std::nullopt);
      for (std::size_t i = 0; i < bytes.size(); i += i < 40 ? 1 : 37) {
        attempt(path, bytes.substr(0, i));
        attempt(path, std::string(bytes).replace(i, 1, 1, static_cast<char>(bytes[i] ^ 0x10)));
      }
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_GT(resumed, 0);
}

TEST_F(State, WhatCannotBeExactlyOnceSaysSoBeforeAnyTuple) {
  std::vector<std::string> events;
  Job job;
  const auto inlet = job.inlet<int>();
  const auto counting = [count = 0](int) mutable { return ++count; };
  inlet.map(counting)
      .punctuate(counting)
      .split(counting)
      .first.split([](int) { return true; })
      .first.forEach([&](int) { events.emplace_back("a tuple"); });
  inlet.push(1);
  inlet.close();
  job.run({.stateDirectory = "state",
           .onWarning = [&](const std::string& warning) { events.push_back(warning); },
           .fileSystem = files.get()});
  EXPECT_THAT(
      events,
      ElementsAre(HasSubstr("inlet: not exactly once"), HasSubstr("map: not exactly once"),
                  HasSubstr("punctuate: not exactly once"), HasSubstr("split: not exactly once"),
                  HasSubstr("forEach: not exactly once"), "a tuple"));
}

TEST_F(State, WhatAnInletTookBeforeAStopIsInTheCheckpoint) {
  for (const bool last : {false, true}) {
    Job job;
    const auto inlet = job.inlet<int>();
    countInTens(inlet);
    inlet.push(1);
    job.start({.stateDirectory = "state", .fileSystem = files.get()});
    EXPECT_TRUE(inlet.push(2));
    last ? inlet.close() : job.stop();
    job.wait();
  }
  EXPECT_EQ(output(), "[0,10)=4\n");
}

}  // namespace
}  // namespace weir::test
