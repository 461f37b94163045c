#include "weir/operators/detail/event_time.h"

#include <gtest/gtest.h>

#include <random>

#include "weir/core/error.h"

namespace weir::test {
namespace {

// Where the processor allows, all but the last few of a batch are stamped eight at a time.

TEST(Stamping, EachWatermarkFollowsTheGreatestTimeBeforeIt) {
  std::mt19937 random(3);
  const Duration behind(5);
  for (std::size_t size = 0; size < 300; ++size) {
    std::vector<Timestamp> times, expected{minTime}, actual(size);
    for (int i = 0; times.size() < size; ++i) {
      times.emplace_back(Duration(i - 100 + static_cast<int>(random() % 30)));
      expected.push_back(std::max(expected.back(), times.back() - behind));
    }
    actual.push_back(detail::stampWatermarks(times, behind, actual.data()));
    ASSERT_EQ(actual, expected);
  }
}

TEST(Stamping, ATimeOutOfRangeIsRefusedInAnyPlace) {
  for (const Timestamp wrong : {minTime, maxTime}) {
    for (std::size_t place = 0; place < 19; ++place) {
      std::vector<Timestamp> times(19), watermarks(19);
      times[place] = wrong;
      EXPECT_THROW(detail::stampWatermarks(times, tick, watermarks.data()), DataError);
    }
  }
}

}  // namespace
}  // namespace weir::test
