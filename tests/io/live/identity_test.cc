// What becomes of the rows of a CSV file that is renamed, copied, truncated or half written.

#include <gmock/gmock.h>

#include "io/identity/follower.h"
#include "io/transport/compress.h"
#include "support/errors.h"
#include "support/live.h"
#include "support/temp_dir.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

struct Entry {
  int id = 0;
  std::string text;
};
WEIR_FIELDS(Entry, id, text);

/// Each run resumes, and reads until it has caught up.
class LogFolder : public testing::Test {
 protected:
  std::vector<int> idsOf(const std::function<Stream<Entry>(Job&)>& read, bool isLast = false) {
    Job job;
    std::vector<int> ids;
    read(job).map(&Entry::id).into(ids);
    warnings = job.run({.stateDirectory = dir.path("state"), .untilCaughtUp = !isLast}).warnings;
    return ids;
  }
  std::vector<int> run(const Origin& origin) {
    return idsOf([&](Job& job) { return job.read<Entry>(origin); });
  }
  std::vector<int> glob(bool isLast = false) {
    return idsOf([&](Job& job) { return job.read(csv<Entry>(path("*"))); }, isLast);
  }
  std::vector<int> follow() { return run(followFile(path("app.log"), asCsv())); }
  std::vector<int> watch() { return run(watchFiles(path("*"), asCsv(), {1ms, 0s})); }

  std::string path(const std::string& name) const { return dir.path("in/" + name); }
  void write(const std::string& name, const std::string& text) const {
    dir.write("in/" + name, text);
  }
  void append(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::app) << text;
  }
  void rename(const std::string& from, const std::string& to) const {
    fs::rename(path(from), path(to));
  }
  void compress(const std::string& from, const std::string& to) const {
    write(to, detail::compressed(Compression::Gzip, dir.read("in/" + from)));
    fs::remove(path(from));
  }
  void age(const std::string& name, Duration time) const {
    fs::last_write_time(path(name), fs::file_time_type::clock::now() - time);
  }

  TempDir dir;
  std::vector<std::string> warnings;
};

TEST_F(LogFolder, FollowingFindsDatesBeforeTheExtensionButNoOtherLog) {
  write("app.log", "id,text\n1,a\n");
  EXPECT_THAT(follow(), ElementsAre(1));
  append("app.log", "2,a\n");
  rename("app.log", "app-2026-01-01.log");
  write("app-2026-01-02.log", "id,text\n3,a\n");
  compress("app-2026-01-02.log", "app-2026-01-02.log.gz");
  for (const char* other : {"app-2.log", "app-2-2026-01-02.log", "apple-2026-01-02.log"})
    write(other, "id,text\n99,a\n");
  write("app.log", "id,text\n4,a\n");
  EXPECT_THAT(follow(), ElementsAre(2, 3, 4));
  EXPECT_THAT(warnings, Contains(HasSubstr("app-2.log is not read")));
}

TEST_F(LogFolder, FollowingLearnsThatNumbersBeforeTheExtensionAreItsOwn) {
  write("app.log", "id,text\n1,a\n");
  follow();
  rename("app.log", "app-1.log");
  write("app-2.log", "id,text\n2,a\n");
  write("app.log", "id,text\n3,a\n");
  EXPECT_THAT(follow(), ElementsAre(2, 3));
}

TEST_F(LogFolder, FollowingPassesOverACopyThatWasMadeOnTheWay) {
  write("app.log", "id,text\n1,a\n");
  follow();
  fs::copy(path("app.log"), path("app.log.7"));
  age("app.log.7", 1min);
  append("app.log", "2,a\n");
  rename("app.log", "app.log.1");
  write("app.log", "id,text\n3,a\n");
  EXPECT_THAT(follow(), ElementsAre(2, 3));
}

TEST_F(LogFolder, FollowingTakesNoBareHeaderForTheCopyThatLacksTheLastRows) {
  write("app.log.2", "id,text\n");
  write("app.log", "id,text\n1,a\n2,a\n");
  follow();
  write("app.log.1", "id,text\n1,a\n");
  write("app.log", "3,a\n");
  EXPECT_THAT(follow(), ElementsAre(3));
}

TEST_F(LogFolder, FollowingResumesInOrderFromAFileThatHadOnlyAHeader) {
  struct Source : Operator<Inputs<>, Outputs<int>> {
  } source;
  const detail::FollowedLog log{path("app.log"), detail::FileKind::Lines,
                                [](std::string_view start, const std::string&) {
                                  return detail::FileStart::under("id\n", start);
                                }};
  write("app.log", "id\n");
  detail::Follower first(log, source.operatorContext()), second(log, source.operatorContext());
  ASSERT_EQ(first.openNext(), 0);
  fs::remove(path("app.log"));
  write("app.log.1", "id\n1\n");
  write("app.log", "id\n2\n");
  std::string bytes(100, '\0');
  ASSERT_EQ(first.read(bytes), 3U);
  if (!second.returnTo(first.mark())) second.openNext();
  bytes.resize(second.read(bytes).value_or(0));
  EXPECT_EQ(bytes, "id\n1\n");
}

TEST_F(LogFolder, FollowingReadsAllThatItMissedWhileTheNewFileIsEmpty) {
  write("app.log", "id,text\n1,a\n");
  follow();
  rename("app.log", "app.log.3");
  write("app.log.2", "id,text\n2,a\n");
  write("app.log.1", "id,text\n3,a\n");
  write("app.log", "");
  until([&] {
    struct stat folder{};
    return stat(path(".").c_str(), &folder) == 0 && detail::stampOf(folder).reliable;
  });
  EXPECT_THAT(follow(), ElementsAre(2, 3));
}

TEST_F(LogFolder, FollowingWarnsAtOnceOfAHeaderThatItCannotFind) {
  write("app.log", "1,a\n");
  EXPECT_THAT(follow(), IsEmpty());
  EXPECT_THAT(warnings, Contains(HasSubstr("app.log starts with no header")));
}

TEST_F(LogFolder, ATruncatedFileKeepsItsHeaderUnlessItGetsAnother) {
  for (const bool watches : {false, true}) {
    const auto read = [&] { return watches ? watch() : follow(); };
    fs::remove_all(dir.path("state"));
    write("app.log", "Title\r\ntext;id\r\na;1\r\n");
    EXPECT_THAT(read(), ElementsAre(1));
    write("app.log", "");
    EXPECT_THAT(read(), IsEmpty());
    append("app.log", "b;2\r\nb;3\r\n");
    EXPECT_THAT(read(), ElementsAre(2, 3));
    EXPECT_THAT(warnings, Contains(HasSubstr("that of the file before it is used")));
    append("app.log", "b;4\r\n");
    EXPECT_THAT(read(), ElementsAre(4));
    write("app.log", "id,text\n5,c\n");
    EXPECT_THAT(read(), ElementsAre(5));
  }
}

TEST_F(LogFolder, HeaderLinesTakeNoRowOfATruncatedFile) {
  const RecordFormat format = asSpl({.headerLines = 2});
  for (const Origin& origin :
       {followFile(path("app.log"), format), watchFiles(path("*"), format, {1ms, 0s})}) {
    fs::remove_all(dir.path("state"));
    fs::remove_all(dir.path("in"));
    write("app.log", "Monday\nid,text\n1,a\n");
    EXPECT_THAT(run(origin), ElementsAre(1));
    fs::copy(path("app.log"), path("app.log.2"));
    write("app.log.1", "2,a\n");
    write("app.log", "3,a\n4,a\n5,a\n");
    EXPECT_THAT(run(origin), UnorderedElementsAre(2, 3, 4, 5));
    append("app.log", "6,a\n");
    EXPECT_THAT(run(origin), ElementsAre(6));
    write("app.log", "Tuesday\nid,text\n7,a\n");
    EXPECT_THAT(run(origin), ElementsAre(7));
  }
}

TEST_F(LogFolder, WatchingKnowsAFileThatIsRenamedAndCompressed) {
  write("app.log", "id,text\n1,a\n");
  EXPECT_THAT(watch(), ElementsAre(1));
  append("app.log", "2,a\n");
  rename("app.log", "app.log.1");
  write("app.log", "id,text\n3,a\n");
  EXPECT_THAT(watch(), ElementsAre(2, 3));
  compress("app.log.1", "app.log.2.gz");
  rename("app.log", "done");
  EXPECT_THAT(watch(), IsEmpty());
}

TEST_F(LogFolder, WatchingReadsFilesThatAreAlike) {
  const std::string header = "id,text," + std::string(5000, 'x') + "\n";
  write("a", header + "1,a,\n");
  write("b", header + "1,a,\n");
  EXPECT_THAT(watch(), ElementsAre(1, 1));
  fs::remove(path("a"));
  write("c", header + "2,a,\n");
  EXPECT_THAT(watch(), ElementsAre(2));
  fs::copy(path("b"), path("d"));
  EXPECT_THAT(watch(), ElementsAre(1));
}

TEST_F(LogFolder, WatchingTakesNoFileForOneThatHadOnlyAHeader) {
  write("bare", "id,text\n");
  write("full", "id,text\n1,a\n");
  EXPECT_THAT(watch(), ElementsAre(1));
  fs::remove(path("bare"));
  write("full.gz", detail::compressed(Compression::Gzip, dir.read("in/full")).substr(0, 25));
  Job job;
  std::vector<int> ids;
  job.read<Entry>(watchFiles(path("*"), asCsv(), {1ms, 0s})).map(&Entry::id).into(ids);
  job.start({.stateDirectory = dir.path("state")});
  untilWaiting(job, "read", "awaits a file");
  job.stop();
  job.wait();
  compress("full", "full.gz");
  EXPECT_THAT(ids, IsEmpty());
  EXPECT_THAT(watch(), IsEmpty());
}

TEST_F(LogFolder, WatchingTakesNoFileForOneThatHadOnlyAHeaderWithACarriageReturn) {
  write("app.log.1", "id,text\r\n");
  write("app.log", "id,text\r\n1,a\r\n");
  EXPECT_THAT(watch(), ElementsAre(1));
  write("app.log.1", "id,text\r\n1,a\r\n2,a\r\n");
  write("app.log", "3,a\r\n");
  EXPECT_THAT(watch(), UnorderedElementsAre(2, 3));
}

TEST_F(LogFolder, WatchingDoesNotRepeatACopyThatLacksTheLastRows) {
  write("app.log", "id,text\n1,a\n2,a\n");
  watch();
  write("app.log.1", "id,text\n1,a\n");
  write("app.log", "3,a\n");
  EXPECT_THAT(watch(), ElementsAre(3));
  compress("app.log.1", "app.log.1.gz");
  EXPECT_THAT(watch(), IsEmpty());
}

TEST_F(LogFolder, WatchingWaitsForTheRestOfARow) {
  write("a", "text,id\na,1\na,4");
  EXPECT_THAT(watch(), ElementsAre(1));
  EXPECT_THAT(warnings, Contains(HasSubstr("ends within a line")));
  append("a", "5\n\"two\n");
  EXPECT_THAT(watch(), ElementsAre(45));
  append("a", "lines\",6\n");
  EXPECT_THAT(watch(), ElementsAre(6));
}

TEST_F(LogFolder, WatchingReadsALastLineWithNoEndOnceItsWriterHasDone) {
  write("left", "text,id\na,1");
  write("app.log", "text,id\na,2");
  EXPECT_THAT(watch(), IsEmpty());
  age("left", 2min);
  rename("app.log", "app.log.1");
  write("app.log", "");
  EXPECT_THAT(watch(), ElementsAre(1));
  write("app.log", "text,id\n");
  EXPECT_THAT(watch(), ElementsAre(2));
  write(".hidden", "text,id\na,3");
  age(".hidden", 1s);
  rename(".hidden", "moved");
  EXPECT_THAT(watch(), ElementsAre(3));
}

TEST_F(LogFolder, WatchingTakesNoChangeOfModeForARename) {
  write("a", "text,id\na,1\na,2");
  age("a", 1s);
  age(".", 2s);
  fs::permissions(path("a"), fs::perms::owner_all);
  EXPECT_THAT(watch(), ElementsAre(1));
  append("a", "3\n");
  EXPECT_THAT(watch(), ElementsAre(23));
}

TEST_F(LogFolder, WatchingRepeatsNothingIfALineGrowsAfterAll) {
  write("a", "text,id\na,1\na,2");
  age("a", 2min);
  EXPECT_THAT(watch(), ElementsAre(1, 2));
  append("a", "2");
  EXPECT_THAT(watch(), IsEmpty());
  append("a", "2\na,3\n");
  EXPECT_THAT(watch(), ElementsAre(3));
  EXPECT_THAT(warnings, Contains(HasSubstr("what has been added to it is left out")));
}

TEST_F(LogFolder, AGlobKeepsTheHeaderOfALogThatIsTruncated) {
  write("app.log", "text;id\na;1\n");
  EXPECT_THAT(glob(), ElementsAre(1));
  write("app.log.2", "text;id\na;1\na;2\n");
  compress("app.log.2", "app.log.2.gz");
  write("app.log.1", std::string(16, '\0') + "b;3\n");
  write("app.log", "c;4\n");
  EXPECT_THAT(glob(), UnorderedElementsAre(2, 3, 4));
  EXPECT_THAT(warnings, Contains(HasSubstr("that of the file before it is used")));
  fs::remove(path("app.log.2.gz"));
  write("app.log.1", "c;4\nc;5\n");
  write("app.log", "");
  EXPECT_THAT(glob(), ElementsAre(5));
  write("app.log.1", "d;6\n");
  write("app.log", "e;7\n");
  EXPECT_THAT(glob(), UnorderedElementsAre(6, 7));
}

TEST_F(LogFolder, AGlobLendsATruncatedFileTheHeaderBeforeIt) {
  write("app.log.2", "text,id\n9,1\n");
  write("app.log.1", "8,2\n");
  write("app.log", "id,text\n3,7\n");
  EXPECT_THAT(glob(true), UnorderedElementsAre(1, 2, 3));
}

TEST_F(LogFolder, AGlobLendsNoHeaderToAnotherLog) {
  write("a.csv", "id,text\n1,a\n");
  write("b.csv", "2,a\n");
  EXPECT_THAT(messageOf<Error>([&] { glob(); }), HasSubstr("b.csv:1: no columns are named"));
}

TEST_F(LogFolder, AGlobLeavesAHalfWrittenRowForALaterRun) {
  write("a", "text,i");
  EXPECT_THAT(glob(), IsEmpty());
  append("a", "d\na,1\na,4");
  EXPECT_THAT(glob(), ElementsAre(1));
  EXPECT_THAT(warnings, Contains(HasSubstr("ends within a line")));
  append("a", "5\n\"two\n");
  EXPECT_THAT(glob(), ElementsAre(45));
  append("a", "lines\",6");
  write("left", "text,id\na,7");
  age("left", 2min);
  EXPECT_THAT(glob(), ElementsAre(7));
  EXPECT_THAT(glob(true), ElementsAre(6));
}

TEST_F(LogFolder, AGlobWaitsForTheWriterOfARotatedLogHoweverLongItPauses) {
  write("app.log.1", "text,id\na,1");
  write("app.log", "text,id\na,2");
  age("app.log", 1h);
  EXPECT_THAT(glob(), ElementsAre(1));
  append("app.log", "2\n");
  EXPECT_THAT(glob(), ElementsAre(22));
}

TEST_F(LogFolder, AGlobReadsNewFilesUnderTheNamesOfOnesThatWereDropped) {
  write("app.log.2", "id,text\n1,a\n");
  write("app.log.1", "id,text\n2,a\n");
  write("app.log", "id,text\n3,a\n");
  EXPECT_THAT(glob(), UnorderedElementsAre(1, 2, 3));
  rename("app.log", "app.log.2");
  write("app.log.1", "id,text\n4,a\n");
  write("app.log", "id,text\n5,a\n");
  EXPECT_THAT(glob(), UnorderedElementsAre(4, 5));
}

TEST_F(LogFolder, AGlobTakesNoFileForOneThatHadOnlyAHeader) {
  write("app.log.1", "id,text\n");
  write("app.log", "id,text\n1,a\n");
  EXPECT_THAT(glob(), ElementsAre(1));
  write("app.log.1", "id,text\n1,a\n2,a\n");
  write("app.log", "3,a\n");
  EXPECT_THAT(glob(), UnorderedElementsAre(2, 3));
}

TEST_F(LogFolder, AGlobThatIsRotatedAsItsJobStartsLeavesAllForTheNextRun) {
  write("app.log.1", "id,text\n1,a\n");
  write("app.log", "id,text\n2,a\n");
  glob();
  const auto readAndRotate = [&](Job& job) {
    Stream<Entry> entries = job.read(csv<Entry>(path("*")));
    compress("app.log.1", "app.log.2.gz");
    rename("app.log", "app.log.1");
    write("app.log", "id,text\n3,a\n");
    return entries;
  };
  EXPECT_THAT(messageOf<Error>([&] { idsOf(readAndRotate); }), HasSubstr("run it again"));
  EXPECT_THAT(glob(), ElementsAre(3));
}

TEST_F(LogFolder, AGlobRepeatsNothingInTheMiddleOfARotation) {
  write("app.log", "id,text\n1,a\n");
  EXPECT_THAT(glob(), ElementsAre(1));
  append("app.log", "2,a\n");
  fs::copy(path("app.log"), path("app.log.1"));
  EXPECT_THAT(glob(), ElementsAre(2));
  write("app.log", "3,a\n");
  write("app.log.1.gz",
        detail::compressed(Compression::Gzip, dir.read("in/app.log.1")).substr(0, 25));
  EXPECT_THAT(glob(), ElementsAre(3));
  compress("app.log.1", "app.log.1.gz");
  EXPECT_THAT(glob(), IsEmpty());
}

}  // namespace
}  // namespace weir::test
