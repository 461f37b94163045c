// Whole jobs: sources that keep time, pushing back, loops, threads and regions.

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <latch>
#include <numeric>

#include "operators/support.h"
#include "region/operators.h"
#include "support/errors.h"
#include "support/temp_dir.h"
#include "weir/io/directory_scan.h"
#include "weir/io/spl_readers.h"
#include "weir/operators/beacon.h"
#include "weir/operators/detail/distribute.h"
#include "weir/operators/merging.h"
#include "weir/operators/pacing.h"
#include "weir/pipeline/job.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Ints = Stream<int>;

std::vector<int> upTo(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Keeps its tuples as state, so it ends up with each once whatever is replayed.
template <class T>
class Keeper final : public Operator<Inputs<T>, Outputs<>> {
 public:
  Keeper() { this->declareState(tuples); }
  void process(const T& tuple, std::size_t) override {
    tuples.push_back(tuple);
    heard(tuple);
  }

  std::vector<T> tuples;
  std::function<void(const T&)> heard = [](const T&) {};
};

class Jobs : public testing::Test {
 protected:
  /// Counts from 0, and notes in `made` how far it has come.
  Ints beacon(const BeaconOptions& options = {}) {
    const std::function make = [this](std::uint64_t i) {
      made = static_cast<int>(i) + 1;
      return static_cast<int>(i);
    };
    return job.stream(
        job.add<Beacon<int, std::decay_t<decltype(make)>>>("beacon", make, options).out());
  }

  template <class Op, class... Arguments>
  Ints join(const Ints& first, const Ints& second, Arguments... arguments) {
    const auto op = job.add<Op>("op", arguments...);
    first.to(op.in());
    second.to(op.template in<1>());
    return job.stream(op.out());
  }

  /// A gate whose every tuple is acknowledged round a loop.
  Ints gated(const Ints& in, std::size_t maxUnacked) {
    const auto gate = job.add<Gate<int, int>>("gate", maxUnacked);
    in.to(gate.in());
    job.stream(gate.out()).map(Unchanged()).to(gate.in<1>());
    return job.stream(gate.out());
  }

  static Keeper<int>& keep(const Ints& in) { return *in.through<Keeper<int>>("keep"); }

  Report runFor(Duration length, Duration step = 10ms) {
    return runUntil(job, clock, step, [=, this] { return clock.now() > Timestamp(length); });
  }

  ManualClock clock;
  std::atomic<int> made = 0;
  Job job;
};

TEST(Channels, ThereMustBeOne) { EXPECT_THROW(Distribute<int>({.channels = 0}), UsageError); }

TEST_F(Jobs, ABeaconEndsWithBothMarkersAndStartsEachTupleAfresh) {
  const auto fill = [](int& out, std::uint64_t i) { out += i == 1 ? 7 : 0; };
  using Op = Beacon<int, std::decay_t<decltype(fill)>>;
  const auto some = addRecorder(job, job.add<Op>("some", fill, BeaconOptions{4}).out());
  const auto none = addRecorder(job, job.add<Op>("none", fill, BeaconOptions{0}).out());
  job.run({.batchSize = 2});
  EXPECT_EQ(some->seen, "0 7 0 0 W F");
  EXPECT_EQ(none->seen, "W F");
}

TEST_F(Jobs, ABeaconKeepsItsDelayAndPeriod) {
  std::vector<Duration> times;
  beacon({.iterations = 3, .period = 2s, .initDelay = 5s}).forEach([&](int) {
    times.push_back(clock.now().time_since_epoch());
  });
  runFor(20s, 1s);
  EXPECT_THAT(times, ElementsAre(5s, 7s, 9s));
}

TEST_F(Jobs, ABeaconDrivesARegionAndReplaysFromItsLastCut) {
  Keeper<int>& kept = keep(beacon({.iterations = 10, .triggerCount = 4}).consistent(driven));
  std::vector<int> heard;
  Fault fault;
  kept.heard = [&](int number) {
    heard.push_back(number);
    fault(number == 6);
  };
  EXPECT_EQ(job.run({.runInBackground = atOnce}).resets, 1);
  EXPECT_THAT(heard, ElementsAre(0, 1, 2, 3, 4, 5, 6, 4, 5, 6, 7, 8, 9));
  EXPECT_EQ(kept.tuples, upTo(10));
}

TEST_F(Jobs, AThrottleHoldsAnEndlessSourceToItsRate) {
  const Keeper<int>& kept = keep(beacon().map(Unchanged()).through<Throttle<int>>("throttle", 4.0));
  runFor(10s);
  EXPECT_EQ(kept.tuples, upTo(41));
  EXPECT_LE(made, 42);
}

TEST_F(Jobs, SourcesShareAThrottle) {
  const auto all = [&](int number, Duration period) {
    return beacon({.period = period}).map([number](int) { return number; });
  };
  const Keeper<int>& kept = keep(
      all(0, 0s).merge(all(1, 1ms)).merge(all(2, 0s)).through<Throttle<int>>("throttle", 10.0));
  runFor(9s);
  for (const int number : {0, 1, 2}) {
    EXPECT_GE(std::count(kept.tuples.begin(), kept.tuples.end(), number), 25) << number;
  }
}

TEST_F(Jobs, ADelayHoldsAnEndlessSourceToItsBuffer) {
  const Keeper<int>& kept = keep(beacon().through<Delay<int>>("delay", 1s, 30U));
  runFor(3500ms);
  EXPECT_EQ(kept.tuples, upTo(90));
  EXPECT_EQ(made, 120);
}

TEST_F(Jobs, ARegionGoesOnCuttingWhileTuplesWait) {
  Keeper<int>& kept =
      keep(job.from(upTo(100)).consistent({.period = 1s}).through<Throttle<int>>("throttle", 10.0));
  int heard = 0;
  Fault fault;
  kept.heard = [&](int number) {
    ++heard;
    fault(number == 55);
  };
  const Report report = runFor(15s);
  EXPECT_EQ(kept.tuples, upTo(100));
  EXPECT_EQ(report.resets, 1);
  EXPECT_GE(report.cuts, 8);
  EXPECT_LE(heard, 112) << "no more than a period is replayed";
}

TEST_F(Jobs, AGateOnALoopKeepsItsSourceClose) {
  Keeper<int>& kept = keep(gated(beacon({.iterations = 3000}), 3));
  int ahead = 0;
  kept.heard = [&](int number) { ahead = std::max(ahead, made - number); };
  EXPECT_THAT(job.run().warnings, IsEmpty());
  EXPECT_EQ(kept.tuples, upTo(3000));
  EXPECT_LE(ahead, 4);
}

TEST_F(Jobs, AGateOnALoopSurvivesCutsAndAReset) {
  Keeper<int>& kept = keep(gated(beacon({.iterations = 300}).consistent({.period = 30ms}), 2));
  Fault fault;
  kept.heard = [&](int number) { fault(number == 200); };
  const Report report = runFor(10s);
  EXPECT_EQ(kept.tuples, upTo(300));
  EXPECT_EQ(report.resets, 1);
  EXPECT_GE(report.cuts, 5);
}

TEST_F(Jobs, AShutSwitchWaitsForAnotherSource) {
  const Ints control = job.from({1}).through<Delay<int>>("delay", 5s);
  Keeper<int>& kept = keep(join<Switch<int, int>>(beacon({.iterations = 2000}), control));
  int madeWhenOpened = 0;
  kept.heard = [&](int number) { madeWhenOpened += number == 0 ? made.load() : 0; };
  runFor(10s);
  EXPECT_EQ(kept.tuples, upTo(2000));
  EXPECT_EQ(madeWhenOpened, 1);
}

TEST_F(Jobs, ASourceThatAlsoFeedsTheControlPortIsNotHeldBack) {
  const Ints numbers = beacon({.iterations = 5000});
  const Keeper<int>& kept =
      keep(join<Switch<int, int>>(numbers, numbers.filter([](int n) { return n == 4000; })));
  job.run();
  EXPECT_EQ(kept.tuples, upTo(5000));
}

TEST_F(Jobs, AJobThatIsStuckEndsAndSaysWhere) {
  keep(join<Switch<int, int>>(beacon(), job.from({0})));
  EXPECT_THAT(job.run().warnings, ElementsAre(HasSubstr("op: tuples still wait in it")));
}

TEST_F(Jobs, ABarrierHoldsBackItsFasterInputUntilTheOtherEnds) {
  const Ints slow = job.from({1, 2, 3}).through<Throttle<int>>("throttle", 1.0);
  Keeper<int>& kept = keep(join<Barrier<Inputs<int, int>, int, std::plus<>>>(
      beacon({.iterations = 20000}), slow, std::plus(), detail::Unkeyed(), 10U));
  kept.heard = [&](int) { EXPECT_LE(made, 1024) << "more than one batch"; };
  runFor(5s);
  EXPECT_THAT(kept.tuples, ElementsAre(1, 3, 5));
  EXPECT_EQ(made, 20000);
}

TEST_F(Jobs, ASourcesThreadWaitsForRoomAndHearsOfAStop) {
  const Ints numbers = job.source<int>([this](const Emit<int>& emit) {
    for (;;) emit(made++);
  });
  const Keeper<int>& kept = keep(numbers.through<Delay<int>>("delay", 1s, 10U));
  runUntil(job, clock, 1ms, [&] { return kept.tuples.size() > 40000; });
  EXPECT_EQ(kept.tuples, upTo(static_cast<int>(kept.tuples.size())));
  EXPECT_LT(made - std::ssize(kept.tuples), 30000);
}

TEST_F(Jobs, RoomOnAnotherThreadWakesTheSource) {
  const auto gate = job.add<Gate<int, int>>("gate", 1U);
  beacon({.iterations = 30000}).to(gate.in());
  job.connect(gate.out(), gate.in<1>());
  job.threaded(gate.in());
  const Keeper<int>& kept = keep(job.stream(gate.out()));
  job.run();
  EXPECT_EQ(kept.tuples, upTo(30000));
}

TEST_F(Jobs, AThreadedSplitPassesOverABusyOutput) {
  constexpr int count = 2000, bufferSize = 300;
  const auto split = job.add<ThreadedSplit<int>>("split", 2U, std::size_t{bufferSize});
  beacon({.iterations = count}).to(split.in());
  Keeper<int>&busy = keep(job.stream(split.out())), &idle = keep(job.stream(split.out(1)));
  const auto markers = addRecorder(job, split.out());
  std::latch nearlyDone(1);
  busy.heard = [&](int) { nearlyDone.wait(); };
  idle.heard = [&](int) {
    if (idle.tuples.size() == count - bufferSize) nearlyDone.count_down();
  };
  job.run({.batchSize = 1});
  EXPECT_EQ(busy.tuples.size(), bufferSize);
  EXPECT_THAT(markers->seen, testing::EndsWith(" W F"));
  EXPECT_EQ(idle.tuples.size(), count - bufferSize);
  EXPECT_TRUE(std::is_sorted(idle.tuples.begin(), idle.tuples.end()));
}

TEST_F(Jobs, AThreadedSplitIntoGatesLosesNothingInAReset) {
  const auto split = job.add<ThreadedSplit<int>>("split", 2U, 1U);
  beacon({.iterations = 1500, .triggerCount = 100}).consistent(driven).to(split.in());
  Keeper<int>& kept =
      keep(gated(job.stream(split.out()), 1).merge(gated(job.stream(split.out(1)), 1)));
  Fault fault;
  kept.heard = [&](int number) { fault(number == 777); };
  EXPECT_EQ(job.run().resets, 1);
  std::sort(kept.tuples.begin(), kept.tuples.end());
  EXPECT_EQ(kept.tuples, upTo(1500));
}

class Scans : public Jobs {
 protected:
  Scans() {
    for (const char* name : {"b.txt", "a.txt", ".c.txt", "d.csv", "sub.txt/e.txt"}) {
      dir.write(std::string("in/") + name, name);
    }
    std::filesystem::create_directory(dir.path("done"));
  }

  Stream<FoundFile> scan(Job& into, DirectoryScanOptions options) const {
    options.pattern = "\\.txt$";
    options.sortByName = true;
    return into.stream(into.add<DirectoryScan<>>("scan", dir.path("in"), options).out());
  }

  /// Each file's path within `dir`.
  Keeper<std::string>& paths(const Stream<FoundFile>& files) const {
    const std::size_t prefix = dir.path("").size();
    return *files.map([prefix](const FoundFile& file) { return file.path.substr(prefix); })
                .through<Keeper<std::string>>("keep");
  }

  bool exists(const std::string& name) const { return std::filesystem::exists(dir.path(name)); }

  TempDir dir;
};

TEST_F(Scans, FindsEachMatchingFileOnce) {
  auto& kept = paths(scan(job, {.sleepTime = 2s, .initDelay = 1s, .descending = true}));
  kept.heard = [&](const std::string& path) {
    if (path == "in/a.txt") dir.write("in/later.txt", "");
  };
  EXPECT_EQ(runFor(6s)["scan"].counters.at("nScans"), 3);
  EXPECT_THAT(kept.tuples, ElementsAre("in/b.txt", "in/a.txt", "in/.c.txt", "in/later.txt"));
}

TEST_F(Scans, IgnoresWhatItIsToldTo) {
  std::vector<FoundFile> found;
  scan(job, {.initDelay = 1s, .ignoreDotFiles = true, .ignoreExistingFilesAtStartup = true})
      .into(found);
  beacon({.iterations = 1}).forEach([&](int) {
    dir.write("in/.new.txt", "");
    dir.write("in/new.txt", "four");
  });
  runFor(2s);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].name, "new.txt");
  EXPECT_EQ(found[0].size, 4U);
}

TEST_F(Scans, MovesAFileBeforeItSubmitsIt) {
  auto& kept = paths(scan(job, {.moveToDirectory = dir.path("done"), .ignoreDotFiles = true}));
  kept.heard = [&](const std::string& path) { EXPECT_TRUE(exists(path)); };
  runFor(1s);
  EXPECT_THAT(kept.tuples, ElementsAre("done/a.txt", "done/b.txt"));
  EXPECT_FALSE(exists("in/a.txt"));
}

TEST_F(Scans, APeriodicRegionReplaysFilesThatWereMoved) {
  auto& kept =
      paths(scan(job, {.moveToDirectory = dir.path("done"), .ignoreDotFiles = true}).consistent());
  Fault fault;
  kept.heard = [&](const std::string& path) { fault(path == "done/b.txt"); };
  EXPECT_EQ(runFor(3s).resets, 1);
  EXPECT_THAT(kept.tuples, ElementsAre("done/a.txt", "done/b.txt"));
  EXPECT_EQ(dir.read("done/b.txt"), "b.txt");
}

TEST_F(Scans, AnOperatorDrivenRegionMovesAFileAfterItsCut) {
  auto& kept = paths(
      scan(job, {.moveToDirectory = dir.path("done"), .ignoreDotFiles = true}).consistent(driven));
  Fault fault;
  kept.heard = [&](const std::string& path) {
    EXPECT_TRUE(exists(path));
    fault(path == "in/b.txt");
  };
  EXPECT_EQ(runFor(3s).resets, 1);
  EXPECT_THAT(kept.tuples, ElementsAre("in/a.txt", "in/b.txt"));
  EXPECT_TRUE(exists("done/a.txt") && exists("done/b.txt"));
}

TEST_F(Scans, AFileIsReadToItsEndBeforeTheCutThatMovesIt) {
  std::string lines;
  for (int number = 0; number < 20000; ++number) lines += std::to_string(number) + '\n';
  dir.write("in/a.txt", lines);
  dir.write("in/b.txt", "20000\n");
  auto& kept = keep(scan(job, {.moveToDirectory = dir.path("done"), .ignoreDotFiles = true})
                        .consistent(driven)
                        .map(&FoundFile::path)
                        .through<SplFileReader<std::string, int>>("read", SplFileInput()));
  Fault fault;
  kept.heard = [&](int number) { fault(number == 19000); };
  EXPECT_EQ(runFor(3s).resets, 1);
  EXPECT_EQ(kept.tuples, upTo(20001));
}

TEST_F(Scans, AResumedJobFindsOnlyNewFiles) {
  const auto run = [&](Duration until) {
    Job again;
    const auto& kept = paths(scan(again, {.ignoreDotFiles = true}));
    runUntil(
        again, clock, 100ms, [&] { return clock.now() > Timestamp(until); }, dir.path("state"));
    return kept.tuples;
  };
  EXPECT_THAT(run(1s), ElementsAre("in/a.txt", "in/b.txt"));
  dir.write("in/0.txt", "");
  EXPECT_THAT(run(10s), ElementsAre("in/a.txt", "in/b.txt", "in/0.txt"));
}

TEST_F(Scans, NamesABadPatternOrDirectory) {
  EXPECT_THAT(messageOf<UsageError>([] { const DirectoryScan<> op(".", {.pattern = "a("}); }),
              HasSubstr("\"a(\" is no regular expression"));
  job.add<DirectoryScan<>>("scan", dir.path("absent"));
  EXPECT_THAT(messageOf<OperatorError>([&] { job.run(); }), HasSubstr(dir.path("absent")));
}

}  // namespace
}  // namespace weir::test
