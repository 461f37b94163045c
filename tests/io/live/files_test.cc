// Followed files and watched folders.

#include <gmock/gmock.h>

#include "io/transport/compress.h"
#include "support/errors.h"
#include "support/live.h"
#include "support/temp_dir.h"
#include "weir/io/directory_scan.h"
#include "weir/io/spl_readers.h"
#include "weir/io/spl_writers.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Each way to follow a file of one number a line.
enum class Reader { Csv, Spl, HotFile };

class Following : public testing::TestWithParam<Reader> {
 protected:
  void start() {
    const std::string path = dir.path("log");
    job.emplace();
    const Stream<int> numbers =
        GetParam() == Reader::HotFile
            ? job->stream(
                  job->add<SplFileSource<int>>("read", SplFileInput{.path = path, .hot = true})
                      .out())
            : job->read<int>(followFile(
                  path, GetParam() == Reader::Csv ? asCsv({.header = false}) : asSpl({})));
    numbers.forEach([this, listen = heard.listener()](int number) {
      if (onNumber) onNumber(number);
      listen(number);
    });
    job->start({.stateDirectory = dir.path("state")});
  }

  Report stopAfter(std::size_t count) {
    heard.await(count);
    job->stop();
    return job->wait();
  }

  void append(const std::string& name, const std::string& text) const {
    std::ofstream(dir.path(name), std::ios::app) << text;
  }
  void rename(const std::string& from, const std::string& to) const {
    fs::rename(dir.path(from), dir.path(to));
  }

  TempDir dir;
  Heard<int> heard;
  std::function<void(int)> onNumber;
  std::optional<Job> job;
};

INSTANTIATE_TEST_SUITE_P(, Following, testing::Values(Reader::Csv, Reader::Spl, Reader::HotFile));

TEST_P(Following, Pitfall9RotationLosesAndJoinsNothing) {
  dir.write("log", "1\n2\n");
  onNumber = [&](int number) {
    if (number == 1) {
      rename("log", "old");
      dir.write("log", "3\n4");
    }
    if (number == 3) append("log", "5\n6");
    if (number == 45) {
      rename("log", "old");
      dir.write("log", "7\n");
    }
  };
  start();
  stopAfter(6);
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 3, 45, 6, 7));
}

TEST_P(Following, AWriterMayGoOnWithTheOldFileUntilItStartsTheNew) {
  dir.write("log", "1\n");
  start();
  heard.await(1);
  rename("log", "log.1");
  dir.write("log", "");
  for (const int number : {2, 3}) {
    append("log.1", std::to_string(number) + "\n");
    heard.await(number);
  }
  append("log", "4\n");
  stopAfter(4);
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 3, 4));
}

TEST_P(Following, TruncationShowsEvenIfTheFileIsLongerAgain) {
  dir.write("log", "1\n");
  start();
  heard.await(1);
  dir.write("log", "20\n30\n");
  stopAfter(3);
  EXPECT_THAT(heard.await(), ElementsAre(1, 20, 30));
}

TEST_P(Following, ResumesWithinALineAndThroughRotationsThatItHasMissed) {
  dir.write("log.3", "0\n");
  dir.write("log", "1\n2");
  start();
  stopAfter(1);
  append("log", "2\n");
  rename("log", "log.2");
  dir.write("log.1", "3\n");
  dir.write("log.bak", "99\n");
  dir.write("log", "4\n");
  start();
  stopAfter(4);
  append("log", "5\n");
  start();
  EXPECT_TRUE(stopAfter(5).resumed);
  EXPECT_THAT(heard.await(), ElementsAre(1, 22, 3, 4, 5));
}

TEST_P(Following, GoesOnInTheCopyOfAFileThatWasTruncated) {
  dir.write("log", "1\n");
  start();
  stopAfter(1);
  dir.write("log.1", "1\n2\n");
  dir.write("log", "3\n");
  start();
  heard.await(3);
  dir.write("log.2", "3\n4\n");
  dir.write("log", "5\n");
  stopAfter(5);
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 3, 4, 5));
}

TEST_P(Following, WarnsOfAFileThatIsGone) {
  dir.write("log", "1\n");
  start();
  stopAfter(1);
  fs::remove(dir.path("log"));
  dir.write("log", "2\n");
  start();
  EXPECT_THAT(stopAfter(2).warnings, Contains(HasSubstr("is gone")));
  EXPECT_THAT(heard.await(), ElementsAre(1, 2));
}

TEST_P(Following, ALateWriteDoesNotMakeARotatedFileNew) {
  dir.write("log", "1\n");
  start();
  heard.await(1);
  rename("log", "log.1");
  dir.write("log", "2\n");
  stopAfter(2);
  append("log.1", "99\n");
  fs::last_write_time(dir.path("log.1"), fs::file_time_type::clock::now() + 1min);
  rename("log.1", "log.2");
  rename("log", "log.1");
  dir.write("log", "3\n");
  start();
  EXPECT_THAT(stopAfter(3).warnings, Contains(HasSubstr("log.2 has changed")));
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 3));
}

TEST_P(Following, WarnsOfAMissedFileInAFormatThatItCannotRead) {
  dir.write("log", "1\n");
  start();
  stopAfter(1);
  rename("log", "log.2");
  fs::last_write_time(dir.write("log.1.xz", "?"), fs::file_time_type::clock::now() + 1min);
  fs::last_write_time(dir.write("log.3.xz", "?"), fs::file_time_type::clock::now() - 1min);
  dir.write("log", "3\n");
  start();
  const Report report = stopAfter(2);
  EXPECT_THAT(report.warnings, Contains(HasSubstr("log.1.xz is newer")));
  EXPECT_THAT(report.warnings, Each(Not(HasSubstr("log.3.xz"))));
}

TEST_P(Following, FindsWhatWasCompressedAndDatedWhileItWasDown) {
  dir.write("log-20231231.gz", detail::compressed(Compression::Gzip, "99\n"));
  dir.write("log", "1\n");
  start();
  stopAfter(1);
  dir.write("log-20240101.gz", detail::compressed(Compression::Gzip, "1\n2\n"));
  dir.write("log-20240102.zst", detail::compressed(Compression::Zstd, "3\n"));
  dir.write("log-20240103", "4\n");
  fs::remove(dir.path("log"));
  dir.write("log", "5\n");
  start();
  EXPECT_THAT(stopAfter(5).warnings, Each(Not(HasSubstr("log"))));
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 3, 4, 5));
}

TEST_P(Following, PassesOverTheHoleThatTruncationLeaves) {
  std::ofstream writer(dir.path("log"));
  writer << "1\n" << std::flush;
  start();
  for (const int number : {2, 3}) {
    heard.await(number - 1);
    fs::resize_file(dir.path("log"), 0);
    writer.seekp(number == 2 ? 2 : 1'000'000) << number << '\n' << std::flush;
  }
  stopAfter(3);
  writer << "4\n" << std::flush;
  start();
  stopAfter(4);
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 3, 4));
}

TEST_P(Following, DoesNotRepeatACopyThatLacksTheLastRows) {
  dir.write("log", "1\n2\n");
  start();
  heard.await(2);
  dir.write("log.1", "1\n");
  dir.write("log", "3\n4\n");
  stopAfter(4);
  dir.write("log.2", "3\n");
  dir.write("log", "5\n");
  start();
  stopAfter(5);
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 3, 4, 5));
}

TEST_P(Following, GoesOnInALongerCopyThatTakesTheFilesPlace) {
  dir.write("log", "1\n");
  start();
  heard.await(1);
  dir.write("new", "1\n2\n");
  rename("new", "log");
  stopAfter(2);
  EXPECT_THAT(heard.await(), ElementsAre(1, 2));
}

TEST_P(Following, ReadsRotatedFilesThatAreAlike) {
  dir.write("log", "1\n");
  start();
  stopAfter(1);
  rename("log", "log.2");
  dir.write("log.1", "1\n");
  dir.write("log", "2\n");
  start();
  stopAfter(3);
  EXPECT_THAT(heard.await(), ElementsAre(1, 1, 2));
}

TEST_P(Following, ReadsWhatWasRotatedSinceItsFileWasEmptyOrAbsent) {
  if (GetParam() != Reader::Spl) dir.write("log", "");
  fs::last_write_time(dir.write("log.2", "99\n"), fs::file_time_type::clock::now() - 1min);
  start();
  until([&] {
    return GetParam() == Reader::HotFile ? job->status().regions.at(0).cuts > 0
                                         : statusOf(*job, "read").wait == Wait::Quiet;
  });
  stopAfter(0);
  dir.write("log.1", "1\n");
  dir.write("log", "2\n");
  start();
  stopAfter(2);
  EXPECT_THAT(heard.await(), ElementsAre(1, 2));
}

struct Reading {
  std::string sensor;
  double value = 0;
};
WEIR_FIELDS(Reading, sensor, value);

TEST(FollowedFile, IsExactlyOnceAcrossAReset) {
  const TempDir dir;
  Job job;
  bool failed = false;
  job.read<Reading>(followFile(dir.path("log"), asCsv()))
      .map([&failed](const Reading& reading) {
        if (reading.sensor == "c" && !std::exchange(failed, true)) throw std::runtime_error("once");
        return reading;
      })
      .write(csv(dir.path("out")));
  job.start({.stateDirectory = dir.path("state"), .period = 1ms});
  untilWaiting(job, "read", "does not exist");
  const auto untilWritten = [&](const std::string& row) {
    until([&] { return fs::exists(dir.path("out")) && dir.read("out").ends_with(row); });
  };
  dir.write("log", "sensor,value\na,1\n");
  untilWritten("a,1\n");
  fs::rename(dir.path("log"), dir.path("log.1"));
  dir.write("log", "value;sensor\n2,5;b\n3;c\n");
  untilWritten("c,3\n");
  job.stop();
  EXPECT_EQ(job.wait().resets, 1);
  EXPECT_EQ(dir.read("out"), "sensor,value\na,1\nb,2.5\nc,3\n");
}

TEST(FollowedFile, ABadRowStopsTheJobAfterTheRowsBeforeIt) {
  const TempDir dir;
  Job job;
  std::vector<Reading> rows;
  job
      .read<Reading>(followFile(
          dir.write("log", "{\"sensor\":\"a\",\"value\":1}\n{\"sensor\":\"b\",\"value\":\"x\"}\n"),
          asJson()))
      .into(rows);
  EXPECT_THAT(messageOf<OperatorError>([&] { job.run(); }), HasSubstr("log:2: key \"value\""));
  EXPECT_EQ(rows.size(), 1U);
}

TEST(WatchedFiles, AreEachReadOnceAcrossRuns) {
  const TempDir dir;
  Heard<int> heard;
  const auto add = [&](const std::string& name, const std::string& text) {
    fs::rename(dir.write("in/.new", text), dir.path("in/" + name));
  };
  const auto run = [&](std::size_t count, const std::function<void()>& meanwhile) {
    Job job;
    job.read<int>(watchFiles(dir.path("in/*.csv"), asCsv(), {1ms, 0s})).forEach(heard.listener());
    job.start({.stateDirectory = dir.path("state")});
    meanwhile();
    heard.await(count);
    job.stop();
    return job.wait();
  };
  add("b.csv", "value\n2\n");
  add("a.csv", "value\n1\n");
  add("a.txt", "value\n99\n");
  run(3, [&] {
    heard.await(2);
    add("0.csv", "value\n3\n");
  });
  add("a.csv", "value\n1\n4\n");
  add("b.csv", "value\n5\n");
  add("c.csv", "value\n6\n");
  EXPECT_THAT(run(6, [] {}).warnings, Contains(HasSubstr("b.csv has changed")));
  EXPECT_THAT(heard.await(), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(WatchedFiles, NeedTheirFolderAndWaitForAFileToSettle) {
  const TempDir dir;
  Job job;
  EXPECT_THROW(job.read<int>(watchFiles(dir.path("absent/*"), asCsv())), IoError);
  dir.write("in/a", "value\n1");
  fs::last_write_time(dir.write("in/b", "value\n2\n"), fs::file_time_type::clock::now() - 2h);
  Heard<int> heard;
  job.read<int>(watchFiles(dir.path("in"), asCsv(), {1ms, 1h})).forEach(heard.listener());
  job.start();
  EXPECT_THAT(heard.await(1), ElementsAre(2));
}

TEST(WatchedFiles, OutlastAFolderThatIsAway) {
  const TempDir dir;
  dir.write("in/a", "value\n1\n");
  Job job;
  Heard<int> heard;
  job.read<int>(watchFiles(dir.path("in/*"), asCsv(), {1ms, 0s})).forEach(heard.listener());
  job.start();
  heard.await(1);
  fs::rename(dir.path("in"), dir.path("away"));
  untilWaiting(job, "read", "No such file");
  dir.write("away/b", "value\n2\n");
  fs::rename(dir.path("away"), dir.path("in"));
  until([&] { return std::ranges::count(heard.await(), 2) == 1; });
  EXPECT_THAT(heard.await(), ElementsAre(1, 2));
}

TEST(AwaitedFiles, CannotBeTheJobsOutput) {
  const TempDir dir;
  fs::create_hard_link(dir.write("in/a.csv", "value\n1\n"), dir.path("hard"));
  fs::create_directory_symlink("in", dir.path("soft"));
  const auto refuses = [&](bool watch, const std::string& in, const std::string& out) {
    Job job;
    job.read<int>(watch ? watchFiles(dir.path(in), asCsv()) : followFile(dir.path(in), asCsv()))
        .write(csv(dir.path(out)));
    try {
      job.check();
    } catch (const GraphError& error) {
      EXPECT_THAT(error.what(), HasSubstr("would read its own output"));
      return true;
    }
    return false;
  };
  for (const bool watch : {false, true}) {
    EXPECT_TRUE(refuses(watch, "in/a.csv", "in/a.csv"));
    EXPECT_TRUE(refuses(watch, "in/a.csv", "hard"));
    EXPECT_TRUE(refuses(watch, "in/later.csv", "soft/later.csv"));
    EXPECT_FALSE(refuses(watch, "in/a.csv", "in/b.csv"));
  }
  for (const char* glob : {"in", "in/*.csv", "i?/*"}) {
    EXPECT_TRUE(refuses(true, glob, "soft/new.csv")) << glob;
    EXPECT_FALSE(refuses(true, glob, "in/.hidden.csv")) << glob;
    EXPECT_FALSE(refuses(true, glob, "new.csv")) << glob;
  }
  EXPECT_FALSE(refuses(true, "in/*.csv", "in/new.txt"));
  EXPECT_EQ(dir.read("in/a.csv"), "value\n1\n");
}

TEST(AwaitedFiles, NorTheFilesOfANamePattern) {
  const TempDir dir;
  Job job;
  job.read<int>(watchFiles(dir.path("*.csv"), asCsv()))
      .through<SplFileSink<int>>(
          "sink",
          SplFileOutput{.path = dir.path("f{id}.csv"), .closeMode = CloseMode::Count, .limit = 1});
  EXPECT_THAT(messageOf<GraphError>([&] { job.check(); }), HasSubstr("would read its own output"));
}

TEST(AwaitedFiles, OfIbmsSourcesAreWarnedOfIfTheyMakeALoop) {
  const TempDir dir;
  const auto warnings = [&](bool scans, bool loops, const std::string& out) {
    Job job;
    const Stream<std::string> read =
        scans ? job.stream(job.add<DirectoryScan<>>("scan", dir.path(""),
                                                    DirectoryScanOptions{.pattern = "^a"})
                               .out())
                    .map(&FoundFile::name)
              : job.stream(job.add<SplFileSource<std::string>>(
                                  "hot", SplFileInput{.path = dir.path("a"), .hot = true})
                               .out());
    (loops ? read : job.from({std::string("x")})).write(csv(dir.path(out)));
    return job.check();
  };
  for (const bool scans : {true, false}) {
    EXPECT_THAT(warnings(scans, true, "a"), ElementsAre(HasSubstr("would read its own output")));
    EXPECT_THAT(warnings(scans, true, "b"), ElementsAre());
    EXPECT_THAT(warnings(scans, false, "a"), ElementsAre());
  }
}

}  // namespace
}  // namespace weir::test
