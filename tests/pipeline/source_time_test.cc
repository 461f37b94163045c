// Watermarks where they are made: the jump guard, merged partitions, and a source in sequence.

#include <gmock/gmock.h>

#include <algorithm>
#include <climits>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <random>

#include "support/live.h"
#include "support/rows.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A row's time, and the greatest time that was believed when it came.
using Stamp = std::pair<int, int>;
constexpr int noBelief = INT_MIN;

class StampLog final : public Operator<Inputs<int>, Outputs<>> {
 public:
  explicit StampLog(std::vector<Stamp>& stamps, std::function<void()> then = {})
      : stamps_(stamps), then_(std::move(then)) {}

  void process(const int& second, std::size_t) override {
    const auto greatest = (watermark() + tick).time_since_epoch() / 1s;
    stamps_.emplace_back(second, watermark() == minTime ? noBelief : static_cast<int>(greatest));
    if (then_) then_();
  }

 private:
  std::vector<Stamp>& stamps_;
  std::function<void()> then_;
};

/// The rules of the manual, for a limit of 100 s.
std::vector<Stamp> modelOfGuard(const std::vector<int>& rows) {
  std::vector<Stamp> stamps;
  std::vector<int> suspects;
  int greatest = noBelief;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (greatest == noBelief && i > 0 && rows[i] >= rows[i - 1] - 100) greatest = rows[i - 1];
    stamps.emplace_back(rows[i], greatest);
    if (greatest == noBelief) continue;
    if (rows[i] > greatest + 100) {
      suspects.push_back(rows[i]);
      if (suspects.size() < 3) continue;
      greatest = std::ranges::min(suspects);
    }
    suspects.clear();
    if (rows[i] <= greatest + 100) greatest = std::max(greatest, rows[i]);
  }
  return stamps;
}

/// With disorder, wrong times, gaps and sparse stretches. Each row's last digit is `file`.
std::vector<int> unrulyRows(unsigned seed, int file, int count) {
  std::mt19937 random(seed * 10 + file);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  std::vector<int> rows;
  for (int now = below(60), sparse = 0; std::ssize(rows) < count; --sparse) {
    if (below(25) == 0) sparse = below(9);
    now += sparse > 0 ? 11 + below(30) : below(3);
    const int error = below(rows.empty() ? 3 : 12) == 0 ? 1000 * (1 + below(3)) : -below(4);
    rows.push_back(10 * (now + error + 5) + file);
  }
  return rows;
}

std::string linesOfRows(const std::vector<int>& rows) {
  std::string text;
  for (const int row : rows) text += std::to_string(row) + '\n';
  return text;
}

Stream<int> readRows(Job& job, const std::string& path) {
  return job.read(csv<int>(path, {.header = false}));
}

/// What stands between the source and `eventTime`.
enum class Between { Nothing, SecondConsumer, StepOfOneType, StepsOfOtherTypes };

Stream<int> guardedRows(Job& job, const std::string& path, Between between) {
  Stream<int> rows = readRows(job, path);
  // The engine cannot take these for pure, and yet they keep nothing.
  const std::function<bool(int)> keep = [](int) { return true; };
  const std::function<std::string(int)> encode = [](int row) { return std::to_string(row); };
  if (between == Between::SecondConsumer) rows.forEach([](int) {});
  if (between == Between::StepOfOneType) rows = rows.filter(keep);
  if (between == Between::StepsOfOtherTypes)
    rows = rows.map(encode).map([](const std::string& text) { return std::stoi(text); });
  return rows.eventTime(atSecond, {.jumpLimit = 100s}).filter([](int) { return true; });
}

/// Stops the job every few rows, and resumes it.
std::vector<Stamp> stampsInLegs(const TempDir& dir, unsigned seed,
                                const std::function<Stream<int>(Job&)>& build) {
  std::mt19937 random(seed);
  std::vector<Stamp> stamps;
  std::filesystem::remove_all(dir.path("state"));
  for (bool stopped = true; stopped;) {
    Job job;
    const std::size_t stopAt = stamps.size() + 1 + random() % 9;
    build(job).through<StampLog>("log", stamps, [&] {
      if (stamps.size() == stopAt) job.stop();
    });
    stopped = job.run({.batchSize = 1 + random() % 3, .stateDirectory = dir.path("state")}).stopped;
  }
  return stamps;
}

TEST(JumpGuard, IsOnByDefaultAndCanBeTurnedOff) {
  constexpr int wrong = 2'000'000'000;
  for (const std::vector<int>& rows : {std::vector{1, wrong, 2, 13}, {wrong, 1, 2, 13}}) {
    for (const bool isOn : {true, false}) {
      Job job;
      const auto timed = isOn ? job.from(rows).eventTime(atSecond)
                              : job.from(rows).eventTime(atSecond, {.jumpLimit = std::nullopt});
      textOf(timed.window(tumbling(10s)).aggregate(count()));
      EXPECT_EQ(job.run().late(), isOn ? 0 : rows[0] == wrong ? 3 : 2);
    }
  }
}

TEST(JumpGuard, LetsTheFirstRowCountAlreadyForTheSecond) {
  for (const RunOptions& way : everyWay()) {
    Job job;
    textOf(
        job.from(std::vector{25, 3}).eventTime(atSecond).window(tumbling(10s)).aggregate(count()));
    EXPECT_EQ(job.run(way).late(), 1);
  }
}

TEST(JumpGuard, LetsASilenceCountFromAnOnlyRow) {
  const TempDir dir;
  ManualClock clock;
  Heard<int> rows, counts;
  Job job;
  const auto timed = job.read<int>(followFile(dir.write("in", "1\n"), asCsv({.header = false})))
                         .eventTime(atSecond, {.advanceAfter = 5s});
  timed.forEach(rows.listener());
  timed.window(tumbling(10s))
      .aggregate(count())
      .map([](const auto& result) { return static_cast<int>(result.value); })
      .forEach(counts.listener());
  job.start({.clock = &clock});
  rows.await(1);
  until([&] {
    clock.advance(1s);
    return !counts.await().empty();
  });
  EXPECT_THAT(counts.await(), ElementsAre(1));
}

TEST(JumpGuard, FollowsItsRulesInAnyBatchesAndAcrossResumes) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const TempDir dir;
    const std::vector<int> rows = unrulyRows(seed, 0, 120);
    const std::string path = dir.write("in", linesOfRows(rows));
    for (const Between between : {Between::Nothing, Between::StepOfOneType}) {
      const auto build = [&](Job& job) { return guardedRows(job, path, between); };
      for (const RunOptions& way : everyWay()) {
        Job job;
        std::vector<Stamp> stamps;
        build(job).through<StampLog>("log", stamps);
        job.run(way);
        EXPECT_EQ(stamps, modelOfGuard(rows)) << seed;
      }
      EXPECT_EQ(stampsInLegs(dir, seed, build), modelOfGuard(rows)) << seed;
    }
  }
}

class MergedRows : public testing::TestWithParam<Between> {};

TEST_P(MergedRows, AreLateByTheirOwnFileInAnyBatchesAndAcrossResumes) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const TempDir dir;
    std::vector<std::vector<Stamp>> alone;
    for (int file = 0; file < 3; ++file) {
      const std::vector<int> rows = unrulyRows(seed, file, 50);
      dir.write(std::to_string(file) + ".csv", linesOfRows(rows));
      alone.push_back(modelOfGuard(rows));
    }
    const auto build = [&](Job& job) { return guardedRows(job, dir.path("*.csv"), GetParam()); };
    const std::vector<Stamp> merged = stampsInLegs(dir, seed, build);
    for (const RunOptions& way : everyWay()) {
      Job job;
      std::vector<Stamp> stamps;
      build(job).through<StampLog>("log", stamps);
      EXPECT_THAT(job.run(way).warnings, IsEmpty());
      EXPECT_EQ(stamps, merged);
    }

    ASSERT_EQ(merged.size(), 150U);
    std::vector<std::size_t> taken(alone.size());
    for (const auto& [second, greatest] : merged) {
      const std::size_t place = taken[second % 10]++;
      const auto [own, ownGreatest] = alone[second % 10].at(place);
      ASSERT_EQ(second, own);
      // The others may be more lenient where a file's watermark starts or jumps.
      const bool isExact = GetParam() == Between::Nothing ||
                           (GetParam() == Between::StepsOfOtherTypes && place > 0 &&
                            alone[second % 10][place - 1].second != noBelief);
      if (isExact || second < greatest) {
        EXPECT_EQ(second < greatest, second < ownGreatest) << second;
      }
    }
  }
}

TEST_P(MergedRows, ThatAreSparseGiveEveryWindow) {
  const TempDir dir;
  std::map<int, int> expected;
  for (const int step : {150, 470, 3100}) {
    std::vector<int> rows;
    for (int second = step; second < 20'000; second += step) rows.push_back(second);
    for (const int row : rows) ++expected[row / 10 * 10];
    dir.write(std::to_string(step) + ".csv", linesOfRows(rows));
  }
  Job job;
  std::map<int, int> counts;
  guardedRows(job, dir.path("*.csv"), GetParam())
      .window(tumbling(10s))
      .aggregate(count())
      .forEach([&](const auto& result) {
        counts[static_cast<int>(result.window.start.time_since_epoch() / 1s)] +=
            static_cast<int>(result.value);
      });
  EXPECT_EQ(job.run().late(), 0);
  EXPECT_EQ(counts, expected);
}

INSTANTIATE_TEST_SUITE_P(Behind, MergedRows,
                         testing::Values(Between::Nothing, Between::SecondConsumer,
                                         Between::StepOfOneType, Between::StepsOfOtherTypes));

TEST(RewrittenTimes, MakeNoRowOfAGlobLateInAnyBatchesAndAcrossResumes) {
  const TempDir dir;
  // The files' times overlap, until the step moves each file by its own amount.
  for (const int file : {0, 1, 2}) {
    std::vector<int> rows;
    for (int second = 1000; second < 1300; second += 10) rows.push_back(second + file);
    dir.write(std::to_string(file) + ".csv", linesOfRows(rows));
  }
  for (const std::vector<int>& shifts : {std::vector{0, 5000, 50}, {-500, 0, 50}, {70, 70, 70}}) {
    const std::function<int(int)> shift = [&](int row) { return row + shifts[row % 10]; };
    const auto build = [&](Job& job) {
      return readRows(job, dir.path("*.csv")).map(shift).eventTime(atSecond);
    };
    const std::vector<Stamp> stamps = stampsInLegs(dir, 1, build);
    ASSERT_EQ(stamps.size(), 90U);
    for (const auto& [second, greatest] : stamps) EXPECT_GE(second, greatest);
    // The watermark does not wait for the end.
    EXPECT_GE(stamps[60].second, 1150 + std::ranges::min(shifts));
    for (const RunOptions& way : everyWay()) {
      Job job;
      std::vector<Stamp> again;
      build(job).through<StampLog>("log", again);
      job.run(way);
      EXPECT_EQ(again, stamps);
    }
  }
}

TEST(FilesOfOneRow, StillMoveTheWatermark) {
  const TempDir dir;
  for (const int row : {1, 2, 3, 9000}) dir.write(std::to_string(row) + ".csv", linesOfRows({row}));
  Job job;
  std::vector<Stamp> stamps;
  guardedRows(job, dir.path("*.csv"), Between::Nothing).through<StampLog>("log", stamps);
  EXPECT_EQ(job.run()["eventTime"].watermark, atSecond(3) - tick);
  EXPECT_THAT(stamps, ElementsAre(Stamp(1, noBelief), Stamp(2, 1), Stamp(3, 2), Stamp(9000, 3)));
}

TEST(UnmergedFiles, AreWarnedOfWithWhatIsInTheWay) {
  const TempDir dir;
  dir.write("a.csv", "1\n");
  dir.write("b.csv", "2\n");
  Job job;
  readRows(job, dir.path("*.csv"))
      .map([sum = std::int64_t{0}](int row) mutable { return sum += row; })
      .map([](std::int64_t row) { return static_cast<int>(row); })
      .merge(job.from(std::vector{3}).named("other"))
      .eventTime(atSecond);
  EXPECT_THAT(job.run().warnings,
              ElementsAre(testing::AllOf(HasSubstr("not merged by time"), HasSubstr("other"))));
}

/// Submits its tuples only after the call that brought them.
class Dawdler final : public Operator<Inputs<int>, Outputs<std::int64_t>> {
 public:
  void process(const int& row, std::size_t) override {
    rows_.push_back(row);
    produceAgain();
  }
  void process(Punctuation, std::size_t) override { produce(); }
  bool produce() override {
    for (const int row : std::exchange(rows_, {})) submit(std::int64_t{row});
    return false;
  }

 private:
  std::vector<int> rows_;
};

TEST(UnmergedFiles, AreWarnedOfOnceAStepHasKeptATuple) {
  const TempDir dir;
  dir.write("a.csv", linesOfRows({1, 3, 5}));
  dir.write("b.csv", linesOfRows({2, 4, 6}));
  Job job;
  std::vector<int> rows;
  readRows(job, dir.path("*.csv"))
      .through<Dawdler>("dawdler")
      .map([](std::int64_t row) { return static_cast<int>(row); })
      .eventTime(atSecond)
      .into(rows);
  EXPECT_THAT(job.run({.batchSize = 1}).warnings, ElementsAre(HasSubstr("keeps tuples for later")));
  EXPECT_THAT(rows, ElementsAre(1, 3, 5, 2, 4, 6));
}

TEST(ASequence, HasOneWatermarkAndResumesAnywhere) {
  const TempDir dir;
  dir.write("old1.csv", linesOfRows({1, 12, 23}));
  dir.write("old2.csv", linesOfRows({2, 11, 24, 14}));
  dir.write("new1.csv", linesOfRows({20, 31}));
  dir.write("new2.csv", linesOfRows({26, 30}));
  const auto build = [&](Job& job) {
    const Stream<int> history = readRows(job, dir.path("old*"));
    return history.followedBy(readRows(job, dir.path("new*"))).eventTime(atSecond);
  };
  const std::vector<Stamp> expected{{1, noBelief}, {2, 1},   {11, 2},  {12, 11}, {23, 12}, {24, 23},
                                    {14, 24},      {20, 24}, {26, 24}, {30, 26}, {31, 30}};
  for (const RunOptions& way : everyWay()) {
    Job job;
    std::vector<Stamp> stamps;
    build(job).through<StampLog>("log", stamps);
    EXPECT_THAT(job.run(way).warnings, IsEmpty());
    EXPECT_EQ(stamps, expected);
  }
  for (unsigned seed = 0; seed < 8; ++seed) EXPECT_EQ(stampsInLegs(dir, seed, build), expected);
}

TEST(ASequence, KeepsALiveSourceBehindItsHistory) {
  const TempDir dir;
  std::vector<int> expected(30'000);
  std::iota(expected.begin(), expected.end(), 0);
  const auto middle = expected.begin() + 15'000;
  dir.write("old", linesOfRows({expected.begin(), middle}));
  dir.write("new", linesOfRows({middle, expected.end() - 1}));
  std::vector<int> rows;
  for (int run = 0; run < 2; ++run) {
    Job job;
    readRows(job, dir.path("old"))
        .followedBy(job.read<int>(followFile(dir.path("new"), asCsv({.header = false}))))
        .eventTime(atSecond)
        .forEach([&](int row) { rows.push_back(row); });
    job.run({.stateDirectory = dir.path("state"), .untilCaughtUp = true});
    std::ofstream(dir.path("new"), std::ios::app) << expected.back() << '\n';
  }
  EXPECT_TRUE(rows == expected);
}

}  // namespace
}  // namespace weir::test
