// Files that are read in turn: resumed as they are, and after all that can happen to them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "io/resume/samples.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Files, ResumeAnywhereInAnyFormatAndCompression) {
  unsigned seed = 0;
  for (const Format format : {Format::Csv, Format::Json}) {
    for (const std::string name : {"in", "in.gz", "in.zst"}) {
      for (const std::size_t count : {50, 10'000}) {
        const TempDir dir;
        const Sample sample(format, ++seed, count);
        const Encoding encoding = seed % 4 == 0 ? Encoding::Utf16BigEndian : Encoding::Detect;
        Trial trial;
        trial.finishInLegs(readFiles(store(dir, name, encode(sample.text, encoding)), format), seed,
                           2, count / 4);
        ASSERT_EQ(trial.error, "") << seed;
        EXPECT_TRUE(trial.tuples == sample.tuples()) << seed;
        EXPECT_EQ(trial.badRows, sample.badRows(name)) << seed;
        EXPECT_EQ(trial.counts["source.skipped"], std::ssize(trial.badRows));
      }
    }
  }
}

/// Stops after `rows` rows, or steps if the files are short.
Trial stoppedAfter(std::size_t rows, Leg leg) {
  leg.batchSize = 1;
  leg.stopAfter = rows;
  Trial trial;
  trial.run(leg);
  return trial;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class ChangedFile : public ::testing::TestWithParam<std::string> {
 protected:
  Leg write(const std::string& bytes, BadRows badRows = BadRows::Fail) const {
    return readFiles(store(dir, GetParam(), bytes), Format::Csv, {}, badRows);
  }

  /// Of a job that has read the rows 0 to 1999 of `text`.
  std::string refusalOf(const std::string& bytes) const {
    Trial trial = stoppedAfter(2000, write(text));
    trial.run(write(bytes));
    EXPECT_TRUE(trial.refused);
    EXPECT_THAT(trial.error, AllOf(HasSubstr(dir.path(GetParam())), HasSubstr("line 2001")));
    return trial.error;
  }

  TempDir dir;
  std::string text = plainRows(0, 3000);
};

INSTANTIATE_TEST_SUITE_P(Files, ChangedFile,
                         ::testing::Values("in.csv", "in.csv.gz", "in.csv.zst"));

TEST_P(ChangedFile, IsRefusedIfEditedBeforeThePosition) {
  for (const auto& [from, to] : {std::pair{"\n7,7,", "\n7,8,"},
                                 {"1999,1,plain", "1999,1,plaiN"},
                                 {"\n5,5,1,plain", ""},
                                 {"id,", "ID,"},
                                 {"id,second", "other,names"}}) {
    EXPECT_THAT(refusalOf(replaced(text, from, to)), HasSubstr("has changed")) << from;
  }
  EXPECT_THAT(refusalOf(replaced(text, "1999,1,plain", "1999,1,plainer")), HasSubstr("grown"));
}

TEST_P(ChangedFile, IsRefusedIfTruncated) {
  for (const std::string& rest : {plainRows(0, 1999), plainRows(0, 0), std::string()}) {
    EXPECT_THAT(refusalOf(rest), HasSubstr("truncated"));
  }
}

TEST_P(ChangedFile, IsRefusedIfOnlyItsContentTells) {
  const Leg leg = write(text);
  Trial trial = stoppedAfter(2000, leg);
  const fs::file_time_type modified = fs::last_write_time(dir.path(GetParam()));
  write(replaced(text, "\n7,7,", "\n7,8,"));
  fs::last_write_time(dir.path(GetParam()), modified);
  trial.run(leg);
  EXPECT_TRUE(trial.refused);
}

TEST_P(ChangedFile, IsRefusedIfItsStoredBytesAreCutShort) {
  const Leg leg = write(text);
  Trial trial = stoppedAfter(2000, leg);
  fs::resize_file(dir.path(GetParam()), 300);
  trial.run(leg);
  EXPECT_TRUE(trial.refused);
  EXPECT_THAT(trial.error, HasSubstr("truncated"));
}

TEST_P(ChangedFile, MayBeAppendedToMovedOrSavedAnotherWay) {
  Trial trial = stoppedAfter(2000, write(text));
  fs::remove(dir.path(GetParam()));
  const std::string longer = encode(plainRows(0, 3100), Encoding::Utf16LittleEndian);
  trial.run(readFiles(store(dir, "elsewhere/copy.gz", longer)));
  EXPECT_EQ(trial.ids(), idsUpTo(3100));
}

TEST_P(ChangedFile, MayHaveItsNextRowMendedOrSkipped) {
  const Leg broken = write(replaced(text, "\n2000,2000,", "\n2000,soon,"));
  Trial trial = stoppedAfter(2000, broken);
  trial.run(broken);
  EXPECT_FALSE(trial.refused);
  EXPECT_THAT(trial.error, HasSubstr(GetParam() + ":2002: column \"second\""));

  Trial skipping = trial;
  skipping.run(readFiles(dir.path(GetParam())));
  EXPECT_THAT(skipping.badRows, ElementsAre(GetParam() + ":2002"));
  EXPECT_EQ(skipping.tuples.size(), 2999);

  trial.run(write(text));
  EXPECT_EQ(trial.ids(), idsUpTo(3000));
}

TEST_P(ChangedFile, MayGetALineEndButNoLongerLastLine) {
  text.pop_back();
  Trial trial;
  trial.run(write(text));
  trial.run(write(text + "er\n"));
  EXPECT_TRUE(trial.refused);
  trial.run(write(text + "\r\nbad\n" + plainRows(3000, 3002), BadRows::Skip));
  EXPECT_EQ(trial.ids(), idsUpTo(3002));
  EXPECT_THAT(trial.badRows, ElementsAre(GetParam() + ":3002"));
}

TEST_P(ChangedFile, MayBeAnythingBeforeItsFirstRowIsRead) {
  Trial trial = stoppedAfter(0, write("wrong,header\n"));
  trial.run(write(text));
  EXPECT_EQ(trial.ids(), idsUpTo(3000));
}

class ChangedGlob : public ::testing::Test {
 protected:
  ChangedGlob() {
    put("b", 0, 10);
    put("d", 10, 20);
    put("f", 20, 30);
    trial = stoppedAfter(17, glob());
    EXPECT_EQ(trial.ids(), idsUpTo(15));
  }

  void put(const std::string& name, std::int64_t begin, std::int64_t end) const {
    dir.write("in/" + name + "/x.csv", (begin > 0 ? plainRows(0, 0) : "") + plainRows(begin, end));
  }
  Leg glob(const std::string& folder = "in") const {
    return readFiles(dir.path(folder + "/*/x.csv"));
  }

  TempDir dir;
  Trial trial;
};

TEST_F(ChangedGlob, MayBeMoved) {
  fs::rename(dir.path("in"), dir.path("moved"));
  trial.run(glob("moved"));
  EXPECT_EQ(trial.ids(), idsUpTo(30));
}

TEST_F(ChangedGlob, HasItsNewFilesAndRowsRead) {
  put("a", 30, 33);
  put("e", 33, 35);
  dir.write("in/b/x.csv", plainRows(0, 10) + plainRows(35, 37));
  trial.run(glob());
  EXPECT_THAT(trial.ids(), ::testing::UnorderedElementsAreArray(idsUpTo(37)));
}

TEST_F(ChangedGlob, MayLoseAFinishedFileAndGetItBack) {
  fs::remove_all(dir.path("in/b"));
  trial.run(glob());
  put("b", 0, 10);
  trial.run(glob());
  EXPECT_EQ(trial.error, "");
  EXPECT_EQ(trial.ids(), idsUpTo(30));
}

TEST_F(ChangedGlob, MayNotLoseAnUnfinishedFile) {
  for (const std::string name : {"f", "d"}) {
    fs::remove_all(dir.path("in/" + name));
    trial.run(glob());
    EXPECT_TRUE(trial.refused);
    EXPECT_THAT(trial.error, HasSubstr(name + "/x.csv is missing"));
  }
}

TEST_F(ChangedGlob, MayNotHaveAFinishedFileReplaced) {
  put("b", 40, 50);
  trial.run(glob());
  EXPECT_TRUE(trial.refused);
  EXPECT_THAT(trial.error, HasSubstr("in/b/x.csv"));
}

}  // namespace
}  // namespace weir::test
