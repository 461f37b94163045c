#include <gmock/gmock.h>

#include "io/sink/driven_sink.h"
#include "io/sink/job_outputs.h"
#include "support/errors.h"
#include "support/simulated_file_system.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class RollingInARegion : public testing::Test {
 protected:
  std::string refusalOf(const std::string& saved) {
    return messageOf<StateError>([&] { sink.reset(saved); });
  }

  SimulatedFileSystem files;
  DrivenSink sink{files, numbersTo("p{}.csv").rolling({.rows = 3})};
};

TEST_F(RollingInARegion, OneBatchMayFillSeveralFilesAndTheLastWaitsHidden) {
  sink.write(1, 7);
  sink.cut();
  sink.output.close();
  EXPECT_THAT(files.peekNames("."),
              ElementsAre(".p000002.csv.weir-tmp", "p000000.csv", "p000001.csv"));
  EXPECT_EQ(files.peek("p000001.csv"), "value\n4\n5\n6\n");
}

TEST_F(RollingInARegion, AnEmptyStreamLeavesNoFile) {
  sink.cut();
  sink.finish();
  EXPECT_THAT(files.peekNames("."), IsEmpty());
}

TEST_F(RollingInARegion, RefusesToStartAmongAnotherRunsFiles) {
  for (const char* name : {"p000007.csv", "p1234567.csv", ".p000000.csv.weir-tmp"}) {
    files.put(name, "theirs");
    sink.output.resetToInitialState();
    sink.write(1, 4);
    EXPECT_THAT(messageOf<StateError>([&] { sink.save(); }),
                HasSubstr(std::string(name) + " is left from another run"));
    EXPECT_THAT(files.peekNames("."), ElementsAre(name));
    files.put(name, std::nullopt);
  }
}

TEST_F(RollingInARegion, PassesOverNamesThatAreOnlySimilar) {
  for (const char* name : {"p7.csv", "p000000.csv.bak", "p.csv", "p"}) files.put(name, "theirs");
  sink.write(1, 1);
  sink.finish();
  EXPECT_EQ(files.peek("p000000.csv"), "value\n1\n");
  EXPECT_EQ(files.peekNames(".").size(), 5);
}

TEST_F(RollingInARegion, NeverReplacesAFileThatAppearsLater) {
  sink.write(1, 4);
  const std::string saved = sink.cut();
  files.put("p000001.csv", "theirs");
  sink.write(5, 6);
  EXPECT_THROW(sink.cut(), StateError);
  EXPECT_THAT(refusalOf(saved), HasSubstr("does not know of p000001.csv"));
  EXPECT_EQ(files.peek("p000001.csv"), "theirs");
}

TEST_F(RollingInARegion, RefusesToGoOnWithoutItsHiddenFileOrWithAChangedOne) {
  sink.write(1, 4);
  const std::string first = sink.cut(), second = sink.cut();
  files.put(".p000001.csv.weir-tmp", std::nullopt);
  EXPECT_THAT(refusalOf(second), HasSubstr(".p000001.csv.weir-tmp: it is missing"));
  files.put("p000000.csv", fileOf(2, 4));
  EXPECT_THAT(refusalOf(first), HasSubstr("p000000.csv: its content is not what was written"));
}

TEST_F(RollingInARegion, RollsBackOnlyIfNoLaterFileWasPublished) {
  sink.write(1, 3);
  const std::string saved = sink.cut();
  sink.write(4, 6);
  sink.save();
  sink.reset(saved);
  EXPECT_TRUE(sink.output.canRollBack());

  sink.publish();
  sink.write(4, 6);
  sink.cut();
  files.put("p000001.csv", std::nullopt);
  EXPECT_THAT(refusalOf(saved), HasSubstr("does not know of .p000002.csv.weir-tmp"));
  // As after the end of the stream, when every file has been taken away.
  files.put(".p000002.csv.weir-tmp", std::nullopt);
  sink.reset(saved);
  EXPECT_FALSE(sink.output.canRollBack());
}

class RollingOutsideARegion : public testing::Test {
 protected:
  detail::JobOutputs outputs{detail::JobOutputs::Run()};

  detail::FileOutput outputTo(const std::string& pattern, Rolling when) const {
    return {numbersTo(dir.path(pattern)).rolling(when), schemaOf<int>(), [] { return nullptr; }};
  }
  std::vector<std::string> names() const { return systemFileSystem().list(dir.path("")); }

  TempDir dir;
  std::vector<int> numbers{1, 2, 3, 4, 5};
};

TEST_F(RollingOutsideARegion, AFileAppearsWhenItIsWholeOrTheJobStops) {
  auto output = outputTo("{}.csv", {.rows = 3, .atWindowMarker = true});
  output.start(outputs, false);
  output.process(Punctuation::WindowMarker);
  output.write(numbers.data(), 4);
  EXPECT_THAT(names(), UnorderedElementsAre("000000.csv", ".000001.csv.weir-tmp"));
  output.process(Punctuation::WindowMarker);
  output.process(Punctuation::WindowMarker);
  output.write(&numbers[4], 1);
  output.close();
  EXPECT_THAT(names(), UnorderedElementsAre("000000.csv", "000001.csv", "000002.csv"));
  EXPECT_EQ(dir.read("000000.csv") + dir.read("000001.csv") + dir.read("000002.csv"),
            "value\n1\n2\n3\nvalue\n4\nvalue\n5\n");
}

TEST_F(RollingOutsideARegion, RefusesAnotherRunsFilesEvenForAnEmptyStream) {
  dir.write("000003.csv", "theirs");
  auto output = outputTo("{}.csv", {.rows = 3});
  output.start(outputs, false);
  EXPECT_THAT(messageOf<StateError>([&] { output.process(Punctuation::FinalMarker); }),
              HasSubstr("000003.csv is left from another run"));
}

TEST_F(RollingOutsideARegion, NamesWhatIsWrongWithThePatternOrTheLimits) {
  for (const char* pattern : {"out.csv", "{}/out.csv", "{}-{}.csv"}) {
    EXPECT_THAT(messageOf<UsageError>([&] { outputTo(pattern, {.rows = 1}); }),
                HasSubstr("needs one {}"));
  }
  EXPECT_THAT(messageOf<UsageError>([&] { outputTo("{}.csv", {}); }), HasSubstr("set rows"));
  EXPECT_THAT(messageOf<IoError>([&] { outputTo("absent/{}.csv", {.rows = 1}).checkFiles(); }),
              HasSubstr("does not exist"));
}

}  // namespace
}  // namespace weir::test
