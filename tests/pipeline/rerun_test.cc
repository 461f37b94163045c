// A job with state that is run again: on more input, on less, or after a long pause.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "support/errors.h"
#include "support/rows.h"
#include "support/temp_dir.h"
#include "weir/io/directory_scan.h"
#include "weir/io/spl_readers.h"
#include "weir/operators/beacon.h"
#include "weir/operators/key_filters.h"
#include "weir/operators/pacing.h"
#include "weir/runtime/detail/operator_notes.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Rerun : public testing::Test {
 protected:
  using Read = std::function<Stream<int>(Job&)>;
  using Steps = std::function<Stream<int>(const Stream<int>&)>;

  /// Sums by tens of seconds, where each row is a time.
  static Stream<int> sumInTens(const Stream<int>& rows) {
    return rows.eventTime(atSecond)
        .window(tumbling(10s))
        .aggregate(sum())
        .map([](const auto& result) { return static_cast<int>(result.value); });
  }

  Report run(const Read& read, bool untilCaughtUp, const Steps& steps = sumInTens) {
    Job job;
    steps(read(job)).write(csv(dir.path("out"), {.header = false}));
    return job.run({.clock = clock,
                    .stateDirectory = dir.path("state"),
                    .mayDropState = mayDropState,
                    .untilCaughtUp = untilCaughtUp});
  }

  void append(const std::string& name, const std::string& text) const {
    std::ofstream(dir.path(name), std::ios::app) << text;
  }

  Read files(const std::string& pattern) const {
    return [path = dir.path(pattern)](Job& job) {
      return job.read(csv<int>(path, {.header = false}));
    };
  }
  Read ibmFile(bool hot) const {
    return [path = dir.path("in/a"), hot](Job& job) {
      return job.stream(
          job.add<SplFileSource<int>>("read", SplFileInput{.path = path, .hot = hot}).out());
    };
  }

  void forget() const {
    for (const char* name : {"state", "out", "in"}) std::filesystem::remove_all(dir.path(name));
  }

  TempDir dir;
  Clock* clock = nullptr;
  std::vector<std::string> mayDropState;
};

TEST_F(Rerun, UntilCaughtUpGoesOnWithWhatWasAddedAndLeavesWindowsOpen) {
  const RecordFormat bare = asCsv({.header = false});
  const std::vector<Read> sources{
      files("in/a"),
      files("in/*"),
      ibmFile(false),
      ibmFile(true),
      [&](Job& job) { return job.read<int>(followFile(dir.path("in/a"), bare)); },
      [&](Job& job) {
        return job.read<int>(watchFiles(dir.path("in/*"), bare, {.period = 1ms, .settleTime = {}}));
      }};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    SCOPED_TRACE(i);
    forget();
    dir.write("in/a", "1\n2\n11\n");
    EXPECT_TRUE(run(sources[i], true).stopped);
    EXPECT_EQ(dir.read("out"), "3\n");
    run(sources[i], true);
    append("in/a", "12\n21\n");
    run(sources[i], true);
    EXPECT_EQ(dir.read("out"), "3\n23\n");
  }
}

TEST_F(Rerun, UntilCaughtUpReadsNewFilesOfAFolderAndALastRunEndsTheStream) {
  const Read scan = [&](Job& job) {
    const auto nameOf = [](const FoundFile& file) { return file.path; };
    const auto found = job.add<DirectoryScan<std::string, decltype(nameOf)>>(
        "scan", dir.path("in"), DirectoryScanOptions{.sleepTime = 1h}, nameOf);
    return job.stream(found.out()).through<SplFileReader<std::string, int>>("read", SplFileInput{});
  };
  for (const Read& read : {scan, files("in/*")}) {
    forget();
    dir.write("in/a", "1\n11\n");
    run(read, true);
    dir.write("in/b", "12\n21\n");
    run(read, true);
    EXPECT_EQ(dir.read("out"), "1\n23\n");
  }
  EXPECT_FALSE(run(files("in/*"), false).stopped);
  EXPECT_EQ(dir.read("out"), "1\n23\n21\n");
}

TEST_F(Rerun, UntilCaughtUpWaitsForTuplesThatAreHeldButNotForAWindowsClock) {
  dir.write("in/a", "1\n2\n");
  run(files("in/a"), true, [](const Stream<int>& rows) {
    rows.window(tumbling(Time(1h))).aggregate(count());
    return rows.through<Delay<int>>("delay", 5ms);
  });
  EXPECT_EQ(dir.read("out"), "1\n2\n");
}

TEST_F(Rerun, ALineThatWasReadWithoutItsEndMayNotGrow) {
  for (const Read& read : {files("in/a"), ibmFile(false)}) {
    forget();
    dir.write("in/a", "1\n1");
    run(read, true);
    run(read, true);
    append("in/a", "2\n");
    EXPECT_THROW(run(read, true), StateError);
  }
}

TEST_F(Rerun, AFinishedJobRefusesNewInputAndOnlyThat) {
  for (const Read& read : {files("in/a"), files("in/*"), ibmFile(false)}) {
    forget();
    dir.write("in/a", "1\n");
    run(read, false);
    EXPECT_TRUE(run(read, false).alreadyFinished);
    append("in/a", "2\n");
    EXPECT_THAT(messageOf<StateError>([&] { run(read, false); }),
                HasSubstr("what is new in " + dir.path("in/a")));
    EXPECT_EQ(dir.read("out"), "1\n");
  }
  forget();
  dir.write("in/a", "1\n");
  run(files("in/*"), false);
  dir.write("in/b", "2\n");
  EXPECT_THAT(messageOf<StateError>([&] { run(files("in/*"), true); }), HasSubstr("in/b"));
}

TEST_F(Rerun, AFinishedJobRefusesALongerGeneratorOrBeacon) {
  const auto number = [](std::uint64_t i) { return static_cast<int>(i); };
  std::uint64_t length = 0;
  const std::vector<Read> sources{
      [&](Job& job) { return job.generate(length, number); },
      [&](Job& job) {
        return job.stream(
            job.add<Beacon<int, decltype(number)>>("beacon", number, BeaconOptions{length}).out());
      }};
  for (const Read& read : sources) {
    forget();
    length = 3;
    run(read, false);
    EXPECT_TRUE(run(read, false).alreadyFinished);
    length = 4;
    EXPECT_THROW(run(read, false), StateError);
  }
}

TEST_F(Rerun, OnlyAFinishedJobRefusesOtherSubmissionValues) {
  dir.write("in/a", "1\n");
  const auto with = [&](const std::string& values) -> Read {
    return [&, values](Job& job) {
      const Stream<int> rows = files("in/a")(job);
      detail::notesOf(job, {0}).values = values;
      return rows;
    };
  };
  run(with("one"), true);
  EXPECT_TRUE(run(with("two"), false).resumed);
  EXPECT_TRUE(run(with("two"), false).alreadyFinished);
  EXPECT_THAT(messageOf<StateError>([&] { run(with("one"), false); }), HasSubstr("--fresh"));
  EXPECT_EQ(dir.read("out"), "1\n");
}

TEST_F(Rerun, StateThatHadNoDefinitionMayGetAWarningOnce) {
  dir.write("in/a", "1\n");
  const Read defined = [&](Job& job) {
    const Stream<int> rows = files("in/a")(job).definedAs("rows");
    detail::notesOf(job, {0}).warningOfUndefinedState = "it is old";
    return rows;
  };
  run(files("in/a"), true);
  EXPECT_THAT(run(defined, true).warnings, ElementsAre("it is old"));
  EXPECT_THAT(run(defined, true).warnings, testing::IsEmpty());
}

TEST_F(Rerun, FilesThatWereReadMayAllBeArchived) {
  EXPECT_THAT(messageOf<OperatorError>([&] { run(files("in/*"), true); }),
              HasSubstr("no file matches"));
  dir.write("in/a", "1\n");
  run(files("in/*"), true);
  std::filesystem::remove(dir.path("in/a"));
  EXPECT_TRUE(run(files("in/*"), true).resumed);
  dir.write("in/b", "2\n");
  run(files("in/*"), false);
  EXPECT_EQ(dir.read("out"), "3\n");
}

TEST_F(Rerun, AMistypedInputIsNotTakenForOneThatWasArchived) {
  for (const auto& [right, wrong] : {std::pair("in/*.csv", "on/*.csv"),
                                     {"in/*.csv", "in/*.cvs"},
                                     {"*/*.csv", "*/*.cvs"},
                                     {"in/a.csv", "in/b.csv"}}) {
    SCOPED_TRACE(wrong);
    forget();
    dir.write("in/a.csv", "1\n");
    run(files(right), true);
    append("in/a.csv", "2\n");
    EXPECT_THAT(messageOf<Error>([&, wrong = wrong] { run(files(wrong), false); }),
                HasSubstr("cannot read " + dir.path(wrong)));
    run(files(right), false);
    EXPECT_EQ(dir.read("out"), "3\n");
  }
}

TEST_F(Rerun, AMistypedGlobDoesNotCostAFreshRunItsState) {
  dir.write("in/a", "1\n");
  run(files("in/*"), false);
  Job job;
  files("on/*")(job);
  EXPECT_THROW(job.run({.stateDirectory = dir.path("state"), .fresh = true}), OperatorError);
  EXPECT_TRUE(run(files("in/*"), false).alreadyFinished);
}

TEST_F(Rerun, AnAgeOnTheClockDoesNotGrowWhileTheJobIsDown) {
  ManualClock manual;
  clock = &manual;
  const auto outputAfterAPause = [&](const Steps& steps) {
    forget();
    dir.write("in/a", "1\n2\n");
    run(files("in/a"), true, steps);
    manual.advance(24h);
    append("in/a", "1\n3\n");
    run(files("in/a"), true, steps);
    return dir.read("out");
  };
  EXPECT_EQ(outputAfterAPause([](const Stream<int>& rows) {
              return rows.through<DeDuplicate<int, Time>>("once", Time(10min));
            }),
            "1\n2\n3\n");
  EXPECT_EQ(outputAfterAPause([](const Stream<int>& rows) {
              return rows.window(sliding(Time(10min))).aggregate(sum()).map([](const auto& result) {
                return static_cast<int>(result.value);
              });
            }),
            "1\n3\n4\n7\n");
}

TEST_F(Rerun, StateIsRefusedUnderAnotherDefinitionUnlessItHadNone) {
  dir.write("in/a", "1\n");
  const auto definedAs = [](const std::string& text) -> Steps {
    return [text](const Stream<int>& rows) {
      return rows.through<DeDuplicate<int, Count>>("once", Count(9)).definedAs(text);
    };
  };
  run(files("in/a"), true, definedAs(""));
  EXPECT_TRUE(run(files("in/a"), true, definedAs("one")).resumed);
  EXPECT_THAT(messageOf<StateError>([&] { run(files("in/a"), true, definedAs("two")); }),
              HasSubstr("defined by one"));
}

TEST_F(Rerun, AMutableFunctionThatWouldStartAgainIsRefusedUnlessThatIsAllowed) {
  dir.write("in/a", "1\n");
  const Steps addUp = [](const Stream<int>& rows) {
    return rows.map([sum = 0](int n) mutable { return sum += n; }).named("total");
  };
  run(files("in/a"), true, addUp);
  append("in/a", "2\n");
  EXPECT_THAT(messageOf<StateError>([&] { run(files("in/a"), true, addUp); }),
              HasSubstr("\"total\" cannot go on"));
  mayDropState = {"total"};
  run(files("in/a"), true, addUp);
  EXPECT_EQ(dir.read("out"), "1\n2\n");
}

TEST_F(Rerun, ACountWindowGoesOnWhetherOrNotItsMarkersAreWanted) {
  // The plain engine runs the first of each three, and the fast path takes its state over.
  for (const auto& [length, step] : {std::pair(4, 1), {4, 3}, {2, 5}, {3, 3}}) {
    for (int split = 1; split < 9; ++split) {
      const auto steps = [&, length = length, step = step](int way) -> Steps {
        return [=](const Stream<int>& rows) {
          auto windows = rows.window(sliding(Count(length), Count(step)));
          windows = way == 0 ? windows.flushOnFinal() : way == 1 ? windows.punctuate() : windows;
          return windows.aggregate(sum()).map(
              [](const auto& result) { return static_cast<int>(result.value); });
        };
      };
      forget();
      dir.write("in/a", "");
      std::string expected;
      for (int n = 1, way = 0; n <= 16; ++n) {
        append("in/a", std::to_string(n) + "\n");
        if (n >= length && n % step == 0)
          expected += std::to_string(length * (2 * n - length + 1) / 2) + "\n";
        if (n == split || n == split + 4 || n == 16) run(files("in/a"), true, steps(way++));
      }
      EXPECT_EQ(dir.read("out"), expected) << length << " " << step << " " << split;
    }
  }
}

}  // namespace
}  // namespace weir::test
