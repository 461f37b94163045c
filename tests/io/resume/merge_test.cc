// Files that are merged by watermark.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "io/resume/samples.h"
#include "weir/io/detail/file_input.h"
#include "weir/operators/detail/generator.h"
#include "weir/pipeline/formats.h"

namespace weir::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAreArray;

/// Some files, and a model of their merge: a stable sort by the greatest time so far in the file.
struct Files {
  Files(unsigned seed, std::size_t files, std::size_t count)
      : format(seed % 2 == 0 ? Format::Csv : Format::Json) {
    std::multimap<std::int64_t, Seen> keyed;
    for (unsigned file = 0; file < files; ++file) {
      const Sample sample(format, seed * 10 + file, count, std::int64_t{100'000} * file);
      const std::string name = std::to_string(file) + (file == 1 ? ".gz" : "");
      store(dir, name, sample.text);
      for (const std::string& row : sample.badRows(name)) badRows.push_back(row);
      std::int64_t greatest = -1;
      for (const auto& [row, line, bad] : sample.records) {
        rows += bad ? 0 : 1;
        for (std::int64_t copy = 0; !bad && copy < row.copies; ++copy) {
          greatest = std::max(greatest, row.second + copy);
          keyed.emplace(greatest, Seen{row.id, row.second + copy, -1, row.text});
        }
      }
    }
    for (std::int64_t watermark = -1; auto& [greatest, seen] : keyed) {
      seen.watermark = std::exchange(watermark, greatest);
      tuples.push_back(seen);
    }
  }

  Leg read(std::vector<Step> steps = {Step::Copy, Step::Keep, Step::Time}) const {
    return readFiles(dir.path("*"), format, std::move(steps));
  }

  TempDir dir;
  Format format;
  std::int64_t rows = 0;
  std::vector<Seen> tuples;
  std::vector<std::string> badRows;
};

TEST(Merge, ResumesAnywhere) {
  for (unsigned seed = 0; seed < 14; ++seed) {
    SCOPED_TRACE(seed);
    const bool large = seed == 0;
    const Files files(seed, large ? 2 : 2 + seed % 5, large ? 10'000 : 30);
    Trial undisturbed, trial;
    undisturbed.run(files.read());
    trial.finishInLegs(files.read(), seed, 24, large ? 1000 : 4);
    ASSERT_EQ(trial.error, "");
    EXPECT_GT(trial.legs, 1);
    EXPECT_TRUE(trial.tuples == files.tuples);
    EXPECT_THAT(trial.warnings, IsEmpty());

    EXPECT_EQ(trial.badRows, undisturbed.badRows);
    std::vector<std::string> expected = files.badRows;
    std::ranges::sort(expected);
    std::ranges::sort(trial.badRows);
    EXPECT_EQ(trial.badRows, expected);

    EXPECT_EQ(trial.counts, undisturbed.counts);
    EXPECT_EQ(trial.counts["source.out"], files.rows);
    EXPECT_EQ(trial.counts["time.in"], std::ssize(files.tuples));
  }
}

std::vector<std::pair<std::int64_t, std::int64_t>> sorted(const std::vector<Seen>& tuples) {
  std::vector<std::pair<std::int64_t, std::int64_t>> all;
  all.reserve(tuples.size());
  for (const Seen& seen : tuples) all.emplace_back(seen.id, seen.second);
  std::ranges::sort(all);
  return all;
}

TEST(Merge, MayGiveWayToReadingInTurnAndBack) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const Files files(seed, 3, 40);
    Trial trial;
    for (bool ended = false; !ended;) {
      Leg leg =
          trial.legs % 2 == 0 ? files.read() : files.read({Step::Copy, Step::Spoil, Step::Time});
      leg.batchSize = 1 + seed;
      leg.stopAfter = trial.legs % 2 == 0 ? 12 : 1;
      ended = trial.run(leg);
    }
    EXPECT_EQ(sorted(trial.tuples), sorted(files.tuples)) << seed;
    EXPECT_THAT(trial.badRows, UnorderedElementsAreArray(files.badRows));
    EXPECT_EQ(trial.counts["source.out"], files.rows);
  }
}

TEST(Merge, WarnsIfAChangeLosesPartOfARecord) {
  const TempDir dir;
  dir.write("a", plainRows(0, 0) + "1,0,9,\n");
  dir.write("b", plainRows(0, 0) + "2,1,9,\n");
  Leg leg = readFiles(dir.path("*"), Format::Csv, {Step::Copy, Step::Time});
  leg.batchSize = 1;
  leg.stopAfter = 5;
  Trial trial;
  trial.run(leg);
  ASSERT_THAT(trial.ids(), ElementsAre(1, 1));
  trial.run(readFiles(dir.path("*"), Format::Csv, {Step::Time}));
  EXPECT_THAT(trial.ids(), ElementsAre(1, 1, 2));
  EXPECT_THAT(trial.warnings, ElementsAre(HasSubstr("one record of a")));
}

/// Ten rows from `first` on, of which it counts the readings.
class Decade final : public ChunkReader {
 public:
  Decade(std::int64_t first, int& readings) : row_{first}, readings_(readings) {}

  std::unique_ptr<Chunk> next() override {
    ++readings_;
    return rows_.next();
  }
  bool resume(const std::string& position) override { return rows_.resume(position); }
  std::string position() const override { return rows_.position(); }
  std::string version() override { return std::to_string(row_.first); }

 private:
  struct RowAt {
    Row operator()(std::uint64_t index) const {
      const std::int64_t id = first + static_cast<std::int64_t>(index);
      return {id, id};
    }
    std::int64_t first;
  };

  RowAt row_;
  detail::Generator<Row, RowAt> rows_{row_, 10};
  int& readings_;
};

TEST(Merge, ProbesAnUnopenedPartitionAgainOnlyIfItHasChanged) {
  std::vector<std::int64_t> firsts{0, 10, 20, 30, 90};
  std::vector<int> readings(firsts.size());
  const auto open = [&](std::size_t i) { return std::make_unique<Decade>(firsts[i], readings[i]); };
  Leg leg{[&] { return ChunkInput{.open = open, .partitions = firsts.size()}; }, {Step::Time}};
  leg.stopAfter = firsts.size();
  Trial trial;
  trial.run(leg);

  readings.assign(firsts.size(), 0);
  firsts = {0, 10, 20, 40, 30};
  trial.run(leg);
  // The first probe shows that the stages still give what was saved.
  EXPECT_THAT(readings, ElementsAre(1, 0, 0, 1, 1));
  leg.stopAfter.reset();
  trial.run(leg);
  EXPECT_EQ(trial.ids(), idsUpTo(50));
}

TEST(Merge, CanHaveTheReadersOfAGlobHoldLittle) {
  const TempDir dir;
  std::string text = "id,second,copies,text\n";
  while (text.size() < 200'000) text += "1,1,1,a\n";
  dir.write("a.csv", text);
  const FilesOf<Row> files = csv<Row>(dir.path("*.csv"));
  const auto chunks = [&](bool small) {
    const std::unique_ptr<ChunkReader> reader = fileInput(files.pattern, files.format).open(0);
    if (small) reader->preferSmallChunks();
    int count = 0;
    while (reader->next()) ++count;
    return count;
  };
  EXPECT_EQ(chunks(false), 1);
  EXPECT_GT(chunks(true), 5);
}

}  // namespace
}  // namespace weir::test
