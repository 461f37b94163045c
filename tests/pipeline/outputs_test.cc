// What becomes of earlier output when a job fails, is cancelled, resumes or meets another.

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <numeric>

#include "support/errors.h"
#include "support/temp_dir.h"
#include "weir/io/detail/files.h"
#include "weir/io/spl_readers.h"
#include "weir/io/spl_writers.h"
#include "weir/store/file_system.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

/// Submits 0 to 5 one at a time. After the tuple `pauseAfter` it calls `pause`.
class Six final : public Operator<Inputs<>, Outputs<int>> {
 public:
  using Pause = std::function<void(ConsistentRegionContext*)>;

  Six(InputKind kind, int pauseAfter, Pause pause)
      : Operator({.inputKind = kind}), pauseAfter_(pauseAfter), pause_(std::move(pause)) {
    declareState(next_);
  }

  bool produce() override {
    if (next_ == 6) return false;
    submit(next_);
    flush();
    if (next_++ == pauseAfter_) pause_(consistentRegion());
    return true;
  }

 private:
  int next_ = 0, pauseAfter_;
  Pause pause_;
};

class JobOutput : public testing::Test {
 protected:
  static Stream<int> six(Job& job, InputKind kind, const Six::Pause& pause = {}, int after = 2) {
    return job.stream(job.add<Six>("six", kind, pause ? after : -1, pause).out());
  }
  static void refuse(ConsistentRegionContext* /*region*/) { throw DataError("bad row"); }

  OutputFile numbers(const std::string& name = "out") const {
    return csv(dir.path(name), {.header = false});
  }

  /// IBM's sink, with a file for the odd numbers and one for the even.
  void writeByParity(const Stream<int>& stream, SplFileOutput output = {},
                     const std::string& ending = "") const {
    output.closeMode = CloseMode::Dynamic;
    output.directory = dir.path("");
    stream.to(stream.graph()
                  .add<SplFileSink<int>>(
                      "sink", output,
                      [ending](const int& n) { return (n % 2 == 0 ? "even" : "odd") + ending; })
                  .in());
  }

  void writeAsIbm(const Stream<int>& stream, SplFileOutput output) const {
    output.directory = dir.path("");
    stream.to(stream.graph().add<SplFileSink<int>>("ibm", output).in());
  }

  static SplFileOutput parts(std::uint64_t rows, const std::string& moveTo = "") {
    return {.path = "part{id}",
            .closeMode = CloseMode::Count,
            .limit = rows,
            .moveToDirectory = moveTo};
  }

  std::string textOf(const std::string& name) const {
    std::string text;
    std::array<char, 64> bytes{};
    const auto file = openFile(dir.path(name));
    while (const std::size_t size = file->read(bytes)) text.append(bytes.data(), size);
    return text;
  }

  std::vector<std::string> names(const std::string& folder = "") const {
    return systemFileSystem().list(dir.path(folder));
  }

  TempDir dir;
  const std::string all = "0\n1\n2\n3\n4\n5\n";
};

TEST_F(JobOutput, OfStoredInputAppearsOnlyAtSuccessWithTheEarlierPermissions) {
  fs::permissions(dir.write("real", "earlier"), fs::perms(0640));
  fs::create_symlink("real", dir.path("out"));
  Job job;
  six(job, InputKind::Stored, [&](auto*) {
    EXPECT_EQ(dir.read("out"), "earlier");
  }).write(numbers());
  job.run();
  EXPECT_EQ(dir.read("real"), all);
  EXPECT_EQ(fs::status(dir.path("real")).permissions(), fs::perms(0640));
  EXPECT_THAT(names(), UnorderedElementsAre("out", "real"));
}

TEST_F(JobOutput, IsLeftAloneByAFailureInAnyBranchAndSink) {
  for (const char* name : {"out", "done", "even", "part-0"}) dir.write(name, "earlier");
  Job job;
  job.from({1}).write(numbers("done"));
  const auto rows = six(job, InputKind::Stored, refuse, 4);
  rows.write(numbers());
  rows.write(numbers("new"));
  writeByParity(rows);
  rows.to(job.add<SplFileSink<int>>("parts", SplFileOutput{.path = dir.path("part-{id}"),
                                                           .closeMode = CloseMode::Count,
                                                           .limit = 9})
              .in());
  EXPECT_THROW(job.run(), OperatorError);
  ASSERT_THAT(names(), UnorderedElementsAre("out", "done", "even", "part-0"));
  for (const std::string& name : names()) EXPECT_EQ(dir.read(name), "earlier") << name;
}

TEST_F(JobOutput, IsReplacedAfterAStopButNotAfterACancel) {
  for (const bool cancels : {true, false}) {
    dir.write("out", "earlier");
    Job job;
    six(job, InputKind::Stored, [&](auto*) {
      cancels ? job.cancel() : job.stop();
    }).write(numbers());
    EXPECT_EQ(job.run().cutShort, cancels);
    EXPECT_EQ(dir.read("out"), cancels ? "earlier" : "0\n1\n2\n");
  }
}

TEST_F(JobOutput, OfPacedInputGrowsInViewAndAFailureKeepsBothRuns) {
  dir.write("out", "earlier");
  Job job;
  six(job, InputKind::Paced, [&](auto* region) {
    EXPECT_EQ(dir.read("out"), "0\n1\n2\n");
    refuse(region);
  }).write(numbers());
  EXPECT_THROW(job.run(), OperatorError);
  EXPECT_EQ(dir.read("out"), "earlier");
  EXPECT_EQ(dir.read("out.partial"), "0\n1\n2\n");

  Job again;
  six(again, InputKind::Paced).write(numbers());
  again.run();
  EXPECT_EQ(dir.read("out"), all);
  EXPECT_THAT(names(), UnorderedElementsAre("out", "out.partial"));
}

TEST_F(JobOutput, OfLiveInputStaysAsFarAsItCame) {
  dir.write("out", "earlier");
  Job job;
  six(job, InputKind::Live, [&](auto*) { job.cancel(); }).write(numbers());
  EXPECT_FALSE(job.run().cutShort);
  EXPECT_EQ(dir.read("out"), "0\n1\n2\n");
}

TEST_F(JobOutput, OfARegionWithNoStateDirectoryIsPutBackAtAFailure) {
  dir.write("out", "earlier");
  Job job;
  const auto cut = [](ConsistentRegionContext* region) { region->makeConsistentNonBlocking(); };
  const auto rows =
      six(job, InputKind::Stored, cut).consistent({.trigger = RegionTrigger::OperatorDriven});
  rows.write(numbers());
  struct FailsOncePublished final : Operator<Inputs<int>, Outputs<>>, StateHandler {
    void process(const int& /*tuple*/, std::size_t /*port*/) override {}
    void checkpoint(Checkpoint& /*checkpoint*/) override {
      if (published) throw DataError("bad row");
    }
    void regionCheckpointed(std::int64_t /*cut*/) override { published = true; }
    void reset(Checkpoint& /*checkpoint*/) override {}
    void resetToInitialState() override {}
    bool published = false;
  };
  rows.to(job.add<FailsOncePublished>("fails").in());
  EXPECT_THROW(job.run(), OperatorError);
  EXPECT_EQ(dir.read("out"), "earlier");
  EXPECT_THAT(names(), ElementsAre("out"));
}

TEST_F(JobOutput, ThatIsMovedOrNumberedIsUndoneByAFailure) {
  for (const char* name : {"part0", "done/part0"}) dir.write(name, "earlier");
  Job job;
  writeAsIbm(six(job, InputKind::Stored, refuse, 4), parts(2, "done"));
  EXPECT_THROW(job.run(), OperatorError);
  EXPECT_THAT(names(), UnorderedElementsAre("part0", "done"));
  EXPECT_THAT(names("done"), ElementsAre("part0"));
  EXPECT_EQ(dir.read("part0"), "earlier");
  EXPECT_EQ(dir.read("done/part0"), "earlier");

  Job again;
  writeAsIbm(six(again, InputKind::Stored), parts(4, "done"));
  again.run();
  EXPECT_THAT(names("done"), UnorderedElementsAre("part0", "part1"));
  EXPECT_EQ(dir.read("done/part0") + dir.read("done/part1"), all);
}

TEST_F(JobOutput, ThatWasAppendedToAndMovedLosesNoEarlierRowAtAFailure) {
  dir.write("part0", "9\n");
  dir.write("done/part0", "earlier");
  SplFileOutput output = parts(2, "done");
  output.append = true;
  Job job;
  writeAsIbm(six(job, InputKind::Stored, refuse, 1), output);
  EXPECT_THROW(job.run(), OperatorError);
  EXPECT_EQ(dir.read("done/part0"), "earlier");
  EXPECT_EQ(dir.read("done/part0.partial"), "9\n0\n1\n");
}

TEST_F(JobOutput, ByKeyInARegionWithNoStateDirectoryIsReplacedOnlyAtSuccess) {
  const auto run = [&](const Six::Pause& pause) {
    Job job;
    writeByParity(six(job, InputKind::Stored, pause).consistent({.period = 1h}));
    job.run();
  };
  dir.write("even", "earlier");
  EXPECT_THROW(run(refuse), OperatorError);
  EXPECT_THAT(names(), ElementsAre("even"));
  EXPECT_EQ(dir.read("even"), "earlier");
  run({});
  EXPECT_THAT(names(), UnorderedElementsAre("even", "odd"));
  EXPECT_EQ(dir.read("even"), "0\n2\n4\n");
}

TEST_F(JobOutput, ThatAKilledRunHadSetAsideOutlastsAFailureButNotASuccess) {
  const auto run = [&](InputKind kind, const Six::Pause& pause) {
    dir.write("out", "cut short");
    dir.write(".out.weir-old", "whole");
    Job job;
    six(job, kind, pause).write(numbers());
    job.run();
  };
  for (const InputKind kind : {InputKind::Stored, InputKind::Paced}) {
    EXPECT_THROW(run(kind, refuse), OperatorError);
    EXPECT_EQ(dir.read("out"), "whole");
  }
  for (const InputKind kind : {InputKind::Stored, InputKind::Paced, InputKind::Live}) {
    run(kind, {});
    EXPECT_EQ(dir.read("out"), all);
    EXPECT_FALSE(fs::exists(dir.path(".out.weir-old")));
  }
}

TEST_F(JobOutput, OfFewerNumberedFilesThanBeforeHasTheRestRenamed) {
  const auto run = [&](std::uint64_t rows) {
    Job job;
    writeAsIbm(six(job, InputKind::Stored), parts(rows));
    return job.run().warnings;
  };
  dir.write("part1.stale", "mine");
  run(2);
  EXPECT_THAT(run(6), ElementsAre(HasSubstr("part1.stale.2"), HasSubstr("part2.stale")));
  EXPECT_THAT(names(),
              UnorderedElementsAre("part0", "part1.stale", "part1.stale.2", "part2.stale"));
  EXPECT_EQ(dir.read("part0"), all);
  EXPECT_EQ(dir.read("part1.stale"), "mine");
  EXPECT_EQ(dir.read("part2.stale"), "4\n5\n");
}

TEST_F(JobOutput, SharedWithASinkThatAppendsHasTheRowsOfBoth) {
  for (const InputKind kind : {InputKind::Stored, InputKind::Paced}) {
    for (const bool firstAppends : {true, false}) {
      const auto run = [&](const Six::Pause& pause) {
        dir.write("out", "earlier");
        Job job;
        const auto rows = six(job, kind, pause).filter([](int n) { return n < 2; });
        writeAsIbm(rows, {.path = "out", .append = firstAppends});
        writeAsIbm(rows, {.path = "out", .append = !firstAppends});
        job.run();
      };
      run({});
      EXPECT_EQ(dir.read("out"), "0\n0\n1\n1\n");
      EXPECT_THROW(run(refuse), OperatorError);
      EXPECT_EQ(dir.read("out"), "earlier");
    }
  }
}

TEST_F(JobOutput, ThatIsStartedAfterAnotherSinkHasAppendedKeepsThoseRows) {
  dir.write("odd", "earlier");
  Job job;
  const auto rows = six(job, InputKind::Stored);
  writeAsIbm(rows.filter([](int n) { return n % 4 == 0; }), {.path = "odd", .append = true});
  writeByParity(rows);
  job.run();
  EXPECT_EQ(dir.read("odd"), "0\n1\n3\n4\n5\n");
}

/// Each way in which a file is replaced: hidden, in view, and in a region with or without state.
class ReplacedOutput : public JobOutput, public testing::WithParamInterface<std::string> {
 protected:
  void run(const Six::Pause& pause = {}) const {
    Job job;
    const auto rows = six(job, GetParam() == "paced" ? InputKind::Paced : InputKind::Stored, pause);
    (GetParam() == "region" ? rows.consistent({.period = 1h}) : rows).write(numbers());
    job.run({.stateDirectory = GetParam() == "state" ? dir.path("state") : "", .period = 1h});
  }
};

TEST_P(ReplacedOutput, KeepsItsHardLinks) {
  fs::create_hard_link(dir.write("out", "earlier"), dir.path("link"));
  EXPECT_THROW(run(refuse), OperatorError);
  EXPECT_EQ(dir.read("link"), "earlier");
  run();
  EXPECT_EQ(dir.read("link"), all);
  EXPECT_TRUE(fs::equivalent(dir.path("out"), dir.path("link")));
  EXPECT_THAT(names(), testing::Each(testing::Not(HasSubstr(".weir-"))));
}

TEST_P(ReplacedOutput, KeepsItsOwnerAndGroup) {
  fs::permissions(dir.write("out", "earlier"), fs::perms(0664));
  if (chown(dir.path("out").c_str(), 1234, 5678) != 0) GTEST_SKIP() << "it needs to be root";
  run();
  struct stat status{};
  ASSERT_EQ(stat(dir.path("out").c_str(), &status), 0);
  EXPECT_EQ(std::tuple(status.st_uid, status.st_gid, status.st_mode & 0777),
            std::tuple(1234U, 5678U, 0664U));
  EXPECT_EQ(dir.read("out"), all);
}

INSTANTIATE_TEST_SUITE_P(EachWay, ReplacedOutput,
                         testing::Values("stored", "paced", "region", "state"),
                         [](const auto& way) { return way.param; });

/// A job that copies the file "in" to "out", and deletes or moves it.
class SpentInput : public JobOutput {
 protected:
  /// Calls `atEnd` with the job once the file has been read.
  void run(InputKind kind, const std::string& moveTo, const std::function<void(Job&)>& atEnd) {
    struct Listener final : Operator<Inputs<int>, Outputs<>> {
      explicit Listener(std::function<void()> atMarker) : hear(std::move(atMarker)) {}
      void process(const int& /*tuple*/, std::size_t /*port*/) override {}
      void process(Punctuation marker, std::size_t /*port*/) override {
        if (marker == Punctuation::WindowMarker) hear();
      }
      std::function<void()> hear;
    };
    Job job;
    const SplFileInput input{.path = "in",
                             .directory = dir.path(""),
                             .deleteFile = moveTo.empty(),
                             .moveToDirectory = moveTo};
    const auto rows = job.stream(job.add<SplFileSource<int>>("in", input).out());
    rows.write(numbers());
    rows.to(job.add<Listener>("listener", [&] { atEnd(job); }).in());
    warnings = job.run({.inputKind = kind}).warnings;
  }

  std::vector<std::string> warnings;
};

TEST_F(SpentInput, IsGoneOnlyIfTheJobSucceeds) {
  for (const InputKind kind : {InputKind::Stored, InputKind::Paced}) {
    for (const std::string moveTo : {"", "done"}) {
      dir.write("in", all);
      EXPECT_THROW(run(kind, moveTo, [](Job&) { refuse(nullptr); }), OperatorError);
      ASSERT_EQ(dir.read("in"), all);
      run(kind, moveTo, [](Job& job) { job.cancel(); });
      ASSERT_EQ(dir.read("in"), all);
      run(kind, moveTo, [](Job&) {});
      EXPECT_EQ(dir.read("out"), all);
      EXPECT_THAT(names(), testing::IsSubsetOf({"out", "out.partial", "done"}));
      EXPECT_EQ(fs::remove(dir.path("done/in")), !moveTo.empty());
    }
  }
}

TEST_F(SpentInput, IsNotMistakenForANewFileOfItsName) {
  for (const InputKind kind : {InputKind::Paced, InputKind::Stored}) {
    dir.write("in", all);
    run(kind, "", [&](Job&) { dir.write("in", "7\n"); });
    EXPECT_EQ(dir.read("in"), "7\n");
  }
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("has changed since it was read")));
}

TEST_F(JobOutput, InManyFoldersTakesFewDescriptorsAndStillKeepsASecondRunOut) {
  const auto run = [&](int first, int count, const std::function<void()>& atLast) {
    std::vector<int> keys(count);
    std::iota(keys.begin(), keys.end(), first);
    const auto nameOf = [&](const int& n) {
      if (n == first + count - 1) atLast();
      return dir.path(std::to_string(n) + "/out");
    };
    Job job;
    job.from(keys).to(
        job.add<SplFileSink<int>>("sink", SplFileOutput{.closeMode = CloseMode::Dynamic}, nameOf)
            .in());
    job.run();
  };
  const auto descriptors = [] { return systemFileSystem().list("/proc/self/fd").size(); };
  const std::size_t before = descriptors();
  run(0, 300, [&] {
    EXPECT_LT(descriptors(), before + 80);
    for (const int key : {0, 298}) {
      EXPECT_THAT(messageOf<OperatorError>([&] { run(key, 1, [] {}); }),
                  HasSubstr("another job is writing it"));
    }
  });
  for (int n = 0; n < 300; ++n)
    ASSERT_EQ(dir.read(std::to_string(n) + "/out"), std::to_string(n) + '\n');
}

TEST_F(JobOutput, IsNotTouchedByARunUntilCaughtUpThatKeepsNoState) {
  dir.write("out", "earlier");
  Job job;
  six(job, InputKind::Stored).write(numbers());
  EXPECT_THAT(messageOf<UsageError>([&] { job.run({.untilCaughtUp = true}); }),
              HasSubstr("needs a stateDirectory"));
  EXPECT_EQ(dir.read("out"), "earlier");
}

TEST_F(JobOutput, HasOneWriterAtATimeByAnyPathWithOrWithoutState) {
  fs::create_directory_symlink(".", dir.path("here"));
  const auto second = [&](const std::string& name, const std::string& state) {
    Job job;
    job.from({7}).write(numbers(name));
    job.run({.stateDirectory = state});
  };
  Job first;
  six(first, InputKind::Stored, [&](auto*) {
    EXPECT_THAT(messageOf<OperatorError>([&] { second("out", ""); }),
                HasSubstr("another job is writing it"));
    EXPECT_THROW(second("here/out", dir.path("state")), OperatorError);
    second("other", "");
  }).write(numbers());
  first.run();
  EXPECT_EQ(dir.read("out"), all);
  second("out", "");
  EXPECT_EQ(dir.read("out"), "7\n");
}

TEST_F(JobOutput, ByKeyKeepsEveryRowAlsoIfFilesAreMovedOrCompressed) {
  dir.write("even", "earlier");
  Job job;
  const auto rows = six(job, InputKind::Stored);
  writeByParity(rows);
  writeByParity(rows, {.moveToDirectory = "done"}, ".txt");
  writeByParity(rows, {}, ".gz");
  job.run();
  for (const char* name : {"even", "done/even.txt", "even.gz"})
    EXPECT_EQ(textOf(name), "0\n2\n4\n") << name;
  EXPECT_EQ(dir.read("odd"), "1\n3\n5\n");
  EXPECT_TRUE(dir.read("odd.gz").starts_with("\x1f\x8b"));
}

TEST_F(JobOutput, ByKeyNeedsACloseMode) {
  EXPECT_THAT(
      messageOf<UsageError>([] { SplFileSink<int>({}, [](const int&) { return "name"; }); }),
      HasSubstr("needs a closeMode"));
}

TEST_F(JobOutput, ByKeyHasEachRowOnceAfterACrash) {
  const RunOptions options{.stateDirectory = dir.path("state"), .period = 1h};
  const auto run = [&](const std::function<void(Job&)>& atThird, int after) {
    Job job;
    writeByParity(six(job, InputKind::Stored, [&](auto*) { atThird(job); }, after));
    job.run(options);
  };
  run([](Job& job) { job.stop(); }, 1);
  EXPECT_THROW(run([](Job&) { refuse(nullptr); }, 4), OperatorError);
  run([](Job&) {}, 0);
  EXPECT_EQ(dir.read("even"), "0\n2\n4\n");
  EXPECT_EQ(dir.read("odd"), "1\n3\n5\n");
}

TEST_F(JobOutput, OutsideARegionIsContinuedUnlessItsInputStartsAgain) {
  for (const bool stops : {true, false}) {
    Job job;
    const auto rows = six(job, InputKind::Stored, [&](auto*) {
                        if (stops) job.stop();
                      }).consistent({.period = 1h});
    const auto outside = rows.map([](int n) { return n; }).autonomous();
    outside.write(csv(dir.path("table.gz")));
    outside.write(numbers("part{}").rolling({.rows = 9}));
    outside.to(job.add<SplFileSink<int>>("ibm", SplFileOutput{.path = dir.path("ibm")}).in());
    job.from({7, 8}).write(numbers("own"));
    job.run({.stateDirectory = dir.path("state")});
  }
  EXPECT_EQ(textOf("table.gz"), "value\n" + all);
  EXPECT_EQ(dir.read("part000000") + dir.read("part000001"), all);
  EXPECT_EQ(dir.read("ibm"), all);
  EXPECT_EQ(dir.read("own"), "7\n8\n");
}

TEST_F(JobOutput, IsCompressedAsItsNameSaysInAnySpelling) {
  const std::map<std::string, std::string> magics{{"a.GZ", "\x1f\x8b"},
                                                  {"a.gzip", "\x1f\x8b"},
                                                  {"a.Zstd", "\x28\xb5\x2f\xfd"},
                                                  {"a.BZIP2", "BZh"}};
  Job job;
  const auto rows = six(job, InputKind::Stored);
  for (const auto& [name, magic] : magics) {
    rows.write(numbers(name));
    rows.to(job.add<SplFileSink<int>>("ibm", SplFileOutput{.path = dir.path("ibm-" + name)}).in());
  }
  for (const char* name : {"a.TGZ", "a.tbz2", "a.tar.gz", "a.Z", "a.zlib", "a.txz"})
    EXPECT_THROW(rows.write(numbers(name)), UsageError) << name;
  job.run();
  for (const auto& [name, magic] : magics) {
    for (const std::string& each : {name, "ibm-" + name}) {
      EXPECT_TRUE(dir.read(each).starts_with(magic)) << each;
      EXPECT_EQ(textOf(each), all);
    }
  }
}

TEST_F(JobOutput, ReadsBackUnchangedThoughFormulasAreGuarded) {
  using Row = std::pair<std::string, std::optional<std::string>>;
  std::vector<Row> rows, read, raw;
  for (const char* text : {"=1+1", "'=1+1", "''@A(1),x", " =x", "'plain", "-", "@name"})
    rows.emplace_back(text, text);
  Job writing;
  writing.from(rows).write(csv(dir.path("out")));
  writing.run();
  Job reading;
  reading.read(csv<Row>(dir.path("out"))).into(read);
  reading.read(csv<Row>(dir.path("out"), {.guardFormulas = false})).into(raw);
  reading.run();
  EXPECT_EQ(read, rows);
  EXPECT_EQ(raw.at(0), Row("'=1+1", "'=1+1"));
}

TEST_F(JobOutput, InTheStateIsForTheOwnerAlone) {
  Job job;
  six(job, InputKind::Stored).write(numbers());
  job.run({.stateDirectory = dir.path("state")});
  EXPECT_EQ(fs::status(dir.path("state")).permissions(), fs::perms::owner_all);
  for (const auto& entry : fs::directory_iterator(dir.path("state"))) {
    EXPECT_EQ(entry.status().permissions(), fs::perms(0600)) << entry;
  }
}

}  // namespace
}  // namespace weir::test
