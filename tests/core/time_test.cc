#include "weir/core/time.h"

#include <gmock/gmock.h>

#include "support/errors.h"
#include "weir/core/error.h"
#include "weir/core/time_zone.h"

namespace weir {
namespace {

using namespace std::chrono;

TEST(Time, PrintsAsManyFractionDigitsAsItNeeds) {
  EXPECT_EQ(toString(Timestamp(1700000030s)), "2023-11-14T22:13:50Z");
  EXPECT_EQ(toString(Timestamp(1700000030430ms)), "2023-11-14T22:13:50.430Z");
  EXPECT_EQ(toString(Timestamp(1us)), "1970-01-01T00:00:00.000001Z");
  EXPECT_EQ(toString(Timestamp(-1ns)), "1969-12-31T23:59:59.999999999Z");
}

TEST(Time, PrintsTheExtremes) {
  EXPECT_EQ(toString(minTime), "1677-09-21T00:12:43.145224192Z");
  EXPECT_EQ(toString(maxTime), "2262-04-11T23:47:16.854775807Z");
}

TEST(Time, PrintsDurationsInTheirLargestUnit) {
  EXPECT_EQ(toString(120min), "2h");
  EXPECT_EQ(toString(90s), "90s");
  EXPECT_EQ(toString(-1500ms), "-1500ms");
  EXPECT_EQ(toString(7ns), "7ns");
  EXPECT_EQ(toString(0ns), "0s");
}

TEST(Time, SumsSaturate) {
  EXPECT_EQ(saturatingAdd(maxTime - 1s, 2s), maxTime);
  EXPECT_EQ(saturatingAdd(minTime + 1s, -2s), minTime);
  EXPECT_EQ(saturatingAdd(Timestamp(1s), 2s), Timestamp(3s));
}

TEST(TimeZone, FindsSkippedAndRepeatedReadings) {
  const TimeZone zone("America/New_York");
  const auto skipped = zone.toInstants(local_days(2013y / 3 / 10) + 2h + 30min);
  EXPECT_TRUE(skipped.skipped);
  EXPECT_EQ(skipped.earliest, sys_days(2013y / 3 / 10) + 7h);

  const auto repeated = zone.toInstants(local_days(2013y / 11 / 3) + 1h + 30min);
  EXPECT_EQ(repeated.earliest, sys_days(2013y / 11 / 3) + 5h + 30min);
  EXPECT_EQ(repeated.latest, sys_days(2013y / 11 / 3) + 6h + 30min);
}

TEST(TimeZone, KeepsSummerTimePastTheLastListedChange) {
  EXPECT_EQ(TimeZone("America/New_York").toInstants(local_days(2040y / 7 / 1) + 8h).earliest,
            sys_days(2040y / 7 / 1) + 12h);
}

TEST(TimeZone, RefusesUnknownNamesPathsAndTheMachinesOwn) {
  for (const char* name : {"America/New_Yrok", "", "localtime", "/etc/localtime", "../UTC"}) {
    EXPECT_THAT(test::messageOf<UsageError>([&] { return TimeZone(name); }),
                testing::HasSubstr("unknown time zone \"" + std::string(name) + "\""));
  }
}

}  // namespace
}  // namespace weir
