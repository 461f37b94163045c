// The sink under the real runtime and store.

#include <gmock/gmock.h>

#include <map>

#include "io/sink/driven_sink.h"
#include "region/operators.h"
#include "support/errors.h"
#include "support/simulated_file_system.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Crash = SimulatedFileSystem::Crash;
using Files = std::map<std::string, std::string>;

/// Writes 1 to 10, with a cut after each multiple of `cutEvery`.
Report run(const OutputFile& file, const RunOptions& options, int cutEvery, int stopAfter = 0) {
  Graph graph;
  const auto source = graph.add<Counting>("source", 10, cutEvery);
  append<FileSink<int>>(graph, "sink", source.out(), file);
  if (cutEvery > 0) graph.consistent(source, driven);
  source->submitted = [&](int n) {
    if (n == stopAfter) graph.stop();
  };
  return graph.run(options);
}

RunOptions on(SimulatedFileSystem& files) {
  return {.stateDirectory = "state", .fileSystem = &files, .runInBackground = atOnce};
}

Files outputIn(const SimulatedFileSystem& files) {
  Files found;
  for (const std::string& name : files.peekNames(".")) {
    if (const auto content = files.peek(name)) found[name] = *content;
  }
  return found;
}

TEST(SinkInAJob, AKillOrErrorAtAnyCallAndOtherCutsChangeNothing) {
  const std::pair<OutputFile, Files> cases[] = {
      {numbersTo("out.csv"), {{"out.csv", fileOf(1, 10)}}},
      {numbersTo("{}.csv").rolling({.rows = 4}),
       {{"000000.csv", fileOf(1, 4)},
        {"000001.csv", fileOf(5, 8)},
        {"000002.csv", fileOf(9, 10)}}}};
  for (const auto& [file, expected] : cases) {
    SimulatedFileSystem undisturbed;
    run(file, on(undisturbed), 3);
    ASSERT_EQ(outputIn(undisturbed), expected);
    for (std::int64_t call = 1; call <= undisturbed.calls(); ++call) {
      for (const int way : {0, 1, 2}) {
        SimulatedFileSystem files(call);
        way == 0 ? files.failAt(call) : files.killAt(call);
        try {
          run(file, on(files), 3);
        } catch (const Error&) {
          files.restart(way == 2 ? Crash::PowerCut : Crash::Process);
          run(file, on(files), 2);
        }
        files.restart(Crash::PowerCut);
        ASSERT_EQ(outputIn(files), expected) << "call " << call << ", way " << way;
      }
    }
  }
}

TEST(SinkInAJob, GoesOnAfterAStopOnTheRealFileSystem) {
  const TempDir dir;
  const OutputFile file = numbersTo(dir.write("out.csv", "earlier"));
  const RunOptions options{.stateDirectory = dir.path("state")};
  EXPECT_TRUE(run(file, options, 0, 4).stopped);
  EXPECT_EQ(dir.read("out.csv"), fileOf(1, 4));
  EXPECT_THAT(run(file, options, 0).warnings, testing::IsEmpty());
  EXPECT_EQ(dir.read("out.csv"), fileOf(1, 10));

  dir.write("out.csv", "edited");
  EXPECT_TRUE(run(file, options, 0).alreadyFinished);
  EXPECT_EQ(dir.read("out.csv"), "edited");
}

TEST(SinkInAJob, AnotherPathIsRefusedBeforeAnythingIsWritten) {
  SimulatedFileSystem files;
  run(numbersTo("out.csv"), on(files), 0, 4);
  EXPECT_THAT(messageOf<StateError>([&] { run(numbersTo("other.csv"), on(files), 0); }),
              AllOf(HasSubstr("sink"), HasSubstr("to out.csv"), HasSubstr("to other.csv")));
  EXPECT_EQ(outputIn(files), (Files{{"out.csv", fileOf(1, 4)}}));
}

TEST(SinkInAJob, FallsBackFromDamageOnlyIfTheFileHasNoLaterRow) {
  SimulatedFileSystem files;
  const OutputFile file = numbersTo("out.csv");
  for (const int stop : {2, 4, 6}) run(file, on(files), 0, stop);
  ASSERT_TRUE(files.peek("state/checkpoint-3.weir"));
  files.put("state/checkpoint-3.weir", std::nullopt);
  EXPECT_THAT(messageOf<StateError>([&] { run(file, on(files), 0); }),
              AllOf(HasSubstr("checkpoint-3.weir is missing"), HasSubstr("out.csv: it has 18")));

  files.put("out.csv", fileOf(1, 4));
  EXPECT_THAT(run(file, on(files), 0).warnings, ElementsAre(HasSubstr("checkpoint-3.weir")));
  EXPECT_EQ(files.peek("out.csv"), fileOf(1, 10));
}

TEST(SinkInAJob, ADeviceWarnsAtTheStart) {
  SimulatedFileSystem files;
  EXPECT_THAT(run(numbersTo("/dev/zero"), on(files), 3).warnings,
              ElementsAre(HasSubstr("sink: not exactly once: /dev/zero")));
}

}  // namespace
}  // namespace weir::test
