#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "io/resume/trial.h"
#include "weir/operators/detail/generator.h"

namespace weir::test {
namespace {

using ::testing::HasSubstr;

Row rowAt(std::uint64_t index) {
  const auto id = static_cast<std::int64_t>(index);
  return {id, id / 4 + id * 7 % 5, id % 3};
}

Leg generate(std::uint64_t count, std::vector<Step> steps = {}) {
  return {[count] { return generatedInput<Row>([count] { return count; }, &rowAt); },
          std::move(steps)};
}

std::vector<Seen> copiedAndTimed(std::uint64_t count) {
  std::vector<Seen> all;
  std::int64_t greatest = -1;
  for (std::uint64_t i = 0; i < count; ++i) {
    const Row row = rowAt(i);
    for (std::int64_t copy = 0; copy < row.copies; ++copy) {
      all.push_back({row.id, row.second + copy, greatest});
      greatest = std::max(greatest, row.second + copy);
    }
  }
  return all;
}

TEST(Generator, ResumesOnAnyThreadsAndBatches) {
  constexpr std::int64_t count = 30'000;
  for (unsigned seed = 0; seed < 6; ++seed) {
    Trial trial;
    trial.finishInLegs(generate(count, {Step::Copy, Step::Time, Step::Keep}), seed, 2, 3000);
    EXPECT_GT(trial.legs, 1) << seed;
    EXPECT_TRUE(trial.tuples == copiedAndTimed(count)) << seed;
    EXPECT_EQ(trial.counts["source.out"], count);
    EXPECT_EQ(trial.counts["keep.in"], std::ssize(trial.tuples));
  }
}

TEST(Generator, ResumesAfterEveryTupleWhileItsStagesChange) {
  const std::vector<std::vector<Step>> variants{{Step::Copy, Step::Time, Step::Keep},
                                                {Step::Keep, Step::Copy, Step::Time},
                                                {Step::Spoil, Step::Copy, Step::Time},
                                                {Step::Copy, Step::Time, Step::Spoil}};
  Trial trial;
  for (bool ended = false; !ended;) {
    Leg leg = generate(40, variants[trial.legs % variants.size()]);
    leg.batchSize = 1;
    leg.stopAfter = 1;
    ended = trial.run(leg);
  }
  EXPECT_EQ(trial.tuples, copiedAndTimed(40));
}

TEST(Generator, KeepsTheWatermarkOfAStageInMidChain) {
  Leg leg = generate(100, {Step::Time, Step::Keep, Step::Copy});
  leg.batchSize = 10;
  leg.stopAfter = 1;
  Trial trial;
  trial.run(leg);
  // Row 7 has the greatest time of the first ten.
  for (const char* stage : {"time", "keep", "copy"}) EXPECT_EQ(trial.outputWatermarks[stage], 5);
}

TEST(Generator, MayGrowButNotShrinkBelowItsPosition) {
  Leg leg = generate(100);
  leg.batchSize = 30;
  leg.stopAfter = 2;
  Trial trial;
  trial.run(leg);

  trial.run(generate(59));
  EXPECT_TRUE(trial.refused);
  EXPECT_THAT(trial.error, HasSubstr("has 59 tuples now, but 60 had been read"));

  trial.run(generate(60));
  EXPECT_EQ(trial.tuples.size(), 60);
  trial.run(generate(70));
  ASSERT_EQ(trial.tuples.size(), 70);
  EXPECT_EQ(trial.tuples.back().id, 69);
}

}  // namespace
}  // namespace weir::test
