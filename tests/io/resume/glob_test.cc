// Globs whose files are rotated, and globs of very many files.

#include <gmock/gmock.h>
#include <malloc.h>
#include <sys/resource.h>

#include <array>
#include <filesystem>

#include "io/identity/glob_files.h"
#include "io/resume/samples.h"

namespace weir::test {
namespace {

using ::testing::UnorderedElementsAreArray;

class RotatedGlob : public ::testing::Test {
 protected:
  static std::string rows(std::int64_t begin, std::int64_t end) {
    return (begin > 0 ? plainRows(0, 0) : "") + plainRows(begin, end);
  }
  void rename(const std::string& from, const std::string& to) const {
    std::filesystem::rename(dir.path(from), dir.path(to));
  }
  void compress(const std::string& from, const std::string& to) const {
    store(dir, to, dir.read(from));
    std::filesystem::remove(dir.path(from));
  }
  void run(std::optional<std::size_t> steps = std::nullopt) {
    Leg leg = readFiles(dir.path("*"));
    leg.batchSize = 1;
    leg.stopAfter = steps;
    trial.run(leg);
    ASSERT_EQ(trial.error, "");
  }

  TempDir dir;
  Trial trial;
};

TEST_F(RotatedGlob, KnowsFinishedAndUnfinishedFilesUnderOtherNames) {
  dir.write("a", rows(0, 5));
  dir.write("b", rows(5, 10));
  dir.write("c", rows(10, 15));
  run(9);
  ASSERT_EQ(trial.ids(), idsUpTo(7));
  rename("c", "d");
  compress("b", "c");
  compress("a", "a-done.gz");
  dir.write("a", rows(15, 20));
  run();
  EXPECT_THAT(trial.ids(), UnorderedElementsAreArray(idsUpTo(20)));
}

TEST_F(RotatedGlob, GoesOnFromRunToRunThroughRotationsThatDropTheOldest) {
  dir.write("log", rows(0, 1));
  for (std::int64_t day = 1; day < 6; ++day) {
    run();
    std::ofstream(dir.path("log"), std::ios::app) << plainRows(2 * day - 1, 2 * day);
    if (day > 1) compress("log.1", "log.2.gz");
    // Copied and truncated, by a writer that leaves a hole and repeats its header.
    dir.write("log.1", dir.read("log"));
    dir.write("log", std::string(dir.read("log").size(), '\0') + rows(2 * day, 2 * day + 1));
  }
  run();
  EXPECT_THAT(trial.ids(), UnorderedElementsAreArray(idsUpTo(11)));
}

TEST_F(RotatedGlob, ReadsFilesThatAreAlike) {
  dir.write("a", rows(0, 2));
  run();
  dir.write("b", rows(0, 2));
  run();
  EXPECT_EQ(trial.ids(), (std::vector<std::int64_t>{0, 1, 0, 1}));
}

TEST_F(RotatedGlob, FindsFilesThatAreRotatedWhileItRuns) {
  dir.write("log", rows(0, 3));
  dir.write("log.1", rows(3, 6));
  Leg leg = readFiles(dir.path("*"));
  ChunkInput input = leg.input();
  compress("log.1", "log.2.gz");
  rename("log", "log.1");
  dir.write("log", rows(90, 93));
  leg.input = [&] { return input; };
  trial.run(leg);
  EXPECT_EQ(trial.ids(), idsUpTo(6));
}

/// Row `i` of file `f` has the id and the second `i * files + f`, so all the files overlap.
void writeOverlapping(const TempDir& dir, std::int64_t files, std::int64_t rows) {
  for (std::int64_t file = 0; file < files; ++file) {
    std::string text = plainRows(0, 0);
    for (std::int64_t id = file; id < files * rows; id += files)
      text += std::to_string(id) + "," + std::to_string(id) + ",1,plain\n";
    store(dir, std::to_string(file) + (file % 7 == 0 ? ".gz" : ""), text);
  }
}

TEST_F(RotatedGlob, ForgetsADroppedFileButNoneOfItsOwnAtAReset) {
  const auto list = [&] { return detail::listFilesBeside(dir.path("log")); };
  const std::string name = dir.write("log.1", rows(0, 1));
  dir.write("log", rows(1, 2));
  const detail::GlobFiles::Saved dropped{name, detail::GlobFiles(list()).identityOf(1)};
  dir.write("log.1", rows(10, 12));
  detail::GlobFiles files(list());
  EXPECT_EQ(files.find({dropped}).front(), std::nullopt);
  EXPECT_TRUE(files.forgets(dropped, true));
  EXPECT_FALSE(files.forgets(dropped, false));
  EXPECT_FALSE(files.forgets({name, files.identityOf(1)}, true));
}

TEST(LargeGlob, IsMergedAndResumesAnywhere) {
  const TempDir dir;
  writeOverlapping(dir, 20, 5000);
  // One of the last to be opened goes on for so long that it gets a reader of its own.
  std::string longer = dir.read("19");
  longer += plainRows(100'000, 170'000);
  store(dir, "19", longer);
  Trial trial;
  Leg leg = readFiles(dir.path("*"), Format::Csv, {Step::Time});
  // Nothing then tells which files are large.
  leg.input = [original = leg.input] {
    ChunkInput input = original();
    input.identities = nullptr;
    return input;
  };
  for (const std::size_t steps : {60, 73, 86}) {
    leg.stopAfter = steps;
    ASSERT_FALSE(trial.run(leg));
  }
  leg.stopAfter.reset();
  trial.run(leg);
  ASSERT_EQ(trial.error, "");
  EXPECT_TRUE(trial.ids() == idsUpTo(170'000));
}

TEST(LargeGlob, NeedsFewDescriptorsAndLittleMemory) {
  constexpr std::int64_t files = 400, rows = 20;
  const TempDir dir;
  writeOverlapping(dir, files, rows);
  const auto allocated = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const std::size_t before = allocated();
  std::size_t most = before;
  Leg leg = readFiles(dir.path("*"), Format::Csv, {Step::Time});
  leg.input = [&, original = leg.input] {
    ChunkInput input = original();
    input.open = [&, open = input.open](std::size_t partition) {
      most = std::max(most, allocated());
      return open(partition);
    };
    return input;
  };
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
  const rlimit few{100, usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
  Trial trial;
  leg.stopAfter = 2 * files;
  trial.run(leg);
  leg.stopAfter.reset();
  trial.run(leg);
  setrlimit(RLIMIT_NOFILE, &usual);
  ASSERT_EQ(trial.error, "");
  EXPECT_TRUE(trial.ids() == idsUpTo(files * rows));
  // A reader for each file would take over 200 MiB.
  EXPECT_LT(most - before, std::size_t{40} << 20);
}

TEST(LargeGlob, HoldsFewDescriptorsForTheFilesThatAreOpen) {
  const TempDir dir;
  writeOverlapping(dir, 100, 2);
  const auto descriptors = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  };
  const auto before = descriptors();
  const auto glob = std::make_shared<detail::GlobFiles>(detail::listFilesBeside(dir.path("0")));
  std::vector<std::unique_ptr<ByteSource>> sources;
  std::array<char, 64> bytes{};
  for (std::size_t i = 0; i < 100; ++i)
    sources.emplace_back(glob->open(i))->read({bytes.data(), 3});
  EXPECT_LE(descriptors() - before, 64);
  // The last has given up its descriptor, and finds its file under another name.
  const std::string text = dir.read("99");
  std::ofstream(dir.path("99"), std::ios::app) << "more";
  std::filesystem::rename(dir.path("99"), dir.path("99.1"));
  std::string rest;
  while (const std::size_t count = sources.back()->read(bytes)) rest.append(bytes.data(), count);
  EXPECT_EQ(rest, text.substr(3) + "more");
}

}  // namespace
}  // namespace weir::test
